"""An integer program that starts from the guided plan, and proves how good its own is."""

from collections.abc import Callable
from dataclasses import replace

from ppdm_sql.editing.draft import EDIT_COLUMNS, Edits
from ppdm_sql.hiding.methods.exact.candidates import Candidates, find_candidates
from ppdm_sql.hiding.methods.exact.search import solve
from ppdm_sql.hiding.problem.affected import Affected
from ppdm_sql.hiding.problem.batches import in_play, next_batch
from ppdm_sql.hiding.problem.index import Attempt
from ppdm_sql.hiding.problem.task import Problem, watched_itemsets
from ppdm_sql.mining.side_effects import Mined, SideEffects
from ppdm_sql.model.feedback import progress

_DEFAULT_SECONDS = 30
_TOO_LARGE = "There are too many patterns for the integer program, so this is the guided plan."


def plan(problem: Problem, start: Callable[[Affected], Attempt]) -> Edits:
    """`start` finds the plan to improve on."""
    secrets = in_play(problem)
    if not any(secret.need for secret in secrets):
        return Edits(problem.local.put(EDIT_COLUMNS, []))
    affected = Affected(problem, next_batch(secrets))
    first = start(affected)
    edits = first.edits()
    if len(affected.secrets) < len(secrets):
        problem.notes.append(_TOO_LARGE)
        return edits
    candidates = find_candidates(affected, first)
    if not candidates.subproblem.arrays.is_complete:
        problem.notes.append(_TOO_LARGE)
        return edits

    progress("Solving the integer program")
    seconds = float(problem.planning.time_limit or _DEFAULT_SECONDS)
    score, taken, bound = solve(candidates, first.score.emptied, seconds)
    if not score.meets_policy:
        return edits
    # The arrays leave out what emptied baskets and categories do, so both plans are recounted.
    solved = Edits(candidates.subproblem.removals(taken))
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
    after = watched_itemsets(facts, frequency)
    counts = SideEffects(
        Mined.of(problem.baseline, thresholds, frequency.max_rules),
        Mined.of(after, thresholds, frequency.max_rules),
        [(secret.antecedent, secret.items) for secret in problem.secrets],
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
