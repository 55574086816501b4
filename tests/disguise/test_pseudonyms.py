"""Pseudonyms keep their type, last through a series, and are undone by the key."""

import random
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import ppdm_sql
from ppdm_sql.disguise.permutation import permuted

LONG = {"basket": "order", "item": "item"}
WHO = {"keep": "who", "pseudonymize": "who"}
STAR = """basket = "order_id"
item = "product_id"
dimension = "fixtures/star/customers.csv"
on = "customer"
with = ["region"]
keep = ["customer"]
pseudonymize = ["customer", "order_id"]
min-support = "10%"
depth = "thresholds"
hide = ["region=south, 101"]
"""


def month(first, people=range(1, 7)):
    rows = [(first + n, item, who) for n, who in enumerate(people) for item in ("tea", f"x{first}")]
    return pd.DataFrame(rows, columns=["order", "item", "who"])


@pytest.mark.parametrize("limit", [1, 2, 9, 128, 999])
def test_a_small_range_is_permuted_around_its_reserved_numbers(limit):
    numbers = np.array([n for n in range(limit) if n != 1], np.uint64)
    assert sorted(permuted(numbers, b"k", limit, [1])) == list(numbers)


def test_an_image_fits_where_its_number_did_and_never_changes():
    edges = 2**31, 2**32, 10**15, 2**53, 2**63, 2**64
    numbers = [0, 1, 2**49 - 1, *(edge - 1 for edge in edges if edge != 10**15), *edges[:2]]
    images = permuted(np.array(numbers, np.uint64), b"k", 2**64, ()).tolist()
    assert all(
        (n < edge) == (i < edge) for n, i in zip(numbers, images, strict=True) for edge in edges
    )
    # A series that an earlier version began must go on with the same pseudonyms.
    assert images[:2] == [1804994774, 1483690652]


def test_each_type_is_kept_and_restored(workspace, folder):
    ids = {
        "tiny": pa.array([1, -128, 127, None], pa.int8()),
        "big": pa.array([1, -(2**63), 2**63 - 1, None]),
        "real": pa.array([1.0, 17850.0, 17850.0, None]),
        "exact": pa.array([Decimal(1), Decimal(99), Decimal(-99), None], pa.decimal128(4, 2)),
        "text": pa.array(["1", " 1.0 ", "it's", ""]),
        "guid": pa.array([str(UUID(int=n)) for n in range(4)]),
    }
    source = pa.table({"order": [1, 2, 3, 4], "item": list("abab"), **ids})
    release = workspace.load(source, **LONG).release(keep="all", pseudonymize=list(ids), key="k")
    sent = release.to_arrow()
    assert sent.schema.types == source.schema.types
    assert release.to_polars().to_dicts() == sent.to_pylist()
    new = sent.to_pydict()
    assert all(new[name][:3] != ids[name].to_pylist()[:3] for name in ids)
    assert [new[name][3] for name in list(ids)[:5]] == [None] * 4 + [""]
    assert new["real"][1] == new["real"][2] and new["text"][1] == f" {new['text'][0]}.0 "
    assert len({new["big"][0], new["real"][0], int(new["text"][0])}) == 3
    assert len(set(map(UUID, new["guid"])) - set(map(UUID, ids["guid"].to_pylist()))) == 4
    ppdm_sql.restore(sent, key="k", out="back.parquet")
    assert duckdb.read_parquet("back.parquet").fetchall() == duckdb.from_arrow(source).fetchall()


@pytest.mark.slow
def test_they_last_through_a_series_and_no_further(workspace):
    def sent(frame, name, **options):
        release = workspace.load(frame, name=name, **LONG).release(**WHO, **options)
        return dict(zip(frame.who.astype(int), release.to_frame().who.astype(int), strict=True))

    january = sent(month(100), "january", series="a")
    february = sent(month(200, range(4, 10)).astype(str), "february", series="a")
    assert [january[n] for n in (4, 5, 6)] == [february[n] for n in (4, 5, 6)]
    others = [
        sent(month(100), "january", series="b"),
        sent(month(100), "january", independent=True),
        sent(month(300), "march"),
    ]
    assert len({new for one in (january, *others) for new in one.values()}) == 24
    assert sent(month(400), "march") == others[2]


