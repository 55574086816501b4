"""The shortlisted baskets as arrays: where each of their lines started, and where it is now."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from ppdm_sql.hiding.problem.arrays import spans
from ppdm_sql.mining.evidence import Ints, Sizes

Flags = NDArray[np.bool_]

DELETED = -1


class Lines:
    """Baskets are numbered from 0, cell after cell. A line may only move within its cell.

    A line *means* its item and the categories above it.
    """

    def __init__(
        self, home: Ints, item: Ints, cell: Ints, sizes: Sizes, tracked: Collection[int]
    ) -> None:
        """`home` and `item` describe the lines, in the order of their baskets."""
        self.home, self.item, self.cell, self.sizes = home, item, cell, sizes
        self.baskets, self.at = len(cell), home.copy()
        self._first_line = np.searchsorted(home, np.arange(self.baskets + 1))
        self._away = np.zeros(0, np.int64)

        vocabulary = sizes.vocabulary
        self.keys = len(vocabulary.labels) + 1
        meant = [(key, key) for key in range(self.keys)]
        meant += [(item, above) for above, items in sizes.members.items() for item in items]
        pairs = np.array(sorted(meant))
        self._meant = pairs[:, 1]
        self._first_meant = np.searchsorted(pairs[:, 0], np.arange(self.keys + 1))

        self._is_real = ~self.marks(vocabulary.followers)
        self.length = np.bincount(home[self._is_real[item]], minlength=self.baskets)
        self.tracked = np.array(sorted(tracked))
        """The patterns' keys. `held` counts, for each of them, a basket's lines that mean it."""
        self.row = self.rows_of(self.tracked)
        self.held = np.zeros((len(self.tracked), self.baskets), np.int16)
        self._count(np.flatnonzero(self.reaching(self.tracked)[item]), 1)
        self.held_at_first, self.length_at_first = self.held.copy(), self.length.copy()
        self._is_touched = np.zeros(self.baskets, bool)
        self.touched = np.zeros(0, np.int64)
        """The baskets that a line has left or entered, even if it was undone since."""

    def marks(self, keys: Collection[int] | Ints) -> Flags:
        """By key: whether it is one of these."""
        flags = np.zeros(self.keys, bool)
        flags[keys if isinstance(keys, np.ndarray) else list(keys)] = True
        return flags

    def rows_of(self, keys: Ints) -> Ints:
        """By key: its place among these, or -1."""
        rows = np.full(self.keys, -1)
        rows[keys] = np.arange(len(keys))
        return rows

    def reaching(self, keys: Ints) -> Flags:
        """By item: whether it means one of these keys."""
        hits = np.concatenate([[0], np.cumsum(self.marks(keys)[self._meant])])
        flags: Flags = np.diff(hits[self._first_meant]) > 0
        return flags

    def meanings(self, items: Ints) -> tuple[Ints, Ints]:
        """Each key that these items mean, and the place of its item among them."""
        lengths = self._first_meant[items + 1] - self._first_meant[items]
        keys = self._meant[spans(self._first_meant[items], lengths)[0]]
        return keys, np.repeat(np.arange(len(items)), lengths)

    def within(self, baskets: Ints) -> tuple[Ints, Ints]:
        """The lines that are in these baskets now, and the place of each one's basket."""
        place = np.full(self.baskets + 1, -1)
        place[baskets] = np.arange(len(baskets))
        first = self._first_line[baskets]
        own, _ = spans(first, self._first_line[baskets + 1] - first)
        guests = self._away[place[self.at[self._away]] >= 0]
        lines = np.concatenate([own[self.at[own] == self.home[own]], guests])
        return lines, place[self.at[lines]]

    def send(self, lines: Ints, to: Ints) -> None:
        """Put each line into a basket, or into DELETED."""
        self._is_touched[self.home[lines]] = self._is_touched[to[to != DELETED]] = True
        self.touched = np.flatnonzero(self._is_touched)
        leaving = lines[(self.at[lines] == self.home[lines]) & (to != self.home[lines])]
        self._shift(lines, -1)
        self.at[lines] = to
        self._shift(lines, 1)
        away = np.concatenate([self._away, leaving])
        self._away = away[self.at[away] != self.home[away]]

    def straighten(self, category: int) -> None:
        """Send the category's lines home where home holds it, and hand the rest on within cells."""
        held, first = (counts[self.row[category]] > 0 for counts in (self.held, self.held_at_first))
        lines = np.flatnonzero(self.marks(self.sizes.under(category))[self.item])
        if (self.at[lines] == DELETED).any():
            return
        # As many baskets of each cell gave as took, and both are in the order of their cells.
        to = np.arange(self.baskets)
        to[first & ~held] = np.flatnonzero(held & ~first)
        self.send(lines, to[self.home[lines]])

    def edited(self) -> float:
        """About how many lines stand elsewhere, going by the tracked keys."""
        now, first = (held[:, self.touched] > 0 for held in (self.held, self.held_at_first))
        return float((first & ~now).sum())

    def snapshot(self) -> tuple[Ints, Ints]:
        return self._away, self.at[self._away]

    def return_to(self, snapshot: tuple[Ints, Ints]) -> None:
        self.send(self._away, self.home[self._away])
        self.send(*snapshot)

    def net_edits(self) -> tuple[tuple[Ints, Ints, Ints], tuple[Ints, Ints]]:
        """The moves (item, donor, receiver) and the removals (item, basket) that give this state.

        A basket that gave an item and got the same item back counts as unedited.
        """
        item, home, at = self.item[self._away], self.home[self._away], self.at[self._away]
        gave, got = item * self.baskets + home, (item * self.baskets + at)[at != DELETED]
        donors, receivers = np.setdiff1d(gave, got), np.setdiff1d(got, gave)
        # Both are sorted by item and then by cell. The first donors of each go with its receivers.
        donor_groups, receiver_groups = (
            side - side % self.baskets + self.cell[side % self.baskets]
            for side in (donors, receivers)
        )
        rank = np.arange(len(receivers)) - np.searchsorted(receiver_groups, receiver_groups)
        paired = np.searchsorted(donor_groups, receiver_groups) + rank
        moves = (
            donors[paired] // self.baskets,
            donors[paired] % self.baskets,
            receivers % self.baskets,
        )
        return moves, np.divmod(np.delete(donors, paired), self.baskets)

    def _shift(self, lines: Ints, by: int) -> None:
        lines = lines[self.at[lines] != DELETED]
        np.add.at(self.length, self.at[lines[self._is_real[self.item[lines]]]], by)
        self._count(lines, by)

    def _count(self, lines: Ints, by: int) -> None:
        keys, places = self.meanings(self.item[lines])
        rows = self.row[keys]
        np.add.at(self.held, (rows[rows >= 0], self.at[lines][places[rows >= 0]]), np.int16(by))
