"""Grouping in NumPy. Groups are numbered 0, 1, 2 ... with no gaps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def distinct(keys: NDArray[Any]) -> Ints:
    """The group of each key, in the order of the keys' values."""
    if keys.dtype.kind == "i" and len(keys) and keys.min() >= 0 and keys.max() < 4 * len(keys):
        # Marking the keys that occur is several times quicker than sorting them.
        occurs = np.zeros(keys.max() + 1, bool)
        occurs[keys] = True
        return np.asarray((np.cumsum(occurs) - 1)[keys])
    return np.unique(keys, return_inverse=True)[1]


def distinct_columns(matrix: Ints | Sequence[Ints]) -> Ints:
    """The group of each column of a matrix of codes, in lexical order."""
    keys, room = np.zeros(len(matrix[0]), np.int64), 1
    for codes in matrix:
        radix = int(codes.max(initial=0)) + 1
        if room * radix >= 2**63:
            keys, room = distinct(keys).astype(np.int64), len(keys)
        keys, room = keys * radix + codes, room * radix
    return distinct(keys)


def totals(groups: Ints, weights: Ints | Bools, count: int = 0) -> Ints:
    return np.bincount(groups, weights, count).astype(np.int64)


def bounds(groups: Ints, codes: Ints) -> tuple[Ints, Ints]:
    """The lowest and the highest code in each group."""
    high = np.zeros(int(groups.max()) + 1, codes.dtype)
    np.maximum.at(high, groups, codes)
    low = high.copy()
    np.minimum.at(low, groups, codes)
    return low, high


def pairs(groups: Ints, codes: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct (group, code) pairs in order, as two arrays, and each element's pair."""
    radix = int(codes.max(initial=0)) + 1
    pair = distinct(keys := groups.astype(np.int64) * radix + codes)
    keys = keys[firsts(pair)]
    return keys // radix, keys % radix, pair


def crosstab(groups: Ints, codes: Ints) -> Floats:
    """(group, code): the count of each combination."""
    table = np.zeros((int(groups.max(initial=-1)) + 1, int(codes.max(initial=-1)) + 1))
    np.add.at(table, (groups, codes), 1)
    return table


def runs(groups: Ints) -> list[Ints]:
    """The places of each group's elements."""
    return list(np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1]))


def firsts(groups: Ints) -> Ints:
    """The place of each group's first element."""
    places = np.full(int(groups.max(initial=-1)) + 1, len(groups))
    np.minimum.at(places, groups, np.arange(len(groups)))
    return places


def spread(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """All places of some runs, and the run of each.

    >>> [part.tolist() for part in spread(np.array([5, 2]), np.array([2, 1]))]
    [[5, 6, 2], [0, 0, 1]]
    """
    owners = np.repeat(np.arange(len(starts)), lengths)
    return np.arange(len(owners)) + (starts + lengths - np.cumsum(lengths))[owners], owners


def signatures(owners: Ints, codes: Ints) -> Ints:
    """The group of each owner, by the set of its codes. Owners come in order."""
    if not len(owners) or owners[-1] + 1 == len(owners):
        return distinct(codes)
    owner, code, _ = pairs(owners, codes)
    marks = np.random.default_rng(0).integers(2**63, size=int(code.max()) + 1)
    # Two sets have the same sum of marks, modulo 2^64, only by a chance that can be ignored.
    return distinct(np.add.reduceat(marks[code], firsts(owner)))


def ranks_within(groups: Ints) -> Ints:
    """How many earlier elements each element's group has."""
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return ranks
