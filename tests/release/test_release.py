import stat
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import oracle
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ppdm_sql
from ppdm_sql.editing.draft import Draft
from ppdm_sql.hiding.criterion import Hiding

SECRET = "--hide", "nappies => beer", "--min-support", "5%", "--min-confidence", "50%"
SECRET += "--depth", "thresholds"
SHOP = "release", "fixtures/shop.csv", *SECRET


@settings(max_examples=6)
@given(
    oracle.BASKETS, oracle.SUPPORTS, oracle.CONFIDENCES, st.sampled_from(["0", "1/5"]), st.data()
)
def test_nothing_survives_the_cost_is_true_and_restore_undoes_it(
    baskets, support, confidence, margin, data
):
    patterns = data.draw(oracle.patterns_in(baskets))
    with TemporaryDirectory() as name, ppdm_sql.Workspace(":memory:") as workspace:
        source, out, key, again = (Path(name, f"{n}.dat") for n in ("in", "out", "key", "again"))
        source.write_text("".join(" ".join(basket) + "\n" for basket in baskets))
        release = workspace.load(source).release(
            hide=patterns,
            min_support=support,
            min_confidence=confidence,
            margin=margin,
            depth="thresholds",
            out=out,
            key=key,
        )
        released = oracle.read_baskets(out, " ")
        score = oracle.score(baskets, released, patterns, support, confidence)
        assert score == {name: release.summary[name] for name in score}
        lower = (Fraction(value) * (1 - Fraction(margin)) for value in (support, confidence))
        assert oracle.score(baskets, released, patterns, *lower)["exposed"] == 0
        lines = [sum(len(set(basket)) for basket in side) for side in (baskets, released)]
        assert release.items_removed == lines[0] - lines[1]
        counted = workspace.sql(f"SELECT count(*) AS n FROM lines WHERE dataset = '{release.name}'")
        assert counted.n[0] == lines[1]
        ppdm_sql.restore(out, key=key, out=again)
        assert again.read_bytes() == source.read_bytes()


@pytest.mark.slow
def test_a_repeated_victim_goes_twice_and_comes_back_twice(ppdm):
    Path("b.csv").write_text("tea,tea,jam\njam\nTea,jam,bun\nbun\n")
    words = "--hide", "tea", "--min-count", "1", "--out", "o.csv", "--key", "k", "--json"
    assert ppdm("release", "b.csv", *words, "--depth", "thresholds").json["items_removed"] == 2
    assert Path("o.csv").read_text() == "jam\njam\njam,bun\nbun\n"
    ppdm("restore", "o.csv", "--key", "k", "--out", "again.csv")
    assert Path("again.csv").read_text() == Path("b.csv").read_text()


@pytest.mark.slow
def test_only_the_columns_asked_for_leave(ppdm):
    words = "release", "fixtures/orders.csv", "--basket", "order_id", "--item", "product", *SECRET
    summary = ppdm(*words, "--keep", "till", "--out", "o.csv", "--key", "k").out
    assert "left behind: quantity" in summary
    ppdm("restore", "o.csv", "--key", "k", "--out", "again.csv")
    assert Path("again.csv").read_bytes() == Path("fixtures/orders.csv").read_bytes()
    assert list(pd.read_csv("o.csv")) == ["order_id", "product", "till"]


@pytest.mark.slow
def test_frames_go_in_and_come_out(workspace, folder):
    frame = pd.read_csv("fixtures/orders.csv")
    data = workspace.load(frame, basket="order_id", item="product")
    release = data.release(hide="nappies, beer", min_support=0.05, keep="all", depth="thresholds")
    release.export(key="k")
    assert len(release.to_frame()) == len(frame) - release.items_removed
    pd.testing.assert_frame_equal(ppdm_sql.restore(release.to_frame(), key="k"), frame)
    pd.testing.assert_frame_equal(release.restore(), frame)


@pytest.mark.slow
def test_the_same_request_gives_the_same_release(ppdm):
    ppdm(*SHOP, "--out", "a.csv")
    ppdm(*SHOP, "--out", "b.csv", "--independent")
    assert Path("a.csv").read_text() == Path("b.csv").read_text()
    for name, threads in ("c", 1), ("d", 4):
        where = "--db", f"{name}.db", "--out", f"{name}.csv"
        ppdm(*SHOP, "--margin", "0", "--threads", threads, *where)
    assert Path("c.csv").read_text() == Path("d.csv").read_text()


def test_a_pattern_just_under_the_thresholds_is_pushed_below_the_margin(workspace):
    data = workspace.load([["a", "b"]] * 19 + [["c"]] * 81)
    asked = {"hide": "a, b", "min_count": 20, "depth": "thresholds"}
    assert data.release(**asked, margin=0).items_removed == 0
    assert 13 <= data.release(**asked).patterns[0]["after"]["count"] <= 15


@pytest.mark.slow
def test_the_summary_says_what_is_left(ppdm):
    Path("b.dat").write_text("a b\n" * 6 + "a\n" * 4)
    words = "--hide", "a => b", "--min-count", "2", "--min-confidence", "60%", "--margin", "0"
    text = ppdm("release", "b.dat", *words, "--depth", "thresholds").out
    assert "before count 6, support 60%, confidence 60%, lift 1.00" in text
    assert "can still be mined: b => a" in text
    assert "Hardest hit: " in text
    assert ppdm("show", "b-release-1").out == text


