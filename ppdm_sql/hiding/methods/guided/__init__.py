"""The default planner. It prices every removal by the patterns that it endangers."""

from ppdm_sql.editing.draft import EDIT_COLUMNS, Edits
from ppdm_sql.hiding.methods.guided.exchange import refine
from ppdm_sql.hiding.methods.guided.first_plan import pick_victims
from ppdm_sql.hiding.problem.affected import Affected
from ppdm_sql.hiding.problem.batches import in_play, next_batch
from ppdm_sql.hiding.problem.index import Attempt, build_subproblem
from ppdm_sql.hiding.problem.prices import Pricer
from ppdm_sql.hiding.problem.shortlist import form_groups, list_baskets
from ppdm_sql.hiding.problem.state import PlanState
from ppdm_sql.hiding.problem.task import Problem

# The shortlist is widened while a secret stays exposed, a protected pattern is lost or a basket is
# emptied.
_WIDTHS = (1, 4, 16)


def plan(problem: Problem) -> Edits:
    secrets = next_batch(in_play(problem))
    if not any(secret.need for secret in secrets):
        return Edits(problem.local.put(EDIT_COLUMNS, []))
    return search(Affected(problem, secrets)).edits()


def search(affected: Affected) -> Attempt:
    """The best plan for a batch of secrets, of which at least one is exposed."""
    attempts: list[Attempt] = []
    for width in _WIDTHS:
        groups = form_groups(affected, list_baskets(affected, width), width)
        if attempts and groups.table.count() == attempts[-1].subproblem.groups.table.count():
            break
        # A plan may take a bound that needs more removals than the nearest one does.
        subproblem = build_subproblem(
            affected, groups, reach=3 * sum(secret.need for secret in affected.secrets) // 2
        )
        pricer = Pricer(PlanState(subproblem.arrays))
        pick_victims(affected.problem.local, pricer)
        attempts.append(Attempt(width, subproblem, *refine(pricer)))
        if attempts[-1].score.is_sound:
            break
    return min(attempts, key=lambda attempt: attempt.score)
