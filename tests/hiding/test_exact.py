"""The integer program against a search of every possible release."""

from fractions import Fraction
from itertools import product

import oracle
import pytest
from hiding.planning import Case, random_case

from ppdm_sql.hiding.methods.exact import candidates
from ppdm_sql.hiding.methods.guided import exchange
from ppdm_sql.hiding.problem import index
from ppdm_sql.model.errors import PolicyError


def least_side_effects(case, allowed=lambda released: True):
    remnants = [oracle.subsets(basket, range(1, len(basket) + 1)) for basket in case.baskets]
    releases = filter(allowed, product(*remnants))
    return min(harm for harm in map(case.side_effects, releases) if harm is not None)


def tiny_case(seed):
    while True:
        case = random_case(seed, baskets=5, items="abcd", secrets=2, min_count=2)
        if sum(map(len, case.baskets)) <= 12:
            return case
        seed += 300


@pytest.fixture
def poor_start(monkeypatch):
    """Without its exchanges the guided plan leaves the solver something to find."""
    monkeypatch.setattr(exchange, "_OPENINGS", ())


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 9))]
)
def test_equals_brute_force(seed, poor_start):
    case = tiny_case(seed)
    released, (note,) = case.release(method="exact")
    least = least_side_effects(case)
    assert case.side_effects(released) == least
    assert f": {least}. The gap is 0" in note
    assert "any item from any basket" in note


@pytest.mark.slow
def test_rescues_a_rule_with_an_edit_that_hides_nothing():
    # Hiding ax takes a from a basket without b, so a => b rises to 3 of 6 unless b goes too.
    case = Case(["ab"] * 3 + ["ax"] * 2 + ["a"] * 2 + ["b"] * 4, [("", "ax")], 2, Fraction(1, 2))
    assert case.side_effects(case.release(never_edit=["x"])[0]) == 1
    assert case.side_effects(case.release(method="exact", never_edit=["x"])[0]) == 0


@pytest.mark.slow
def test_keeps_locked_items_frozen_baskets_and_protected_patterns(poor_start):
    case = Case(["abc", "abc", "abd", "acd", "bcd"], [("a", "ab")], 2, Fraction(1, 2))
    options = {"never_edit": ["d"], "protect": ["a => d"], "frozen": [0]}

    def allowed(released):
        whole = len(released[0]) == 3 and sum("d" in basket for basket in released) == 3
        return whole and ("a", "ad") in case.minable(released)

    released, _ = case.release(method="exact", **options)
    assert allowed(released)
    assert case.side_effects(released) == least_side_effects(case, allowed)


def test_a_true_conflict_is_refused():
    with pytest.raises(PolicyError, match="conflicts"):
        Case(["abx"] * 3, [("", "ab")], 3).release(method="exact", protect=["a, x", "b, x"])


@pytest.mark.slow
def test_is_never_worse_than_guided_when_time_runs_out():
    case = random_case(1, baskets=200, items="abcdefg", secrets=5, min_count=20)
    released, (note,) = case.release(method="exact", time_limit="0.001")
    assert case.side_effects(released) <= case.side_effects(case.release()[0])
    assert "no plan gets below" in note
    assert "a hidden pattern's items, from any basket that holds it" in note


def test_says_when_the_candidates_were_cut_down(monkeypatch):
    monkeypatch.setattr(candidates, "_MOST_HITS", 0)
    case = random_case(3, baskets=40, items="abcde", secrets=2, min_count=8)
    _, (note,) = case.release(method="exact")
    assert "the guided plan and its cheapest alternatives" in note


@pytest.mark.slow
def test_says_when_the_problem_is_too_large(monkeypatch):
    monkeypatch.setattr(index, "_MOST_HITS", 100)
    case = random_case(3, baskets=40, items="abcde", secrets=2, min_count=8)
    released, (note,) = case.release(method="exact")
    assert released == case.release()[0]
    assert "this is the guided plan" in note