def test_a_failed_check_leaves_no_file(ppdm, monkeypatch):
    monkeypatch.setattr(Hiding, "plan", lambda self, draft: Draft.of(draft.base))
    assert "can be mined" in ppdm(*SHOP, "--out", "o.csv", "--key", "k", code=1).err
    assert {path.name for path in Path().iterdir()} == {"fixtures", "ppdm.duckdb"}
    assert ppdm("list", "--format", "json").json == []


@pytest.mark.slow
def test_secrets_are_private_and_a_key_is_written_only_when_asked(ppdm):
    ppdm(*SHOP, "--name", "spring", "--out", "o.csv")
    assert {path.name for path in Path().iterdir()} == {"fixtures", "ppdm.duckdb", "o.csv"}
    ppdm("export", "spring", "--out", "p.csv", "--key", "k")
    assert Path("p.csv").read_text() == Path("o.csv").read_text()
    assert {stat.S_IMODE(Path(name).stat().st_mode) for name in ("k", "ppdm.duckdb")} == {0o600}
    ppdm("restore", "o.csv", "--key", "k", "--out", "a.csv")
    ppdm("restore", "spring", "--out", "b.csv")
    assert Path("a.csv").read_text() == Path("b.csv").read_text() == Path(SHOP[1]).read_text()


@pytest.mark.slow
def test_a_dry_run_and_verify_record_no_release(ppdm):
    dry = ppdm(*SHOP, "--dry-run", "--out", "o.csv", "--json").json
    assert not Path("o.csv").exists()
    ppdm("verify", "fixtures/shop.csv", *SECRET, code=1)
    assert ppdm("sql", "SELECT * FROM releases", "--format", "json").json == []
    real = ppdm(*SHOP, "--out", "o.csv", "--json").json
    checked = ppdm("verify", "o.csv", "--against", "shop", *SECRET, "--json").json
    for field in "lost_rules", "ghost_rules", "lost_itemsets", "patterns":
        assert dry[field] == real[field]
    assert checked["lost_rules"] == real["lost_rules"]


@pytest.mark.slow
def test_changed_content_is_a_new_version_and_releases_keep_theirs(ppdm):
    original = Path(SHOP[1]).read_text()
    ppdm(*SHOP, "--name", "first")
    assert ppdm("load", SHOP[1], "--json").json["version"] == 1
    Path(SHOP[1]).write_text("tea,jam\nbun\n")
    assert ppdm("load", SHOP[1], "--json").json["version"] == 2
    ppdm("restore", "first", "--out", "again.csv")
    assert Path("again.csv").read_text() == original
    assert ppdm(*SHOP, "--json").json["items_removed"] == 0
    assert "first" in ppdm("drop", "shop", code=2).err
    for name in "first", "shop-release-1", "shop":
        ppdm("drop", name)
    left = "SELECT (FROM store.facts SELECT count(*)) + (FROM vault.originals SELECT count(*)) AS n"
    assert ppdm("sql", left, "--format", "json").json == [{"n": 0}]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("release", "absent.csv", *SECRET), "absent.csv"),
        (("release", "empty.csv", *SECRET), "empty"),
        (("release", "fixtures/orders.csv", *SECRET), "--layout"),
        ((*SHOP, "--hide", "napies => beer"), "Did you mean 'nappies'"),
        ((*SHOP, "--hide", "nappies=>beer"), "space"),
        ((*SHOP, "--hide", "beer =>"), "Cannot read the pattern"),
        ((*SHOP, "--hide", "beer => Beer"), "both sides"),
        ((*SHOP, "--margin", "2"), "--margin"),
        ((*SHOP, "--min-count", "5"), "not both"),
        ((*SHOP, "--method", "guidd"), "Did you mean 'guided'"),
        ((*SHOP, "--out", "empty.csv"), "--force"),
        ((*SHOP, "--out", "fixtures/shop.csv", "--force"), "in use"),
        ((*SHOP, "--out", "x.csv", "--key", "x.csv"), "in use"),
        ((*SHOP, "--out", "nowhere/x.csv"), "folder"),
        ((*SHOP[:-4], *SHOP[-2:]), "--min-confidence"),
        (SHOP[:2], "what to keep secret"),
        (("show", "nothing"), "nothing"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(ppdm, words, cause):
    Path("empty.csv").touch()
    outcome = ppdm(*words, code=2)
    assert cause in outcome.err
    assert not outcome.out
    assert ppdm("list", "--format", "json").json == []
    assert {p.name for p in Path().iterdir()} <= {"fixtures", "empty.csv", "ppdm.duckdb"}


@pytest.mark.slow
def test_restore_refuses_a_wrong_key_and_an_altered_file_but_not_other_line_ends(ppdm):
    ppdm(*SHOP, "--out", "o.csv", "--key", "k")
    ppdm(*SHOP, "--hide", "bread => butter", "--key", "other")
    lines = Path("o.csv").read_text().splitlines()
    ppdm("restore", "o.csv", "--key", "other", "--out", "a.csv", code=2)
    for altered in lines[1:], lines[::-1], [lines[0] + ",soap", *lines[1:]]:
        Path("bad.csv").write_text("\n".join(altered))
        ppdm("restore", "bad.csv", "--key", "k", "--out", "a.csv", code=2)
    assert not Path("a.csv").exists()
    Path("crlf.csv").write_bytes("\r\n".join(lines).encode())
    ppdm("restore", "crlf.csv", "--key", "k", "--out", "a.csv")
    assert Path("a.csv").read_text() == Path(SHOP[1]).read_text()
