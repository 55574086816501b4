"""The running account of a plan: its edits, and how far each pattern still is from hidden."""

from collections.abc import Iterable

from ppdm_sql.editing.draft import EDIT_COLUMNS
from ppdm_sql.engine import Table
from ppdm_sql.hiding.problem import Problem

ROUNDS = 24
"""Work is cut into about this many batches, so a small case is done one step at a time."""

SPARE = 32
"""The baskets that a pattern gets on a shortlist beyond its need, so a small case has them all."""


def open_goals(problem: Problem) -> list[int]:
    hide_by = problem.planning.hide_by
    return [number for number, goal in enumerate(problem.goals) if goal.is_open(hide_by)]


class Ledger:
    def __init__(self, problem: Problem, served: Iterable[int], hide_by: str | None) -> None:
        """Goals that are not `served` count as hidden, whatever happens to them."""
        self.local = local = problem.local
        self.members = problem.goal_items
        self.sides = local.make("hiding/classic/ledger:sides", members=self.members)
        self.goals = local.make(
            "hiding/classic/ledger:goals",
            goals=problem.goal_table,
            served=local.put({"goal": "INTEGER"}, [(number,) for number in served]),
            hide_by=hide_by or "either",
        )
        self.edits = local.put(EDIT_COLUMNS, [])
        self.size = 0

    def outstanding(self, needs: Table) -> tuple[int, int]:
        """The sum of the needs, and the number of goals that have any."""
        need, goals = self.local.rows("hiding/classic/ledger:total_need", needs=needs)[0]
        return need, goals

    def book(self, effects: Table, lines: Table, *, present: bool) -> bool:
        """Enter (basket, item) lines and their (goal, hit, fall) effects. False if none came."""
        local, before = self.local, self.size
        self.edits = local.make(
            "hiding/classic/ledger:append_edits", edits=self.edits, moves=lines, present=present
        )
        self.size = self.edits.count()
        self.goals = local.make(
            "hiding/classic/ledger:lower_goals", goals=self.goals, moves=effects
        )
        return self.size > before
