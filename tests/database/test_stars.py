"""Dimensions: mining and hiding against brute force, and the exported star schema."""

import csv
from collections import defaultdict

import oracle
import pandas as pd
import pytest
from database.asking import BY_ID, HIDE, LONG, THRESHOLDS, ask, tables
from hypothesis import given, settings
from hypothesis import strategies as st

import ppdm_sql
from ppdm_sql.model.errors import InputError

SALES = "fixtures/star/sales.csv"
PRODUCTS = ("--dimension", "fixtures/star/products.csv", "--label", "name", "--with", "category")
NAMED = {"dimension": "fixtures/star/products.csv", "label": "name", "with_": "category"}
LIMITS = {"min_support": "1/10", "min_confidence": "1/2", "depth": "thresholds"}


def records(path):
    with open(path, newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file))


def baskets_of(path, meaning):
    baskets = defaultdict(set)
    for line in records(path):
        baskets[line["order_id"]] |= meaning(line)
    return list(baskets.values())


def named_baskets(path):
    products = {
        row["product_id"]: {row["name"], f"category={row['category']}"}
        for row in records("fixtures/star/products.csv")
    }
    return baskets_of(path, lambda line: products.get(line["product_id"], {line["product_id"]}))


def novel(counts, restated):
    return {s: n for s, n in counts.items() if not any(pair <= s for pair in restated)}


def mined(data, support):
    frame = data.itemsets(min_support=support)
    return dict(zip(map(frozenset, frame["items"]), frame["count"], strict=True))


@pytest.mark.slow
@settings(max_examples=8)
@given(oracle.BASKETS, st.lists(st.sampled_from("xyz "), min_size=5, max_size=5), oracle.SUPPORTS)
def test_mining_with_two_levels_of_categories(baskets, shelves, support):
    """`f` is not in the dimension, and a blank shelf is no category."""
    baskets, aisles = [["a"], *baskets], {"x": "p", "y": "p", "z": "q", " ": " "}
    rows = [(k, k * 2, s, aisles[s]) for k, s in zip("abcde", shelves, strict=True)]
    means = {k: [n, f"shelf={s}", f"aisle={a}"] if s != " " else [n] for k, n, s, a in rows}
    restated = {frozenset((m[0], above)) for m in means.values() for above in m[1:]}
    restated |= {frozenset(m[1:]) for m in means.values() if m[1:]}
    expanded = [{label for item in basket for label in means.get(item, item)} for basket in baskets]
    frame = pd.DataFrame(rows, columns=["id", "name", "shelf", "aisle"])
    with ppdm_sql.Workspace(":memory:") as workspace:
        data = workspace.load(baskets, dimension=frame, on="id", label="name", with_="shelf,aisle")
        assert mined(data, support) == novel(oracle.frequent(expanded, support), restated)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{"method": name} for name in ("guided", "hybrid", "maxmin", "dilute")]
    + [{"treatment": "dummy"}],
    ids=lambda options: next(iter(options.values())),
)
def test_hiding_categories_edits_only_fact_lines(folder, workspace, options):
    hide = ["category=drinks => category=snacks", "bread => category=dairy"]
    sales = workspace.load(SALES, **BY_ID, **NAMED)
    release = sales.release(hide=hide, **LIMITS, **options, out="out.csv", key="k")
    products = records("fixtures/star/products.csv")
    restated = [{row["name"], f"category={row['category']}"} for row in products]
    before, after = (
        novel(oracle.frequent(named_baskets(path), "1/10"), restated) for path in (SALES, "out.csv")
    )
    old, new = oracle.strong(before, "1/2"), oracle.strong(after, "1/2")
    secrets = set(map(oracle.sides, hide))
    assert secrets <= old and not secrets & new
    assert (release.lost_rules, release.ghost_rules) == (len(old - new - secrets), len(new - old))
    assert mined(release, "1/10") == after
    ppdm_sql.restore("out.csv", "k", "again.csv")
    assert records("again.csv") == records(SALES)


def test_added_lines_hold_keys(folder, workspace):
    sales = workspace.load(SALES, **BY_ID, **NAMED)
    hide = "crisps => category=bakery"
    options = {"method": "isl", "margin": 0, "out": "o.csv"}
    assert sales.release(hide=[hide], **LIMITS, **options).items_added
    assert all(line["product_id"].isdigit() for line in records("o.csv"))
    counts = oracle.frequent(named_baskets("o.csv"), "1/10")
    assert oracle.sides(hide) not in oracle.strong(counts, "1/2")


