"""Preparing a table about people, and protecting the people in it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from hashlib import sha256
from os import PathLike
from typing import Any, Self

from ppdm_sql.model.options.group import Group, option
from ppdm_sql.model.options.kinds import COLUMNS, SWITCH, assignments, choice, share, whole

Assignments = tuple[tuple[str, str], ...]

HIERARCHY_KINDS = ("ranges", "prefixes", "sets")
"""What `--hierarchy` takes in place of a file."""


_HIERARCHY_FILES = assignments("COL=FILE")


class FrameHierarchy(str):
    """A hierarchy given as a frame. Its text, which a policy records, names the content."""

    lines: list[list[str]]

    @classmethod
    def of(cls, frame: Any) -> Self:
        import pandas as pd

        columns = [pd.Series(frame[name].to_numpy(), dtype=object) for name in frame.columns]
        texts = [["" if pd.isna(cell) else str(cell) for cell in column] for column in columns]
        named = cls(f"frame {sha256(repr(texts).encode()).hexdigest()[:8]}")
        named.lines = list(map(list, zip(*texts, strict=True)))
        return named


def _hierarchies(value: Any) -> Assignments:
    pairs: Assignments = _HIERARCHY_FILES.parse(value)
    if not isinstance(value, Mapping):
        return pairs
    return tuple(
        (
            column,
            FrameHierarchy.of(given)
            if hasattr(given, "dtypes") and hasattr(given, "columns")
            else _source(given, text),
        )
        for (column, text), given in zip(pairs, value.values(), strict=True)
    )


def _source(given: Any, text: str) -> str:
    if not isinstance(given, str | PathLike):
        raise ValueError(f"takes a path or a pandas or Polars frame, not {type(given).__name__}.")
    return given if isinstance(given, FrameHierarchy) else text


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
        replace(_HIERARCHY_FILES, parse=_hierarchies),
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
