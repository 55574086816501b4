"""An integer program that starts from the guided plan, and proves how good its own is."""

from dataclasses import replace

from ppdm_sql.editing.draft import Edits
from ppdm_sql.hiding import guided
from ppdm_sql.hiding.exact.candidates import Candidates, find_candidates
from ppdm_sql.hiding.exact.search import solve
from ppdm_sql.hiding.guided.aims import all_aims, next_batch
from ppdm_sql.hiding.guided.survey import Survey
from ppdm_sql.hiding.problem import Problem
from ppdm_sql.mining.itemsets import mine
from ppdm_sql.mining.side_effects import Mined, SideEffects
from ppdm_sql.model.feedback import progress

_DEFAULT_SECONDS = 30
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
    score, taken, bound = solve(candidates, first.score.emptied, seconds)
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


def _side_effects(problem: Problem, edits: Edits) -> int:
    frequency, thresholds = problem.frequency, problem.frequency.thresholds()
    facts = problem.draft.edited(edits).facts
    facts = replace(facts, table=facts.table.store())
    after = mine(facts, thresholds.min_count(facts.baskets), frequency.max_itemsets)
    counts = SideEffects(
        Mined.of(problem.baseline, thresholds, frequency.max_rules),
        Mined.of(after, thresholds, frequency.max_rules),
        [(goal.antecedent, goal.items) for goal in problem.goals],
        problem.draft.base.vocabulary,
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
