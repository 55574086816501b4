"""Only what was counted and asked for leaves, and the key gives back all that was loaded."""

from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest

import ppdm_sql
from ppdm_sql import InputError
from ppdm_sql.release import envelope

pytestmark = pytest.mark.usefixtures("folder")

LONG = {"basket": "order", "item": "item"}
SECRET = {"hide": ["income=high, tea"], "min_count": 3, "margin": 0, "depth": "thresholds"}
OUTPUTS = {"out": "out.csv", "key": "k"}
TILL = "order,note,item,income\n9,void,,low\n" + "".join(
    f'{n},"a, b",tea,{income}\n{n},,jam,{income}\n' + ",lost,tea,high\n" * (n % 4 == 0)
    for n, income in enumerate(["high"] * 6 + ["low"] * 4, 1)
)


@pytest.fixture
def till(workspace):
    Path("till.csv").write_text(TILL)
    return workspace.load("till.csv", **LONG, with_="income")


@pytest.mark.slow
def test_uncounted_rows_and_mined_columns_stay_behind_and_come_back(till):
    release = till.release(**SECRET, **OUTPUTS)
    out = pd.read_csv("out.csv")
    assert list(out) == release.columns == ["order", "item"]
    assert out.notna().all(axis=None)
    assert out[out.order <= 6].query("item == 'tea'").order.nunique() < 3
    assert (release.left_behind, release.mined_only) == (["note", "income"], ["income"])
    assert (release.summary["rows"], release.rows_left_behind) == (23, 3)
    assert len(out) == 20 - release.rows_removed + release.rows_added
    release.export("again.csv", key="again.key")
    assert Path("again.csv").read_text() == Path("out.csv").read_text()
    assert list(release.to_frame()) == ["order", "item"]
    release.restore("by-name.csv")
    ppdm_sql.restore("out.csv", key="again.key", out="by-key.csv")
    assert Path("by-name.csv").read_text() == Path("by-key.csv").read_text() == TILL


def test_keep_releases_a_mined_column(till):
    assert till.release(**SECRET, keep="income").columns == ["order", "item", "income"]


@pytest.mark.slow
def test_verify_sees_an_attribute_that_stayed_behind(till, workspace):
    release = till.release(**SECRET, out="out.csv")
    for data, against in (release.name, None), ("out.csv", "till"):
        assert workspace.verify(data, against=against, hide=SECRET["hide"], min_count=3)["passed"]
        shown = workspace.verify(data, against=against, hide=["income=low, jam"], min_count=2)
        assert not shown["passed"]


def test_verify_fails_over_rows_that_could_hold_the_secret(workspace):
    Path("f.csv").write_text(
        "order,item\n1,tea\n1,bun\n2,jam\n2,rye\n3,tea\n3,\n,jam\n4,rye\n4,bun\n"
    )
    check = {**LONG, "min_count": 1}
    assert not workspace.verify("f.csv", hide=["tea, jam"], **check)["passed"]
    assert workspace.verify("f.csv", hide=["tea, rye"], **check)["passed"]


def test_a_slim_key_says_what_it_lacks(till, caplog):
    till.release(**SECRET, **OUTPUTS, slim_key=True)
    restored = ppdm_sql.restore("out.csv", key="k")
    assert restored.shape == (20, 2)
    assert "2 columns (note, income) and 3 rows without a basket id" in caplog.text


def test_restore_says_what_was_never_loaded(workspace, caplog):
    Path("till.csv").write_text(TILL)
    data = workspace.load("till.csv", **LONG, ignore="note", where="income = 'high'")
    release = data.release(hide=["tea, jam"], min_count=3, depth="thresholds", **OUTPUTS)
    for restore in release.restore, lambda: ppdm_sql.restore("out.csv", key="k"):
        caplog.clear()
        assert list(restore()) == ["order", "item", "income"]
        assert "columns that --ignore 'note' left out were never loaded" in caplog.text
        assert "rows that --where" in caplog.text


def test_typed_columns_that_stayed_behind_keep_their_nulls_and_types(workspace):
    frame = pd.DataFrame(
        {
            "order": [1, 1, 2, 2, 3],
            "item": ["tea", "jam", "tea", "jam", None],
            "note": ["", None, "x", "\0", None],
            "paid": [1.5, None, 0.1, 2.0, 3.0],
        }
    )
    frame.to_parquet("in.parquet")
    data = workspace.load("in.parquet", **LONG)
    data.release(hide=["tea, jam"], min_count=2, depth="thresholds", **OUTPUTS)
    ppdm_sql.restore("out.csv", key="k", out="back.parquet")
    assert pd.read_parquet("back.parquet").equals(frame)


def test_restore_refuses_rows_that_are_not_the_originals(till, workspace):
    release = till.release(**SECRET)
    workspace.sql("UPDATE store.packed SET cells = replace(cells, 'low', 'mid')", write=True)
    workspace.sql("UPDATE store.rows SET cells = ['1', '', 'tea', 'mid'] WHERE row = 2", write=True)
    with pytest.raises(InputError, match="do not match the original's digest"):
        workspace.restore(release.name, "back.csv")
    assert not Path("back.csv").exists()


@pytest.mark.slow
def test_moved_lines_are_recorded_and_restored_with_all_that_stayed_behind(workspace):
    source = Path("fixtures/orders.csv")
    source.write_text(source.read_text() + ",beer,1,A\n")
    data = workspace.load(source, basket="order_id", item="product", with_="till")
    release = data.release(hide=["nappies => beer"], keep="quantity", side_effects=False, **OUTPUTS)
    before, after = pd.read_csv(source).dropna(), pd.read_csv("out.csv")
    assert list(after) == ["order_id", "product", "quantity"]
    assert after.groupby("product").quantity.sum().equals(before.groupby("product").quantity.sum())
    moves = workspace.sql("SELECT donor::INT, receiver::INT, item FROM vault.moves").to_numpy()
    held = set(zip(after.order_id, after["product"], strict=True))
    assert len(moves) == release.lines_moved > 0
    assert all((to, item) in held and (donor, item) not in held for donor, to, item in moves)
    ppdm_sql.restore("out.csv", key="k", out="back.csv")
    assert Path("back.csv").read_bytes() == source.read_bytes()


def test_a_key_whose_remainder_was_rewritten_is_refused(till):
    till.release(**SECRET, **OUTPUTS)
    text, _, cells = envelope.unseal(Path("k"), str).partition(b"\0")
    other = pd.read_parquet(BytesIO(cells)).assign(c4="mid").to_parquet()
    for rewritten, complaint in (cells[:-9], "damaged key"), (other, "original's digest"):
        Path("k").write_bytes(envelope.seal(text + b"\0" + rewritten, None))
        with pytest.raises(InputError, match=complaint):
            ppdm_sql.restore("out.csv", key="k")


@pytest.mark.slow
def test_an_extract_is_restored_without_the_mined_column(till):
    till.release(hide=["tea, jam"], min_count=8, depth="thresholds", treatment="dummy", **OUTPUTS)
    lines = ppdm_sql.restore("out.csv", key="k", partial=True).astype(str).to_numpy().tolist()
    assert sorted(lines) == sorted([str(n), item] for n in range(1, 11) for item in ("tea", "jam"))
