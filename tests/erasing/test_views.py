"""Kept columns: slices, customers and the cells of --totals-by."""

import random

import oracle
import pandas as pd
import pytest
from erasing.planted import LOAD, baskets_of, sales, shop

from ppdm_sql import InputError, PolicyError

SECRET = "i0 => i1"
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 4))]


def released(workspace, frame, hide=SECRET, **options):
    release = workspace.load(frame, name="sales", **LOAD["long"]).release(hide=hide, **options)
    return release, release.to_frame()


def in_slices(frame, column):
    slices = (baskets_of(part, "long") for _, part in frame.groupby(column))
    judged = [part for part in slices if sum({"i0", "i1"} <= basket for basket in part) >= 10]
    return max((oracle.evidence(part, SECRET) for part in judged), default=0)


def lines(frame, *columns):
    return sorted(frame[["item", "price", *columns]].values.tolist())


@pytest.mark.slow
def test_a_secret_that_shows_in_one_store_only_is_erased_there(workspace):
    busy, quiet = sales(shop(0, [SECRET] * 2, 100)), sales(shop(1, [], 500))
    quiet = quiet[~(quiet["item"].eq("i1") & quiet["item"].shift().eq("i0"))]
    frame = pd.concat([busy.assign(store="north", receipt=busy.receipt + 5000), quiet])
    assert oracle.evidence(baskets_of(frame, "long"), SECRET) < 3 < in_slices(frame, "store")
    release, after = released(workspace, frame, keep="store", treatment="move")
    assert in_slices(after, "store") < 3
    assert next(view for view in release.views if view["view"] == "store")["evidence"] < 3


@pytest.mark.slow
def test_a_date_is_sliced_by_day_week_and_month(workspace):
    release, after = released(workspace, sales(shop(0, [SECRET], 600)), keep="day")
    assert [view["view"] for view in release.views] == [
        f"{x} of day" for x in ("day", "week", "month")
    ]
    weeks = pd.to_datetime(after["day"]).dt.isocalendar().week
    assert in_slices(after, "day") < 3 and in_slices(after.assign(week=weeks), "week") < 3
    assert release.treatment == "move"


def two_trips(seed):
    """Some customers buy both sides, but never on one trip."""
    frame = sales(shop(seed, [], 800), seed)
    trips = frame.drop_duplicates("receipt").groupby("customer").filter(lambda rows: len(rows) > 1)
    fans = trips[trips.customer.isin(random.Random(seed).sample(sorted(set(trips.customer)), 90))]
    first, second = (fans.groupby("customer").nth(n) for n in (0, 1))
    bought = [first.assign(item="i0", price=1), second.assign(item="i1", price=2)]
    frame = pd.concat([frame, *bought]).drop_duplicates(["receipt", "item"])
    return frame.sort_values(["receipt", "item"], ignore_index=True)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("options", [{}, {"treatment": "move"}], ids=["default", "move"])
def test_a_secret_of_customers_is_erased_in_their_merged_baskets(workspace, options, seed):
    frame = two_trips(seed)
    assert oracle.evidence(baskets_of(frame, "long", "customer"), SECRET) > 3
    release, after = released(workspace, frame, keep="customer,price", **options)
    assert oracle.evidence(baskets_of(after, "long", "customer"), SECRET) < 3
    if options:
        assert lines(after) == lines(frame) and release.customers_affected["customer"] > 0
    else:
        assert release.treatment == "delete" and not release.lines_moved
        assert any("customer leaves" in note for note in release.notes)


@pytest.mark.slow
def test_per_says_which_column_is_the_customer(workspace):
    release, _ = released(
        workspace, sales(shop(0, [SECRET])), keep="customer,store", per="customer"
    )
    merged = [view["view"] for view in release.views if "merged" in view["view"]]
    assert merged == ["baskets merged by customer"]


@pytest.mark.parametrize("seed", SEEDS)
def test_lines_stay_in_their_cell_and_take_their_new_baskets_columns(workspace, seed):
    frame = sales(shop(seed, [SECRET], 600), seed)
    _, after = released(workspace, frame, keep="all", totals_by="store,day")
    assert lines(after, "store", "day") == lines(frame, "store", "day")
    assert lines(after, "receipt") != lines(frame, "receipt")
    of_baskets = ["receipt", "store", "customer", "day"]
    assert after[of_baskets].drop_duplicates().values.tolist() == (
        frame[of_baskets].drop_duplicates().values.tolist()
    )
    assert oracle.evidence(baskets_of(after, "long"), SECRET) < 1 and in_slices(after, "store") < 3


def test_a_cell_with_no_room_is_named(workspace):
    frame = sales(shop(0, [SECRET] * 3))
    holders = frame[frame["item"].isin(["i0", "i1"])].groupby("receipt").size().eq(2)
    frame["store"] = frame["receipt"].map(holders).map({True: "corner"}).fillna("mall")
    with pytest.raises(PolicyError, match="store=corner"):
        released(workspace, frame, totals_by="store")


@pytest.mark.slow
def test_a_sale_never_moves_among_returns(workspace):
    frame = sales(shop(0, [SECRET], 400))
    frame.loc[frame["receipt"] % 3 == 0, "price"] *= -1
    release, after = released(workspace, frame, keep="price")
    assert release.lines_moved and ((after["price"] < 0) == (after["receipt"] % 3 == 0)).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"totals_by": "price"}, "one value for each basket"),
        ({"totals_by": "store", "treatment": "delete"}, "Leave out --treatment"),
        ({"per": "customer", "keep": "store"}, "does not leave"),
        ({"hide_item": "i0"}, "Say what is frequent"),
    ],
)
def test_bad_options_are_refused(workspace, options, message):
    with pytest.raises(InputError, match=message):
        released(workspace, sales(shop(0, [SECRET], 80)), **options)
