"""What each depth promises, and what happens where moves cannot keep that promise."""

import random

import oracle
import pytest
from erasing.planted import ITEMS, baskets_of, shop, totals

from ppdm_sql import PolicyError
from ppdm_sql.hiding import request
from ppdm_sql.release.summary import describe

THRESHOLDS = {"min_support": "8%", "min_confidence": "30%"}


def released(workspace, baskets, **options):
    release = workspace.load(baskets, name="data").release(**options)
    return release, baskets_of(release.to_frame(), "baskets")


def with_milk(share):
    """Milk is in so many baskets that most rules that end in it pass by chance."""
    chance = random.Random(0)
    return [
        [*basket, "milk"] if chance.random() < (0.95 if "i0" in basket else share) else basket
        for basket in shop(0, [], 600)
    ]


def test_depth_thresholds_deletes_and_leaves_the_association(workspace):
    options = {"min_support": "20%", "min_confidence": "30%", "depth": "thresholds"}
    release, after = released(workspace, shop(0, ["i0 => i1"] * 2), hide="i0 => i1", **options)
    assert release.treatment == "delete" and oracle.evidence(after, "i0 => i1") > 3


@pytest.mark.slow
def test_with_no_thresholds_some_are_chosen_for_the_report(workspace):
    release, _ = released(workspace, shop(0, ["i0 => i1"]), hide="i0 => i1")
    assert release.depth == "association" and release.thresholds_chosen and release.rules_before


@pytest.mark.slow
def test_a_forced_gap_is_named_and_depth_association_avoids_it(workspace):
    options = {"hide": "i0 => milk", "independent": True, **THRESHOLDS}
    release, after = released(workspace, with_milk(0.6), **options)
    assert oracle.evidence(after, "i0 => milk") <= -3
    assert "--depth association avoids" in " ".join(describe(release.summary))
    _, after = released(workspace, with_milk(0.6), **options, depth="association")
    assert -3 < oracle.evidence(after, "i0 => milk") < 1


@pytest.mark.slow
def test_where_totals_alone_keep_a_pattern_frequent_the_rest_is_deleted(workspace):
    chance = random.Random(0)
    baskets = [[x for x in "ab" if chance.random() < 0.9] + basket for basket in shop(0, [], 200)]
    options = {"hide": "a, b", "min_support": "60%"}
    with pytest.raises(PolicyError, match="Moving lines cannot suffice"):
        released(workspace, baskets, **options, treatment="move")
    release, after = released(workspace, baskets, **options)
    assert oracle.score(baskets, after, ["a, b"], "3/5")["exposed"] == 0
    assert release.items_removed and any("were deleted" in note for note in release.notes)


@pytest.mark.slow
def test_a_locked_item_stays_and_a_protected_rule_survives(workspace):
    baskets = shop(0, ["i0 => i1", "i1 => i2", "i1 => i2"])
    options = {"hide": "i0 => i1", "never_edit": "i0", "protect": "i2 => i1", **THRESHOLDS}
    _, after = released(workspace, baskets, **options)
    assert ["i0" in basket for basket in after] == ["i0" in basket for basket in baskets]
    assert oracle.sides("i2 => i1") in oracle.strong(oracle.frequent(after, "2/25"), "3/10")
    assert oracle.evidence(after, "i0 => i1") < 1 and totals(after) == totals(baskets)


def test_items_that_only_meet_by_chance_are_left_alone(workspace):
    baskets = shop(0, [])
    secret = next(s for x in ITEMS[1:] if oracle.evidence(baskets, s := f"i0 => {x}") < 0)
    release, after = released(workspace, baskets, hide=secret)
    assert after == list(map(set, baskets)) and "by chance" in release.unchanged


@pytest.mark.slow
def test_the_same_request_gives_the_same_release(workspace):
    baskets = shop(0, ["i0 => i1"])
    first, second = (released(workspace, baskets, hide="i0 => i1")[1] for _ in range(2))
    assert first == second != list(map(set, baskets))


@pytest.mark.slow
@pytest.mark.parametrize("depth", ["full", "thresholds"])
def test_of_very_many_rules_the_shortest_go_first_and_none_is_left(workspace, monkeypatch, depth):
    monkeypatch.setattr(request, "_MOST_PICKED", 50)
    monkeypatch.setattr(request, "_MOST_ERASED", 50)
    baskets = [[*b, *"abcde"] if n % 2 else b for n, b in enumerate(shop(0, [], 120))]
    options = {"min_support": "30%", "min_confidence": "50%", "depth": depth}
    release, after = released(workspace, baskets, hide_item="a", **options)
    before, left = (oracle.strong(oracle.frequent(x, "3/10"), "1/2") for x in (baskets, after))
    harmless = {rule for rule in before if "a" not in rule[0] | rule[1]}
    assert len(release.patterns) < 50 < len(before - harmless)
    assert not any("a" in x | y for x, y in left) and release.lost_rules == len(harmless - left)
