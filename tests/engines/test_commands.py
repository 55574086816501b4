"""The commands, over all three engines: each must give what DuckDB gives, and brute force too."""

import csv
import re
from collections import defaultdict
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import oracle
import pytest
from engines.sites import SALES, ordered

import ppdm_sql
from ppdm_sql.hiding.methods import METHODS

pytestmark = pytest.mark.servers

COLUMNS = SALES | {"quantity": "int"}
LOAD = ("--basket", "order_id", "--item", "product")
SUPPORT, CONFIDENCE = "0.03", "0.3"
THRESHOLDS = ("--min-support", SUPPORT, "--min-confidence", CONFIDENCE)
DEPTH = ("--depth", "thresholds")
WITH_OWN_STEPS = ("exact", "hybrid", "dsrrc", "fhsar", "minfia")
"""With `guided` and `dilute`, these methods run every step that any method runs on a server."""
EDITS = ("items_removed", "items_added", "baskets_changed", "baskets_added")

with (Path(__file__).parents[2] / "fixtures/orders.csv").open(encoding="utf-8") as file:
    ORDERS = [(int(order), item, int(n)) for order, item, n, _ in list(csv.reader(file))[1:]]
# A repeated line, another spelling, and rows that belong to no basket or name no item.
ORDERS += [ORDERS[0], (1001, " TEA", 1), (None, "tea", 1), (1002, None, 1), (9999, "", None)]
COUNTED = [line for line in ORDERS if line[0] is not None and line[1]]
"""What a release carries, and what a server's key brings back."""


def baskets(rows):
    held = defaultdict(set)
    for order, item, *_ in rows:
        if order is not None and item:
            held[order].add(item.strip().lower())
    return list(held.values())


COUNTS = oracle.frequent(baskets(ORDERS), SUPPORT)
RULES = oracle.strong(COUNTS, CONFIDENCE)


def commonest(sizes):
    fitting = [(a, c) for a, c in RULES if (len(a), len(c)) == sizes]
    sides = min(fitting, key=lambda rule: (-COUNTS[rule[0] | rule[1]], *map(sorted, rule)))
    return " => ".join(", ".join(sorted(side)) for side in sides)


SECRETS = [commonest((2, 1))]
POLICY = (*THRESHOLDS, *(word for secret in SECRETS for word in ("--hide", secret)))


@pytest.fixture(scope="module")
def tables():
    return {}


@pytest.fixture
def orders(tables):
    """The shop's table at a site, made once."""
    return lambda site: tables.get(site) or tables.setdefault(site, site.create(ORDERS, COLUMNS))


def star_table(site, name, *more):
    with (Path(__file__).parents[2] / f"fixtures/star/{name}.csv").open(encoding="utf-8") as file:
        header, *lines = csv.reader(file)
    return site.create([*lines, *more], dict.fromkeys(header, "text"))


def release(ppdm, site, table, *options):
    target, writing = site.target()
    made = ppdm("release", *site.data(table), *LOAD, *POLICY, *DEPTH, *writing, *options, "--json")
    return made.json, target


def test_the_rules_are_those_of_brute_force(ppdm, server, orders):
    found = ppdm("rules", *server.data(orders(server)), *LOAD, *THRESHOLDS, "--format", "json").json
    counts = {(frozenset(r["antecedent"]), frozenset(r["consequent"])): r["count"] for r in found}
    assert counts == {(a, c): COUNTS[a | c] for a, c in RULES}


def test_dense_data_gives_the_itemsets_of_brute_force(ppdm, server):
    lines = [(n, item) for n in range(1, 140) for k, item in enumerate("abcde", 2) if n % k]
    data = server.data(server.create(lines))
    found = ppdm("itemsets", *data, *LOAD, "--min-support", "1/4", "--format", "json").json
    counts = {frozenset(itemset["items"]): itemset["count"] for itemset in found}
    assert counts == oracle.frequent(baskets(lines), "1/4")


