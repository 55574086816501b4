"""Finding the secrets among what was mined, and refusing to mine too much."""

import random
from fractions import Fraction

import oracle
import pandas as pd
import pytest
from hypothesis import given, settings

import ppdm_sql
from ppdm_sql import InputError
from ppdm_sql.mining import itemsets


@pytest.fixture(scope="module")
def workspace():
    with ppdm_sql.Workspace(":memory:") as opened:
        yield opened


def sides(frame):
    return list(zip(*(map(frozenset, frame[s]) for s in ("antecedent", "consequent")), strict=True))


def measures(both, left, right):
    """From the supports of a rule and its sides, as the textbooks define them."""
    excess, confidence = both - left * right, both / left
    return {
        "jaccard": both / (left + right - both),
        "kulczynski": (confidence + both / right) / 2,
        "imbalance": abs(left - right) / (left + right - both),
        "zhang": excess and excess / max(both * (1 - left), left * (right - both)),
        "certainty": excess and (confidence - right) / (1 - right),
    }


@settings(max_examples=12)
@given(oracle.BASKETS, oracle.CONFIDENCES)
def test_measures_and_redundancy_equal_brute_force(workspace, baskets, confidence):
    counts = oracle.frequent(baskets, "1/10")
    share = {items: Fraction(count, len(baskets)) for items, count in counts.items()}
    strength = {(a, c): share[a | c] / share[a] for a, c in oracle.strong(counts, confidence)}
    asked = {"measures": "all", "non_redundant": True, "sort": "zhang"}
    found = workspace.load(baskets).rules(min_support="1/10", min_confidence=confidence, **asked)
    assert set(sides(found)) == {
        (a, c)
        for (a, c), own in strength.items()
        if all(strength.get((part, c), 0) < own for part in oracle.subsets(a, range(1, len(a))))
    }
    for (a, c), row in zip(sides(found), found.to_dict("records"), strict=True):
        expected = measures(share[a | c], share[a], share[c])
        assert {name: row[name] for name in expected} == pytest.approx(expected)
    assert found.zhang.is_monotonic_decreasing


@pytest.mark.slow
def test_measures_equal_those_of_mlxtend(workspace):
    """It has no imbalance ratio."""
    mlxtend = pytest.importorskip("mlxtend.frequent_patterns")
    draw = random.Random(1)
    baskets = [draw.sample("abcdefg", draw.randint(1, 5)) for _ in range(200)]
    flags = pd.DataFrame([{item: item in one for item in "abcdefg"} for one in baskets])
    frequent = mlxtend.apriori(flags, min_support=0.0525, use_colnames=True)
    theirs = mlxtend.association_rules(frequent, min_threshold=0.301)
    theirs = theirs.rename(columns={"zhangs_metric": "zhang"}).to_dict("records")
    expected = {(rule["antecedents"], rule["consequents"]): rule for rule in theirs}
    found = workspace.load(baskets).rules(min_support=0.0525, min_confidence=0.301, measures="all")
    assert set(sides(found)) == expected.keys() and len(found) > 100
    for rule, row in zip(sides(found), found.to_dict("records"), strict=True):
        for name in "lift", "leverage", "conviction", "jaccard", "kulczynski", "zhang", "certainty":
            assert row[name] == pytest.approx(expected[rule][name], abs=1e-9)


def test_patterns_are_picked_by_length_and_items(workspace):
    data = workspace.load([list("abc")] * 3 + [list("ab"), list("ad")])
    asked = {"min_count": 3, "min_confidence": 0.5}
    found = data.itemsets(min_count=3, min_length=2, containing="C")
    assert sorted(map("".join, found["items"])) == ["abc", "ac", "bc"]
    assert len(data.rules(**asked, min_length=3)) == 6
    assert len(data.rules(**asked, containing=["a", "c"])) == 8
    assert sides(data.rules(**asked, antecedent=["a", "c"])) == [({"a", "c"}, {"b"})]
    assert list(data.rules(**asked, measures="jaccard", sort="zhang"))[-2:] == ["jaccard", "zhang"]
    for bad in {"containing": "x"}, {"antecedent": "x"}, {"measures": "x"}, {"sort": "x"}:
        with pytest.raises(InputError, match=f"--{min(bad)}"):
            data.rules(**asked, **bad)
    with pytest.raises(InputError, match="--min-length"):
        data.itemsets(min_count=3, min_length=3, max_length=2)


def test_evidence_is_that_which_verify_counts(workspace):
    data = workspace.load([list("ab")] * 20 + [list("cd")] * 12 + [list("ac"), list("bd")] * 5)
    asked = {"min_count": 5, "min_confidence": 0.1}
    ranked = data.rules(**asked, sort="evidence")
    assert ranked.evidence.is_monotonic_decreasing and ranked.evidence.iloc[-1] < 0
    [first] = data.rules(**asked, measures="all,evidence", top=1).to_dict("records")
    [checked] = workspace.verify(data, hide="a => b").patterns
    assert (first["antecedent"], first["consequent"]) == (["a"], ["b"])
    assert first["evidence"] == pytest.approx(checked["after"]["evidence"], abs=0.01)


def test_the_views_hold_all_that_was_mined(workspace):
    data = workspace.load([list("abc")] * 3, "three")
    assert len(data.rules(min_count=1, min_confidence=0.5, top=3, target="a", closed=True)) == 1
    assert len(workspace.sql("FROM rules WHERE dataset = 'three'")) == 12
    assert len(data.itemsets(min_count=1, top=2)) == 2
    assert len(workspace.sql("FROM itemsets WHERE dataset = 'three'")) == 7


def dense(seed, items, baskets):
    rng = random.Random(seed)
    return [[f"i{n}" for n in range(items) if rng.random() > n / 2 / items] for _ in range(baskets)]


def test_dense_data_is_refused_before_its_itemsets_are_counted(workspace, monkeypatch):
    monkeypatch.setattr(itemsets.Counter, "candidates", None)
    data = workspace.load(dense(1, items=60, baskets=300))
    with pytest.raises(InputError, match="--max-length"):
        data.itemsets(min_support="10%")


@pytest.mark.parametrize(("support", "longest"), [("1/10", None), ("1/2", None), ("1/10", 3)])
def test_what_is_under_the_limit_is_never_refused(workspace, support, longest):
    baskets = dense(2, items=9, baskets=40)
    total = sum(len(items) <= (longest or 9) for items in oracle.frequent(baskets, support))
    data, asked = workspace.load(baskets), {"min_support": support, "max_length": longest}
    assert len(data.itemsets(**asked, max_itemsets=total)) == total
    with pytest.raises(InputError, match="--max-itemsets"):
        data.itemsets(**asked, max_itemsets=total - 1)
