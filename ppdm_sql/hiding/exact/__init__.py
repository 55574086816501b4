"""An integer program that starts from the guided plan, and proves how good its own is."""

from dataclasses import replace
from math import ceil

import numpy as np

from ppdm_sql.editing.draft import Edits
from ppdm_sql.hiding import guided
from ppdm_sql.hiding.exact.candidates import Candidates, find_candidates
from ppdm_sql.hiding.exact.model import formulate
from ppdm_sql.hiding.guided.aims import all_aims, next_batch
from ppdm_sql.hiding.guided.board import Flags, Floats
from ppdm_sql.hiding.guided.survey import Survey
from ppdm_sql.hiding.guided.tally import Score, Tally
from ppdm_sql.hiding.problem import Problem
from ppdm_sql.mining.itemsets import mine
from ppdm_sql.mining.side_effects import Mined, SideEffects
from ppdm_sql.model.feedback import progress

_DEFAULT_SECONDS = 30
# The share of the time that may go on removing fewer items at the same side effects.
_THRIFT = 0.15
_TOO_LARGE = "There are too many patterns for the integer program, so this is the guided plan."


def plan(problem: Problem) -> Edits:
    aims = all_aims(problem)
    if not any(aim.need for aim in aims):
        return guided.plan(problem)
    survey = Survey(problem, next_batch(aims))
    first = guided.search(survey)
    edits = first.edits()
    if len(survey.aims) < len(aims):
        problem.notes.append(_TOO_LARGE)
        return edits
    candidates = find_candidates(survey, first)
    if not candidates.cut.board.is_complete:
        problem.notes.append(_TOO_LARGE)
        return edits

    progress("Solving the integer program")
    seconds = float(problem.planning.time_limit or _DEFAULT_SECONDS)
    score, taken, bound = _solve(candidates, first.score.emptied, seconds)
    if not score.meets_policy:
        return edits
    # The board leaves out what emptied baskets and categories do, so a recount has the last word.
    solved = Edits(candidates.cut.removals(taken))
    harm = _side_effects(problem, solved)
    least = max(0, harm - (score.broken - bound))
    if first.score.meets_policy and (guided_harm := _side_effects(problem, edits)) < harm:
        solved, harm = edits, guided_harm
    problem.notes.append(_verdict(problem, candidates, harm, min(least, harm)))
    return solved


def _solve(candidates: Candidates, may_empty: int, seconds: float) -> tuple[Score, Flags, int]:
    """The best plan found, and a bound on the patterns that any plan breaks on the board."""
    board, moves = candidates.cut.board, candidates.moves
    model, tally = formulate(board, moves, may_empty), Tally(board)

    def scored(taken: Flags) -> tuple[Score, Flags]:
        tally.reset(taken)
        # Only the fields that the program minimises, or is bound by, may decide.
        score = tally.score()
        return score._replace(emptied=max(score.emptied, may_empty), lost_itemsets=0), taken

    def better(plan: tuple[Score, Flags], values: Floats | None) -> tuple[Score, Flags]:
        if values is None:
            return plan
        taken = np.zeros_like(candidates.start)
        taken[moves] = values[model.taken] > 0.5
        return min(plan, scored(taken), key=lambda plan: plan[0])

    first = scored(candidates.start)
    start = model.taken, candidates.start[moves]
    solution = model.program.minimise(model.broken, start, (1 - _THRIFT) * seconds)
    score, taken = better(first, solution.values)
    if solution.values is not None and score.harm < first[0].harm:
        columns, weights = model.broken
        model.program.at_most([score.broken], (0 * columns, columns, weights))
        start = np.arange(len(solution.values)), solution.values
        thrifty = model.program.minimise((model.taken, 1), start, _THRIFT * seconds)
        score, taken = better((score, taken), thrifty.values)
    return score, taken, ceil(min(max(solution.bound, 0), score.broken) - 1e-6)


def _side_effects(problem: Problem, edits: Edits) -> int:
    frequency, thresholds = problem.frequency, problem.frequency.thresholds()
    facts = problem.draft.edited(edits).facts
    facts = replace(facts, table=facts.table.store())
    after = mine(facts, thresholds.min_count(facts.baskets), frequency.max_itemsets)
    counts = SideEffects(
        Mined.of(problem.baseline, thresholds, frequency.max_rules),
        Mined.of(after, thresholds, frequency.max_rules),
        [(goal.antecedent, goal.items) for goal in problem.goals],
    ).counts()
    return sum(counts[f"{fate}_{_kind(problem)}"] or 0 for fate in ("lost", "ghost"))


def _kind(problem: Problem) -> str:
    return "itemsets" if problem.frequency.min_confidence is None else "rules"


def _verdict(problem: Problem, candidates: Candidates, harm: int, least: int) -> str:
    found = f"Lost plus ghost {_kind(problem)}: {harm:,}."
    among = f"the {candidates.description}"
    if least == harm:
        return f"{found} The gap is 0: no plan does better with {among}."
    return (
        f"{found} The gap is {harm - least:,}: no plan gets below {least:,} with {among}. "
        "A longer --time-limit may narrow it."
    )
