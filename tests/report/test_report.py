import base64
import gzip
import os
import re
import shutil
import stat
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

MARKUP = "<script>document.title='ran'</script>"
THRESHOLDS = "--min-support", "5%", "--min-confidence", "50%", "--depth", "thresholds"


def figures(page):
    """The text in each embedded figure, by its id."""
    found = re.findall(r'<img id="(\w+)" src="data:image/svg\+xml;base64,([^"]+)"', page)
    return {
        name: "".join(ElementTree.fromstring(base64.b64decode(svg)).itertext())
        for name, svg in found
    }


@pytest.fixture
def marked_up(ppdm):
    text = Path("fixtures/shop.csv").read_text().replace("milk", MARKUP).replace("curd", "$x^$")
    Path("shop.csv").write_text(text)
    hide = "--hide", f"$x^$, yogurt => {MARKUP}"
    summary = ppdm("release", "shop.csv", *hide, *THRESHOLDS, "--name", "spring", "--json").json
    ppdm("report", "spring", "--out", "r.html")
    return summary


def test_the_report_is_private_whole_and_keeps_labels_as_text(marked_up):
    page = Path("r.html").read_text()
    assert stat.S_IMODE(Path("r.html").stat().st_mode) == 0o600
    assert "Confidential" in page
    assert MARKUP not in page
    assert not re.search(r'(src|href)="(?!data:)', page)
    assert f"Lost rules: {marked_up['lost_rules']}" in page
    drawn = figures(page)
    assert drawn.keys() == {"secrets", "patterns", "rules", "graph", "items"}
    assert "$x^$, yogurt => <script>" in drawn["patterns"]


@pytest.mark.slow
def test_a_browser_runs_the_search_and_no_label(marked_up, tmp_path):
    if not (browser := shutil.which("chromium") or shutil.which("chromium-browser")):
        assert not os.environ.get("PPDM_ALL_ENGINES"), "Chromium is not installed"
        pytest.skip("Chromium is not installed")
    typing = """<script>const box = document.querySelector("input"); box.value = "no such item";
        box.dispatchEvent(new Event("input"));</script>"""
    Path("typed.html").write_text(Path("r.html").read_text() + typing)
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    command = [browser, "--headless", "--no-first-run", *(f"--disable-{name}" for name in quiet)]
    command += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={tmp_path / 'profile'}"]
    command += ["--dump-dom", Path("typed.html").absolute().as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    assert "<title>Confidential: release spring</title>" in shown
    assert shown.count('<tr hidden="">') == marked_up["lost_rules"] > 0


@pytest.mark.slow
def test_the_public_note_is_the_same_whatever_was_hidden(ppdm):
    for name, secret, support in ("a", "nappies => beer", "5%"), ("b", "bread, jam", "8%"):
        options = "--hide", secret, "--min-support", support, "--min-confidence", "50%"
        ppdm("release", "fixtures/shop.csv", *options, "--depth", "association", "--name", name)
        ppdm("report", name, "--public", "--out", f"{name}.html")
    notes = {re.sub(r"\d{4}-\d\d-\d\d", "", Path(f"{n}.html").read_text()) for n in "ab"}
    assert len(notes) == 1
    assert "other baskets than their own" in notes.pop()


@pytest.mark.slow
def test_an_erased_association_is_shown_by_its_evidence(ppdm):
    made = ppdm(
        "release", "fixtures/shop.csv", "--hide", "nappies => beer", "--name", "e", "--json"
    ).json
    ppdm("report", "e", "--out", "r.html")
    page, (pattern,) = Path("r.html").read_text(), made["patterns"]
    assert "plain to see" in figures(page)["secrets"] and "patterns" not in figures(page)
    assert f"{pattern['before']['evidence']:.1f} &rarr; {pattern['after']['evidence']:z.1f}" in page
    assert "can be mined" not in page and f"{made['lines_moved']} moved" in page


@pytest.mark.slow
def test_a_report_on_people_shows_classes_risk_and_loss(ppdm):
    rows = [f"{20 + n},{'FM'[n % 2]},{'xyz'[n % 3]}" for n in range(30)]
    Path("p.csv").write_text("\n".join(["age,sex,illness", *rows]))
    ppdm("release", "p.csv", "--layout", "table", "--quasi", "age,sex", "--k", "3", "--name", "p3")
    ppdm("report", "p3", "--out", "r.html")
    page = Path("r.html").read_text()
    assert "highest risk of re-identification, from 100%" in page
    assert "worst two-way table, age by sex" in page and "basket" not in page
    ppdm("report", "p3", "--public", "--out", "note.html")
    note = Path("note.html").read_text()
    assert "at least 3 rows look alike in age, sex" in note and "both ends included" in note
    assert all(
        text in figures(page)["classes"] for text in ("rows in a class", "detail lost", "age")
    )


@pytest.mark.slow
@pytest.mark.parametrize("stored", [1, 2])
def test_a_release_of_an_earlier_version_has_a_report(ppdm, stored):
    packed = Path(f"fixtures/golden/{stored}/workspace.duckdb.gz").read_bytes()
    Path("ppdm.duckdb").write_bytes(gzip.decompress(packed))
    ppdm("report", "dummy", "--out", "r.html")
    assert "none recorded" in Path("r.html").read_text()


@pytest.mark.slow
def test_a_comparison_is_plotted(ppdm):
    words = "--hide", "nappies => beer", *THRESHOLDS, "--method", "guided,dsr", "--out", "c.html"
    ppdm("compare", "fixtures/shop.csv", *words)
    assert "guided" in figures(Path("c.html").read_text())["methods"]


def test_a_notebook_shows_the_summary_as_text(workspace):
    release = workspace.load([["<b>", "x"]] * 3).release(hide="<b>, x", min_count=2)
    assert "&lt;b&gt;, x" in release._repr_html_()
