"""How much a release differs from its original: cell by cell, and in the tables made from it."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ppdm_sql.tables.arrays import Floats, Ints
from ppdm_sql.tables.census import Census, Column
from ppdm_sql.tables.domains import Domain
from ppdm_sql.tables.hierarchies import ANY, Hierarchy

_MOST_CELLS, _QUANTILES = 100, 20


@dataclass(frozen=True)
class Basis:
    """A hierarchy, and the values that it was made for if they are known."""

    hierarchy: Hierarchy
    domain: Domain | None


def is_starred(text: str) -> bool:
    return bool(text) and not text.strip(ANY)


class Reading:
    """A released column, and which of the original's values each of its labels stands for."""

    def __init__(self, column: Column, basis: Basis | None, original: Column | None) -> None:
        self.column, self.basis, self.original = column, basis, original
        self.covered: list[Ints | None] = []
        """By spelling: its leaves, or None for a blank and for a label of no known meaning."""
        if basis:
            texts = [ANY if is_starred(text) else text for text in column.domain.texts]
            self.covered = basis.hierarchy.covered(texts, column.domain.fold)

    def loss(self, weights: Floats, old_weights: Floats | None) -> float | None:
        """The mean loss of a cell, or for means the share of the variance that is gone."""
        domain, old = self.column.domain, self.original
        if not self.basis:
            if not (
                old and old_weights is not None and old.domain.is_ordered and domain.is_ordered
            ):
                return None
            before = _variance(old.numbers, old_weights)
            return max(0.0, 1 - _variance(self.column.numbers, weights) / before) if before else 0.0
        blank = domain.codes == domain.size
        if any(leaves is None for leaves, b in zip(self.covered, blank, strict=True) if not b):
            return None
        sizes = [1 if b or x is None else len(x) for x, b in zip(self.covered, blank, strict=True)]
        loss = float(self.basis.hierarchy.loss(np.array(sizes))[self.column.spelled] @ weights)
        if old and old_weights is not None:
            was_blank = (old.codes == old.domain.size) @ old_weights
            loss += max(0.0, float(blank[self.column.spelled] @ weights - was_blank))
        return loss

    def shares(self, cells: "_Cells") -> tuple[Ints, Floats] | None:
        """Each record's kind, and (kind, cell) how a record of that kind is shared among cells."""
        domain, identity = self.column.domain, np.eye(cells.count)
        own = cells.of(domain)[domain.codes]
        if not self.basis:
            return own[self.column.spelled], identity
        if not self.basis.domain:
            return None
        tree = self.basis.hierarchy
        of_leaf = np.full(tree.size, cells.count)
        of_leaf[tree.leaves] = cells.of(self.basis.domain)[: len(tree.leaves)]
        shares = identity[own]
        for n, leaves in enumerate(self.covered):
            if leaves is None and domain.codes[n] < domain.size:
                return None
            if leaves is not None and domain.texts[n]:
                counts = np.bincount(of_leaf[leaves], minlength=cells.count + 1)[:-1]
                shares[n] = counts / max(1, counts.sum())
        kinds, kind = np.unique(shares, axis=0, return_inverse=True)
        return kind[self.column.spelled], kinds


def _variance(numbers: Floats, weights: Floats) -> float:
    known = ~np.isnan(numbers)
    return float(np.cov(numbers[known], aweights=weights[known], bias=True))


class _Cells:
    """The rows of a table of the original column: its values, or groups of them if they are many.

    Values that it lacks share the last cell but one, and missing values the last.
    """

    def __init__(self, domain: Domain) -> None:
        self.domain, counts = domain, domain.counts[:-1]
        self.ends: Floats = domain.numbers[:-1]
        self.common: dict[str, int] = {}
        if not domain.is_ordered:
            commonest = np.argsort(-counts, kind="stable")[:_MOST_CELLS].tolist()
            self.common = {domain.fold(domain.values[code]): n for n, code in enumerate(commonest)}
        elif domain.size > _MOST_CELLS:
            goals = np.arange(1, _QUANTILES + 1) * counts.sum() / _QUANTILES
            self.ends = np.unique(self.ends[np.searchsorted(counts.cumsum(), goals)])
        else:
            # A mean counts as the nearest value.
            self.ends = np.append((self.ends[1:] + self.ends[:-1]) / 2, self.ends[-1])
        self.count = (len(self.ends) if domain.is_ordered else len(self.common)) + 2

    def of(self, domain: Domain) -> Ints:
        """The cell of each code of a domain."""
        if self.domain.is_ordered:
            numbers = domain.numbers[:-1]
            found = np.where(
                np.isnan(numbers), self.count - 2, np.searchsorted(self.ends[:-1], numbers)
            )
        else:
            found = np.array(
                [self.common.get(domain.fold(v), self.count - 2) for v in domain.values], int
            )
        return np.append(found, self.count - 1)


def record_weights(census: Census) -> Floats:
    """They add up to 1, and each person has the same share."""
    return np.asarray(1 / np.bincount(census.owners)[census.owners] / census.size)


def table_errors(readings: list[Reading], weights: Floats, old_weights: Floats) -> dict[str, Any]:
    """The share of people who would have to move to another cell to make a table right, for each
    column and the worst pair. A label is shared evenly among the values under it."""
    old, new = {}, {}
    for reading in readings:
        assert reading.original
        cells, name = _Cells(reading.original.domain), reading.column.name
        if (shares := reading.shares(cells)) is None:
            return {"distribution_error": None, "worst_table": None}
        own = cells.of(reading.original.domain)[reading.original.codes]
        old[name], new[name] = (own, np.eye(cells.count)), shares

    def error(*names: str) -> float:
        before, after = (
            _table([side[name] for name in names], each)
            for side, each in ((old, old_weights), (new, weights))
        )
        return round(float(np.abs(before - after).sum()) / 2, 6)

    errors = {pair: error(*pair) for pair in combinations(old, 2)}
    worst = max(errors, key=errors.__getitem__, default=None)
    return {
        "distribution_error": {name: error(name) for name in old},
        "worst_table": worst and {"columns": list(worst), "error": errors[worst]},
    }


def _table(columns: list[tuple[Ints, Floats]], weights: Floats) -> Floats:
    (kinds, shares), *others = columns
    for more, across in others:
        counts = np.bincount(kinds * len(across) + more, weights, len(shares) * len(across))
        return np.asarray(shares.T @ counts.reshape(len(shares), -1) @ across)
    return np.asarray(np.bincount(kinds, weights, len(shares)) @ shares)
