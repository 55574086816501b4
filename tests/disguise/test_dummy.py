import random
import re
from collections import defaultdict
from itertools import product
from math import log
from statistics import mean

import duckdb
import oracle
import pytest
from disguise.shops import (
    FLAGS,
    LONG,
    SALES,
    SHOP,
    TEA,
    TEA_WORDS,
    numbered_shop,
    read,
    round_trip,
    supports,
    write,
)

import ppdm_sql
from ppdm_sql import InputError, PolicyError

pytestmark = pytest.mark.usefixtures("folder")

DUMMY = {**TEA, "treatment": "dummy"}
RULE = {"min_support": "1%", "min_confidence": "30%", "treatment": "dummy", "depth": "thresholds"}


def dummies(workspace):
    """What each dummy of the latest release stands for."""
    query = "SELECT dummy, item FROM vault.dummies QUALIFY release = max(release) OVER ()"
    return dict(workspace.engine.connection.execute(query).fetchall())


def chance_of_higher(first, second):
    return mean((a > b) + (a == b) / 2 for a, b in product(first, second))


@pytest.mark.slow
def test_it_is_delete_with_rare_items_added(workspace):
    plain = workspace.load(SHOP).release(**TEA, out="plain.csv")
    release = round_trip(workspace, SHOP, **DUMMY)
    table, written = dummies(workspace), read("out.csv")
    assert [[item for item in row if item not in table] for row in written] == read("plain.csv")
    assert max(supports(written)[dummy] for dummy in table) < 0.7 * 0.15 * len(written)
    score = oracle.score(read(SHOP), written, TEA["hide"], "0.15", "0.6")
    assert score == {name: plain.summary[name] for name in score}
    assert score == {name: release.summary[name] for name in score}
    assert release.dummies["swaps"] == release.dummies["decoys"] == plain.items_removed


def skewed_shop():
    """Some items are far commoner than others, so a planner picks baskets of the rare ones."""
    chance, items = random.Random(2), range(1, 41)
    weights = [1 / (2 + item) for item in items]
    baskets = [set(chance.choices(items, weights, k=chance.randint(2, 14))) for _ in range(9000)]
    for basket in baskets[::2]:
        basket |= chance.choice([{7, 12, 25}, {7, 12}, {7, 25}, {12, 25}])
    return [sorted(basket) for basket in baskets]


@pytest.mark.parametrize("shop", [lambda: numbered_shop(4000), skewed_shop])
@pytest.mark.slow
def test_nothing_tells_a_swap_from_a_decoy(workspace, shop):
    source = write("in.csv", shop())
    round_trip(workspace, source, hide=["7, 12 => 25"], **RULE | {"min_support": "0.2%"})
    table, written, hosts = dummies(workspace), read("out.csv"), defaultdict(list)
    for row in written:
        for dummy in table.keys() & set(row):
            hosts[dummy].append([item for item in row if item not in table])
    assert len(table) > 100
    support = supports(written)
    tells = {
        "name": int,
        "count": lambda dummy: len(hosts[dummy]),
        "length": lambda dummy: mean(map(len, hosts[dummy])),
        "commonness": lambda dummy: mean(log(support[i]) for row in hosts[dummy] for i in row),
        "top neighbour": lambda dummy: max(supports(hosts[dummy]).values()) / len(hosts[dummy]),
        **{
            item: lambda dummy, item=item: mean(item in row for row in hosts[dummy])
            for item in map(str, range(1, 41))
        },
    }
    for name, tell in tells.items():
        swaps, decoys = ([tell(d) for d in table if (table[d] is None) == k] for k in (False, True))
        assert 0.35 < chance_of_higher(swaps, decoys) < 0.65, name


@pytest.mark.parametrize(
    ("label", "order", "shape"),
    [(str, int, r"\d\d"), (lambda n: str(7 * n), str, r"\d+"), ("A-{:04}".format, str, r"A-\d{4}")],
)
@pytest.mark.slow
def test_dummies_look_like_the_labels_and_keep_a_file_sorted(workspace, label, order, shape):
    baskets = numbered_shop(400, label, order)
    rule = f"{label(7)}, {label(12)} => {label(25)}"
    round_trip(workspace, write("in.csv", baskets), hide=[rule], **RULE | {"min_support": "5%"})
    assert all(row == sorted(row, key=order) for row in read("out.csv"))
    assert all(re.fullmatch(shape, dummy) for dummy in dummies(workspace))
    assert supports(baskets).keys().isdisjoint(dummies(workspace))


@pytest.mark.slow
def test_in_a_shops_own_order_a_dummy_does_not_take_its_victims_place(workspace):
    baskets = numbered_shop(order=lambda item: int(item) * 17 % 41)
    round_trip(workspace, write("in.csv", baskets), hide=["7, 12 => 25"], **RULE)
    table = dummies(workspace)
    in_place = [
        [table.get(item, item) for item in row] == was
        for row, was in zip(read("out.csv"), baskets, strict=True)
        if any(map(table.get, row))
    ]
    assert len(in_place) > 30 and mean(in_place) < 0.5


def test_an_extract_in_any_order_comes_back(workspace):
    source = write("in.csv", [["tea", "Jam", "jam"], *read(SHOP)])
    round_trip(workspace, source, **DUMMY)
    picks = random.Random(1).sample(range(61), 45)
    released, original = read("out.csv"), read(source)
    write("extract.csv", [released[n] for n in picks])
    ppdm_sql.restore("extract.csv", key="out.key", out="part.csv", partial=True)
    assert list(map(set, read("part.csv"))) == [set(original[n]) for n in picks]


