"""Preparing a table about people, and protecting the people in it."""

from dataclasses import dataclass
from fractions import Fraction

from ppdm_sql.model.options.group import Group, option
from ppdm_sql.model.options.kinds import COLUMNS, SWITCH, assignments, choice, share, whole

Assignments = tuple[tuple[str, str], ...]

HIERARCHY_KINDS = ("ranges", "prefixes", "sets")
"""What `--hierarchy` takes in place of a file."""


@dataclass(frozen=True)
class Preparation(Group):
    impute: bool = option(SWITCH, "Fill missing values with the mean or the mode.", False)
    bins: Assignments = option(
        assignments("[COL=]N"),
        "Cut numbers into N equal widths; also frequency:N or mdl:CLASS.",
        (),
    )
    sample: Fraction | None = option(share(), "Use only this share of the baskets.")


@dataclass(frozen=True)
class Anonymity(Group):
    quasi: tuple[str, ...] = option(COLUMNS, "Columns that could identify a person.", ())
    k: int | None = option(whole(metavar="K"), "The fewest rows that may look alike.")
    hierarchy: Assignments = option(
        assignments("COL=FILE"),
        f"How a column generalises; for FILE also {', '.join(HIERARCHY_KINDS)}.",
        (),
    )
    sensitive: tuple[str, ...] = option(COLUMNS, "Columns that must not be inferred.", ())
    l_diversity: int | None = option(whole(metavar="L"), "The fewest sensitive values a class.")
    t_closeness: Fraction | None = option(
        share(zero=True), "How far a class's sensitive values may lie from the table's."
    )
    anonymize: str = option(choice("local", "global", "pad"), "How classes are filled.", "local")
    max_suppressed: Fraction | None = option(
        share(zero=True), "The share of rows that `global` may suppress. By default none."
    )
    noise: Assignments = option(
        assignments("COL=AMOUNT"), "Perturb columns: COL=20% or A,B=gaussian:0.1.", ()
    )
