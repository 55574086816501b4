"""A failed command changes nothing, and no command replaces what it reads."""

from pathlib import Path

import duckdb
import pytest

from ppdm_sql import InputError, Workspace
from ppdm_sql.release import pipeline

ROWS = "a\n" + "a,b\n" * 6 + "a,c\n" * 6
HIDE = {"hide": "a, b", "min_count": 3}
HIDING = ["--hide", "a, b", "--min-count", 3]
MINING = ["--min-count", 3, "--min-confidence", 0.4]


def stored():
    with Workspace(read_only=True) as workspace:
        connection = workspace.engine.connection
        tables = "SELECT schema_name || '.' || table_name FROM duckdb_tables() WHERE NOT temporary"
        names = connection.execute(tables).fetchall()
        return {n: connection.execute(f"FROM {n} ORDER BY ALL").fetchall() for (n,) in names}


def failing(fault):
    def fail(*_, **__):
        raise fault

    return fail


@pytest.fixture
def mined(folder):
    """Two versions of in.csv, the later one mined. The file is then the first one again."""
    with Workspace() as workspace:
        for text in ROWS, ROWS + "d\n":
            Path("in.csv").write_text(text)
            data = workspace.load("in.csv")
        data.rules(min_count=2, min_confidence=0.1)
    Path("in.csv").write_text(ROWS)
    Path("new.csv").write_text(ROWS)


@pytest.mark.slow
def test_bad_input_found_after_the_load_leaves_no_trace(ppdm, mined):
    before = stored()
    ppdm("release", "in.csv", "--hide", "a, typo", "--min-count", 3, code=2)
    ppdm("rules", "new.csv", *MINING, "--target", "typo", code=2)
    Path("in.csv").write_text(ROWS + "e\n")
    ppdm("itemsets", "in.csv", "--min-count", 1, "--max-itemsets", 1, code=2)
    ppdm("sql", "--write", "CREATE TABLE t AS SELECT 1; SELECT error('no')", code=2)
    assert stored() == before


@pytest.mark.slow
def test_nor_does_any_other_failure(ppdm, mined, monkeypatch):
    before = stored()
    monkeypatch.setattr("ppdm_sql.cli.rows._csv", failing(OSError("No space left")))
    ppdm("rules", "in", *MINING, "--out", "rules.csv", code=2)
    monkeypatch.setattr(pipeline, "plan", failing(KeyboardInterrupt()))
    ppdm("release", "in.csv", *HIDING, code=130)
    monkeypatch.setattr(pipeline, "plan", failing(ZeroDivisionError()))
    with pytest.raises(ZeroDivisionError):
        ppdm("release", "new.csv", *HIDING, "--out", "out.csv", "--key", "out.key")
    assert stored() == before
    assert not [*Path().glob("out.*"), *Path().glob("rules.*"), *Path().glob(".ppdm-*")]


@pytest.mark.slow
def test_no_output_replaces_an_input(ppdm, folder):
    inputs = {"in.csv": ROWS, "hide.csv": "a, b\n", "p.toml": "hide-file = 'hide.csv'\n"}
    for name, text in inputs.items():
        Path(name).write_text(text)
    with duckdb.connect("shop.duckdb") as connection:
        connection.execute("COPY (SELECT 1 AS id, 'a' AS item) TO 's.parquet'")
        connection.execute("CREATE VIEW v AS FROM 's.parquet'")
    policy = "--policy p.toml --min-count 3"
    view = "shop.duckdb --table v --basket id --item item --min-count 1"
    for words in (
        f"itemsets in.csv {policy} --out p.toml",
        f"itemsets in.csv {policy} --out ppdm.duckdb.wal",
        f"itemsets {view} --out s.parquet",
        f"release in.csv {policy} --out hide.csv",
        f"release in.csv {policy} --key in.csv",
        f"release {view} --hide a --out s.parquet",
        f"release {view} --hide a --key shop.duckdb.wal",
        "sql FROM'in.csv' --out in.csv",
    ):
        assert "already in use" in ppdm(*words.split(), "--force", code=2).err
    assert {name: Path(name).read_text() for name in inputs} == inputs


@pytest.mark.parametrize("shared", [{"out": "out.csv"}, {"key": "out.key"}], ids=["out", "key"])
def test_of_two_workspaces_with_one_output_the_second_is_refused(folder, monkeypatch, shared):
    Path("in.csv").write_text(ROWS)
    plan, tried = pipeline.plan, []

    def meanwhile(*arguments):
        monkeypatch.setattr(pipeline, "plan", plan)
        with Workspace(":memory:") as other, pytest.raises(InputError, match="Another command"):
            tried.append(True)
            other.load("in.csv").release(**HIDE, **shared, force=True)
        return plan(*arguments)

    monkeypatch.setattr(pipeline, "plan", meanwhile)
    with Workspace(":memory:") as workspace:
        workspace.load("in.csv").release(**HIDE, **shared)
    assert tried and Path(*shared.values()).is_file()


def test_a_file_that_appears_meanwhile_is_left_alone(workspace, folder, monkeypatch):
    def meanwhile(*arguments, plan=pipeline.plan):
        Path("out.csv").write_text("theirs")
        return plan(*arguments)

    monkeypatch.setattr(pipeline, "plan", meanwhile)
    with pytest.raises(InputError, match="meanwhile"):
        workspace.load([["a", "b"]] * 4).release(**HIDE, out="out.csv")
    assert Path("out.csv").read_text() == "theirs"


@pytest.mark.parametrize("source", ["parts", "parts/*"])
def test_a_folder_is_read_afresh_and_gains_no_output(ppdm, source):
    Path("parts").mkdir()
    words = "itemsets", source, "--basket", "id", "--item", "item", "--min-count", 1
    for part in 1, 2:
        Path(f"parts/{part}.csv").write_text(f"id,item\n{part},tea\n")
        assert ppdm(*words, "--format", "json").json[0]["count"] == part
    assert "already in use" in ppdm(*words, "--out", "parts/3.csv", code=2).err
