"""A workspace of each format, which is never written again: every version must open them."""

import gzip
import hashlib
from pathlib import Path

import duckdb
import pytest

from ppdm_sql.store.database import FORMAT

GOLDEN = Path("fixtures/golden")


@pytest.fixture(autouse=True, params=range(1, FORMAT + 1))
def stored(request, folder):
    content = gzip.decompress((GOLDEN / f"{request.param}/workspace.duckdb.gz").read_bytes())
    Path("ppdm.duckdb").write_bytes(content)
    return request.param


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "checksums"),
    [
        ("delete", "shop", ["591b34888ff12a7c", "06c0a3976d686e56"]),
        ("dilute", "shop", ["2db0abdffedce19f", "52f89c6ab9ebe324"]),
        ("outsource", "shop", ["eea5e924b3061540", "2aa30580ff11b3c1"]),
        ("dummy", "sales", ["53998c194d279156", "d02f547acfbb3df5"]),
        ("block", "flags", ["9c811f9ac14f68be", "e2bbdaf8bc45b494"]),
    ],
)
def test_each_release_exports_as_it_did_and_restores(ppdm, stored, name, source, checksums):
    ppdm("export", name, "--out", "out.csv", "--key", "k")
    written = Path("out.csv").read_bytes()
    if stored <= len(checksums):
        assert hashlib.sha256(written).hexdigest()[:16] == checksums[stored - 1]
    else:
        assert written == (GOLDEN / f"{stored}/{name}.csv").read_bytes()
    ppdm("restore", "out.csv", "--key", "k", "--out", "by-key.csv")
    ppdm("restore", name, "--out", "by-name.csv")
    original = (GOLDEN / f"{source}.csv").read_text()
    assert Path("by-key.csv").read_text() == Path("by-name.csv").read_text() == original
    assert f"Release {name} of {source} is verified" in ppdm("show", name).out


@pytest.mark.slow
def test_its_series_goes_on(ppdm):
    words = "--hide", "bread, butter", "--min-support", "15%", "--depth", "thresholds", "--json"
    assert "delete" in ppdm("release", "shop", *words).json["sent_before"]


@pytest.mark.slow
def test_commands_that_only_read_leave_it_as_it_is(ppdm):
    before = Path("ppdm.duckdb").read_bytes()
    assert "outsource" in ppdm("list").out
    assert "shop" in ppdm("show", "shop").out
    assert "bread" in ppdm("sql", "SELECT DISTINCT item FROM lines WHERE dataset = 'delete'").out
    ppdm("verify", "shop", "--hide", "tea, jam", "--min-support", "15%", code=1)
    ppdm("report", "delete", "--out", "report.html", "--public")
    ppdm("restore", "delete", "--out", "back.csv")
    assert Path("back.csv").read_text() == (GOLDEN / "shop.csv").read_text()
    assert Path("ppdm.duckdb").read_bytes() == before


def test_a_writer_upgrades_it_and_keeps_every_row(ppdm):
    def rows(columns):
        with duckdb.connect("ppdm.duckdb", read_only=True) as connection:
            return [connection.sql(f"SELECT {c} FROM {t}").fetchall() for t, c in columns]

    listed = """duckdb_columns() WHERE schema_name IN ('store', 'vault') AND table_name <> 'format'
        GROUP BY ALL"""
    [tables] = rows([(listed, "schema_name || '.' || table_name, string_agg(column_name)")])
    tables = [(name, '"' + columns.replace(",", '", "') + '"') for name, columns in tables]
    before = rows(tables)
    ppdm("sql", "--write", "SELECT 1")
    assert rows([("store.format", "max(version)")]) == [[(FORMAT,)]]
    assert rows(tables) == before
    assert sum(map(len, before)) > 100
    assert ppdm("load", GOLDEN / "shop.csv", "--json").json["version"] == 1
