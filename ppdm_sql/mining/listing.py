"""Mined itemsets and rules as people read them: labelled, measured, filtered and sorted."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from ppdm_sql.engine import Sql, Table
from ppdm_sql.mining.itemsets import Itemsets
from ppdm_sql.mining.rules import non_redundant
from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.labels import fold_label
from ppdm_sql.model.options import Selection, flag
from ppdm_sql.model.options.mining import COUNTED_MEASURES
from ppdm_sql.store.results import Mining
from ppdm_sql.store.vocabulary import Vocabulary

_ALL = 2**62


@dataclass(frozen=True)
class Listing:
    itemsets: Itemsets
    vocabulary: Vocabulary
    selection: Selection = Selection()  # noqa: RUF009 (frozen)
    counted: Mapping[str, Callable[[Table], Table]] = field(default_factory=dict)
    """The measures that need the baskets. Each adds its column to the table of `measured`."""
    unlisted: Table | None = None
    """(itemset): neither these nor their rules are listed."""

    @property
    def labels(self) -> Table:
        return self.vocabulary.indexed(self.itemsets.local)

    def everything(self, rules: Table | None) -> dict[str, Table]:
        """The listed `itemsets` and, if there are any to list, the `rules`."""
        return {"itemsets": self.of_itemsets()} | ({"rules": self.of_rules(rules)} if rules else {})

    def numbered(self, rules: Table | None) -> Mining:
        """All that was mined, as the workspace keeps it."""
        local, itemsets = self.itemsets.local, self.itemsets
        return Mining(
            local.view(
                "mining/listing:numbered_itemsets", itemsets=itemsets.table, labels=self.labels
            ),
            rules and local.view("mining/listing:numbered_rules", rules=rules),
            itemsets.baskets,
        )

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
        """(antecedent, consequent), the usual measures, and those that the selection adds."""
        selection, measured = self.selection, self.measured(rules)
        for name in filter(COUNTED_MEASURES.__contains__, selection.shown_measures):
            if name not in self.counted:
                raise InputError(f"{name} is counted on baskets, and there are none here.")
            if selection.top and selection.sort not in COUNTED_MEASURES:
                measured = self._first(measured, "*")
            measured = self.counted[name](measured)
        return self._first(measured, "antecedent", "consequent", *selection.shown_measures)

    def measured(self, rules: Table) -> Table:
        """The selected rules in no order, with their measures and both sides' `_keys` too."""
        lift = self.selection.min_lift or Fraction(0)
        keyed = self.itemsets.local.view(
            "mining/listing:measure_rules",
            rules=non_redundant(rules, self.itemsets) if self.selection.non_redundant else rules,
            chosen=self._chosen(),
            itemsets=self.itemsets.table,
            baskets=self.itemsets.baskets,
            measures=self.itemsets.local.compose("store/results:measures"),
            lift_top=lift.numerator,
            lift_bottom=lift.denominator,
            targets=self._targets(),
            on_the_left=self._keys("antecedent"),
        )
        return self.itemsets.local.view(
            "mining/listing:labelled_sides", patterns=keyed, labels=self.labels
        )

    def _first(self, measured: Table, *columns: str) -> Table:
        return self.itemsets.local.view(
            "mining/listing:list_rules",
            measured=measured,
            columns=Sql(", ".join(columns)),
            sort=Sql(self.selection.sort),
            top=self.selection.top or _ALL,
        )

    def _chosen(self) -> Table:
        local, selection, chosen = self.itemsets.local, self.selection, self.itemsets.table
        # Both steps are stored, so that their work cannot be merged with the join of the labels.
        if selection.closed or selection.maximal:
            chosen = local.make(
                "mining/listing:unextended",
                itemsets=chosen,
                subsets=self.itemsets.subsets,
                maximal=selection.maximal,
            )
        if selection.min_length or selection.containing:
            chosen = local.make(
                "mining/listing:matching",
                itemsets=chosen,
                min_length=selection.min_length or 1,
                containing=self._keys("containing"),
            )
        if self.unlisted:
            chosen = local.make("mining/listing:without", itemsets=chosen, unwanted=self.unlisted)
        return chosen

    def _keys(self, option: str) -> list[int]:
        """The items that an option names. A misspelled one would read as "no such rules"."""
        keys = []
        for label in getattr(self.selection, option):
            if not (key := self.vocabulary.find(label)):
                hint = suggestion(label, self.vocabulary.labels)
                raise InputError(f"The data has no item {label!r} (in {flag(option)}).{hint}")
            keys.append(key)
        return keys

    def _targets(self) -> list[int] | None:
        if (target := self.selection.target) is None:
            return None
        start, labels = f"{fold_label(target)}=", self.vocabulary.labels
        keys = [k for k, text in enumerate(labels, 1) if f"{fold_label(text)}=".startswith(start)]
        if not keys:
            hint = suggestion(target, {label.partition("=")[0] for label in labels})
            raise InputError(f"--target {target!r} is no column that is mined.{hint}")
        return keys
