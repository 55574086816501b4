"""What a victim is exchanged for, where every basket must keep its length."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from ppdm_sql.hiding.erasing.lines import Lines
from ppdm_sql.mining.evidence import Ints
from ppdm_sql.model.schema import SourceSchema

# The commonest partners are tried one by one, and all others as one class.
_SINGLE_PARTNERS = 3
_MOST_CLASSES = 4
_MOST_RIVALS = 300
_COVERED = 0.9


@dataclass(frozen=True)
class Partners:
    classes: list[list[int]]
    along: Collection[int] = ()
    """The items that are exchanged together with the victim and its partner."""


class Columns:
    """In a table, a value is exchanged for another of its column."""

    def __init__(self, lines: Lines, schema: SourceSchema) -> None:
        self.lines, self.names = lines, schema.value_columns
        vocabulary = lines.sizes.vocabulary
        self.column = np.full(lines.keys, -1)
        """By item: its column's number."""
        for number, name in sorted(enumerate(self.names), key=lambda named: len(named[1])):
            real = vocabulary.with_role("item")
            self.column[
                [key for key in real if schema.layout.holds(name, vocabulary.label(key))]
            ] = number
        self._values = np.zeros((len(self.names) + 1, lines.baskets), np.int64)
        self._values[self.column[lines.item], lines.home] = lines.item

    def of(self, key: int) -> int:
        return int(self.column[min(self.lines.sizes.under(key), default=0)])

    def partners(self, victim: int, fellows: Collection[int]) -> Partners:
        """`fellows` are the other items of the victim's secrets. Their columns must stay."""
        own, staying = self.of(victim), set(map(self.of, fellows))
        together = [
            own,
            *(n for n in range(len(self.names)) if n not in staying and self._is_tied(own, n)),
        ]
        counts = np.bincount(self._values[own], minlength=self.lines.keys)
        counts[[0, *self.lines.sizes.under(victim)]] = 0
        along = np.flatnonzero(np.isin(self.column, together)).tolist()
        return Partners(_classes(_commonest_first(counts).tolist()), along)

    def _is_tied(self, one: int, other: int) -> bool:
        """Whether one column determines the other, in values that recur too often for chance."""
        first, second = self._values[one], self._values[other]
        pairs = len(np.unique(first * self.lines.keys + second))
        kinds = [len(np.unique(values)) for values in (first, second)]
        commonest = max(np.bincount(values).max() for values in (first, second))
        return pairs == max(kinds) and self.lines.baskets - max(2 * pairs, commonest) >= 10


def rivals(lines: Lines, victim: int, barred: Collection[int]) -> Partners:
    """For baskets of one length. They often stand for a table, whose columns show as items that
    never meet. Where they do not, any other item will do, unless it is `barred`."""
    lacks = lines.held[lines.row[victim]] == 0
    counts = np.bincount(lines.item, minlength=lines.keys) * ~lines.marks(
        lines.sizes.vocabulary.followers
    )
    apart = counts * ~lines.marks(lines.item[~lacks[lines.home]])
    column, is_covered = [], ~lacks
    for item in _commonest_first(apart)[:_MOST_RIVALS].tolist():
        if not is_covered[holders := lines.home[lines.item == item]].any():
            is_covered[holders] = True
            column.append(item)
    if is_covered[lacks].sum() >= _COVERED * lacks.sum():
        return Partners(_classes(column))
    counts[[x for key in barred for x in lines.sizes.under(key)]] = 0
    return Partners(list(_dealt(_commonest_first(counts).tolist(), int(lines.length.max()))))


def _commonest_first(counts: Ints) -> Ints:
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]


def _classes(items: list[int]) -> list[list[int]]:
    return [
        *([item] for item in items[:_SINGLE_PARTNERS]),
        *filter(None, [items[_SINGLE_PARTNERS:]]),
    ]


def _dealt(items: list[int], length: int) -> Iterator[list[int]]:
    """Classes of which a basket holds about one item each."""
    yield from filter(None, (items[first::length] for first in range(min(length, _MOST_CLASSES))))
