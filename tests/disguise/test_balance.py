import numpy as np
import pytest

from ppdm_sql.disguise.balance import balance


def columns(lengths, marks=0, **more):
    size = len(lengths)
    named = {"length": lengths, "weight": 50 * np.array(lengths), "marks": marks, **more}
    return {name: np.broadcast_to(values, size).astype(np.int64) for name, values in named.items()}


def twins(askers, hosts, depths=(1,)):
    """Every asker wishes for kind d + 1 at depth d."""
    numbers, baskets = np.arange(len(askers["length"])), np.arange(len(hosts["length"]))
    asker, depth = (grid.ravel() for grid in np.meshgrid(numbers, depths))
    return balance(
        askers | {"asker": numbers, "low": numbers % 1},
        {"asker": asker, "depth": depth, "kind": depth + 1},
        {"kind": baskets * 0 + 2} | hosts | {"basket": baskets, "tie": baskets * 37 % 101},
    )["twin"]


def test_twins_are_as_long_on_average_where_every_nearest_one_is_longer():
    hosts = columns([6] * 300 + [2] * 300)
    chosen = twins(columns([5] * 200), hosts)
    assert len(set(chosen)) == 200
    assert hosts["length"][chosen].mean() == pytest.approx(5, abs=0.05)


def test_twins_hold_each_item_as_often_where_none_holds_the_same_items():
    hosts = columns([4] * 800, marks=[0b00, 0b11] * 400)
    chosen = hosts["marks"][twins(columns([4] * 200, marks=[0b01, 0b10] * 100), hosts)]
    assert (chosen == 0b11).mean() == pytest.approx(0.5, abs=0.03)


def test_a_host_that_may_hold_the_victim_is_the_last_resort_and_none_serves_twice():
    hosts = columns([30] * 10 + [3] * 15, kind=[2] * 10 + [1] * 15)
    assert sorted(twins(columns([3] * 10), hosts, depths=(0, 1))) == list(range(10))
    assert sorted(twins(columns([3] * 100), hosts, depths=(0, 1))) == list(range(25))
