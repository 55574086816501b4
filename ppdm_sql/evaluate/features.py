"""Columns of text as numbers for a model, whether they are raw, binned or generalised."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from ppdm_sql.model.errors import InputError
from ppdm_sql.tables.arrays import Floats
from ppdm_sql.tables.automatic import middle, set_members
from ppdm_sql.tables.census import Column
from ppdm_sql.tables.domains import Domain
from ppdm_sql.tables.hierarchies import ANY

_NUMBER = r"[-+]?\d+(?:\.\d+)?"
_BIN = re.compile(rf"\((-inf|{_NUMBER})\.\.(inf|{_NUMBER})[\])]")
_MONTH = re.compile(r"(\d{4})-(\d\d)(?:\.\.\d{4}-\d\d)?")


def _number(domain: Domain, code: int) -> float | None:
    """A number, a date as a year, the middle of a range, NaN for `*`, and None for other text."""
    text, number = domain.values[code], float(domain.numbers[code])
    if not np.isnan(number):
        return 1970 + number / 365.25 if domain.notation.formats else number
    if month := _MONTH.fullmatch(text):
        return int(month[1]) + (int(month[2]) - 0.5) / 12
    return (
        np.nan
        if text == ANY
        else middle(text if ".." in text or "-" in text else f"{text}..{text}")
    )


class Numeric:
    """One feature from 0 to 1. An unknown number counts as the mean."""

    def __init__(self, column: Column) -> None:
        numbers = self.numbers(column)
        self.low, self.mean = np.nanmin(numbers), np.nanmean(numbers)
        self.span = np.nanmax(numbers) - self.low or 1.0
        self.names = [column.name]

    @staticmethod
    def suits(column: Column) -> bool:
        domain = column.domain
        if any(_number(domain, code) is None for code in range(domain.size)):
            return False
        is_postcode = (
            domain.is_codes and domain.notation.mark and not any(".." in v for v in domain.values)
        )
        return not (is_postcode or np.isnan(Numeric.numbers(column)).all())

    @staticmethod
    def numbers(column: Column) -> Floats:
        domain = column.domain
        numbers = [_number(domain, code) for code in range(domain.size)]
        if None in numbers:
            raise InputError(
                f"Column {domain.name!r} is numeric, but the test file has "
                f"{domain.values[numbers.index(None)]!r} in it. Correct that value."
            )
        return np.array([*numbers, np.nan], float)[column.codes]

    def encode(self, column: Column) -> Any:
        numbers = np.nan_to_num(self.numbers(column), nan=float(self.mean))
        return sparse.csr_matrix((numbers[:, None] - self.low) / self.span)

    def typical(self, centre: Floats) -> float:
        return round(float(self.low + centre[0] * self.span), 6)


class Nominal:
    """One feature for each value. A set is shared among its members; a number finds its bin."""

    def __init__(self, column: Column) -> None:
        self.fold = column.domain.fold
        spelled = {self.fold(m): m for text in column.domain.values for m in set_members(text)}
        self.features = {member: n for n, member in enumerate(sorted(spelled))}
        self.bins = [found for found in map(_BIN.fullmatch, self.features) if found]
        self.members = [spelled[member] for member in self.features] or [""]
        self.names = [f"{column.name}={member}" for member in self.members]

    def encode(self, column: Column) -> Any:
        domain = column.domain
        shares = sparse.lil_matrix((domain.size + 1, len(self.members)))
        for code, text in enumerate(domain.values):
            members = list(map(self.fold, set_members(text)))
            members += [
                b[0] for b in self.bins if float(b[1]) < domain.numbers[code] <= float(b[2])
            ]
            found = [self.features[member] for member in members if member in self.features]
            for feature in found:
                shares[code, feature] = 1 / len(found)
        return shares.tocsr()[column.codes]

    def typical(self, centre: Floats) -> str:
        return self.members[int(centre.argmax())]


def encoder(column: Column) -> Numeric | Nominal:
    return Numeric(column) if Numeric.suits(column) else Nominal(column)


def matrix(encoders: Sequence[Numeric | Nominal], columns: Sequence[Column]) -> Any:
    parts = [one.encode(column) for one, column in zip(encoders, columns, strict=True)]
    return sparse.hstack(parts, format="csr")
