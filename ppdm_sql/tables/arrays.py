"""Grouping in NumPy. Groups are numbered 0, 1, 2 ... with no gaps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def distinct(keys: Ints) -> Ints:
    """The group of each key, in the order of the keys' values."""
    return np.unique(keys, return_inverse=True)[1]


def distinct_columns(matrix: Ints) -> Ints:
    """The group of each column of a matrix of codes, in lexical order."""
    keys, room = np.zeros(matrix.shape[1], np.int64), 1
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
    keys, pair = np.unique(groups.astype(np.int64) * radix + codes, return_inverse=True)
    return keys // radix, keys % radix, pair


def crosstab(groups: Ints, codes: Ints, weights: Ints | int = 1) -> Floats:
    """(group, code): the weight of each combination."""
    table = np.zeros((int(groups.max(initial=-1)) + 1, int(codes.max(initial=-1)) + 1))
    np.add.at(table, (groups, codes), weights)
    return table
