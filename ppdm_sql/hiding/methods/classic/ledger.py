"""The running account of a plan: its edits, and how far each pattern still is from hidden."""

from collections.abc import Iterable

from ppdm_sql.editing.draft import EDIT_COLUMNS
from ppdm_sql.engine import Table
from ppdm_sql.hiding.bounds import Support
from ppdm_sql.hiding.problem.task import Problem

ROUNDS = 24
"""Work is cut into about this many batches, so a small case is done one step at a time."""

SPARE = 32
"""The baskets that a pattern gets on a shortlist beyond its need, so a small case has them all."""

_BOUND_COLUMNS = {
    "secret": "INTEGER",
    "bound": "INTEGER",
    "slack": "BIGINT",
    "on_count": "BIGINT",
    "on_antecedent": "BIGINT",
}


class Ledger:
    def __init__(
        self, problem: Problem, served: Iterable[int], *, by_support: bool = False
    ) -> None:
        """Secrets that are not `served` count as hidden, whatever happens to them.

        With `by_support`, only the support hides a secret that has a bound on it.
        """
        self.local = local = problem.local
        self.members = problem.secret_items
        self.sides = local.make("hiding/methods/classic/ledger:sides", members=self.members)
        rows = []
        for number in served:
            secret = problem.secrets[number]
            support = secret.constraint.bound(Support) if by_support else None
            bounds = [support.linear(secret.baskets)] if support else secret.inequalities
            rows += [
                (number, place, secret.slack(bound), bound.on_count, bound.on_antecedent)
                for place, bound in enumerate(bounds)
            ]
        self.bounds = local.put(_BOUND_COLUMNS, rows)
        """A secret is exposed while it has rows here, and no slack of them is negative."""
        self.edits = local.put(EDIT_COLUMNS, [])
        self.size = 0

    def outstanding(self, needs: Table) -> tuple[int, int]:
        """The sum of the needs, and the number of secrets that have any."""
        need, secrets = self.local.rows("hiding/methods/classic/ledger:total_need", needs=needs)[0]
        return need, secrets

    def book(self, effects: Table, lines: Table, *, present: bool) -> bool:
        """Enter (basket, item) lines and their (secret, hit, shrink) effects. False if none."""
        local, before = self.local, self.size
        self.edits = local.make(
            "hiding/methods/classic/ledger:append_edits",
            edits=self.edits,
            moves=lines,
            present=present,
        )
        self.size = self.edits.count()
        self.bounds = local.make(
            "hiding/methods/classic/ledger:lower_slacks", bounds=self.bounds, moves=effects
        )
        return self.size > before
