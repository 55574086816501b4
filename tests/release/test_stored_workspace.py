"""A workspace that format 1 wrote, and that is never written again: every version must open it."""

import gzip
import hashlib
from pathlib import Path

import pytest

GOLDEN = Path("fixtures/golden")


@pytest.fixture(autouse=True)
def stored(folder):
    Path("ppdm.duckdb").write_bytes(
        gzip.decompress((GOLDEN / "1/workspace.duckdb.gz").read_bytes())
    )


@pytest.mark.parametrize(
    ("name", "source", "checksum"),
    [
        ("delete", "shop", "591b34888ff12a7c"),
        ("dilute", "shop", "2db0abdffedce19f"),
        ("outsource", "shop", "eea5e924b3061540"),
        ("dummy", "sales", "53998c194d279156"),
        ("block", "flags", "9c811f9ac14f68be"),
    ],
)
def test_each_release_exports_as_it_did_and_restores(ppdm, name, source, checksum):
    ppdm("export", name, "--out", "out.csv", "--key", "k")
    assert hashlib.sha256(Path("out.csv").read_bytes()).hexdigest().startswith(checksum)
    ppdm("restore", "out.csv", "--key", "k", "--out", "by-key.csv")
    ppdm("restore", name, "--out", "by-name.csv")
    original = (GOLDEN / f"{source}.csv").read_text()
    assert Path("by-key.csv").read_text() == Path("by-name.csv").read_text() == original
    assert f"Release {name} of {source} is verified" in ppdm("show", name).out


def test_its_series_goes_on(ppdm):
    words = "--hide", "bread, butter", "--min-support", "15%", "--json"
    assert "delete" in ppdm("release", "shop", *words).json["sent_before"]
