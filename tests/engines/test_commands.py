"""The commands, over all three engines: each must give what DuckDB gives, and brute force too."""

import csv
from collections import defaultdict
from pathlib import Path

import oracle
import pytest
from engines.sites import SALES, ordered

from ppdm_sql.hiding.methods import METHODS

pytestmark = pytest.mark.servers

COLUMNS = SALES | {"quantity": "int"}
LOAD = ("--basket", "order_id", "--item", "product")
SUPPORT, CONFIDENCE = "0.03", "0.3"
THRESHOLDS = ("--min-support", SUPPORT, "--min-confidence", CONFIDENCE)
EDITS = ("items_removed", "items_added", "baskets_changed", "baskets_added")

with (Path(__file__).parents[2] / "fixtures/orders.csv").open(encoding="utf-8") as file:
    ORDERS = [(int(order), item, int(n)) for order, item, n, _ in list(csv.reader(file))[1:]]
# A repeated line, another spelling, and rows that belong to no basket or name no item.
ORDERS += [ORDERS[0], (1001, " TEA", 1), (None, "tea", 1), (1002, None, 1), (9999, "", None)]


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


def release(ppdm, site, table, *options):
    target, writing = site.target()
    made = ppdm("release", *site.data(table), *LOAD, *POLICY, *writing, *options, "--json")
    return made.json, target


def test_the_rules_are_those_of_brute_force(ppdm, site, orders):
    found = ppdm("rules", *site.data(orders(site)), *LOAD, *THRESHOLDS, "--format", "json").json
    counts = {(frozenset(r["antecedent"]), frozenset(r["consequent"])): r["count"] for r in found}
    assert counts == {(a, c): COUNTS[a | c] for a, c in RULES}


def test_dense_data_gives_the_itemsets_of_brute_force(ppdm, site):
    lines = [(n, item) for n in range(1, 140) for k, item in enumerate("abcde", 2) if n % k]
    data = site.data(site.create(lines))
    found = ppdm("itemsets", *data, *LOAD, "--min-support", "1/4", "--format", "json").json
    counts = {frozenset(itemset["items"]): itemset["count"] for itemset in found}
    assert counts == oracle.frequent(baskets(lines), "1/4")


@pytest.mark.parametrize("method", [name for name in METHODS if name != "dilute"])
def test_every_method_makes_the_edits_that_it_makes_in_duckdb(ppdm, local, server, orders, method):
    options = ("--method", method, "--margin", "0", "--independent")
    if method != "guided":
        options += ("--no-side-effects",)
    expected, file = release(ppdm, local, orders(local), *options, "--db", "local.duckdb")
    summary, table = release(ppdm, server, orders(server), *options)
    assert ordered(server.rows(table)) == ordered(local.rows(file))
    for field in (*EDITS, "exposed", "lost_rules", "ghost_rules", "patterns", "hardest_hit"):
        assert summary[field] == expected[field]
    assert summary["items_removed"] + summary["items_added"] > 0


@pytest.mark.parametrize("treatment", ["delete", "dummy"])
def test_a_release_hides_verifies_and_restores(ppdm, site, orders, treatment):
    options = ("--treatment", treatment, "--keep", "quantity", "--key", "partner.key")
    summary, released = release(ppdm, site, orders(site), *options)
    rows = site.rows(released)
    score = oracle.score(baskets(ORDERS), baskets(rows), SECRETS, SUPPORT, CONFIDENCE)
    assert score["exposed"] == 0
    assert {field: summary[field] for field in score} == score
    assert (len(rows) > len(ORDERS)) == (treatment == "dummy")
    ppdm("verify", *site.data(released), *LOAD, *POLICY)
    restored, writing = site.target()
    ppdm("restore", *site.data(released), "--key", "partner.key", *writing)
    assert ordered(site.rows(restored)) == ordered(ORDERS)


def test_a_small_release_goes_into_a_table_and_comes_back(ppdm, server):
    lines = [(n, item) for n in range(6) for item in ("tea", "jam", "bun")]
    (released, into), (restored, back) = server.target(), server.target()
    policy = ("--hide", "tea, jam", "--min-count", 4, "--margin", 0, "--no-side-effects")
    ppdm("release", *server.data(server.create(lines)), *LOAD, *policy, *into, "--key", "k")
    assert sum({"tea", "jam"} <= held for held in baskets(server.rows(released))) == 3
    ppdm("restore", *server.data(released), "--key", "k", *back)
    assert ordered(server.rows(restored)) == ordered(lines)


def test_verify_finds_the_secret_in_the_source(ppdm, site, orders):
    found = ppdm("verify", *site.data(orders(site)), *LOAD, *POLICY, "--json", code=1).json
    assert found["exposed"] == len(SECRETS)


def test_verify_counts_side_effects_against_a_table(ppdm, postgres, orders):
    summary, released = release(ppdm, postgres, orders(postgres))
    against = ("--against", orders(postgres), "--json")
    found = ppdm("verify", *postgres.data(released), *LOAD, *POLICY, *against).json
    assert found["lost_rules"] == summary["lost_rules"] > 0


def test_a_file_from_a_server_restores_with_no_server(ppdm, folder, server, orders):
    options = ("--treatment", "dummy", "--no-side-effects", "--out", "out.csv", "--key", "out.key")
    ppdm("release", *server.data(orders(server)), *LOAD, *POLICY, *options)
    lines = list(csv.reader((folder / "out.csv").read_text(encoding="utf-8").splitlines()))[1:]
    assert lines == sorted(lines, key=lambda line: (not line[0], line[0], not line[1], line[1]))
    ppdm("restore", "out.csv", "--key", "out.key", "--out", "again.csv")
    again = list(csv.reader((folder / "again.csv").read_text(encoding="utf-8").splitlines()))[1:]
    assert ordered(again) == ordered((str(order or ""), item or "") for order, item, _ in ORDERS)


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
    refusal = ppdm("release", *data, *LOAD, *POLICY, *options, code=2).err
    assert "database server" in refusal and "Parquet" in refusal
