"""Columns that would give an edit away are found by their values; harmless ones stay."""

import random
from itertools import accumulate

import pandas as pd
import pytest

from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Policy
from ppdm_sql.release.carry import carry

PRICES = {"tea": 3.4, "jam": 2.15, "milk": 1.2, "rice": 9.5, "eggs": 2.8, "beer": 16.0}
SECRET = {"hide": ["tea, jam"], "min_support": "20%", "depth": "thresholds"}
HARMLESS = ["order", "item", "quantity", "price", "date", "stamp", "customer", "country", "tax"]


def carried(data, **options):
    return carry(data.content, Policy.parse(options))


def lines(orders):
    draw, rows = random.Random(orders), []
    for order in range(orders):
        items = draw.sample(sorted(PRICES), draw.randint(2, 5))
        whose = draw.randint(1, 30), draw.choice(["UK"] * 9 + ["FR"])
        for item in items:
            paid = round(PRICES[item] * draw.choice([1, 1, 0.9, 0.8, 0.7]), 2)
            when = f"2024-01-{order // 9 + 1:02}", 1_700_000_000 + 600 * order
            rows.append((order, item, draw.choice([1, 1, 1, 2, 6]), paid, *when, *whose, 0))
    frame = pd.DataFrame(rows, columns=HARMLESS)

    def per_order(values, how):
        return values.groupby(frame.order).transform(how)

    amount, line = frame.quantity * frame.price, frame.groupby("order").cumcount() + 1
    total = per_order(amount, "sum").round(2)
    return frame, {
        "line": line,
        "tens": "L" + (line * 10).astype(str),
        "row_id": frame.index + 5000,
        "n": per_order(line, "size"),
        "units": per_order(frame.quantity, "sum"),
        "total": total,
        "euros": total.map(lambda value: f"{value:.2f} €".replace(".", ",")),
        "taxed": (total * 1.2 + 4.95).round(2),
        "once": total.where(line == 1),
        "list_total": per_order(frame["item"].map(PRICES), "sum").round(2),
        "running": per_order(amount, "cumsum").round(2),
        "share": (amount / total).round(3),
        "summary": per_order(frame["item"], "; ".join),
        "has_beer": per_order(frame["item"] == "beer", "any"),
        "n_text": per_order(line, "size").astype(str) + " items",
        "n_of_m": line.astype(str) + "/" + per_order(line, "size").astype(str),
        "letter": (line + 64).map(chr),
        "previous": frame.groupby("order")["item"].shift(),
        "is_first": line == 1,
        "headed": frame.date.where(line == 1),
        "sales": frame.groupby("item")["order"].transform("size"),
    }


@pytest.mark.parametrize("orders", [40, pytest.param(200, marks=pytest.mark.slow)])
def test_keep_all_leaves_just_the_leaking_columns_behind(workspace, caplog, orders):
    frame, leaking = lines(orders)
    frame["text"] = "Finest " + frame["item"].str.upper()
    data = workspace.load(frame.assign(**leaking), basket="order", item="item")
    release = data.release(**SECRET, keep="all")
    assert release.left_behind == list(leaking)
    assert "'total' stays behind: it counts or adds up" in caplog.text
    assert release.columns == list(frame)


@pytest.mark.parametrize("how", [{"treatment": "dummy"}, {"method": "hybrid"}])
def test_a_description_cannot_stand_beside_a_new_line(workspace, how):
    frame, _ = lines(200)
    frame["text"] = "Finest " + frame["item"].str.upper()
    data = workspace.load(frame, basket="order", item="item")
    secret = SECRET | {"hide": ["tea => jam"], "min_confidence": "50%", **how}
    with pytest.raises(InputError, match=r"'text' would give the edits away: it describes"):
        data.release(**secret, keep="quantity,TEXT")
    assert carried(data, **secret, keep="all").columns == tuple(HARMLESS)


def test_a_total_of_columns_that_stay_behind_is_refused(workspace):
    frame, leaking = lines(5)
    data = workspace.load(frame.assign(total=leaking["total"]), basket="order", item="item")
    with pytest.raises(InputError, match="'total' would give"):
        data.release(**SECRET, keep="total")


def test_flags(workspace):
    draw = random.Random(1)
    frame = pd.DataFrame({item: [int(draw.random() < 0.5) for _ in range(200)] for item in PRICES})
    frame = frame.assign(
        age=[draw.randint(18, 80) for _ in range(200)],
        card=range(200),
        n=frame.sum(axis=1),
        bill=(frame @ pd.Series(PRICES)).round(2),
        brand=[draw.choice(["Ale", "Stout"]) if beer else None for beer in frame.beer],
    )
    data = workspace.load(frame, layout="flags")
    assert carried(data, **SECRET, keep="all").columns == (*PRICES, "age", "card")


def test_a_tables_attribute_that_repeats_a_mined_value(workspace):
    degrees = ["none", "college", "doctorate"] * 20
    frame = pd.DataFrame({"degree": degrees, "years": map(len, degrees), "town": ["a", "b"] * 30})
    data = workspace.load(frame, layout="table", with_="years,town")
    secret = {"hide": ["degree=doctorate"], "min_count": 5}
    assert carried(data, **secret, keep="all").columns == ("degree", "town")


def test_columns_that_would_mark_a_moved_line(workspace):
    frame, _ = lines(60)
    draw = random.Random(1)
    marking = {
        "line_id": list(accumulate(draw.randint(1, 90) for _ in frame.index)),
        "reference": frame.order.astype(str) + [draw.choice("xyz") * 2 for _ in frame.index],
        "shipped": [400 * (order * 37 % 60) + draw.randint(0, 99) for order in frame.order],
    }
    data = workspace.load(frame.assign(**marking), basket="order", item="item")
    assert carried(data, **SECRET, keep="all", treatment="move").columns == tuple(HARMLESS)
    assert set(marking) <= set(carried(data, **SECRET, keep="all", treatment="delete").columns)


def test_a_total_does_not_leave_by_another_option(workspace):
    frame, leaking = lines(40)
    frame["total"] = leaking["total"]
    data = workspace.load(frame, basket="order", item="item")
    for way in (
        {"noise": "total=gaussian:0.001"},
        {"quasi": "country", "k": 2, "sensitive": "total"},
    ):
        with pytest.raises(InputError, match=r"'total' would give.*--sensitive and --noise"):
            data.release(**SECRET, **way, keep="all")
    mined = workspace.load(frame, "mined", basket="order", item="item", with_="total")
    with pytest.raises(InputError, match="'total' would give"):
        mined.release(**SECRET, keep="total")


def test_keeping_some_of_a_tables_mined_columns_does_not_ship_the_others(workspace):
    people = pd.DataFrame({"name": list("abab"), "age": list("1122"), "town": list("xxxy")})
    data = workspace.load(people, layout="table")
    with pytest.raises(InputError, match=r"so would name, .*--ignore"):
        carried(data, keep="age,town")
    assert carried(data, keep="all").columns == carried(data).columns == tuple(people)
