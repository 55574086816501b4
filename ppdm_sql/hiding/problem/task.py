"""What a method is given. It answers with edits; the criterion recounts and may ask again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ppdm_sql.editing.draft import Draft
from ppdm_sql.engine import Engine, LocalEngine, Sql, Table
from ppdm_sql.hiding.constraints import Counted
from ppdm_sql.mining.counting import bit_numbers
from ppdm_sql.mining.counts import Keys, holders
from ppdm_sql.mining.itemsets import Itemsets, mine
from ppdm_sql.model.options import Frequency, Planning
from ppdm_sql.store.star import Facts

_SECRET_ITEM_COLUMNS = {
    "secret": "INTEGER",
    "item": "INTEGER",
    "in_antecedent": "BOOLEAN",
    "locked": "BOOLEAN",
}


@dataclass(frozen=True)
class Problem:
    draft: Draft
    facts: Facts
    """The lines of the population that is being planned."""
    secrets: Sequence[Counted]
    """Its constraints with linear bounds, met or not. A secret's number is its index, and their
    order does not depend on the engine."""
    protected: Sequence[Counted]
    locked: frozenset[int]
    """Items that may be neither removed nor added."""
    frozen: Table
    """(basket), local: baskets that may not be edited."""
    hidden_items: frozenset[int]
    """The items of `--hide-item`."""
    frequency: Frequency
    planning: Planning
    notes: list[str] = field(default_factory=list)
    """A method may add sentences for the summary."""

    @property
    def engine(self) -> Engine:
        """Where the data is. Steps that run here are portable."""
        return self.facts.engine

    @property
    def local(self) -> LocalEngine:
        return self.engine.local

    @property
    def tie(self) -> Sql:
        """The hash that breaks ties, for a step that has the baskets' ids as `ids`."""
        return self.engine.compose("hiding/problem/task:tie")

    @property
    def exposed(self) -> list[int]:
        """The numbers of the secrets that are not hidden yet."""
        return [number for number, secret in enumerate(self.secrets) if not secret.holds]

    @cached_property
    def secret_items(self) -> Table:
        """(secret, item, in_antecedent, locked), local."""
        rows = [
            (number, item, item in secret.antecedent, item in self.locked)
            for number, secret in enumerate(self.secrets)
            for item in secret.items
        ]
        return self.local.put(_SECRET_ITEM_COLUMNS, rows)

    @cached_property
    def supporters(self) -> Table:
        """(secret, basket, length, tie) on the data's engine, for every secret."""
        return self.baskets_holding([secret.items for secret in self.secrets])

    def baskets_holding(self, itemsets: Sequence[Keys], measured: Table | None = None) -> Table:
        """(secret, basket, length, tie) on the data's engine: the editable holders of each itemset.

        `secret` indexes `itemsets`. Break ties on `tie`, a hash of the basket's id: basket keys
        differ between engines, and would bunch the edits at the start of the file. A length counts
        all lines, or those in `measured`.
        """
        bits = bit_numbers(self.engine)
        held = self.engine.make(
            "hiding/problem/task:held",
            holders=holders(self.facts, itemsets),
            bits=bits,
            frozen=self.frozen,
        )
        slots = {"facts": measured or self.facts.table, "ids": self.draft.base.ids, "tie": self.tie}
        return self.engine.make("hiding/problem/task:supporters", held=held, **slots)

    def lines(self, baskets: Table) -> Table:
        """(basket, item), local: the present lines of a shortlist that has a `basket` column."""
        lines = self.engine.make(
            "hiding/problem/task:lines_of", facts=self.facts.table, baskets=baskets
        )
        return self.local.take(lines)

    @cached_property
    def baseline(self) -> Itemsets:
        """What could be mined before any item was edited. Mining happens on first use."""
        return watched_itemsets(self.draft.base.facts, self.frequency)

    @cached_property
    def present(self) -> Itemsets:
        """All the baseline's itemsets, numbered alike, with their counts in the draft."""
        draft = self.draft
        if not draft.is_edited:
            return self.baseline
        return self.baseline.recounted(draft.before, draft.after, draft.facts.baskets)


def watched_itemsets(facts: Facts, frequency: Frequency, limit: int | None = None) -> Itemsets:
    """The frequent itemsets that side effects are counted on."""
    min_count = frequency.thresholds().min_count(facts.baskets)
    return mine(facts, min_count, limit or frequency.max_itemsets, frequency.max_length)
