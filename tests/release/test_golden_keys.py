"""Keys of version 2 and their workspace, which are never written again."""

import gzip
import json
from pathlib import Path

import pytest

import ppdm_sql
from ppdm_sql.release import envelope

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


@pytest.mark.parametrize(
    ("field", "value"),
    [("rows", 2), ("rows", 2**70), ("rows", "1; --"), ("digest", ""), ("filters", 7), ("new", 1)],
)
def test_a_key_with_a_rewritten_field_of_the_remainder_is_refused(field, value):
    manifest, gap, rest = envelope.unseal(GOLDEN / "move.key", str).partition(b"\n\n")
    fields = json.loads(manifest)
    fields["remainder"][field] = value
    Path("k").write_bytes(envelope.seal(json.dumps(fields).encode() + gap + rest, None))
    with pytest.raises(ppdm_sql.InputError, match=r"damaged|original's digest"):
        ppdm_sql.restore(GOLDEN / "move.csv", key="k", out="back.csv")
    assert not Path("back.csv").exists()