@pytest.mark.slow
def test_a_customers_attribute_is_mined_and_never_edited(shop, ppdm):
    by_customer = ("--dimension", "customers", "--on", "customer", "--with", "sex")
    hide = ("--hide", "sex=M => 106", *THRESHOLDS, "--depth", "thresholds")
    kept = ("--keep", "all", "--out", "out.csv")
    ppdm("release", shop, "--table", "sales", *LONG, *by_customer, *hide, *kept)
    sexes = {row["customer"]: row["sex"] for row in records("fixtures/star/customers.csv")}
    for path, is_there in (SALES, True), ("out.csv", False):
        baskets = baskets_of(path, lambda r: {r["product_id"], f"sex={sexes[r['customer']]}"})
        rules = oracle.strong(oracle.frequent(baskets, "1/10"), "1/2")
        assert (oracle.sides("sex=M => 106") in rules) == is_there
    ppdm("export", "sales-release-1", "--out", "star.duckdb")
    used = sorted({line["customer"] for line in records("out.csv")})
    assert ask("star.duckdb", "FROM dimension") == [(name, sexes[name]) for name in used]
    ppdm("verify", "star.duckdb", *hide)


@pytest.mark.slow
@pytest.mark.parametrize("treatment", ["delete", "dummy"])
def test_an_attribute_leaves_with_its_last_line(folder, workspace, treatment):
    sales = workspace.load(SALES, **BY_ID, with_="quantity")
    hide = ["quantity=2 => 106", "quantity=1 => 103"]
    limits = {"min_support": "1/10", "min_confidence": "1/4", "depth": "thresholds"}
    release = sales.release(
        hide=hide, **limits, treatment=treatment, keep="quantity", out="out.csv"
    )
    before, after = (
        baskets_of(path, lambda line: {line["product_id"], f"quantity={line['quantity']}"})
        for path in (SALES, "out.csv")
    )
    expected = oracle.score(before, after, hide, "1/10", "1/4")
    assert {name: release.summary[name] for name in expected} == expected
    assert release.items_removed and not expected["exposed"]


def test_in_a_table_an_attribute_follows_its_cell(folder, workspace):
    people = pd.DataFrame(
        {"town": ["Oslo", "Bergen", "Lund"] * 4, "pet": ["cat", "cat", "dog"] * 4}
    )
    towns = pd.DataFrame({"name": ["Oslo", "Bergen", "Lund"], "land": ["NO", "NO", "SE"]})
    data = workspace.load(people, layout="table", dimension=towns, on="town=name", with_="land")
    asked = {"min_count": 5, "never_edit": "pet=cat", "margin": 0, "depth": "thresholds"}
    release = data.release(hide=["land=NO, pet=cat"], **asked)
    left = release.to_frame()
    assert (left.town.isin(["Oslo", "Bergen"]) & (left.pet == "cat")).sum() <= 4
    assert list(left) == ["town", "pet"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([("a", "tea", "x"), (" A", "jam", "x")], {}, "'A' twice, with name 'tea' and 'jam'"),
        ([("a", "tea", "x"), ("b", "Tea", "y")], {}, "two items called 'Tea'"),
        ([("1", "tea", "x")], {}, "matches no item"),
        ([("a", "tea", "x")], {"label": "nam"}, "Did you mean 'name'"),
        ([("a", "tea", "x")], {"with_": "colour"}, "--with colour is not in the dimension"),
        ([("a", "tea", "x")], {"on": None}, "--on"),
        ([("a", "tea", "x")], {"label": None, "with_": None}, "Say what to take"),
        ([("a", "tea", "x")], {"dimension": None, "with_": None}, "belong to --dimension"),
    ],
)
def test_bad_dimensions(workspace, rows, options, message):
    frame = pd.DataFrame(rows, columns=["id", "name", "shelf"])
    usual = {"dimension": frame, "on": "id", "label": "name", "with_": "shelf"}
    with pytest.raises(InputError, match=message):
        workspace.load([["a", "b"]], **usual | options)


