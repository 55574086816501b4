import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from ppdm_sql import InputError, Workspace

BASKETS = [["a", "b"], ["a", "c"]]


def changed_workspace(path, statement):
    Workspace(path).close()
    with duckdb.connect(path) as connection:
        connection.execute(statement)


def foreign_with_log(path):
    with duckdb.connect(path) as connection:
        connection.execute("PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE t AS SELECT 1")


def sqlite(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE t (a)")


def damaged(path, damage):
    Workspace(path).close()
    path.write_bytes(damage(path.read_bytes()))


UNUSABLE = {
    "newer.duckdb": lambda path: changed_workspace(path, "INSERT INTO store.format VALUES (99)"),
    "blank.duckdb": lambda path: changed_workspace(path, "DELETE FROM store.format"),
    "cut.duckdb": lambda path: damaged(path, lambda content: content[:20_000]),
    "noise.duckdb": lambda path: damaged(path, lambda b: b[:13_000] + b[13_000:][::-1]),
    "theirs.duckdb": foreign_with_log,
    "bare.duckdb": lambda path: duckdb.connect(path).close(),
    "theirs.db": sqlite,
    "sales.csv": lambda path: path.write_text("a,b\n1,2\n"),
    "empty": Path.touch,
    "folder": Path.mkdir,
}


@pytest.mark.parametrize("name", UNUSABLE)
def test_an_unusable_file_is_refused_and_left_alone(folder, name):
    def snapshot():
        return {path: path.is_file() and path.read_bytes() for path in folder.iterdir()}

    UNUSABLE[name](folder / name)
    before = snapshot()
    for read_only in True, False:
        with pytest.raises(InputError, match=name):
            Workspace(name, read_only=read_only)
    assert snapshot() == before


def test_the_file_and_its_log_are_private(folder):
    with Workspace() as workspace:
        for name in "one", "two":
            workspace.engine.connection.execute("CHECKPOINT")
            workspace.load(BASKETS, name)
            assert [path.stat().st_mode & 0o777 for path in folder.glob("ppdm.*")] == [0o600] * 2
    Workspace().close()
    assert sorted(path.name for path in folder.iterdir()) == ["fixtures", "ppdm.duckdb"]


@pytest.mark.parametrize("name", ["store.duckdb", "vault", "md:x", "a?b='; --.csv"])
def test_any_name_is_a_file_name(folder, name):
    with Workspace(name) as first, Workspace(name) as second:
        first.load(BASKETS, "one")
        first.close()
        assert second["one"].baskets == 2
    assert (folder / name).is_file()


def test_a_workspace_needs_its_folder(ppdm):
    assert "nowhere" in ppdm("load", "fixtures/shop.csv", "--db", "nowhere/w.duckdb", code=2).err


def test_settings_reach_duckdb(ppdm):
    names = "threads", "memory_limit", "autoinstall_known_extensions", "autoload_known_extensions"
    query = "SELECT " + ", ".join(f"current_setting('{name}')" for name in names)
    shown = ppdm("sql", query, "--threads", 1, "--memory-limit", "200MiB", "--format", "csv").out
    assert shown.splitlines()[1].lower() == "1,200.0 mib,false,false"
    assert "such as 500MB" in ppdm("list", "--memory-limit", "lots", code=2).err


def test_large_work_spills_into_a_private_folder(folder):
    with Workspace(memory_limit="40MB", threads=1) as workspace:
        workspace.engine.connection.execute(
            "CREATE TEMP TABLE t AS SELECT hash(range) FROM range(9000000)"
        )
        (spill,) = folder.glob(".ppdm-*")
        assert spill.stat().st_mode & 0o777 == 0o700 and list(spill.glob("duckdb_temp*"))
    assert not spill.exists()


def test_too_little_memory_is_a_message(ppdm):
    words = "itemsets", "fixtures/shop.csv", "--min-count", 2, "--memory-limit", "1MB"
    assert "Raise --memory-limit" in ppdm(*words, code=2).err


@pytest.mark.parametrize("items", [40, 20_000])
def test_one_giant_basket_is_refused_within_little_memory(folder, items):
    Path("giant.csv").write_text(",".join(f"i{n}" for n in range(items)) + "\n")
    with Workspace(memory_limit="200MB", threads=1) as workspace:
        giant = workspace.load("giant.csv", layout="baskets")
        with pytest.raises(InputError, match="--max-itemsets"):
            giant.itemsets(min_count=1)
