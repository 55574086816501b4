"""Keys of version 2 and their workspace, which are never written again."""

import gzip
from pathlib import Path

import pytest

import ppdm_sql

pytestmark = pytest.mark.usefixtures("folder")

GOLDEN = Path("fixtures/golden/3")
SOURCES = {
    **dict.fromkeys(["delete", "dilute", "outsource"], "../shop.csv"),
    "dummy": "../sales.csv",
    "block": "../flags.csv",
    "move": "till.csv",
}


@pytest.mark.parametrize(
    ("name", "key"), [*zip(SOURCES, SOURCES, strict=True), ("move", "passphrase")]
)
def test_a_key_gives_back_its_source_byte_for_byte(name, key):
    released, key = GOLDEN / f"{name}.csv", GOLDEN / f"{key}.key"
    assert key.read_bytes().startswith(b"ppdm-key 2 ")
    ppdm_sql.restore(released, key=key, out="back.csv", passphrase="golden key")
    assert Path("back.csv").read_bytes() == (GOLDEN / SOURCES[name]).read_bytes()


def test_a_slim_key_gives_back_the_released_columns(caplog):
    ppdm_sql.restore(GOLDEN / "move.csv", key=GOLDEN / "slim.key", out="back.csv")
    assert Path("back.csv").read_bytes() == (GOLDEN / "../sales.csv").read_bytes()
    assert "1 column (till) and 3 rows" in caplog.text


def test_the_workspace_exports_moved_lines_without_what_stayed_behind():
    Path("ppdm.duckdb").write_bytes(gzip.decompress((GOLDEN / "workspace.duckdb.gz").read_bytes()))
    with ppdm_sql.Workspace() as workspace:
        workspace.export("move", "out.csv")
        assert len(workspace.sql("FROM vault.moves")) == workspace["move"].lines_moved > 0
    assert Path("out.csv").read_bytes() == (GOLDEN / "move.csv").read_bytes()