@pytest.mark.slow
def test_a_long_extract_gets_its_own_values_back_and_keeps_added_columns(workspace, caplog):
    round_trip(workspace, SALES, LONG, **DUMMY, keep="quantity")
    header, *lines = read("out.csv")
    write("extract.csv", [["score", *header], *([f"x{line[0]}", *line] for line in lines[::-1])])
    ppdm_sql.restore("extract.csv", key="out.key", out="part.csv", partial=True)
    assert sorted(read("part.csv")[1:]) == sorted([*x, f"x{x[0]}"] for x in read(SALES)[1:])
    assert "No digest" in caplog.text


@pytest.mark.slow
def test_a_dummy_line_has_nothing_of_its_victims_row(workspace):
    header, *lines = read(SALES)
    write("in.csv", [header, *([*line[:2], n * 7 % 13] for n, line in enumerate(sorted(lines)))])
    round_trip(workspace, "in.csv", LONG, **DUMMY, keep="quantity")
    table, (_, *written) = dummies(workspace), read("out.csv")
    real = {(basket, amount) for basket, item, amount in written if item not in table}
    assert table and {(basket, amount) for basket, _, amount in written} == real
    assert [line[0] for line in written] == sorted(line[0] for line in written)


def test_a_basket_that_lost_its_only_item_stays(workspace):
    source = write("in.csv", [["tea"]] * 6 + [["jam", "milk"], ["milk"]] * 12)
    round_trip(
        workspace,
        source,
        hide=["tea"],
        min_count=5,
        margin=0,
        treatment="dummy",
        depth="thresholds",
    )
    assert len(read("out.csv")) == 30


@pytest.mark.slow
def test_dummies_fit_a_typed_column(workspace):
    lines = [(n, int(item) * 3) for n, basket in enumerate(numbered_shop(300)) for item in basket]
    write("in.csv", [("receipt", "item"), *lines])
    duckdb.read_csv("in.csv", dtype={"item": "TINYINT"}).write_parquet("in.parquet")
    policy = RULE | {"hide": ["21, 36 => 75"], "min_support": "4%"}
    workspace.load("in.parquet", **LONG).release(**policy, out="out.parquet")
    assert dummies(workspace) and duckdb.read_parquet("out.parquet").types[1] == "TINYINT"


def test_with_a_dimension_dummies_are_unused_keys(workspace):
    names = sorted(supports(read(SHOP)))
    keys = {name: f"P{3 * n + 10}" for n, name in enumerate([*names, "unsold"])}
    write("items.csv", [("sku", "name"), *((key, name) for name, key in keys.items())])
    write("in.csv", [[keys[item] for item in row] for row in read(SHOP)])
    data = workspace.load("in.csv", dimension="items.csv", on="sku", label="name")
    data.release(**DUMMY)
    table = dummies(workspace)
    assert all(re.fullmatch(r"P\d\d", dummy) and dummy not in keys.values() for dummy in table)
    assert set(table.values()) <= {keys["tea"], keys["jam"], None}


@pytest.mark.slow
def test_the_owners_list_is_used_or_refused_with_the_number_needed(workspace):
    def release(labels):
        write("list.txt", [[label] for label in labels])
        return workspace.load(SHOP).release(**DUMMY, dummy_items="list.txt")

    with pytest.raises(InputError, match=r"dummy labels, and list.txt has 1\b") as short:
        release(["figs", "Figs "])
    labels = [f"new {n}" for n in range(int(re.search(r"needs (\d+)", str(short.value))[1]))]
    with pytest.raises(InputError, match="'MILK', which is a real label"):
        release([*labels, "MILK"])
    release(labels)
    assert set(dummies(workspace)) == set(labels)


def test_what_cannot_be_done_is_refused(workspace):
    with pytest.raises(InputError, match="Use --treatment move, block or delete"):
        workspace.load(FLAGS, layout="flags").release(**DUMMY)
    with pytest.raises(PolicyError, match="any dummy would be"):
        workspace.load(SHOP).release(
            hide=["tea, jam"], min_count=1, treatment="dummy", depth="thresholds"
        )
    with pytest.raises(InputError, match="--dummy-items"):
        workspace.load(SHOP).release(**TEA, dummy_items=SHOP)


@pytest.mark.slow
@pytest.mark.parametrize("more", [(), ("--treatment", "dummy", "--method", "isl")])
def test_partial_is_refused_where_it_would_give_wrong_baskets(ppdm, folder, more):
    ppdm("release", SHOP, *TEA_WORDS, *more, "--out", "out.csv", "--key", "out.key")
    failed = ppdm("restore", "out.csv", "--key", "out.key", "--partial", "--out", "b.csv", code=2)
    assert "without --partial" in failed.err and not (folder / "b.csv").exists()


def test_the_edit_counts_include_the_dummies(workspace):
    release = round_trip(workspace, SHOP, **TEA, treatment="dummy")
    both = zip(read(SHOP), read("out.csv"), strict=True)
    changed = [(set(was), set(now)) for was, now in both if was != now]
    assert release.baskets_changed == len(changed)
    assert release.items_added == sum(len(now - was) for was, now in changed) > 0
