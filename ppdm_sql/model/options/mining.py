"""What counts as frequent, and which of the mined patterns to show."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options.group import Group, option
from ppdm_sql.model.options.kinds import (
    COLUMNS,
    SWITCH,
    choice,
    positive,
    repeated,
    share,
    text,
    whole,
)
from ppdm_sql.model.thresholds import Thresholds

MEASURES = ("count", "support", "confidence", "lift", "leverage", "conviction")
EXTRA_MEASURES = ("jaccard", "kulczynski", "imbalance", "zhang", "certainty")
"""Shown on request. Each is a column of the step `mining/listing:measure_rules`."""
COUNTED_MEASURES = ("evidence",)
"""These take a pass over the baskets, by the function that `Listing.counted` has for each."""
RULES_ONLY = (
    *("min_confidence", "max_rules", "antecedent", "target", "max_consequent", "min_lift"),
    *("non_redundant", "measures", "sort"),
)


@dataclass(frozen=True)
class Frequency(Group):
    min_support: Fraction | None = option(
        share(hint=", and for a number of baskets --min-count {}"),
        "The least share of baskets, as 0.01 or 1%.",
    )
    min_count: int | None = option(whole(), "The least number of baskets.")
    min_confidence: Fraction | None = option(
        share(zero=True), "The least confidence of a rule, as 0.2 or 20%."
    )
    max_length: int | None = option(whole(), "The most items in a pattern that is mined.")
    max_itemsets: int = option(whole(), "Refuse to mine more itemsets than this.", 5_000_000)
    max_rules: int = option(whole(), "Refuse to mine more rules than this.", 20_000_000)

    def __post_init__(self) -> None:
        if self.min_support is not None and self.min_count is not None:
            raise InputError("Give --min-support or --min-count, not both.")

    @property
    def is_set(self) -> bool:
        return self.min_support is not None or self.min_count is not None

    def thresholds(self, *, for_rules: bool = False) -> Thresholds:
        if not self.is_set:
            raise InputError("Say what is frequent: --min-support 1% or --min-count 50, say.")
        if for_rules and self.min_confidence is None:
            raise InputError("Rules need a confidence threshold: --min-confidence 20%, say.")
        count = None if self.min_count is None else Fraction(self.min_count)
        return Thresholds(self.min_support, count, self.min_confidence)


def _measures(value: Any) -> tuple[str, ...]:
    names = tuple(
        map(choice(*EXTRA_MEASURES, *COUNTED_MEASURES, "all").parse, COLUMNS.parse(value))
    )
    return tuple(one for name in names for one in (EXTRA_MEASURES if name == "all" else [name]))


@dataclass(frozen=True)
class Selection(Group):
    min_length: int | None = option(whole(), "The fewest items in an itemset or a rule.")
    containing: tuple[str, ...] = option(
        repeated(text("ITEM")), "Only patterns that hold this item.", ()
    )
    closed: bool = option(SWITCH, "Only itemsets with no mined superset of equal count.", False)
    maximal: bool = option(SWITCH, "Only itemsets with no mined superset.", False)
    top: int | None = option(whole(), "Only the first N itemsets or rules.")
    antecedent: tuple[str, ...] = option(
        repeated(text("ITEM")), "Only rules with this item on the left side.", ()
    )
    target: str | None = option(text("COL"), "Only rules that predict this column.")
    max_consequent: int | None = option(whole(), "The most items on a rule's right side.")
    min_lift: Fraction | None = option(positive("LIFT"), "The least lift of a rule.")
    non_redundant: bool = option(
        SWITCH, "Only rules more confident than any with less on the left side.", False
    )
    measures: tuple[str, ...] = option(
        replace(COLUMNS, metavar="NAME,...", parse=_measures),
        f"Further columns: {', '.join(EXTRA_MEASURES)}, all (those five), evidence.",
        (),
    )
    sort: str = option(
        replace(choice(*MEASURES, *EXTRA_MEASURES, *COUNTED_MEASURES), metavar="MEASURE"),
        "The measure that orders the rules, highest first.",
        "confidence",
    )

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        selection, longest = super().parse(given), Frequency.parse(given).max_length
        if longest and (selection.min_length or 1) > longest:
            raise InputError("--min-length is above --max-length, so nothing could be listed.")
        return selection

    @property
    def shown_measures(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*MEASURES, *self.measures, self.sort)))
