"""Sensitive patterns in terms of a data set's items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ppdm_sql.mining.counts import Keys, count_itemsets
from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.model.thresholds import Thresholds
from ppdm_sql.store.star import Facts
from ppdm_sql.store.vocabulary import Vocabulary


def resolve_item(label: str, vocabulary: Vocabulary, where: str) -> str:
    """The data's own label. An unknown one is an error: a typo must not ship a secret."""
    if key := vocabulary.find(label):
        return vocabulary.label(key)
    hint = suggestion(label, vocabulary.labels)
    if "=>" in label or "->" in label:
        hint = " In a rule, the arrow needs a space on each side."
    raise InputError(f"The data has no item {label!r} ({where}).{hint}")


def resolve(pattern: Pattern, vocabulary: Vocabulary) -> Pattern:
    """The pattern in the data's own labels, each side without repeats."""

    def side(labels: tuple[str, ...]) -> tuple[str, ...]:
        # SPMF separates items by spaces.
        if len(labels) == 1 and not vocabulary.find(labels[0]):
            words = labels[0].split()
            labels = tuple(words) if all(map(vocabulary.find, words)) else labels
        where = f"in the pattern {pattern}"
        return tuple(dict.fromkeys(resolve_item(label, vocabulary, where) for label in labels))

    resolved = Pattern(side(pattern.antecedent), side(pattern.consequent))
    if twice := set(resolved.antecedent) & set(resolved.consequent):
        raise InputError(f"The rule {pattern} has {min(twice)!r} on both sides.")
    return resolved


def keys_of(labels: Iterable[str], vocabulary: Vocabulary) -> Keys:
    """Sorted keys. An item that this data lacks is 0, which no basket holds."""
    return tuple(sorted({vocabulary.find(label) or 0 for label in labels}))


@dataclass(frozen=True)
class Goal:
    """A pattern, the thresholds that it is held against, and its counts in some data."""

    pattern: Pattern
    thresholds: Thresholds
    antecedent: Keys
    items: Keys
    count: int
    antecedent_count: int
    consequent_count: int
    baskets: int

    @property
    def consequent(self) -> Keys:
        return tuple(item for item in self.items if item not in self.antecedent)

    @property
    def min_count(self) -> int:
        return self.thresholds.min_count(self.baskets)

    def is_open(self, hide_by: str | None = None) -> bool:
        """Whether it can be mined or, with `hide_by`, still reaches that one threshold."""
        frequent = self.count >= self.min_count
        if not self.antecedent or hide_by == "support":
            return frequent
        confident = self.count >= max(1, (self.thresholds.confidence or 0) * self.antecedent_count)
        return confident and (frequent or hide_by == "confidence")

    def measures(self) -> dict[str, float | None]:
        """The highest thresholds at which a miner finds the pattern."""
        confidence = lift = None
        if self.antecedent:
            confidence = self.count / (self.antecedent_count or 1)
            lift = confidence * self.baskets / (self.consequent_count or 1)
        support = self.count / (self.baskets or 1)
        return {"count": self.count, "support": support, "confidence": confidence, "lift": lift}


def count_goals(
    patterns: Iterable[tuple[Pattern, Thresholds]], facts: Facts, vocabulary: Vocabulary
) -> list[Goal]:
    patterns = list(patterns)
    sides: Sequence[list[Keys]] = [
        [keys_of(labels, vocabulary) for labels in (p.items, p.antecedent, p.consequent)]
        for p, _ in patterns
    ]
    counts = count_itemsets(facts, (keys for three in sides for keys in three))
    return [
        Goal(*held, left, whole, counts[whole], counts[left], counts[right], facts.baskets)
        for held, (whole, left, right) in zip(patterns, sides, strict=True)
    ]
