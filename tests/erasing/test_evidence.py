import random
from statistics import fmean, pstdev

import oracle
import pytest
from erasing.planted import ITEMS, SECRETS, shop, totals

THRESHOLDS = {"min_support": "5%", "min_confidence": "20%"}


def shuffled(baskets, seed):
    """Swap random lines between baskets, which keeps all sizes and all item totals."""
    chance, baskets = random.Random(seed), [list(basket) for basket in baskets]
    for _ in range(30 * len(baskets)):
        one, other = chance.sample(baskets, 2)
        i, j = chance.randrange(len(one)), chance.randrange(len(other))
        if one[i] not in other and other[j] not in one:
            one[i], other[j] = other[j], one[i]
    return baskets


def test_it_centres_near_zero_on_shuffled_data_where_lift_does_not(workspace):
    chance, items = random.Random(0), [*ITEMS, *(f"rare{n}" for n in range(300))]
    weights = [4] * len(ITEMS) + [1] * 300
    sizes = [1 + int(chance.expovariate(1 / 7)) for _ in range(2000)]
    drawn = [set(chance.choices(items, weights, k=size)) for size in sizes]
    baskets = shuffled(list(map(sorted, drawn)), 0)
    assert totals(baskets) == totals(drawn)
    data = workspace.load(baskets, name="data")
    rules = data.rules(min_count=8, min_confidence=0.01, max_length=2, measures="evidence")
    rules = rules[(rules.antecedent + rules.consequent).map(set(ITEMS).issuperset)]
    assert len(rules) > 100 and fmean(rules["lift"]) > 1.3
    assert abs(fmean(rules["evidence"])) < 0.5 and 0.7 < pstdev(rules["evidence"]) < 1.3


def test_mined_rules_have_the_evidence_that_brute_force_finds(workspace):
    baskets = shop(0, SECRETS)
    rules = workspace.load(baskets, name="data").rules(**THRESHOLDS, measures="evidence")
    for left, right, evidence in rules[["antecedent", "consequent", "evidence"]].values[::9]:
        rule = f"{', '.join(left)} => {', '.join(right)}"
        assert evidence == pytest.approx(oracle.evidence(baskets, rule))


@pytest.mark.slow
def test_hide_where_picks_by_evidence(workspace):
    data = workspace.load(shop(0, ["i0 => i1"]), name="data")
    release = data.release(hide_where="evidence >= 4 AND len(antecedent) = 1", **THRESHOLDS)
    assert {entry["pattern"] for entry in release.patterns} == {"i0 => i1", "i1 => i0"}


@pytest.mark.parametrize(
    ("options", "passes"),
    [
        ({}, False),
        ({"min_support": "50%", "min_confidence": "90%"}, True),
        ({"min_support": "50%", "min_confidence": "90%", "depth": "full"}, False),
    ],
)
def test_verify_always_shows_it_and_fails_on_it_when_asked(workspace, options, passes):
    data = workspace.load(shop(0, ["i0 => i1"]), name="data")
    summary = workspace.verify(data, hide="i0 => i1", **options)
    assert summary["passed"] == passes and summary["patterns"][0]["after"]["evidence"] > 3
