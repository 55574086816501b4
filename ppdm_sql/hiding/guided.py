"""The default planner."""

from ppdm_sql.editing.draft import Edits
from ppdm_sql.hiding.problem import Problem


def plan(problem: Problem) -> Edits:
    supporters = problem.local.take(problem.supporters)
    slots = {"goals": problem.goal_table, "items": problem.goal_items, "supporters": supporters}
    return Edits(problem.local.make("hiding/guided/shortest", **slots))
