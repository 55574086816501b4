"""The default planner, on paper cases and against a brute-force recount."""

from fractions import Fraction
from itertools import product

import pytest
from hiding.planning import Case, random_case, written

from ppdm_sql.hiding.problem import affected, batches, index, shortlist
from ppdm_sql.model.errors import PolicyError

HALF = Fraction(1, 2)


def count(baskets, items):
    return sum(set(items) <= set(basket) for basket in baskets)


def removed(case, released):
    return sum(map(len, case.baskets)) - sum(map(len, released))


def test_takes_the_victim_that_breaks_nothing():
    # The shortest baskets are the wrong ones: both ac and bc have no count to spare.
    case = Case(["abc", "abc", "abwxyz", "ac", "bc", "a", "b"], [("", "ab")], 3)
    released, _ = case.release()
    assert released[:2] == ["abc", "abc"]
    assert case.side_effects(released) == 0


def test_one_removal_serves_two_secrets():
    case = Case(["abc", "ab", "ab", "ac", "ac"], [("", "ab"), ("", "ac")], 3)
    assert case.release()[0] == ["bc", "ab", "ab", "ac", "ac"]


def test_a_basket_can_lose_two_items():
    case = Case(["abcd"] * 2 + list("abcd"), [("", "ab"), ("", "cd")], 1)
    assert [len(basket) for basket in case.release()[0][:2]] == [2, 2]


@pytest.mark.parametrize(
    ("hide_by", "left"), [(None, 9), ("confidence", 9), ("support", 2)], ids=str
)
def test_hides_by_the_nearer_threshold_unless_told(hide_by, left):
    case = Case(["ab"] * 10 + ["a"] * 9, [("a", "ab")], 3, HALF)
    assert count(case.release(hide_by=hide_by)[0], "ab") == left


def test_hiding_by_confidence_goes_on_below_the_support():
    case = Case(["ab"] * 10, [("a", "ab")], 10, HALF)
    released, _ = case.release(hide_by="confidence")
    assert (count(released, "ab"), count(released, "a")) == (4, 10)


def test_a_hidden_rule_is_not_raised_again():
    # a => b stands at 4 of 9. Taking a out of ac would bring it back.
    case = Case(["ab"] * 4 + ["ac"] * 5, [("a", "ab"), ("c", "ac")], 4, HALF)
    released, _ = case.release()
    assert count(released, "a") == 9
    assert removed(case, released) == 2


def test_a_locked_consequent_leaves_the_antecedent():
    case = Case(["ab"] * 10 + ["a"] * 8, [("a", "ab")], 2, HALF)
    released, _ = case.release(never_edit=["b"])
    assert (count(released, "b"), count(released, "ab")) == (10, 7)


def test_a_pattern_with_only_locked_items_is_refused():
    with pytest.raises(PolicyError, match="Cannot hide"):
        Case(["ab"] * 3, [("", "ab")], 2).release(never_edit=["a", "b"])


@pytest.mark.slow
def test_frozen_baskets_stay_whole():
    case = Case(["ab", "ab", "abc", "abcd"], [("", "ab")], 3)
    assert case.release(frozen=[0, 1])[0][:2] == ["ab", "ab"]
    for frozen, method in product([range(3), range(4)], ["guided", "exact"]):
        with pytest.raises(PolicyError):
            case.release(frozen=frozen, method=method)


def test_no_basket_is_emptied_while_there_is_another_way():
    case = Case(["a", "a", "ax", "ay", "az"], [("", "a")], 3)
    assert case.release()[0] == ["a", "a", "x", "y", "z"]
    case = Case(["ab"] * 4, [("", "a"), ("", "b")], 3)
    assert sorted(case.release()[0]) == ["a", "a", "b", "b"]


def test_a_basket_is_emptied_when_there_is_no_other_way():
    assert sorted(Case(["a", "a", "ax"], [("", "a")], 2).release()[0]) == ["", "a", "x"]


@pytest.mark.slow
def test_a_protected_pattern_outweighs_many_others():
    # Taking a loses the 4 itemsets with a and x. Taking b loses 7.
    case = Case(["abcdx", "abcdx", "acd", "acd", "b", "b"], [("", "ab")], 2)
    assert count(case.release()[0], "ax") == 1
    assert count(case.release(protect=["a, x"])[0], "ax") == 2


def test_the_shortlist_widens_to_save_a_protected_pattern(monkeypatch):
    monkeypatch.setattr(shortlist, "_SPARE_BASKETS", 0)
    # Of the 12 supporters, the 11 shortest are all that keep ax and bx frequent.
    baskets = ["abx"] * 11 + ["ax", "bx", "abyz"] + ["ayz", "byz"] * 12
    released, _ = Case(baskets, [("", "ab")], 12).release(protect=["a, x", "b, x"])
    assert released[:13] == baskets[:13]


def test_a_true_conflict_with_a_protected_pattern_is_refused():
    with pytest.raises(PolicyError, match="conflicts"):
        Case(["abx"] * 3, [("", "ab")], 3).release(protect=["a, x", "b, x"])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_random_cases_cost_no_more_than_the_classic_methods(seed):
    case = random_case(seed, baskets=60, items="abcdef", secrets=3, min_count=10)
    released, _ = case.release()
    assert all(released)
    assert case.side_effects(released) <= case.side_effects(case.release(method="fhsar")[0])


def test_many_alike_baskets_are_edited_no_more_than_needed():
    case = Case(["abc"] * 700 + ["ab"] * 800 + ["ac", "bc"] * 600, [("", "ab")], 568)
    released, _ = case.release()
    assert count(released, "ab") == 567
    assert removed(case, released) == 933


@pytest.mark.slow
def test_the_plan_does_not_depend_on_threads_or_on_the_order_of_the_request():
    case = random_case(1, baskets=300, items="abcdefg", secrets=5, min_count=30)
    backwards = [written(secret) for secret in reversed(case.secrets)]
    assert case.release()[0] == case.release(threads=4, hide=backwards)[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (batches, "_MOST_CANDIDATES", 20),
        (affected, "_MOST_EFFORT", 1000),
        (index, "_MOST_HITS", 500),
    ],
    ids=["batches of secrets", "a sample to index", "a sample to watch"],
)
def test_problems_over_a_limit_are_still_solved(monkeypatch, module, limit, value):
    monkeypatch.setattr(module, limit, value)
    case = random_case(2, baskets=60, items="abcdef", secrets=4, min_count=8)
    assert case.side_effects(case.release()[0]) is not None


def test_hides_everything():
    case = random_case(4, baskets=60, items="abcde", secrets=0, min_count=8)
    released, _ = case.release(hide_all=True)
    assert not any(side for side, _ in case.minable(released))
    assert all(released)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "most"), [("groceries-20-rules", 25), ("groceries-20-itemsets", 3)]
)
def test_keeps_its_standing_on_groceries(workspace, shared, name, most):
    kind = name.rpartition("-")[2]
    release = workspace.load(shared / "data" / "groceries.csv").release(
        hide_file=shared / "bench" / "cases" / f"{name}.txt",
        min_support="0.5%",
        min_confidence=0.2 if kind == "rules" else None,
        margin=0,
        depth="thresholds",
        dry_run=True,
    )
    assert release.summary[f"lost_{kind}"] + release.summary[f"ghost_{kind}"] <= most
