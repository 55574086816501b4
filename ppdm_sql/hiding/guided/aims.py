"""How far each goal is from hidden, and which goals one pass takes on."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from ppdm_sql.hiding.goals import Goal
from ppdm_sql.hiding.problem import Problem
from ppdm_sql.mining.counts import Keys

DEPTH = 3
"""Supporters to shortlist for each removal that a goal needs."""

_MOST_CANDIDATES = 400_000
_DETOUR = 5


@dataclass(frozen=True)
class Aim:
    """A goal that removals can move. It is hidden once it falls below either threshold."""

    goal: Goal
    min_count: int
    confidence: tuple[int, int]
    """(top, bottom). Zero where confidence is no way to hide."""
    victims: Keys
    need: int
    """The fewest removals that hide it. Zero if it is hidden and must only stay so."""
    ways: tuple[bool, bool]
    """Whether support, and whether confidence, is near enough to be worth trying."""

    @classmethod
    def of(cls, goal: Goal, problem: Problem) -> "Aim":
        hide_by = problem.planning.hide_by if goal.antecedent else "support"
        min_count = 1 if hide_by == "confidence" else goal.min_count
        ratio = (0, 1) if hide_by == "support" else goal.thresholds.confidence_ratio()
        victims = tuple(item for item in goal.items if item not in problem.locked)
        by_support = by_confidence = goal.count - min_count + 1
        # Taking an item of the antecedent lowers both counts, so it does less for confidence.
        confidence = Fraction(*ratio)
        step = 1 if set(victims) - set(goal.antecedent) else 1 - confidence
        if has_confidence := bool(step and confidence):
            by_confidence = (goal.count - confidence * goal.antecedent_count) // step + 1
        need = max(0, min(by_support, by_confidence))
        detour = need + need // 2 + _DETOUR
        ways = by_support <= detour, has_confidence and by_confidence <= detour
        return cls(goal, min_count, ratio, victims, need, ways)


def all_aims(problem: Problem) -> list[Aim]:
    """Without the goals that are hidden for good: removals never raise a count."""
    aims = [Aim.of(goal, problem) for goal in problem.goals]
    return [aim for aim in aims if aim.victims and aim.goal.count >= aim.min_count]


def next_batch(aims: list[Aim]) -> list[Aim]:
    """As many aims as one board holds. Short patterns go first: they take longer ones along."""
    aims = sorted(aims, key=lambda aim: (not aim.need, len(aim.goal.items)))
    sizes = (min(aim.goal.count, DEPTH * (aim.need + 1)) * len(aim.victims) for aim in aims)
    before = accumulate(sizes, initial=0)
    return [aim for aim, size in zip(aims, before, strict=False) if size < _MOST_CANDIDATES]
