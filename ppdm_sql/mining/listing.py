"""Mined itemsets and rules as people read them: labelled, measured, filtered and sorted."""

from dataclasses import dataclass
from fractions import Fraction

from ppdm_sql.engine import Table
from ppdm_sql.mining.itemsets import Itemsets
from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Selection
from ppdm_sql.store.vocabulary import Vocabulary

_ALL = 2**62


@dataclass(frozen=True)
class Listing:
    itemsets: Itemsets
    vocabulary: Vocabulary
    selection: Selection = Selection()  # noqa: RUF009 (frozen)

    @property
    def labels(self) -> Table:
        return self.vocabulary.indexed(self.itemsets.local)

    def everything(self, rules: Table | None) -> dict[str, Table]:
        """The listed `itemsets` and, if there are any to list, the `rules`."""
        return {"itemsets": self.of_itemsets()} | ({"rules": self.of_rules(rules)} if rules else {})

    def of_itemsets(self) -> Table:
        """(items, count, support), the commonest first."""
        return self.itemsets.local.view(
            "mining/listing:list_itemsets",
            itemsets=self._chosen(),
            labels=self.labels,
            baskets=self.itemsets.baskets,
            top=self.selection.top or _ALL,
        )

    def of_rules(self, rules: Table) -> Table:
        """(antecedent, consequent, count, support, confidence, lift, leverage, conviction)."""
        top = self.selection.top or _ALL
        return self.itemsets.local.view(
            "mining/listing:list_rules", measured=self.measured(rules), top=top
        )

    def measured(self, rules: Table) -> Table:
        """The columns of `of_rules` in no order, with `antecedent_keys` and `consequent_keys`."""
        lift = self.selection.min_lift or Fraction(0)
        keyed = self.itemsets.local.view(
            "mining/listing:measure_rules",
            rules=rules,
            chosen=self._chosen(),
            itemsets=self.itemsets.table,
            baskets=self.itemsets.baskets,
            lift_top=lift.numerator,
            lift_bottom=lift.denominator,
            targets=self._targets(),
        )
        return self.itemsets.local.view(
            "mining/listing:labelled_sides", patterns=keyed, labels=self.labels
        )

    def _chosen(self) -> Table:
        if not (self.selection.closed or self.selection.maximal):
            return self.itemsets.table
        # Stored, so that its join cannot be merged with that of the labels.
        return self.itemsets.local.make(
            "mining/listing:unextended",
            itemsets=self.itemsets.table,
            subsets=self.itemsets.subsets,
            maximal=self.selection.maximal,
        )

    def _targets(self) -> list[int] | None:
        if (target := self.selection.target) is None:
            return None
        name, labels = fold(target), self.vocabulary.labels
        keys = [k for k, text in enumerate(labels, 1) if f"{fold(text)}=".startswith(f"{name}=")]
        if not keys:
            hint = suggestion(target, {label.partition("=")[0] for label in labels})
            raise InputError(f"--target {target!r} is no column that is mined.{hint}")
        return keys
