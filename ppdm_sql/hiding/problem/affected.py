"""The itemsets that hiding some secrets could touch, before any basket is looked at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ppdm_sql.engine import Table
from ppdm_sql.hiding.constraints import Counted
from ppdm_sql.hiding.problem.task import Problem
from ppdm_sql.mining.counts import Keys

# Dense data has more itemsets than are worth watching. The effort of indexing one is its size,
# times up to _DENSITY_WEIGHT as it occurs in more of the baskets.
_MOST_EFFORT = 600_000
_DENSITY_WEIGHT = 80

_NAMED_COLUMNS = {"number": "INTEGER", "items": "INTEGER[]"}
_SECRET_COLUMNS = {"items": "INTEGER[]", "antecedent": "INTEGER[]", "sinks": "BOOLEAN"}


@dataclass(frozen=True)
class Affected:
    """Itemsets are numbered in this order: the secrets, the protected patterns, the antecedents of
    both (all these are `named`), and then the other frequent itemsets (`nearby`)."""

    problem: Problem
    secrets: Sequence[Counted]
    bystanders: Keys = ()
    """Items that may be taken from any basket, also where that serves no secret."""

    @property
    def first_nearby(self) -> int:
        return 2 * (len(self.secrets) + len(self.problem.protected))

    @cached_property
    def named(self) -> Table:
        """(number, items)"""
        secrets = [*self.secrets, *self.problem.protected]
        sides = [secret.items for secret in secrets] + [secret.antecedent for secret in secrets]
        return self.problem.local.put(_NAMED_COLUMNS, enumerate(sides))

    @cached_property
    def unavoidable(self) -> Table:
        """(itemset, antecedent, sinks): the itemsets that contain a secret.

        `sinks` is true if hiding that secret must make them infrequent.
        """
        problem, min_count = self.problem, self.problem.baseline.min_count
        rows = [
            (list(one.items), list(one.antecedent), one.count - one.need < min_count)
            for one in problem.secrets
        ]
        secrets = problem.local.put(_SECRET_COLUMNS, rows)
        return problem.local.make(
            "hiding/problem/affected:unavoidable", itemsets=problem.present.table, secrets=secrets
        )

    @cached_property
    def nearby(self) -> Table:
        problem = self.problem
        return problem.local.make(
            "hiding/problem/affected:nearby",
            present=problem.present.table,
            baseline=problem.baseline.table,
            unavoidable=self.unavoidable,
            victims=sorted(set(self.bystanders).union(*(one.victims for one in self.secrets))),
            min_count=problem.baseline.min_count,
            first=self.first_nearby,
            baskets=problem.present.baskets,
            density_weight=_DENSITY_WEIGHT,
            most=_MOST_EFFORT,
        )

    @cached_property
    def indexed(self) -> Table:
        """(number, items) of the itemsets that a move may lower."""
        return self.problem.local.view(
            "hiding/problem/affected:indexed", named=self.named, nearby=self.nearby
        )

    @cached_property
    def items(self) -> Table:
        """(item): the only items that make one basket costlier to edit than another."""
        return self.problem.local.make(
            "hiding/problem/affected:relevant_items", indexed=self.indexed
        )

    @cached_property
    def supporters(self) -> Table:
        """(secret, basket, length, tie) on the data's engine. Only `items` add to a length."""
        problem = self.problem
        lines = problem.engine.view(
            "hiding/problem/affected:relevant_lines", facts=problem.facts.table, items=self.items
        )
        return problem.baskets_holding([secret.items for secret in self.secrets], lines)
