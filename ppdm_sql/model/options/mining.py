"""What counts as frequent, and which of the mined patterns to show."""

from dataclasses import dataclass
from fractions import Fraction

from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options.group import Group, option
from ppdm_sql.model.options.kinds import SWITCH, positive, share, text, whole
from ppdm_sql.model.thresholds import Thresholds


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


@dataclass(frozen=True)
class Selection(Group):
    max_consequent: int | None = option(whole(), "The most items on a rule's right side.")
    min_lift: Fraction | None = option(positive("LIFT"), "The least lift of a rule.")
    closed: bool = option(SWITCH, "Only itemsets with no mined superset of equal count.", False)
    maximal: bool = option(SWITCH, "Only itemsets with no mined superset.", False)
    top: int | None = option(whole(), "Only the N commonest itemsets or most confident rules.")
    target: str | None = option(text("COL"), "Only rules that predict this column.")
