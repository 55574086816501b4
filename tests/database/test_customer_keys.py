"""A customer's attributes are mined, and leave only when kept: without the customer."""

import csv
from collections import Counter
from pathlib import Path

import duckdb
import pytest

SALES, CUSTOMERS = "fixtures/star/sales.csv", "fixtures/star/customers.csv"
LONG = ("--basket", "order_id", "--item", "product_id")
LOOKUP = ("--dimension", CUSTOMERS, "--on", "customer", "--with", "sex,region")
THRESHOLDS = ("--min-support", "10%", "--min-confidence", "50%", "--depth", "thresholds")
KEEP = ("--keep", "sex,region")
HIDE = ("--hide", "sex=M => 106", *THRESHOLDS)
SHOWN = ("--hide", "101, 103 => sex=F", *THRESHOLDS)


def records(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


@pytest.mark.slow
@pytest.mark.parametrize("treatment", ["delete", "dummy"])
def test_kept_attributes_leave_in_place_of_their_key(ppdm, treatment):
    lookup = Path(CUSTOMERS)
    lookup.write_text(lookup.read_text().replace("C20,", "gone,").replace("C02,F", "c02,"))
    how = (*KEEP, "--treatment", treatment, "--name", "r", "--out", "o.csv", "--key", "o.key")
    assert (
        "customer"
        in ppdm("release", SALES, *LONG, *LOOKUP, *HIDE, *how, "--json").json["left_behind"]
    )
    known = {row["customer"].upper(): row for row in records(CUSTOMERS)}
    expected = [
        {name: line[name] for name in ("order_id", "product_id")}
        | {name: known.get(line["customer"], {}).get(name, "") for name in ("sex", "region")}
        for line in records(SALES)
    ]
    people = {(line["order_id"], line["sex"], line["region"]) for line in expected}
    assert list(records("o.csv")[0]) == list(expected[0])
    assert {(x["order_id"], x["sex"], x["region"]) for x in records("o.csv")} <= people
    ppdm("restore", "o.csv", "--key", "o.key", "--out", "by-key.csv")
    ppdm("restore", "r", "--out", "by-name.csv")
    assert records("by-key.csv") == records("by-name.csv") == records(SALES)
    ppdm("export", "r", "--out", "again.csv")
    assert records("again.csv") == records("o.csv")


@pytest.mark.slow
def test_every_way_to_verify_sees_the_attributes(ppdm):
    ppdm("release", SALES, *LONG, *LOOKUP, *HIDE, *KEEP, "--name", "r", "--out", "o.csv")
    ppdm("export", "r", "--out", "star.duckdb")
    with duckdb.connect("star.duckdb") as star:
        assert not star.sql("FROM duckdb_columns() WHERE column_name = 'customer'").fetchall()
    for words in (
        ("r",),
        ("star.duckdb",),
        ("o.csv", *LONG, "--with", "sex"),
        ("o.csv", *LONG, *LOOKUP),
        ("o.csv", "--against", "sales"),
        ("o.csv", "--against", SALES, *LONG, *LOOKUP),
    ):
        ppdm("verify", *words, *HIDE)
        ppdm("verify", *words, *SHOWN, code=1)


@pytest.mark.slow
def test_a_later_release_keeps_the_earlier_promise(ppdm):
    ppdm("release", SALES, *LONG, *LOOKUP, *HIDE, "--out", "one.csv")
    ppdm("release", "sales", "--hide", "103, 109", *THRESHOLDS, "--out", "two.parquet")
    ppdm("verify", "one.csv", "two.parquet", "--against", "sales", *HIDE)


@pytest.mark.slow
@pytest.mark.parametrize("out", ["o.jsonl", "o.arff"])
def test_flags_leave_without_the_key_too(ppdm, out):
    lines = [f"C{n:02},{n % 2},1" for n in range(1, 40)]
    Path("f.csv").write_text("\n".join(["customer,tea,jam", *lines]))
    hide = ("--hide", "tea, jam", "--min-support", "30%", "--depth", "thresholds", *KEEP)
    ppdm("release", "f.csv", "--layout", "flags", *LOOKUP, *hide, "--out", out, "--key", "k")
    ppdm("restore", out, "--key", "k", "--out", "back.csv")
    assert "region" in Path(out).read_text() and "C01" not in Path(out).read_text()
    assert records("back.csv") == records("f.csv")


@pytest.mark.slow
def test_an_attribute_may_be_a_quasi_identifier(ppdm):
    asked = "--quasi", "Sex,region", "--k", "25", "--out", "o.csv", "--key", "k"
    ppdm("release", SALES, *LONG, *LOOKUP, *asked)
    people = {(line["order_id"], line["sex"], line["region"]) for line in records("o.csv")}
    assert list(records("o.csv")[0]) == ["order_id", "product_id", "sex", "region"]
    assert min(Counter(person[1:] for person in people).values()) >= 25
    ppdm("restore", "o.csv", "--key", "k", "--out", "back.csv")
    assert records("back.csv") == records(SALES)
