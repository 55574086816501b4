"""What can be mined from a release, set against what could be mined from its original."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ppdm_sql.engine import Table
from ppdm_sql.mining.counts import Keys
from ppdm_sql.mining.itemsets import Itemsets
from ppdm_sql.mining.rules import derive_rules
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.model.thresholds import Thresholds
from ppdm_sql.store.vocabulary import Vocabulary


@dataclass(frozen=True)
class Mined:
    itemsets: Itemsets
    rules: Table | None
    """As `derive_rules` gives them, or None with no confidence threshold."""

    @classmethod
    def of(cls, itemsets: Itemsets, thresholds: Thresholds, max_rules: int) -> "Mined":
        if thresholds.confidence is None:
            return cls(itemsets, None)
        return cls(itemsets, derive_rules(itemsets, thresholds, max_rules))


@dataclass(frozen=True)
class SideEffects:
    """Both sides are keyed by `vocabulary`. A pattern's fate is kept, lost, ghost or hidden."""

    before: Mined
    after: Mined
    sensitive: Collection[tuple[Keys, Keys]]
    """(antecedent, all items) of each sensitive pattern; an itemset has no antecedent."""
    vocabulary: Vocabulary
    covered: Collection[int] = ()
    """Every rule that holds one of these items is sensitive too."""

    @cached_property
    def itemset_fates(self) -> Table:
        """(old, new, items, count_before, count_after, fate); `old` and `new` number it."""
        before, after = self.before.itemsets.table, self.after.itemsets.table
        return before.engine.make(
            "mining/side_effects:itemset_fates",
            before=before,
            after=after,
            sensitive=self._sensitive,
        )

    @cached_property
    def rule_fates(self) -> Table | None:
        """(antecedent, consequent, count, confidence, fate) of the rules that were not kept."""
        if self.before.rules is None or self.after.rules is None:
            return None
        return self.before.rules.engine.make(
            "mining/side_effects:rule_fates",
            before=self.before.rules,
            after=self.after.rules,
            itemsets=self.itemset_fates,
            covered=self.before.itemsets.local.put({"item": "INTEGER"}, zip(self.covered)),
            sensitive=self._sensitive,
        )

    def counts(self) -> dict[str, int | None]:
        counts: dict[str, int | None] = {}
        for kind, fates, before in (
            ("rules", self.rule_fates, self.before.rules),
            ("itemsets", self.itemset_fates, self.before.itemsets.table),
        ):
            names = f"lost_{kind}", f"ghost_{kind}", f"{kind}_before"
            counts |= dict.fromkeys(names)
            if fates and before:
                tally = fates.engine.mapping("mining/side_effects:tally_fates", fates=fates)
                figures = tally.get("lost", 0), tally.get("ghost", 0), before.count()
                counts |= zip(names, figures, strict=True)
        return counts

    def examples(self, most: int) -> dict[str, list[str]]:
        """The commonest lost and ghost patterns."""
        slots = {"harm": self.harm, "rules": bool(self.rule_fates), "most": most}
        return {
            f"{fate}_examples": [
                str(Pattern(tuple(left), tuple(right)))
                for left, right in self.harm.engine.rows(
                    "mining/side_effects:worst_harm", fate=fate, **slots
                )
            ]
            for fate in ("lost", "ghost")
        }

    @cached_property
    def harm(self) -> Table:
        """The lost and ghost patterns by label. An itemset has an empty antecedent."""
        local = self.before.itemsets.local
        parts = [local.view("mining/side_effects:harmed_itemsets", fates=self.itemset_fates)]
        if self.rule_fates:
            parts.append(local.view("mining/side_effects:harmed_rules", fates=self.rule_fates))
        patterns, labels = local.union(parts), self.vocabulary.indexed(local)
        return local.make("mining/listing:labelled_sides", patterns=patterns, labels=labels)

    @cached_property
    def _sensitive(self) -> Table:
        return self.before.itemsets.local.put(
            {"antecedent": "INTEGER[]", "items": "INTEGER[]"},
            [(list(antecedent), list(items)) for antecedent, items in set(self.sensitive)],
        )
