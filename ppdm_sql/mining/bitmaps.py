"""Itemsets among the few baskets that SQL has cut out, as NumPy bitmaps.

A bitmap is a row of words with one bit for each basket. Itemsets are rows of `members`: the numbers
of their items' bitmaps, filled up with -1.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppdm_sql.engine import Table

Ints = NDArray[np.int64]

_WORDS_AT_A_TIME = 2**16


def dense(bitmaps: Table, items: Ints) -> Ints:
    """By [item, block], from (item, block, word) rows. The sorted `items` cover those rows."""
    found = bitmaps.engine.local.arrays("engine/base:everything", source=bitmaps)
    words = np.zeros((len(items), found["block"].max(initial=0) + 1), np.int64)
    words[np.searchsorted(items, found["item"]), found["block"]] = found["word"]
    return words


def members_of(itemsets: Table) -> tuple[Ints, Ints, Ints]:
    """From (number, items) rows: the numbers in order, all their items, and the members."""
    found = itemsets.engine.local.arrays("mining/bitmaps:members", itemsets=itemsets)
    numbers, row = np.unique(found["number"], return_inverse=True)
    items, item = np.unique(found["item"], return_inverse=True)
    members = np.full((len(numbers), found["position"].max(initial=1)), -1)
    members[row, found["position"] - 1] = item
    return numbers.astype(np.int64), items.astype(np.int64), members


def holders(words: NDArray[Any], members: Ints) -> NDArray[Any]:
    """By itemset: the bitmap of the baskets that hold all of its items."""
    held: NDArray[Any] = words[members[:, 0]]
    for column in members.T[1:]:
        if (is_filled := column >= 0).any():
            held &= words[np.where(is_filled, column, members[:, 0])]
    return held


def in_batches(words: NDArray[Any], members: Ints) -> Iterator[tuple[Ints, NDArray[Any]]]:
    """The places of some itemsets of like size, and their `holders`, until all were given."""
    by_size = np.argsort((members >= 0).sum(axis=1), kind="stable")
    batch = max(1, _WORDS_AT_A_TIME // words.shape[1])
    for start in range(0, len(members), batch):
        places = by_size[start : start + batch]
        yield places, holders(words, members[places])


def counts(words: NDArray[Any], members: Ints) -> Ints:
    """By itemset: how many baskets hold it."""
    found = np.zeros(len(members), np.int64)
    for places, held in in_batches(words, members):
        found[places] = np.bitwise_count(held).sum(axis=1, dtype=np.int64)
    return found
