"""A release whose output cannot be published changes nothing."""

from pathlib import Path

import pytest

import ppdm_sql
from ppdm_sql import InputError
from ppdm_sql.formats.files import writing

SHOP = "fixtures/golden/shop.csv"
ASKED = {"min_support": "15%", "depth": "thresholds", "name": "live", "force": True}


@pytest.mark.slow
@pytest.mark.parametrize(("command", "key"), [("release", "live.key"), ("export", "new.key")])
def test_the_old_key_and_records_are_back(workspace, folder, monkeypatch, command, key):
    def state():
        tables = "store.releases", "store.exports", "vault.policies", "vault.edits"
        files = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
        return files, [workspace.sql(f"FROM {name} ORDER BY ALL").to_csv() for name in tables]

    def fail(staged, path):
        # The moment at which a crash would leave the output with its name.
        assert len(ppdm_sql.restore(staged, key=key, passphrase="p")) == 60
        raise InputError("A view depends on it.")

    data = workspace.load(SHOP)
    live = data.release(hide=["tea, jam"], **ASKED, out="live.csv", key="live.key")
    before, outputs = state(), {"out": "live.csv", "key": key, "passphrase": "p"}
    monkeypatch.setattr("ppdm_sql.release.envelope._COST", 14)
    monkeypatch.setattr(writing, "publish", fail)
    with pytest.raises(InputError, match="A view depends"):
        if command == "release":
            data.release(hide=["bread, butter"], **ASKED, **outputs)
        else:
            live.export(force=True, **outputs)
    assert state() == before
    assert Path("live.key").stat().st_mode & 0o777 == 0o600


@pytest.mark.slow
def test_an_output_that_may_be_live_keeps_its_record_and_key(workspace, folder, monkeypatch):
    def lose_the_answer(staged, path):
        staged.replace(path)
        raise ConnectionError("The server did not confirm the commit.")

    monkeypatch.setattr(writing, "publish", lose_the_answer)
    with pytest.raises(InputError, match="live stays recorded"):
        workspace.load(SHOP).release(hide=["tea, jam"], **ASKED, out="live.csv", key="live.key")
    assert ppdm_sql.restore("live.csv", key="live.key").equals(workspace.restore("live"))
