"""Fayyad and Irani's cuts: split where a class's entropy falls most, while it pays for itself."""

from math import log2

import numpy as np

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.tables.arrays import Floats, crosstab
from ppdm_sql.tables.census import Census

_LARGEST_TABLE = 50_000_000


def boundaries(rows: Rows, column: str, target: str) -> list[tuple[float, float]]:
    """The two neighbouring numbers on either side of each cut."""
    if column == target:
        raise InputError(f"--bins cannot cut {column!r} against itself. Name another class.")
    numeric, labels = Census(rows, [column, target]).columns
    numbers, classes = numeric.numbers, labels.codes
    known = ~np.isnan(numbers) & (classes < labels.domain.size)
    numbers, ranks = np.unique(numbers[known], return_inverse=True)
    if len(numbers) * int(classes.max()) > _LARGEST_TABLE:
        raise InputError(f"--bins needs a class with few values, but {target!r} has too many.")
    counts = crosstab(ranks, classes[known])
    return [(float(numbers[at - 1]), float(numbers[at])) for at in cuts(counts)]


def cuts(counts: Floats) -> list[int]:
    """From counts by number and class: the places at which a new bin starts."""
    found, spans = [], [(0, len(counts))]
    while spans:
        start, end = spans.pop()
        if end - start > 1 and (size := _best_cut(counts[start:end])):
            found.append(start + size)
            spans += [(start, start + size), (start + size, end)]
    return sorted(found)


def bits(counts: Floats) -> Floats:
    """Entropy times the number of rows, along the last axis."""
    sizes = counts.sum(axis=-1)
    return np.asarray(sizes * np.log2(sizes) - (counts * np.log2(counts.clip(1))).sum(axis=-1))


def _best_cut(counts: Floats) -> int:
    """How many numbers go to the left of the best cut, or 0 if no cut is worth describing."""
    whole = counts.sum(axis=0)
    lefts = np.cumsum(counts[:-1], axis=0)
    remaining = bits(lefts) + bits(whole - lefts)
    at = int(remaining.round(9).argmin())
    spread = [
        np.count_nonzero(part) * bits(part) / part.sum()
        for part in (whole, lefts[at], whole - lefts[at])
    ]
    price = log2(whole.sum() - 1) + log2(3 ** int(np.count_nonzero(whole)) - 2)
    price += spread[1] + spread[2] - spread[0]
    return at + 1 if bits(whole) - remaining[at] > price + 1e-9 else 0
