"""What a scheduler relies on: reruns, failures as JSON, and a log of long work."""

import re
from importlib.metadata import version
from pathlib import Path

import duckdb
import pytest

from ppdm_sql import InputError, restore

ROWS = "a\n" + "a,b\n" * 12 + "c,d\n" * 12
ASKED = {"hide_file": "hide.txt", "min_count": 3, "depth": "thresholds"}
OUTPUTS = {"out": "out.csv", "key": "out.key"}


@pytest.fixture
def data(workspace, folder):
    Path("in.csv").write_text(ROWS)
    Path("hide.txt").write_text("a, b\n")
    return workspace.load("in.csv")


def stamps():
    return {
        path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in Path().glob("out.*")
    }


@pytest.mark.slow
def test_the_same_request_again_changes_and_records_nothing(ppdm, data):
    words = ["release", "in.csv", "--hide-file", "hide.txt", "--name", "june"]
    words += ["--out", "out.csv", "--key", "out.key", "--json"]
    first = ppdm(*words).json
    Path("in.csv").write_text(ROWS + "d\n")
    ppdm("load", "in.csv")
    Path("in.csv").write_text(ROWS)
    state = "SELECT (SELECT list(d) FROM store.datasets d), (SELECT list(e) FROM store.exports e)"
    before = stamps(), ppdm("sql", state).out
    again = ppdm(*words).json
    assert again == first | {"rerun": "unchanged", "notes": again["notes"]}
    assert (stamps(), ppdm("sql", state).out) == before
    ppdm("itemsets", "in.csv", "--min-count", 1)
    workspace = Path("ppdm.duckdb").read_bytes()
    ppdm(*words)
    assert Path("ppdm.duckdb").read_bytes() == workspace


@pytest.mark.slow
def test_a_rerun_writes_what_is_missing_and_trusts_nothing_that_was_changed(workspace, data):
    data.release(**ASKED, **OUTPUTS, passphrase="open sesame")
    written = Path("out.csv").read_text()

    def rerun(**more):
        return data.release(**ASKED | OUTPUTS | {"passphrase": "open sesame"} | more)

    for name in OUTPUTS.values():
        Path(name).unlink()
        assert rerun().rerun == "finished"
        Path(name).write_text(ROWS)
        with pytest.raises(InputError, match=f"{name} exists"):
            rerun()
        assert rerun(force=True).rerun == "finished"
    assert rerun(force=True).rerun == "unchanged"
    assert Path("out.csv").read_text() == written and len(workspace.sql("FROM releases")) == 1
    restore("out.csv", "out.key", "back.csv", passphrase="open sesame")
    assert Path("back.csv").read_text() == ROWS
    for other in {"min_count": 2}, {"passphrase": None}:
        with pytest.raises(InputError, match="exists"):
            rerun(**other)
    Path("hide.txt").write_text("a, c\n")
    with pytest.raises(InputError, match="exists"):
        rerun()


@pytest.mark.slow
@pytest.mark.parametrize("place", [{"into": "partner"}, {"out": "star.duckdb"}], ids=min)
def test_a_rerun_knows_its_table(workspace, folder, place):
    with duckdb.connect("shop.duckdb") as connection:
        connection.execute(
            "CREATE TABLE sales AS FROM range(8) ids(id), unnest(['a', 'b']) t(item)"
        )
    data = workspace.load("shop.duckdb", table="sales", basket="id", item="item")
    asked = {"hide": "a, b", "min_count": 3, "depth": "thresholds", **place}
    assert [data.release(**asked).summary.get("rerun") for _ in "12"] == [None, "unchanged"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("load nowhere.csv", "nowhere.csv"),
        ("release", "Missing argument"),
        ("show x --wait soon", "--wait"),
        ("verify x --k 2 --k 3", "twice"),
    ],
)
def test_with_json_a_failure_is_one_object(ppdm, words, cause):
    outcome = ppdm(*words.split(), "--json", code=2)
    assert outcome.json == {"passed": False, "exit_code": 2, "error": outcome.json["error"]}
    assert cause in outcome.json["error"] and cause in outcome.err


def test_the_version(ppdm):
    assert ppdm("--version").out == f"ppdm {version('ppdm-sql')}\n"


@pytest.mark.parametrize("is_long", [False, True])
def test_only_long_work_logs_its_stages(ppdm, monkeypatch, is_long):
    monkeypatch.setattr("ppdm_sql.cli.console._LONG_WORK", 0 if is_long else 3600)
    monkeypatch.setattr("ppdm_sql.cli.console._BRIEF", 0)
    log = ppdm("itemsets", "fixtures/shop.csv", "--min-support", "20%").err
    stages = re.findall(r"(?m)^(.+): \d+\.\d s$", log)
    assert {"Reading", "Counting pairs"} <= set(stages) if is_long else not log
    assert stages[-1:] == ["Mining"] * is_long
