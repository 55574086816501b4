"""Dilution: no real basket is touched, and fake ones are added until the patterns drown.

A fake is a copy of a real basket. One that holds a rule's antecedent without its consequent lowers
the rule's confidence, and every fake lowers the support of all that it lacks.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import floor, inf

from ppdm_sql.editing.draft import FIRST_FAKE, Edits
from ppdm_sql.engine import Table
from ppdm_sql.hiding.goals import Goal
from ppdm_sql.hiding.problem import Problem
from ppdm_sql.mining.counts import Keys
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import counted

_MOST_FAKES_A_BASKET = 50
# A fake for one rule often serves others too, so larger needs are met by halves and recounted.
_MET_AT_ONCE = 4


def plan(problem: Problem) -> Edits:
    engine, local, draft = problem.engine, problem.local, problem.draft
    goals = [goal for goal in problem.goals if goal.is_open(problem.planning.hide_by)]
    # Holders of the empty antecedent, which all baskets are, serve for lowering support.
    antecedents = [(), *sorted({goal.antecedent for goal in goals} - {()})]
    models, spoilers = _models(problem, antecedents)
    usable = {antecedents[n] for n in engine.view("hiding/dilute:served", models=models).column()}
    wanted = _needs(problem, goals, usable)
    needs = local.put(
        {"antecedent": "INTEGER", "need": "BIGINT"},
        [(antecedents.index(antecedent), need) for antecedent, need in wanted.items()],
    )
    shortlist = engine.make(
        "hiding/dilute:shortlist",
        models=models,
        spoilers=spoilers,
        needs=needs,
        earlier=draft.copies,
    )
    fakes = local.make(
        "hiding/dilute:fakes",
        shortlist=local.take(shortlist),
        first=FIRST_FAKE + draft.tally["baskets_added"],
    )
    edits = local.make("hiding/dilute:strikes", fakes=fakes)
    return Edits(edits, local.make("hiding/dilute:copies", fakes=fakes))


def _models(problem: Problem, antecedents: Sequence[Keys]) -> tuple[Table, Table]:
    """The baskets to copy (antecedent, basket, tie), and what their copies must lose (antecedent,
    basket, strike). Both stay on the data's engine."""
    engine, base = problem.engine, problem.draft.base
    named = [items or (0,) for items in antecedents]
    members = problem.local.put(
        {"antecedent": "INTEGER", "item": "INTEGER"},
        [(number, item) for number, items in enumerate(named) for item in items],
    )
    holders = engine.make(
        "hiding/dilute:holders",
        holders=problem.baskets_holding(named),
        facts=base.facts.table,
        ids=base.ids,
        tie=problem.tie,
    )
    spoilers = engine.make(
        "hiding/dilute:spoilers",
        holders=holders,
        supporters=problem.supporters,
        goal_items=problem.goal_items,
        members=members,
    )
    return engine.make("hiding/dilute:models", holders=holders, spoilers=spoilers), spoilers


def _needs(problem: Problem, goals: Sequence[Goal], usable: set[Keys]) -> dict[Keys, int]:
    """How many fakes to add now for each antecedent, for about the fewest in all."""
    hide_by = problem.planning.hide_by
    ways = sorted(
        (
            (_by_support(goal, hide_by, usable), _by_confidence(goal, hide_by, usable), number)
            for number, goal in enumerate(goals)
        ),
        reverse=True,
    )
    for by_support, by_confidence, number in ways:
        if min(by_support, by_confidence) == inf:
            raise _cannot(goals[number], "no fake basket would lower it" + _why(goals[number]))
    # The goals that support would hide last go by confidence; all fakes count towards the rest.
    best, aimed = (ways[0][0], dict[Keys, float]()), dict[Keys, float]()
    for at, (_, by_confidence, number) in enumerate(ways, 1):
        antecedent = goals[number].antecedent
        aimed = {**aimed, antecedent: max(by_confidence, aimed.get(antecedent, 0))}
        total = max(sum(aimed.values()), ways[at][0] if at < len(ways) else 0)
        if total < best[0]:
            best = total, aimed
    total, aimed = best
    real = problem.draft.base.facts.baskets
    if problem.draft.tally["baskets_added"] + max([0, *aimed.values()] if aimed else [total]) > (
        _MOST_FAKES_A_BASKET * real
    ):
        reason = (
            f"it takes more than {_MOST_FAKES_A_BASKET} fakes for each of {counted(real, 'basket')}"
        )
        raise _cannot(goals[ways[0][2]], reason)
    if len(aimed) < 2:
        return {antecedent: int(need) for antecedent, need in (aimed or {(): total}).items()}
    return {
        antecedent: int(need if need <= _MET_AT_ONCE else need // 2)
        for antecedent, need in aimed.items()
    }


def _by_support(goal: Goal, hide_by: str | None, usable: set[Keys]) -> float:
    support = goal.thresholds.support
    if not support or () not in usable or (goal.antecedent and hide_by == "confidence"):
        return inf
    return floor(goal.count / support) + 1 - goal.baskets


def _by_confidence(goal: Goal, hide_by: str | None, usable: set[Keys]) -> float:
    confidence = goal.thresholds.confidence
    if not (confidence and goal.antecedent and goal.antecedent in usable) or hide_by == "support":
        return inf
    return floor(Fraction(goal.count) / confidence) + 1 - goal.antecedent_count


def _why(goal: Goal) -> str:
    if goal.thresholds.support is None:
        return ", as --min-count stays the same however many there are. Give --min-support instead"
    return ", as no basket without it can serve as a model"


def _cannot(goal: Goal, reason: str) -> PolicyError:
    return PolicyError(
        f"--method dilute cannot hide {goal.pattern}: {reason}. --method guided can hide it by "
        "removing items."
    )
