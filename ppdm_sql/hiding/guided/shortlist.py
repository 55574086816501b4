"""Fetch the few baskets worth editing, and put those that look alike into lots."""

from collections.abc import Sequence
from dataclasses import dataclass

from ppdm_sql.engine import Table
from ppdm_sql.hiding.guided.aims import DEPTH, Aim
from ppdm_sql.hiding.problem import Problem

# Small problems can afford a wider choice than their needs call for. All goals share these.
_SPARE_BASKETS = 24_000
_SPARE_KINDS = 3_000
_FEWEST_LOTS = 100


@dataclass(frozen=True)
class Shortlist:
    listed: Table
    """(goal, basket, length, tie), local."""
    lines: Table
    """(basket, item), local."""
    quotas: Table
    """(goal, fetched, baskets, kinds): how much of its list each goal fetches, and keeps."""
    largest_lot: int

    @classmethod
    def of(
        cls, problem: Problem, aims: Sequence[Aim], supporters: Table, width: int
    ) -> "Shortlist":
        """The shortest supporters of each aim: more of them as `width` grows from 1."""
        spare_baskets, spare_kinds = _SPARE_BASKETS // len(aims), _SPARE_KINDS // len(aims)
        quotas = [
            (max(DEPTH * (aim.need + 1), spare_baskets), (DEPTH - 1) * (aim.need + 1), spare_kinds)
            for aim in aims
        ]
        table = problem.local.put(
            dict.fromkeys(("goal", "fetched", "baskets", "kinds"), "BIGINT"),
            [(goal, *(width * n for n in quota)) for goal, quota in enumerate(quotas)],
        )
        listed = problem.engine.make("hiding/guided/shortlist", supporters=supporters, quotas=table)
        largest_lot = max(1, sum(aim.need for aim in aims) // (_FEWEST_LOTS * width**2))
        return cls(problem.local.take(listed), problem.lines(listed), table, largest_lot)

    def lots(self, members: Table) -> Table:
        """(basket, lot, length, items), alike in the items that `members` lists."""
        return self.lines.engine.make(
            "hiding/guided/lots",
            listed=self.listed,
            lines=self.lines,
            members=members,
            quotas=self.quotas,
            largest=self.largest_lot,
        )
