import json
import zlib
from contextlib import nullcontext
from pathlib import Path

import pytest
from disguise.shops import FLAGS, SALES, SHOP, TEA_WORDS, read
from hypothesis import given, settings
from hypothesis import strategies as st

import ppdm_sql
from ppdm_sql import InputError
from ppdm_sql.release import envelope
from ppdm_sql.release.keys import Key
from ppdm_sql.store.database import scratch_engine

pytestmark = pytest.mark.usefixtures("folder")

# These files were written by version 1 and are never written again: every version must open them.
GOLDEN = Path("fixtures/golden/1")
SOURCES = {
    **dict.fromkeys(["delete", "dummy", "dilute", "outsource", "passphrase"], SHOP),
    **dict.fromkeys(["dummy-long", "dilute-long", "outsource-long"], SALES),
    **dict.fromkeys(["block", "outsource-flags", "anonymity"], FLAGS),
}


def restore(name, key=None, **options):
    key = key or GOLDEN / f"{name}.key"
    ppdm_sql.restore(GOLDEN / f"{name}.csv", key=key, out="back.csv", force=True, **options)
    return read("back.csv")


def rewritten(name, change):
    """The golden key with a changed manifest and a checksum to match."""
    opening, gap, tables = envelope.unseal(GOLDEN / f"{name}.key", str).partition(b"\n\n")
    change(manifest := json.loads(opening))
    Path("new.key").write_bytes(envelope.seal(json.dumps(manifest).encode() + gap + tables, None))
    return Path("new.key")


def places(node):
    for name, part in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, name
        if isinstance(part, dict | list):
            yield from places(part)


@pytest.mark.parametrize("name", SOURCES)
def test_golden_keys_restore(name):
    width = 2 if name == "outsource-long" else None
    assert restore(name, passphrase="golden key") == [row[:width] for row in read(SOURCES[name])]


def test_a_servers_golden_key_restores_its_rows_in_no_order():
    assert sorted(restore("dilute-server")) == sorted(read(SALES))


def test_golden_keys_decode_and_restore_extracts(workspace):
    answer = workspace.load(GOLDEN / "outsource.csv").itemsets(min_count=5)
    truth = workspace.load(SHOP).itemsets(min_count=5)
    assert ppdm_sql.decode(answer, key=GOLDEN / "outsource.key", min_count=5).equals(truth)
    assert list(map(sorted, restore("dummy", partial=True))) == read(SHOP)


@pytest.mark.slow
def test_a_passphrase_encrypts_the_key(ppdm, folder, monkeypatch):
    outputs = ("--out", "out.csv", "--key", "out.key", "--passphrase")
    ppdm("release", SHOP, *TEA_WORDS, *outputs, input="caf\u00e9\ncaf\u00e9\n")
    with pytest.raises(zlib.error):
        zlib.decompress((folder / "out.key").read_bytes().partition(b"\n")[2])
    again = ("restore", "out.csv", "--key", "out.key", "--out", "back.csv")
    assert "is encrypted" in ppdm(*again, code=2).err
    assert "not the passphrase" in ppdm(*again, "--passphrase", input="cafe\n", code=2).err
    assert not (folder / "back.csv").exists()
    monkeypatch.setenv("PPDM_PASSPHRASE", "cafe\u0301")
    ppdm(*again)
    assert read("back.csv") == read(SHOP)


def test_every_cut_and_every_changed_byte_is_noticed():
    whole, path = (GOLDEN / "delete.key").read_bytes(), Path("bad.key")
    for at in range(len(whole)):
        for content in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            path.write_bytes(content)
            with pytest.raises(InputError):
                envelope.unseal(path, str)


def test_a_wrong_key_says_what_is_wrong(monkeypatch):
    Path("newer.key").write_bytes(b"ppdm-key 3 something new")
    terms = b"ppdm-key 1 scrypt-aes-gcm 40 " + b"0" * 32 + b" " + b"0" * 24
    Path("greedy.key").write_bytes(terms + b" " + envelope._checksum(terms, b"") + b"\n")
    unknown = rewritten("delete", lambda key: key["sections"][0].update(kind="rotate"))
    for key, complaint in [
        (SHOP, "not a ppdm key"),
        ("newer.key", "version 3"),
        ("greedy.key", "damaged"),
        (unknown, "'rotate'.*Upgrade"),
        (GOLDEN / "dummy.key", "another release's key"),
    ]:
        with pytest.raises(InputError, match=complaint):
            restore("delete", key, passphrase="any")
    monkeypatch.setattr(envelope, "LARGEST", (GOLDEN / "delete.key").stat().st_size)
    with pytest.raises(InputError, match="damaged"):
        restore("delete")
    assert not Path("back.csv").exists()


@pytest.mark.parametrize(
    ("kind", "admitted"),
    [
        ('character varying(20)[] COLLATE pg_catalog."da-x-icu"', True),
        ('shop."My ""type"""', True),
        ("numeric(8,-2)", True),
        ("text), version(), CAST(1 AS text", False),
        ('text COLLATE "C" FROM other', False),
        ("text -- ", False),
        ("{); SELECT 1", False),
    ],
)
def test_a_servers_type_in_a_key_is_only_a_type(kind, admitted):
    types = {"postgres_types": {"item": kind}}
    path = rewritten("dummy-long", lambda key: key["source_sheet"]["style"].update(types))
    with nullcontext() if admitted else pytest.raises(InputError, match="damaged"):
        Key.read(scratch_engine(), path, str)


def cells_of(name, key=None):
    """Whatever a key says about the file's style, as values."""
    frame = ppdm_sql.restore(GOLDEN / f"{name}.csv", key=key or GOLDEN / f"{name}.key")
    return frame.astype(str).to_numpy().tolist()


@settings(max_examples=12)
@given(st.sampled_from(sorted(SOURCES.keys() - {"passphrase"})), st.data())
def test_a_rewritten_key_is_refused_or_harmless(name, data):
    odd = [None, -1, 2**70, 0.5, True, "", "x'); SELECT 1; --", [], [[]], {}, {"a": 1}]

    def change(manifest):
        found = list(places(manifest))
        node, place = found[data.draw(st.integers(0, len(found) - 1))]
        node[place] = data.draw(st.sampled_from(odd))

    try:
        restored = cells_of(name, rewritten(name, change))
    except InputError:
        return
    assert restored == cells_of(name)


def test_a_key_that_gives_other_rows_is_refused():
    """Here the last row that was edited comes back with another item."""
    content = envelope.unseal(GOLDEN / "delete.key", str)
    Path("new.key").write_bytes(envelope.seal(b"rum".join(content.rsplit(b"jam", 1)), None))
    with pytest.raises(InputError, match="do not match the original's digest"):
        restore("delete", "new.key")
    assert not Path("back.csv").exists()


def test_a_key_of_version_1_says_that_it_may_lack_columns(caplog):
    restore("outsource-long")
    assert "holds only the columns that were released (receipt, item)" in caplog.text
