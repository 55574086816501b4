"""Columns of text as numbers for a model, whether they are raw, binned or generalised."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.tables.arrays import Floats, Ints
from ppdm_sql.tables.census import Census
from ppdm_sql.tables.domains import Domain, Value
from ppdm_sql.tables.hierarchies import ANY, set_members

_NUMBER = r"[-+]?\d+(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})(?:\.\.|-)({_NUMBER})")
_BIN = re.compile(rf"\((-inf|{_NUMBER})\.\.(inf|{_NUMBER})[\])]")


@dataclass(frozen=True)
class Column:
    domain: Domain
    codes: Ints
    """Each row's place in `domain.values`. One past the last means missing."""

    def only(self, rows: Any) -> "Column":
        return Column(self.domain, self.codes[rows])


def read_columns(rows: Rows, names: Sequence[str]) -> list[Column]:
    census = Census(rows, names, by_row=True)
    return [
        Column(domain, np.repeat(np.array(domain.codes, int)[spelled], census.weights))
        for domain, spelled in zip(census.quasi, census.spelled, strict=True)
    ]


def _middle(value: Value) -> float | None:
    """A number, the middle of a range, NaN for `*`, and None for any other text."""
    if value.number is not None:
        return value.number
    if ends := _RANGE.fullmatch(value.text):
        return (float(ends[1]) + float(ends[2])) / 2
    return np.nan if value.text == ANY else None


class Numeric:
    """One feature from 0 to 1. An unknown number counts as the mean."""

    def __init__(self, column: Column) -> None:
        numbers = self.numbers(column)
        self.low, self.mean = np.nanmin(numbers), np.nanmean(numbers)
        self.span = np.nanmax(numbers) - self.low or 1.0

    @staticmethod
    def suits(column: Column) -> bool:
        domain = column.domain
        if None in map(_middle, domain.values) or (domain.is_numeric and domain.is_codes):
            return False
        return not np.isnan(Numeric.numbers(column)).all()

    @staticmethod
    def numbers(column: Column) -> Floats:
        domain = column.domain
        middles = list(map(_middle, domain.values))
        if None in middles:
            raise InputError(
                f"Column {domain.name!r} is numeric, but the test file has "
                f"{domain.values[middles.index(None)].text!r} in it. Correct that value."
            )
        return np.array([*middles, np.nan], float)[column.codes]

    def encode(self, column: Column) -> Any:
        numbers = np.nan_to_num(self.numbers(column), nan=float(self.mean))
        return sparse.csr_matrix((numbers[:, None] - self.low) / self.span)


class Nominal:
    """One feature for each value. A set is shared among its members; a number finds its bin."""

    def __init__(self, column: Column) -> None:
        self.fold = column.domain.fold
        texts = [value.text for value in column.domain.values]
        members = sorted({self.fold(member) for text in texts for member in set_members(text)})
        self.features = {member: n for n, member in enumerate(members)}
        self.bins = [found for found in map(_BIN.fullmatch, members) if found]

    def encode(self, column: Column) -> Any:
        values = column.domain.values
        shares = sparse.lil_matrix((len(values) + 1, max(1, len(self.features))))
        for code, value in enumerate(values):
            found = self._features_of(value)
            for feature in found:
                shares[code, feature] = 1 / len(found)
        return shares.tocsr()[column.codes]

    def _features_of(self, value: Value) -> list[int]:
        members = list(map(self.fold, set_members(value.text)))
        if value.number is not None:
            members += [b[0] for b in self.bins if float(b[1]) < value.number <= float(b[2])]
        return [self.features[member] for member in members if member in self.features]


def encoder(column: Column) -> Numeric | Nominal:
    return Numeric(column) if Numeric.suits(column) else Nominal(column)


def matrix(encoders: Sequence[Numeric | Nominal], columns: Sequence[Column]) -> Any:
    parts = [one.encode(column) for one, column in zip(encoders, columns, strict=True)]
    return sparse.hstack(parts, format="csr")
