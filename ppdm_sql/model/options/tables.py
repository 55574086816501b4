"""Preparing a table about people, and protecting the people in it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from hashlib import sha256
from os import PathLike
from typing import Any, Self

from ppdm_sql.model.options.group import Group, option
from ppdm_sql.model.options.kinds import (
    COLUMNS,
    SWITCH,
    Kind,
    assignments,
    choice,
    share,
    text,
    whole,
)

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


def _each(metavar: str, read: Callable[[str], str]) -> Kind:
    """`[COL=]VALUE`, with each value checked by `read`."""
    pairs = assignments(metavar)
    return replace(pairs, parse=lambda value: tuple((c, read(v)) for c, v in pairs.parse(value)))


def _decimal_mark(word: str) -> str:
    if (mark := {"point": ".", "comma": ","}.get(word.lower(), word)) not in (".", ","):
        raise ValueError(f"is point or comma, not {word!r}.")
    return mark


def _date_format(given: str) -> str:
    codes = re.findall("%(.?)", given)
    if not set(codes) & {"Y", "y"} or not set(codes) <= set("YymdbBaAHIMSfp"):
        raise ValueError(f"takes a format with a year, such as %d.%m.%Y, not {given!r}.")
    return given


@dataclass(frozen=True)
class Writing(Group):
    """The load options that say how numbers and dates are written, where the values leave doubt."""

    date_format: Assignments = option(
        _each("[COL=]FORMAT", _date_format), "How dates are written, such as %d.%m.%Y.", ()
    )
    decimal: Assignments = option(
        _each("[COL=]point|comma", _decimal_mark), "The decimal mark of numbers.", ()
    )

    @property
    def notations(self) -> dict[str, dict[str, str]]:
        """As `SourceSchema.notations` holds them."""
        given = {"date_format": self.date_format, "decimal": self.decimal}
        return {name: dict(pairs) for name, pairs in given.items() if pairs}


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
    k: int | None = option(whole(metavar="K"), "The fewest people who may look alike.")
    person: tuple[str, ...] = option(COLUMNS, "The id that all rows of one person share.", ())
    hierarchy: Assignments = option(
        replace(_HIERARCHY_FILES, parse=_hierarchies),
        f"How a column generalises; for FILE also {', '.join(HIERARCHY_KINDS)}.",
        (),
    )
    importance: Assignments = option(
        assignments("COL=W"), "Count a column's loss W times, so that it keeps more detail.", ()
    )
    sensitive: tuple[str, ...] = option(COLUMNS, "Columns that must not be inferred.", ())
    l_diversity: int | None = option(
        whole(metavar="L"), "The fewest sensitive values in a class: 2, unless t is given."
    )
    t_closeness: Fraction | None = option(
        share(zero=True), "How far a class's sensitive values may lie from the table's."
    )
    anonymize: str = option(
        choice("local", "global", "pad", "microaggregate"), "How classes are filled.", "local"
    )
    max_suppressed: Fraction | None = option(
        share(zero=True), "The share of people that `global` may suppress. By default none."
    )
    weight: str | None = option(text("COL"), "Sampling weights, for the risk in the population.")
    top_code: Assignments = option(assignments("COL=MOST"), "Lower larger values to MOST.", ())
    bottom_code: Assignments = option(assignments("COL=LEAST"), "Raise smaller ones to LEAST.", ())
    noise: Assignments = option(
        assignments("COL=AMOUNT"), "Perturb columns: COL=20% or A,B=gaussian:0.1.", ()
    )

    @classmethod
    def recorded(cls, policy: Mapping[str, Any]) -> Self:
        """From a release's recorded policy, which holds each `COL=VALUE` as a pair."""
        paired = (member.name for member in fields(cls) if "=" in member.metadata["kind"].metavar)
        return cls.parse({**policy, **{name: dict(policy.get(name, ())) for name in paired}})

    @property
    def least_values(self) -> int:
        """The l that applies. At 1 nothing is asked."""
        return self.l_diversity or (2 if self.sensitive and self.t_closeness is None else 1)

    @property
    def shuffles(self) -> bool:
        """Whether no row may keep its place, which would lead back to the person."""
        return bool(self.k or self.noise)

    @property
    def described(self) -> tuple[str, ...]:
        """The columns that stay data even if they are part of a basket's id."""
        return (*self.quasi, *self.sensitive, *self.person)