def test_the_default_method_makes_the_release_that_it_makes_in_duckdb(ppdm, local, server, orders):
    expected, file = release(ppdm, local, orders(local), "--margin", 0, "--db", "local.duckdb")
    summary, table = release(ppdm, server, orders(server), "--margin", 0)
    assert ordered(server.rows(table)) == ordered(local.rows(file))
    for field in (*EDITS, "exposed", "lost_rules", "ghost_rules", "patterns", "hardest_hit"):
        assert summary[field] == expected[field]
    assert summary["items_removed"] + summary["items_added"] > 0


@pytest.fixture(scope="module")
def edits_of():
    """A method's edits to the first orders at a site, which are loaded and mined only once."""
    secret = set(re.split(", | => ", SECRETS[0]))
    held = sum(secret <= basket for basket in baskets(COUNTED[:400]))
    with ExitStack() as stack:

        @cache
        def loaded(site):
            workspace = stack.enter_context(ppdm_sql.Workspace(":memory:"))
            source, *_, table = site.data(site.create(COUNTED[:400], COLUMNS)) * 2
            where = {} if source == table else {"table": table}
            return workspace, workspace.load(source, basket="order_id", item="product", **where)

        @cache
        def edits_of(site, method):
            workspace, sales = loaded(site)
            policy = {"hide": SECRETS, "min_count": held - 3, "min_confidence": CONFIDENCE}
            policy |= {"margin": 0, "depth": "thresholds", "independent": True}
            sales.release(**policy, method=method, side_effects=False, name=method)
            edits = workspace.sql(
                "SELECT basket, item, present FROM vault.edits "
                f"WHERE release = (SELECT id FROM store.releases WHERE name = '{method}')"
            )
            return ordered(edits.to_numpy().tolist())

        yield edits_of


@pytest.mark.parametrize(
    ("server", "method"),
    [("postgres", name) for name in METHODS if name not in ("guided", "dilute")]
    + [("spark", name) for name in WITH_OWN_STEPS],
    indirect=["server"],
)
def test_every_method_makes_the_edits_that_it_makes_in_duckdb(local, server, edits_of, method):
    assert edits_of(server, method) == edits_of(local, method) != []


@pytest.mark.parametrize(
    ("server", "treatment"),
    [("postgres", "delete"), ("postgres", "dummy"), ("spark", "dummy")],
    indirect=["server"],
)
def test_a_release_hides_verifies_and_restores(ppdm, server, orders, treatment):
    options = ("--treatment", treatment, "--keep", "quantity", "--key", "partner.key")
    summary, released = release(ppdm, server, orders(server), *options)
    rows = server.rows(released)
    score = oracle.score(baskets(ORDERS), baskets(rows), SECRETS, SUPPORT, CONFIDENCE)
    assert score["exposed"] == 0
    assert {field: summary[field] for field in score} == score
    assert (len(rows) > len(COUNTED)) == (treatment == "dummy")
    ppdm("verify", *server.data(released), *LOAD, *POLICY)
    restored, writing = server.target()
    ppdm("restore", *server.data(released), "--key", "partner.key", *writing)
    assert ordered(server.rows(restored)) == ordered(COUNTED)


def test_verify_finds_the_secret_in_the_source(ppdm, postgres, orders):
    found = ppdm("verify", *postgres.data(orders(postgres)), *LOAD, *POLICY, "--json", code=1).json
    assert found["exposed"] == len(SECRETS)


def test_verify_counts_side_effects_against_a_table(ppdm, postgres, orders):
    summary, released = release(ppdm, postgres, orders(postgres))
    against = ("--against", orders(postgres), "--json")
    found = ppdm("verify", *postgres.data(released), *LOAD, *POLICY, *against).json
    assert found["lost_rules"] == summary["lost_rules"] > 0


def test_a_file_from_a_server_restores_with_no_server(ppdm, folder, postgres, orders):
    options = ("--treatment", "dummy", "--no-side-effects", "--out", "out.csv", "--key", "out.key")
    ppdm("release", *postgres.data(orders(postgres)), *LOAD, *POLICY, *DEPTH, *options)
    lines = list(csv.reader((folder / "out.csv").read_text(encoding="utf-8").splitlines()))[1:]
    assert lines == sorted(lines, key=lambda line: (not line[0], line[0], not line[1], line[1]))
    ppdm("restore", "out.csv", "--key", "out.key", "--out", "again.csv")
    again = list(csv.reader((folder / "again.csv").read_text(encoding="utf-8").splitlines()))[1:]
    assert ordered(again) == ordered((str(order), item) for order, item, _ in COUNTED)