def test_a_series_with_pseudonyms_never_gives_the_true_ids(workspace):
    workspace.load(month(100), name="sales", **LONG).release(**WHO).to_frame()
    later = workspace.load(month(200), name="sales", **LONG)
    with pytest.raises(ppdm_sql.InputError, match="Add --pseudonymize"):
        later.release(hide="tea => jam", keep="who")


@pytest.mark.slow
def test_a_customer_is_still_checked_as_a_customer(workspace):
    draw, rows = random.Random(1), []
    for order in range(600):
        items = set(draw.sample("cdefghij", 3)) | ({"a", "b"} if order % 12 == 0 else set())
        rows += [(order, item, order % 200) for item in sorted(items | {draw.choice("abkl")})]
    data = workspace.load(pd.DataFrame(rows, columns=["order", "item", "who"]), **LONG)
    release = data.release(hide="a => b", **WHO)
    assert "baskets merged by who" in [view["view"] for view in release.views]
    assert release.to_frame().who.min() > 200


@pytest.mark.slow
def test_verify_turns_them_back_to_find_what_stayed_behind(ppdm):
    Path("p.toml").write_text(STAR)
    words = "fixtures/star/sales.csv", "--policy", "p.toml", "--json"
    made = ppdm("release", *words, "--out", "out.csv").json
    checked = ppdm("verify", "out.csv", *words[1:]).json
    assert checked["patterns"][0]["after"]["count"] == made["patterns"][0]["after"]["count"] > 0
    assert "C20" not in Path("out.csv").read_text()
    elsewhere = "--against", *words, "--db", "other.duckdb"
    assert "pseudonyms" in ppdm("verify", "out.csv", *elsewhere, code=2).err


@pytest.mark.slow
def test_an_exported_star_schema_has_no_true_id(ppdm):
    Path("p.toml").write_text(STAR.replace('["customer"]', '["customer", "region"]'))
    ppdm("release", "fixtures/star/sales.csv", "--policy", "p.toml", "--out", "star.duckdb")
    with duckdb.connect("star.duckdb") as star:
        tables = [name for (name,) in star.sql("SELECT table_name FROM duckdb_tables()").fetchall()]
        cells = {
            str(cell) for name in tables for row in star.table(name).fetchall() for cell in row
        }
    assert "south" in cells and not cells & {"C20", "1001"}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"pseudonymize": "who"}, "--keep"),
        ({"pseudonymize": "whom", "keep": "all"}, "spelling"),
        ({"pseudonymize": "item"}, "items"),
        ({"pseudonymize": "price", "keep": "all"}, "1.5 is no whole number"),
        ({"pseudonymize": "day", "keep": "all"}, "TIMESTAMP"),
        ({"pseudonymize": "order", "outsource": True}, "--outsource"),
        ({"pseudonymize": "who", "quasi": "who", "k": 2}, "--quasi"),
        ({"pseudonymize": "order", "quasi": "who", "k": 2}, "new ids"),
    ],
)
def test_what_is_no_id_is_refused(workspace, options, reason):
    data = workspace.load(month(1).assign(price=1.5, day=pd.Timestamp("2026-01-01")), **LONG)
    with pytest.raises(ppdm_sql.InputError, match=reason):
        data.release(**options)


def test_a_tables_ids_are_not_said_to_leave_as_they_are(ppdm):
    Path("t.csv").write_text("id,age\nA1,30\nA2,30\nA3,40\n")
    words = "--layout", "table", "--pseudonymize", "id", "--out", "o.xlsx", "--key", "k"
    assert "as it is" not in ppdm("release", "t.csv", *words).err
    assert all(pd.read_excel("o.xlsx", engine="openpyxl").id.str.fullmatch("p[0-9a-f]{20}"))
    ppdm("restore", "o.xlsx", "--key", "k", "--out", "back.csv")
    assert Path("back.csv").read_text() == Path("t.csv").read_text()
