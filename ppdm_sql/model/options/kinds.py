"""How an option's value is read, whether typed on a command line, in TOML or in Python."""

import csv
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from math import isfinite
from numbers import Integral
from pathlib import Path
from typing import Any

from ppdm_sql.model.errors import suggestion
from ppdm_sql.model.patterns import Pattern

# Keeps `1e999999999` from being written out as a whole number.
_MOST_DECIMALS = 18
_SIDES = ("antecedent", "consequent")


@dataclass(frozen=True)
class Kind:
    """`parse` raises ValueError with the rest of a sentence that starts with the option's name."""

    metavar: str
    parse: Callable[[Any], Any]
    repeatable: bool = False
    has_commas: bool = False
    """Whether one text may list several values."""
    is_mapping: bool = False


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"takes text, not {value!r}.")
    if any("\ud800" <= character <= "\udfff" for character in value):
        raise ValueError(f"has bytes that are not text: {value!a}.")
    return value


def _label(value: Any) -> str:
    return str(value) if isinstance(value, Integral) else _text(value)


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"is true or false, not {value!r}.")
    return value


def _path(value: Any) -> Path:
    if not isinstance(value, str | Path) or not str(value) or "\0" in str(value):
        raise ValueError(f"takes a path, not {value!r}.")
    return Path(value).expanduser()


def several(value: Any) -> list[Any]:
    """One value or many, as a list. A frame of mined rules or itemsets gives its patterns."""
    if hasattr(value, "columns"):
        if "items" in value.columns:
            return [Pattern((), tuple(map(_label, items))) for items in value["items"]]
        sides = [value[c] for side in _SIDES for c in (side, f"{side}s") if c in value.columns]
        if len(sides) != len(_SIDES):
            raise ValueError("takes a frame of items, or of antecedent and consequent.")
        return [
            Pattern(*(tuple(map(_label, side)) for side in rule))
            for rule in zip(*sides, strict=True)
        ]
    if isinstance(value, Mapping):
        raise ValueError("takes a list, not a table of names and values.")
    single = isinstance(value, str | Path | Pattern) or not isinstance(value, Iterable)
    return [value] if single else list(value)


def _columns(value: Any) -> tuple[str, ...]:
    """A list is taken as it is; text is split at commas outside double quotes."""
    if isinstance(value, str):
        value = next(csv.reader([_text(value).replace("\n", " ")], skipinitialspace=True), [])
    return tuple(name for part in several(value) if (name := _label(part).strip()))


def _assignments(value: Any) -> tuple[tuple[str, str], ...]:
    """`COL=VALUE` texts or a mapping, as pairs. A bare value has an empty column."""
    if isinstance(value, Mapping):
        return tuple((_label(column), str(setting)) for column, setting in value.items())
    settings: dict[str, str] = {}
    for first, sign, second in (_label(part).partition("=") for part in several(value)):
        column, setting = (first.strip(), second.strip()) if sign else ("", first.strip())
        if settings.setdefault(column, setting) != setting:
            raise ValueError(f"is given twice for {repr(column) if column else 'all columns'}.")
    return tuple(settings.items())


def _pattern(value: Any) -> Pattern:
    return value if isinstance(value, Pattern) else Pattern.parse(_label(value))


def number(value: Any) -> Fraction:
    """The exact value of `0.01`, `1%` or `1/100`. A float means the fraction that made it."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, float) and isfinite(value):
        simple = Fraction(value).limit_denominator(1_000_000)
        if float(simple) == value:
            return simple
    text = str(value).strip()
    top, _, bottom = text.removesuffix("%").partition("/")
    try:
        parts = Decimal(top), Decimal(bottom or 1)
        if any(abs(part.adjusted()) > _MOST_DECIMALS for part in parts):
            raise ValueError
        return Fraction(parts[0]) / Fraction(parts[1]) / (100 if text.endswith("%") else 1)
    except (InvalidOperation, ValueError, OverflowError, ZeroDivisionError):
        raise ValueError(f"takes a number such as 0.05 or 5%, not {text!r}.") from None


def share(*, zero: bool = False, most: Fraction = Fraction(1), hint: str = "") -> Kind:
    def parse(value: Any) -> Fraction:
        amount = number(value)
        if 0 < amount <= most or (zero and amount == 0):
            return amount
        meant = f"{float(amount):g}" if 1 < amount <= 100 * most else "5"
        raise ValueError(
            f"must be {'at least' if zero else 'above'} 0 and at most {float(most):g}, "
            f"not {value}. For a percentage write {meant}%{hint.format(meant)}."
        )

    return Kind("SHARE", parse)


def whole(least: int = 1, metavar: str = "N") -> Kind:
    def parse(value: Any) -> int:
        text = str(value).strip()
        if not (text.isdecimal() and len(text) < 19 and int(text) >= least):
            raise ValueError(f"takes a whole number of at least {least}, not {text!r}.")
        return int(text)

    return Kind(metavar, parse)


def positive(metavar: str) -> Kind:
    def parse(value: Any) -> Fraction:
        if (amount := number(value)) <= 0:
            raise ValueError(f"must be above 0, not {value}.")
        return amount

    return Kind(metavar, parse)


def choice(*words: str) -> Kind:
    def parse(value: Any) -> str:
        if (word := _text(value).strip().lower()) not in words:
            raise ValueError(
                f"is one of {', '.join(words)}, not {value!r}.{suggestion(word, words)}"
            )
        return word

    return Kind("|".join(words), parse)


def text(metavar: str) -> Kind:
    return Kind(metavar, _label)


def repeated(kind: Kind) -> Kind:
    return Kind(kind.metavar, lambda value: tuple(map(kind.parse, several(value))), True)


def assignments(metavar: str) -> Kind:
    return Kind(metavar, _assignments, repeatable=True, is_mapping=True)


SWITCH = Kind("", _switch)
FILE = Kind("FILE", _path)
COLUMNS = Kind("COL,...", _columns, repeatable=True, has_commas=True)
PATTERN = Kind("PATTERN", _pattern)
SOURCE = Kind("TABLE_OR_FILE", lambda value: value)
