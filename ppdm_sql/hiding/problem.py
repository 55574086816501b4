"""What a method is given. It answers with edits; the criterion recounts and may ask again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ppdm_sql.editing.draft import Draft, Edits
from ppdm_sql.engine import Engine, LocalEngine, Sql, Table
from ppdm_sql.hiding.goals import Goal
from ppdm_sql.mining.counting import bit_numbers
from ppdm_sql.mining.counts import Keys, holders
from ppdm_sql.mining.itemsets import Itemsets, mine
from ppdm_sql.model.options import Frequency, Planning
from ppdm_sql.store.star import Facts

_GOAL_COLUMNS = {
    "goal": "INTEGER",
    "size": "INTEGER",
    "is_rule": "BOOLEAN",
    "is_open": "BOOLEAN",
    "count": "BIGINT",
    "antecedent_count": "BIGINT",
    "min_count": "BIGINT",
    "confidence_top": "BIGINT",
    "confidence_bottom": "BIGINT",
}
_GOAL_ITEM_COLUMNS = {
    "goal": "INTEGER",
    "item": "INTEGER",
    "in_antecedent": "BOOLEAN",
    "locked": "BOOLEAN",
}


@dataclass(frozen=True)
class Problem:
    draft: Draft
    facts: Facts
    """The lines that the goals are counted in: the draft's, and any that a reader also holds."""
    goals: Sequence[Goal]
    """Open or not. A goal's number is its index; their order does not depend on the engine."""
    protected: Sequence[Goal]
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
        return self.engine.compose("hiding/problem:tie")

    @cached_property
    def goal_table(self) -> Table:
        """Local, with the columns of `_GOAL_COLUMNS`. A rule is confident while
        count * confidence_bottom >= antecedent_count * confidence_top."""
        hide_by = self.planning.hide_by
        rows = [
            (
                *(number, len(goal.items), bool(goal.antecedent), goal.is_open(hide_by)),
                *(goal.count, goal.antecedent_count, goal.min_count),
                *goal.thresholds.confidence_ratio(),
            )
            for number, goal in enumerate(self.goals)
        ]
        return self.local.put(_GOAL_COLUMNS, rows)

    @cached_property
    def goal_items(self) -> Table:
        """(goal, item, in_antecedent, locked), local."""
        rows = [
            (number, item, item in goal.antecedent, item in self.locked)
            for number, goal in enumerate(self.goals)
            for item in goal.items
        ]
        return self.local.put(_GOAL_ITEM_COLUMNS, rows)

    @cached_property
    def supporters(self) -> Table:
        """(goal, basket, length, tie) on the data's engine, for every goal."""
        return self.baskets_holding([goal.items for goal in self.goals])

    def baskets_holding(self, itemsets: Sequence[Keys], measured: Table | None = None) -> Table:
        """(goal, basket, length, tie) on the data's engine: the editable holders of each itemset.

        `goal` indexes `itemsets`. Break ties on `tie`, a hash of the basket's id: basket keys
        differ between engines, and would bunch the edits at the start of the file. A length counts
        all lines, or those in `measured`.
        """
        bits = bit_numbers(self.engine)
        held = self.engine.make(
            "hiding/problem:held",
            holders=holders(self.facts, itemsets),
            bits=bits,
            frozen=self.frozen,
        )
        slots = {"facts": measured or self.facts.table, "ids": self.draft.base.ids, "tie": self.tie}
        return self.engine.make("hiding/problem:supporters", held=held, **slots)

    def lines(self, baskets: Table) -> Table:
        """(basket, item), local: the present lines of a shortlist that has a `basket` column."""
        lines = self.engine.make("hiding/problem:lines_of", facts=self.facts.table, baskets=baskets)
        return self.local.take(lines)

    @cached_property
    def baseline(self) -> Itemsets:
        """What could be mined before any item was edited. Mining happens on first use."""
        facts = self.draft.base.facts
        min_count = self.frequency.thresholds().min_count(facts.baskets)
        return mine(facts, min_count, self.frequency.max_itemsets)

    @cached_property
    def present(self) -> Itemsets:
        """All the baseline's itemsets, numbered alike, with their counts in the draft."""
        draft = self.draft
        if not draft.is_edited:
            return self.baseline
        return self.baseline.recounted(draft.before, draft.after, draft.facts.baskets)


Method = Callable[[Problem], Edits]