def test_two_columns_make_a_basket_and_others_are_mined_beside_the_items(ppdm, local, server):
    columns = {"shop": "text", **SALES, "till": "text"}
    lines = [("aa"[: n % 2 + 1], n // 6, "xyz?"[n * n % 7 % 4], "AB"[n // 30]) for n in range(60)]
    options = ("--basket", "shop,order_id", "--item", "product", "--with", "till", "--missing", "?")
    first, second = (
        ppdm("itemsets", *site.data(site.create(lines, columns)), *options, "--min-count", 2).out
        for site in (local, server)
    )
    assert first == second and "till=A" in first and "?" not in first


@pytest.mark.parametrize(
    ("server", "lookup", "options", "secret"),
    [
        ("postgres", "products", ("--label", "name", "--with", "category"), "bread, butter"),
        (
            "postgres",
            "customers",
            ("--on", "customer", "--with", "sex", "--keep", "sex"),
            "sex=F, 101",
        ),
        (
            "spark",
            "customers",
            ("--on", "customer", "--with", "sex", "--keep", "sex"),
            "sex=F, 101",
        ),
    ],
    indirect=["server"],
)
def test_a_dimension_is_a_table_on_the_server_or_a_file(
    ppdm, local, server, lookup, options, secret
):
    options += ("--basket", "order_id", "--item", "product_id", "--hide", secret, *DEPTH)
    options += ("--min-count", 2, "--margin", 0, "--no-side-effects", "--independent")
    file, table, results = star_table(local, lookup), star_table(server, lookup), []
    ways = (local, file), (server, file if lookup == "products" else table)
    for n, (site, dimension) in enumerate(ways):
        target, writing = site.target()
        data = (
            *site.data(star_table(site, "sales")),
            "--dimension",
            dimension,
            "--db",
            f"{n}.duckdb",
        )
        assert ppdm("release", *data, *options, *writing, "--json").json["items_removed"] > 0
        results.append(ordered(site.rows(target)))
    assert results[0] == results[1]
    if dimension == table:
        assert (
            "being read" in ppdm("release", *data, *options, "--into", table, "--force", code=2).err
        )


def test_two_dimensions_serve_a_release_and_its_check_against_the_source(ppdm, postgres):
    sales = star_table(postgres, "sales", (None, "1", "C01", "101", "1", "1.00", "1.00"))
    options = ("--basket", "order_id", "--item", "product_id", "--with", "category,sex+region")
    options += ("--dimension", star_table(postgres, "products"), "--on", "product_id")
    options += ("--dimension", star_table(postgres, "customers"), "--on", "customer")
    options += ("--hide", "category=bakery, category=dairy", "--min-count", 5)
    sent, into = postgres.target()
    ppdm("verify", *postgres.data(sales), *options, code=1)
    made = ppdm("release", *postgres.data(sales), *options, *DEPTH, *into, "--json").json
    assert all(order for order, _ in postgres.rows(sent))
    found = ppdm("verify", *postgres.data(sent), *options, "--against", sales, "--json").json
    assert found["lost_rules"] == made["lost_rules"] and made["items_removed"] > 0


@pytest.mark.parametrize(
    "options",
    [
        ("--outsource",),
        ("--quasi", "quantity", "--k", "2"),
        ("--noise", "quantity=20%", "--keep", "quantity"),
        ("--bins", "quantity=2"),
        ("--impute",),
        ("--sample", "50%"),
    ],
    ids=lambda options: options[0],
)
def test_what_needs_local_rows_says_how_to_get_them(ppdm, postgres, orders, options):
    data = postgres.data(orders(postgres))
    refusal = ppdm("release", *data, *LOAD, *POLICY, *DEPTH, *options, code=2).err
    assert "database server" in refusal and "Parquet" in refusal
