"""Several dimensions at once, and two attributes as one item."""

import csv
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from database.asking import BY_ID, LONG

import ppdm_sql
from ppdm_sql import InputError

pytestmark = pytest.mark.usefixtures("folder")

SALES, PRODUCTS, CUSTOMERS = (f"fixtures/star/{n}.csv" for n in ("sales", "products", "customers"))
BOTH = {"dimension": [CUSTOMERS, PRODUCTS], "on": ["customer", "product_id"], "label": "name"}
LIMITS = {"min_count": 5, "depth": "thresholds"}


def singles(data):
    found = data.itemsets(min_count=1, max_length=1)
    return {item: count for (item,), count in zip(found["items"], found["count"], strict=True)}


def whole_star(path=SALES):
    lines = pd.read_csv(path)
    return lines.merge(pd.read_csv(PRODUCTS)).merge(pd.read_csv(CUSTOMERS))


def orders_with(column, values):
    star = whole_star()
    counts = star.groupby(values(star)).order_id.nunique()
    return {f"{column}={value}": count for value, count in counts.items()}


def test_products_and_customers_are_mined_together(workspace):
    data = workspace.load(SALES, **BY_ID, **BOTH, with_="category,sex+region")
    assert singles(data) == (
        whole_star().groupby("name").order_id.nunique().to_dict()
        | orders_with("category", lambda star: star.category)
        | orders_with("sex+region", lambda star: star.sex + "+" + star.region)
    )
    assert data.lines == len(whole_star()[["order_id", "name"]].drop_duplicates())


@pytest.mark.slow
def test_a_rule_over_both_is_hidden_and_neither_leaves(ppdm):
    lookups = "--dimension", PRODUCTS, "--on", "product_id", "--dimension", CUSTOMERS, "--on"
    loading = *LONG, *lookups, "customer", "--with", "category,sex"
    hide = "--hide", "sex=M, category=snacks", "--min-count", "9", "--depth", "thresholds"
    ppdm("verify", SALES, *loading, *hide, code=1)
    ppdm("release", SALES, *loading, *hide, "--keep", "all", "--out", "o.csv", "--key", "k")
    assert not {"sex", "category"} & set(pd.read_csv("o.csv"))
    shown = whole_star("o.csv").query("sex == 'M' and category == 'snacks'")
    assert shown.order_id.nunique() < 9
    ppdm("verify", "o.csv", *loading, *hide)
    ppdm("verify", "o.csv", "--against", "sales", *hide)
    ppdm("restore", "o.csv", "--key", "k", "--out", "a.csv")
    ppdm("restore", "sales-release-1", "--out", "b.csv")
    assert Path("a.csv").read_text() == Path("b.csv").read_text() == Path(SALES).read_text()


def test_a_second_dimensions_attribute_may_be_a_quasi_identifier(workspace):
    data = workspace.load(SALES, **BY_ID, **BOTH, with_="sex,region")
    data.release(quasi="sex,region", k=25, out="o.csv")
    lines = csv.DictReader(Path("o.csv").read_text().splitlines())
    people = {(line["order_id"], line["sex"], line["region"]) for line in lines}
    assert min(Counter(person[1:] for person in people).values()) >= 25


@pytest.mark.slow
def test_two_attributes_as_one_item_are_not_the_two_apart(workspace):
    """Basket 2 has a private label and a soup, but no private-label soup."""
    lines = pd.DataFrame({"order": [1, 2, 2, 3], "item": list("abcd")})
    kinds = {"brand": ["own", "own", "big", None], "kind": ["soup", "tea", "soup", "soup"]}
    products = pd.DataFrame({"item": list("abcd"), **kinds})
    options = {"basket": "order", "item": "item", "with_": "brand+kind"}
    for name, source, lookup in ("star", lines, products), ("wide", lines.merge(products), None):
        data = workspace.load(source, name, dimension=lookup, **options)
        combined = {item: n for item, n in singles(data).items() if "=" in item}
        assert combined == {f"brand+kind={v}": 1 for v in ("own+soup", "own+tea", "big+soup")}
        release = data.release(
            hide=["brand+kind=own+tea, c"], **LIMITS | {"min_count": 1}, key=name
        )
        assert list(release.to_frame()) == ["order", "item"]
        assert list(ppdm_sql.restore(release.to_frame(), key=name)) == list(source)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"on": "customer"}, "1 --on option for 2 dimensions"),
        ({"with_": "sex,colour"}, "no column 'colour'"),
        ({"with_": "sex+category"}, "columns of two tables"),
        ({"with_": "category"}, "Say what to take from each"),
        ({"dimension": [CUSTOMERS, CUSTOMERS], "on": ["customer"] * 2}, "in 2 dimensions"),
        ({"label": "email", "with_": "sex,category"}, "--label email is in no dimension"),
        ({"on": ["price=customer", "product_id"]}, "matches no price value"),
    ],
)
def test_bad_lookups(workspace, options, message):
    with pytest.raises(InputError, match=message):
        workspace.load(SALES, **BY_ID, **BOTH | {"with_": "sex"} | options)
