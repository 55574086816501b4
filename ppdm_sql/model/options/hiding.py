"""Which patterns are secret, and how their victims are chosen."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from ppdm_sql.model.options.group import Group, option
from ppdm_sql.model.options.kinds import (
    COLUMNS,
    FILE,
    PATTERN,
    SWITCH,
    choice,
    positive,
    repeated,
    share,
    text,
)
from ppdm_sql.model.patterns import Pattern

DEFAULT_MARGIN = Fraction(1, 5)
DEFAULT_METHOD = "guided"
DEPTHS = FULL, ASSOCIATION, THRESHOLDS = "full", "association", "thresholds"


@dataclass(frozen=True)
class Secrets(Group):
    hide: tuple[Pattern, ...] = option(
        repeated(PATTERN), "A rule 'a, b => c' or an itemset 'a, b' to hide.", ()
    )
    hide_file: tuple[Path, ...] = option(repeated(FILE), "Patterns to hide, one a line.", ())
    hide_item: tuple[str, ...] = option(
        repeated(text("ITEM")), "Hide every rule that holds this item.", ()
    )
    hide_where: str | None = option(text("SQL"), "Hide the rules that meet this condition.")
    hide_all: bool = option(SWITCH, "Hide everything above the thresholds.", False)
    depth: str | None = option(
        choice(*DEPTHS),
        "Erase the association, hide under the thresholds, or both (full, a release's default).",
    )
    margin: Fraction | None = option(
        share(zero=True, most=Fraction(3, 5)),
        "How far below the thresholds to hide. A release takes 20% unless told.",
    )

    @property
    def selects(self) -> bool:
        """Whether patterns are picked by mining, beside those that are named."""
        return bool(self.hide_item or self.hide_where or self.hide_all)

    @property
    def erases(self) -> bool:
        return self.is_set and self.depth in (FULL, ASSOCIATION)

    @property
    def is_set(self) -> bool:
        return bool(self.hide or self.hide_file) or self.selects


@dataclass(frozen=True)
class Planning(Group):
    method: str = option(text("NAME"), "How victims are chosen.", DEFAULT_METHOD)
    hide_by: str | None = option(
        choice("support", "confidence"), "Which threshold a rule must fall below."
    )
    protect: tuple[Pattern, ...] = option(repeated(PATTERN), "A pattern that must survive.", ())
    never_edit: tuple[str, ...] = option(
        repeated(text("ITEM")), "An item that is never removed or added.", ()
    )
    time_limit: Fraction | None = option(positive("SECONDS"), "How long `exact` may search.")
    totals_by: tuple[str, ...] = option(
        COLUMNS, "Move lines only among baskets that agree in these columns.", ()
    )
    per: tuple[str, ...] = option(
        COLUMNS, "The kept columns that identify a customer, whose baskets can be merged.", ()
    )
