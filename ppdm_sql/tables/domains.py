"""The values that a column holds, and what kind of thing they are."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats.notation import MISSING_MARKS, detect
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.labels import fold_label
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables.arrays import Bools, Floats, Ints, distinct, firsts, totals

_POSTCODE_NAME = re.compile(r"zip|post(al)?[ _-]?code|^postal$|plz|pin[ _-]?code", re.IGNORECASE)
_CODE = re.compile(r"(?=.*\d)[A-Za-z0-9][A-Za-z0-9 -]{2,11}")
_MOST_DECIMALS = 15


class Domain:
    """A column's values, coded from 0. The code `size` stands for a missing value.

    Numbers and dates are coded in rising order, and text from the commonest spelling down.
    """

    def __init__(self, name: str, schema: SourceSchema, spellings: Table, place: int) -> None:
        self.name, self.schema, self.engine = name, schema, spellings.engine.local
        self._source = self.engine.view("tables/domains:in_place", spellings=spellings, place=place)
        filled = self.engine.view("tables/domains:filled", spellings=self._source)
        self.notation = detect(filled, schema, name)
        found = self.engine.arrays(
            "tables/domains:readings",
            spellings=self._source,
            value=self.notation.read(self.engine, Sql("text")),
            is_date=bool(self.notation.formats),
        )
        self._numbers: Floats = found["number"]
        self._totals: Ints = found["total"]
        self.marked: Bools = found["is_mark"]
        """By spelling: whether it is blank or a usual mark for "missing", such as NA."""
        self.decimals = min(int(found["decimals"].max(initial=0)), _MOST_DECIMALS)
        """The most decimal places that a number is written with."""
        self.is_mostly_ordered = bool(self.notation.mark or self.notation.formats)
        """Whether most values are numbers, or most are dates."""
        self.is_codes = self._is_codes(found)
        """Like postcodes: a prefix means something, and arithmetic does not."""
        self.is_mostly_ordered &= not self.is_codes
        # Among words, NA may be Namibia.
        self._is_missing: Bools = self.marked if self.is_mostly_ordered else found["is_blank"]
        readable = np.isfinite(self._numbers) | self.marked
        self.is_ordered = self.is_mostly_ordered and bool(readable.all())
        """Whether all values are quantities, or all are dates."""

    def _is_codes(self, found: dict[str, Any]) -> bool:
        if _POSTCODE_NAME.search(self.name):
            return bool(found["length"][~self.marked].max(initial=0) <= 12)
        if self.notation.formats or (self.notation.mark and not found["is_id"].any()):
            return False
        values = (text for text, mark in zip(self.texts, self.marked, strict=True) if not mark)
        return bool(self.notation.mark) or (
            not self.marked.all() and all(map(_CODE.fullmatch, values))
        )

    @cached_property
    def spellings(self) -> list[str | None]:
        """As the cells have them, the commonest first."""
        return self.engine.view("tables/domains:in_order", spellings=self._source).column()

    @cached_property
    def texts(self) -> list[str]:
        return [(spelling or "").strip() for spelling in self.spellings]

    @cached_property
    def codes(self) -> Ints:
        """The code of each spelling. Equal numbers share one, and so does text that looks alike."""
        present = np.flatnonzero(~self._is_missing)
        if self.is_ordered:
            known = np.unique(self._numbers[present], return_inverse=True)[1]
        else:
            seen: dict[str, int] = {}
            folded = (self.fold(self.texts[n]) for n in present.tolist())
            known = np.array([seen.setdefault(text, len(seen)) for text in folded], int)
        codes = np.full(len(self.marked), int(known.max(initial=-1)) + 1)
        codes[present] = known
        return codes

    @cached_property
    def size(self) -> int:
        return int(self.codes[~self._is_missing].max(initial=-1)) + 1

    @property
    def has_missing(self) -> bool:
        return bool(self._is_missing.any())

    @cached_property
    def counts(self) -> Ints:
        """By code, that of a missing value included."""
        return totals(self.codes, self._totals, self.size + 1)

    @cached_property
    def models(self) -> Ints:
        """By code: its commonest spelling."""
        return firsts(self.codes)

    @cached_property
    def values(self) -> list[str]:
        """By code, without the missing value."""
        return [self.texts[n] for n in self.models[: self.size].tolist()]

    @cached_property
    def numbers(self) -> Floats:
        """By code, and NaN for text and the missing value. A date is a number of days."""
        return np.append(self._numbers[self.models[: self.size]], np.nan)

    @property
    def type(self) -> str:
        return self.schema.types[self.schema.position(self.name) - 1]

    def spelling(self, code: int) -> str | None:
        return self.spellings[int(self.models[code])]

    def fold(self, text: str) -> str:
        return fold_label(text, self.schema.case_sensitive)

    def is_missing(self, text: str) -> bool:
        return text in _blanks(self.schema, self.name)

    def require_numbers(self, purpose: str, otherwise: str = "", *, sure: bool = True) -> Floats:
        """`numbers`, if every value has one. `purpose` names the option that needs them."""
        if not self.size:
            raise InputError(f"{purpose} needs numbers, but column {self.name!r} has no values.")
        for code in np.flatnonzero(np.isnan(self.numbers[:-1]))[:1]:
            text, kind = self.values[code], "dates" if self.notation.formats else "numbers"
            raise InputError(
                f"{purpose} needs {kind}, but column {self.name!r} holds {text!r}. "
                f"Correct it, or add --missing {text!r} if it means no value{otherwise}."
            )
        if sure:
            self.notation.require_sure()
        return self.numbers

    def written(self, numbers: Floats, more_decimals: int = 0) -> "tuple[list[str], Ints]":
        """The distinct numbers as this column writes them, and which of them each number is."""
        decimals = self.decimals + more_decimals
        if self.notation.formats:
            decimals = 6 if ":" in self.notation.formats[0] else 0
        rounded = numbers.round(decimals)
        like = self.engine.value("tables/domains:commonest", spellings=self._source)
        choice = distinct(rounded)
        return self.notation.write(rounded[firsts(choice)].tolist(), decimals, like), choice


def _blanks(schema: SourceSchema, column: str) -> list[str]:
    return ["", schema.missing or "", schema.blocked or "", *schema.missing_codes(column)]


def domains(
    records: Table, schema: SourceSchema, names: Sequence[str]
) -> tuple[list[Domain], Table]:
    """The domains in a table whose `cells` are those of the named columns, and its spellings."""
    spellings = records.engine.make(
        "tables/domains:spellings",
        records=records,
        blanks=[_blanks(schema, name) for name in names] or [[""]],
        marks=MISSING_MARKS,
    )
    return [Domain(name, schema, spellings, at) for at, name in enumerate(names, 1)], spellings
