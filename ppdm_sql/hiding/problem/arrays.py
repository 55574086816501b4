"""The small problem that SQL cuts out of the data, as arrays.

A *group* is some baskets that agree on the items that matter, and are edited alike. A *move* takes
one item out of one group. A *cell* is one itemset in one group, and a move *hits* the cells whose
itemset it breaks: the first hit lowers that itemset's count by the group's size. Everything is
numbered by item keys and hashes of basket ids, so the arrays are the same on every engine.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ppdm_sql.hiding.bounds import Linear

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

STEP = 1024
"""The most that one removal does for a secret. Needs and progress are counted in these units."""

_ROW = 8


@dataclass(frozen=True)
class Patterns:
    """Patterns by the numbers of their itemsets, with their counts before any move."""

    whole: Ints
    antecedent: Ints
    count: Ints
    antecedent_count: Ints
    bounds: Sequence[Linear[Ints]]
    """Every pattern's first bound, then every pattern's second, and so on."""

    def __len__(self) -> int:
        return len(self.whole)

    def __getitem__(self, which: Flags | slice) -> "Patterns":
        return Patterns(
            self.whole[which],
            self.antecedent[which],
            self.count[which],
            self.antecedent_count[which],
            [
                Linear(b.on_count[which], b.on_antecedent[which], b.least[which])
                for b in self.bounds
            ],
        )

    @cached_property
    def shares(self) -> list[Floats | None]:
        """By bound: the weight of the antecedent's count, relative to the pattern's own.

        None for a bound in which no antecedent counts.
        """
        return [
            b.on_antecedent / b.on_count if b.on_antecedent.any() else None for b in self.bounds
        ]

    def slack(self, lowered: Ints) -> list[Ints]:
        """By bound, once each itemset's count has fallen by `lowered`."""
        count = self.count - lowered[self.whole]
        antecedent_count = self.antecedent_count - lowered[self.antecedent]
        return [bound.slack(count, antecedent_count) for bound in self.bounds]

    def minable(self, lowered: Ints) -> Flags:
        flags: Flags = np.all([slack >= 0 for slack in self.slack(lowered)], axis=0)
        return flags


@dataclass(frozen=True)
class Links:
    """The moves that serve each bound. Bound k of secret s has the number k * secrets + s."""

    bound: Ints
    move: Ints
    cell: Ints
    progress: Ints


@dataclass(frozen=True)
class Arrays:
    group_size: Ints
    group_length: Ints
    move_group: Ints
    move_item: Ints
    move_start: Ints
    """Move m hits the cells `hit_cell[move_start[m] : move_start[m + 1]]`."""
    hit_cell: Ints
    cell_itemset: Ints
    cell_size: Ints
    links: Links
    secrets: Patterns
    protected: Patterns
    headroom: Ints
    """By itemset: how far its count may fall before it is no longer frequent."""
    stakes: Ints
    """By itemset: how many patterns are lost if it becomes infrequent, and in no other way."""
    is_mined: Flags
    """By itemset: whether it is a frequent itemset that could survive."""
    rules: Patterns
    """The rules whose confidence the moves could push across the threshold, up or down."""
    rule_weights: Floats
    """By rule: 1 if the original has it and -1 if it would be a ghost; larger in a sample."""
    is_complete: bool
    """False if there were too many itemsets, and only a sample of them is here."""

    @cached_property
    def move_size(self) -> Ints:
        return self.group_size[self.move_group]

    @cached_property
    def move_hits(self) -> Ints:
        return np.diff(self.move_start)

    @cached_property
    def may_empty(self) -> Flags:
        """By group: whether its moves together would leave nothing."""
        flags: Flags = (
            np.bincount(self.move_group, minlength=len(self.group_size)) >= self.group_length
        )
        return flags

    def hits_of(self, moves: Ints) -> tuple[Ints, Ints]:
        """The places in `hit_cell` of these moves, and where each move starts among them."""
        return spans(self.move_start[moves], self.move_hits[moves])

    def padded_cells(self, moves: Ints) -> tuple[Ints, Ints]:
        """The cells that these moves hit, and where each move starts among them.

        It copies rows of fixed width, which is quicker than `hits_of`. Rows are padded with the
        number after the last cell's.
        """
        rows, first, lengths = self._hit_rows
        places, starts = spans(first[moves], lengths[moves])
        return rows.take(places, axis=0).ravel(), starts * _ROW

    @cached_property
    def _hit_rows(self) -> tuple[Ints, Ints, Ints]:
        lengths = -(-self.move_hits // _ROW)
        first = np.cumsum(lengths) - lengths
        rows = np.full((lengths.sum(), _ROW), len(self.cell_size))
        rows.ravel()[spans(first * _ROW, self.move_hits)[0]] = self.hit_cell
        return rows, first, lengths


def spans(first: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """The numbers of these ranges end to end, and where each range starts among them."""
    starts = np.cumsum(lengths) - lengths
    return np.repeat(first - starts, lengths) + np.arange(lengths.sum()), starts


def totals(groups: Ints, values: Ints, size: int) -> Ints:
    """The sum of each group's values."""
    return np.bincount(groups, values, size).astype(np.int64)


def firsts(groups: Ints) -> Flags:
    """Where each run of equal values begins."""
    flags = np.ones(len(groups), bool)
    np.not_equal(groups[1:], groups[:-1], out=flags[1:])
    return flags


def ahead(groups: Ints, values: Ints) -> Ints:
    """The sum of the values that come earlier in the same run of `groups`."""
    sums: Ints = np.cumsum(values) - values
    sums -= np.maximum.accumulate(sums * firsts(groups))
    return sums
