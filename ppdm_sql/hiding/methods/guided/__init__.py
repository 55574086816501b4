"""The default planner. It prices every removal by the patterns that it endangers."""

from dataclasses import dataclass

from ppdm_sql.editing.draft import EDIT_COLUMNS, Edits
from ppdm_sql.hiding.methods.guided.exchange import refine
from ppdm_sql.hiding.methods.guided.first_plan import pick_victims
from ppdm_sql.hiding.problem.affected import Affected
from ppdm_sql.hiding.problem.arrays import Flags
from ppdm_sql.hiding.problem.batches import in_play, next_batch
from ppdm_sql.hiding.problem.index import Attempt, build_subproblem
from ppdm_sql.hiding.problem.prices import Pricer
from ppdm_sql.hiding.problem.shortlist import form_groups, list_baskets
from ppdm_sql.hiding.problem.state import PlanState, Score
from ppdm_sql.hiding.problem.task import Problem

# A wider shortlist is tried while a secret runs dry, a protected pattern breaks or a basket empties.
_WIDTHS = (1, 4, 16)


def plan(problem: Problem) -> Edits:
    secrets = next_batch(in_play(problem))
    if not any(secret.need for secret in secrets):
        return Edits(problem.local.put(EDIT_COLUMNS, []))
    return search(Affected(problem, secrets)).edits()


def search(affected: Affected) -> Attempt:
    """The best plan for the affected's secrets, of which at least one is open."""
    attempts: list[Attempt] = []
    for width in _WIDTHS:
        groups = form_groups(affected, list_baskets(affected, width), width)
        if attempts and groups.table.count() == attempts[-1].subproblem.groups.table.count():
            break
        # Slower bounds of hiding take more removals than the least that are needed.
        subproblem = build_subproblem(
            affected, groups, reach=3 * sum(secret.need for secret in affected.secrets) // 2
        )
        pricer = Pricer(PlanState(subproblem.arrays))
        pick_victims(affected.problem.local, pricer)
        attempts.append(Attempt(width, subproblem, *refine(pricer)))
        if attempts[-1].score.is_sound:
            break
    return min(attempts, key=lambda attempt: attempt.score)