def test_repeats_namesakes_and_strangers(workspace, caplog):
    rows = [("a", "tea", 1), ("a", "tea", 2), ("b", "tea", 3), ("c", None, 4), (None, "jam", 5)]
    frame = pd.DataFrame(rows, columns=["id", "name", "unused"])
    data = workspace.load([["a", "b"], ["B", "c", "d"]], dimension=frame, on="id", label="name")
    assert {s: n for s, n in mined(data, "1/2").items() if len(s) == 1} == {
        frozenset([label]): count for label, count in (("tea", 2), ("c", 1), ("d", 1))
    }
    assert "count as one item" in caplog.text and "lacks 1 item" in caplog.text


@pytest.mark.slow
def test_the_exported_star_holds_the_release_alone(folder, ppdm):
    hide = ("--hide", "bread => butter", *THRESHOLDS, "--depth", "thresholds")
    outputs = "--name", "r", "--out", "s.duckdb", "--key", "k"
    ppdm("release", SALES, *LONG, *PRODUCTS, *hide, *outputs)
    for absent in b"caviar", b"cost", b"bakery", b"vault", b"order_total", b"bread => butter":
        assert absent not in (folder / "s.duckdb").read_bytes()
    assert [row[0] for row in ask("s.duckdb", "DESCRIBE dimension")] == ["product_id", "name"]
    for table, key in ("items", "item"), ("baskets", "basket"):
        assert ask("s.duckdb", f"SELECT max({key}) = count(*) FROM {table}") == [(True,)]
    for view in "lines", "itemsets", "rules", "basket_counts":
        query = f"SELECT * EXCLUDE (dataset) FROM {view} WHERE dataset IN ('r', 's') ORDER BY ALL"
        owners = [row for row in ask("ppdm.duckdb", query) if "category=" not in str(row)]
        assert ask("s.duckdb", query) == owners != []
    query = "SELECT confidence('{}', ['bread'], ['butter'])"
    assert ask("s.duckdb", query.format("s")) == ask("ppdm.duckdb", query.format("r"))
    assert ppdm("verify", "s.duckdb", *hide, "--against", "sales", "--json").json["lost_rules"]
    ppdm("verify", "s.duckdb", "--hide", "bread", *THRESHOLDS, code=1)
    ppdm("restore", "s.duckdb", "--key", "k", "--out", "again.csv")
    assert len(records("again.csv")) == len(records(SALES))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("fixtures/shop.csv", ("--hide", "pasta, tomatoes")),
        ("fixtures/shop.csv", ("--outsource", "--group-size", "2")),
        ("fixtures/formats/flags.csv", ("--layout", "flags", "--keep", "all", "--hide-all")),
        ("fixtures/formats/table.csv", ("--layout", "table", "--hide-all")),
    ],
)
def test_any_layout_is_exported_and_restored(folder, ppdm, source, options):
    thresholds = () if "--outsource" in options else ("--min-support", "15%", *THRESHOLDS[2:])
    thresholds += ("--depth", "thresholds") * bool(thresholds)
    ppdm("release", source, *options, *thresholds, "--out", "store.duckdb", "--key", "k")
    assert "dimension" not in tables("store.duckdb")
    ppdm("restore", "store.duckdb", "--key", "k", "--out", "again.csv")
    assert (folder / "again.csv").read_text() == (folder / source).read_text()
    assert ppdm("load", "store.duckdb", "--json").json["lines"] == len(
        ask("store.duckdb", "FROM lines")
    )


@pytest.mark.slow
def test_a_dimension_would_point_out_the_dummies(folder, ppdm):
    dummies = (*HIDE, "--treatment", "dummy", "--out", "s.duckdb")
    lookup = (*PRODUCTS[:2], *PRODUCTS[4:])
    for keep in "category", "all":
        assert (
            "dumm" in ppdm("release", SALES, *LONG, *lookup, *dummies, "--keep", keep, code=2).err
        )
    assert not (folder / "s.duckdb").exists()


@pytest.mark.slow
def test_a_kept_category_is_a_column_and_stays_in_the_dimension(folder, workspace):
    sales = workspace.load(SALES, **BY_ID, **NAMED)
    release = sales.release(hide=["bread => butter"], **LIMITS, keep="category", out="o.csv")
    shelves = {row["product_id"]: row["category"] for row in records(NAMED["dimension"])}
    assert all(line["category"] == shelves[line["product_id"]] for line in records("o.csv"))
    release.export("s.duckdb")
    assert ask("s.duckdb", "SELECT count(DISTINCT category) FROM dimension") == [(4,)]
    assert workspace.verify("s.duckdb", hide=["bread => butter"], **LIMITS)["passed"]
