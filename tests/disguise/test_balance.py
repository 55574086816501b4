import numpy as np
import pytest

from ppdm_sql.disguise import balance as module


def columns(lengths, marks=0, **more):
    size = len(lengths)
    named = {"length": lengths, "weight": 50 * np.array(lengths), "marks": marks, **more}
    return {name: np.broadcast_to(values, size).astype(np.int64) for name, values in named.items()}


def decoy_baskets(askers, hosts, depths=(1,)):
    """Every asker wishes for kind d + 1 at depth d."""
    numbers, baskets = np.arange(len(askers["length"])), np.arange(len(hosts["length"]))
    asker, depth = (grid.ravel() for grid in np.meshgrid(numbers, depths))
    return module.balance(
        askers | {"asker": numbers, "low": numbers % 1},
        {"asker": asker, "depth": depth, "kind": depth + 1},
        {"kind": baskets * 0 + 2} | hosts | {"basket": baskets, "tie": baskets * 37 % 1601 << 10},
    )["decoy_basket"]


def test_decoy_baskets_are_as_long_on_average_where_every_nearest_one_is_longer():
    hosts = columns([6] * 300 + [2] * 300)
    chosen = decoy_baskets(columns([5] * 200), hosts)
    assert len(set(chosen)) == 200
    assert hosts["length"][chosen].mean() == pytest.approx(5, abs=0.05)


def test_decoy_baskets_hold_each_item_as_often_where_none_holds_the_same_items():
    hosts = columns([4] * 800, marks=[0b00, 0b11] * 400)
    chosen = hosts["marks"][decoy_baskets(columns([4] * 200, marks=[0b01, 0b10] * 100), hosts)]
    assert (chosen == 0b11).mean() == pytest.approx(0.5, abs=0.03)


def test_a_host_that_may_hold_the_victim_is_the_last_resort_and_none_serves_twice():
    hosts = columns([30] * 10 + [3] * 15, kind=[2] * 10 + [1] * 15)
    assert sorted(decoy_baskets(columns([3] * 10), hosts, depths=(0, 1))) == list(range(10))
    assert sorted(decoy_baskets(columns([3] * 100), hosts, depths=(0, 1))) == list(range(25))


def test_many_askers_are_served_in_batches_from_hosts_of_their_own(monkeypatch):
    sizes, serve = [], module._serve
    monkeypatch.setattr(module, "_BATCH", 100)
    monkeypatch.setattr(module, "_serve", lambda *a: sizes.append(len(a[3]["basket"])) or serve(*a))
    chosen = decoy_baskets(columns([4] * 400), columns([4] * 1600))
    assert len(set(chosen)) == 400 and len(sizes) == 4 and max(sizes) < 500
