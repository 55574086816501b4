"""The ways to edit one victim: move it, exchange it for a partner, or delete it.

Each says which baskets could give or take the victim, what they would hold then, and edits them.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from ppdm_sql.hiding.erasing.harm import Affected, Watched
from ppdm_sql.hiding.erasing.lines import DELETED, Flags, Lines
from ppdm_sql.mining.evidence import Floats, Ints

# Deleting a basket's last item counts as this many edits.
_EMPTYING = 200


@dataclass(frozen=True)
class Offers:
    """Baskets that could be edited: first the donors, then the receivers."""

    baskets: Ints
    donors: int
    group: Ints
    """A donor goes with a receiver of its own group."""
    edits: Floats
    """How many more lines would then stand elsewhere than they started. Negative for an undoing."""
    before: Flags
    after: Flags
    """By [key, basket], over the keys of `Affected`."""


class Move:
    """All of a basket's lines under the victim go to a basket that has none."""

    is_paired = True

    def __init__(
        self, lines: Lines, watched: Watched, victim: int, others: Collection[int] = ()
    ) -> None:
        """`others` are further items that leave an edited basket."""
        self.lines, self.victim = lines, victim
        self._is_given = lines.marks(lines.sizes.under(victim))
        self._is_leaving = self._is_given | lines.marks(list(others))
        self._given = np.flatnonzero(self._is_given[lines.item])
        self.changing = lines.marks(lines.meanings(np.flatnonzero(self._is_leaving))[0])
        """By key: whether a basket may start or stop holding it."""
        self.affected = Affected(watched, self.changing, lines.tracked)
        self._row = lines.rows_of(self.affected.keys)
        self._is_needed = lines.reaching(self.affected.keys) | self._is_leaving
        self._likeness = np.cumsum(self._likeness_to_holders())
        self._cell_ends = np.searchsorted(lines.cell, np.arange(lines.cell[-1] + 2))

    @property
    def _held(self) -> Ints:
        held: Ints = self.lines.held[self.lines.row[self.victim]]
        return held

    @property
    def _held_at_first(self) -> Ints:
        held: Ints = self.lines.held_at_first[self.lines.row[self.victim]]
        return held

    def offers(
        self, urgency: Callable[[Ints], Floats], most: int, random: np.random.Generator
    ) -> Offers:
        """Of many donors, half are the most urgent and half are drawn at random."""
        donors = self._donors()
        if len(donors) > most:
            donors = random.permutation(donors)
            urgent = np.argsort(-urgency(donors[most // 2 :]), kind="stable")[: most // 2]
            donors = np.concatenate([donors[: most // 2], donors[most // 2 :][urgent]])
        left = self.lines.home[self._given]
        left = random.permutation(_distinct(left[self._held[left] == 0]))[: most // 2]
        receivers = self._receivers(donors, left, most, random)
        return self._offered(np.concatenate([donors, receivers]), len(donors))

    def apply(self, donors: Ints, receivers: Ints) -> None:
        """Edit these baskets, and bring the watched counts up to date."""
        baskets = np.concatenate([donors, receivers])
        before = self._holding(*self._lines_in(baskets), len(baskets))
        self._edit(donors, receivers)
        after = self._holding(*self._lines_in(baskets), len(baskets))
        affected = self.affected
        affected.watched.counts[affected.numbers] += affected.counts_in(after) - affected.counts_in(
            before
        )

    def _donors(self) -> Ints:
        holders = np.flatnonzero(self._held)
        donors: Ints = holders[self.lines.length[holders] > self._held[holders]]
        return donors

    def _receivers(self, donors: Ints, left: Ints, most: int, random: np.random.Generator) -> Ints:
        """Those that the victim has `left`, and a draw from the donors' cells."""
        if not len(donors):
            return donors
        cells = np.resize(self.lines.cell[donors], 2 * most)
        likeness = np.concatenate([[0], self._likeness])
        low, high = likeness[self._cell_ends[cells]], likeness[self._cell_ends[cells + 1]]
        points = np.sort(low + (high - low) * random.random(len(cells)))
        drawn = np.minimum(np.searchsorted(self._likeness, points, "right"), self.lines.baskets - 1)
        baskets = _distinct(np.concatenate([left, drawn]))
        receivers: Ints = baskets[self._held[baskets] == 0]
        return receivers

    def _likeness_to_holders(self) -> Floats:
        """By basket: its weight as a receiver, which grows with the victim's companions in it."""
        lines, holds = self.lines, self._held > 0
        together = np.bincount(lines.item[holds[lines.home]], minlength=lines.keys)
        share = together / (np.bincount(lines.item, minlength=lines.keys) + 10)
        likeness = np.bincount(lines.home, share[lines.item] ** 2, lines.baskets) ** 0.5 * ~holds
        weights: Floats = likeness + likeness.mean() / 2 + 1e-9
        return weights

    def _offered(self, baskets: Ints, donors: int) -> Offers:
        lines, place = self._lines_in(baskets)
        leaves, size = self._is_leaving[self.lines.item[lines]], len(baskets)
        kept = self._holding(lines[~leaves], place[~leaves], size)
        cargo = self._holding(lines[leaves], place[leaves], size)
        before, after = kept | cargo, kept
        # A basket is taken to get what most baskets on the other side would give.
        for own, other in (
            (slice(donors), slice(donors, None)),
            (slice(donors, None), slice(donors)),
        ):
            after[2 * cargo[:, other].sum(axis=1) > cargo[:, other].shape[1], own] = True
        after[self._row[self.victim], donors:] = True
        now, first = self._held[baskets], self._held_at_first[baskets]
        edits = np.where((now > 0) & (first > 0), now, -first).astype(float)
        given = np.bincount(place[leaves], minlength=size)
        return Offers(baskets, donors, self._groups(baskets, given), edits, before, after)

    def _groups(self, baskets: Ints, given: Ints) -> Ints:
        return self.lines.cell[baskets]

    def _edit(self, donors: Ints, receivers: Ints) -> None:
        lines, place = self._lines_in(np.concatenate([donors, receivers]))
        leaves = self._is_leaving[self.lines.item[lines]]
        self.lines.send(lines[leaves], np.concatenate([receivers, donors])[place[leaves]])

    def _lines_in(self, baskets: Ints) -> tuple[Ints, Ints]:
        lines, place = self.lines.within(baskets)
        needed = self._is_needed[self.lines.item[lines]]
        return lines[needed], place[needed]

    def _holding(self, lines: Ints, place: Ints, baskets: int) -> Flags:
        keys, line = self.lines.meanings(self.lines.item[lines])
        # Keys that nothing asks about land in a last row, which is dropped.
        held = np.zeros((len(self.affected.keys) + 1, baskets), bool)
        held[self._row[keys], place[line]] = True
        return held[:-1]


class Exchange(Move):
    """The receiver gives one of the partners in return, so both baskets keep their length."""

    def __init__(
        self,
        lines: Lines,
        watched: Watched,
        victim: int,
        partners: Collection[int],
        along: Collection[int],
        locked: Collection[int],
    ) -> None:
        """The items `along` are exchanged too. No basket may lose a `locked` one."""
        self._taken = np.flatnonzero(lines.marks(list(partners))[lines.item])
        super().__init__(lines, watched, victim, {*partners, *along})
        self._fixed = np.flatnonzero((self._is_leaving & lines.marks(list(locked)))[lines.item])

    def _donors(self) -> Ints:
        barred = self.lines.at[np.concatenate([self._taken, self._fixed])]
        return np.setdiff1d(np.flatnonzero(self._held), barred)

    def _receivers(self, donors: Ints, left: Ints, most: int, random: np.random.Generator) -> Ints:
        holders = np.setdiff1d(self.lines.at[self._taken], [DELETED, *self.lines.at[self._fixed]])
        holders = holders[self._held[holders] == 0]
        drawn = random.permutation(holders)[: 2 * most]
        return np.union1d(drawn, np.intersect1d(left, holders))

    def _groups(self, baskets: Ints, given: Ints) -> Ints:
        groups: Ints = self.lines.cell[baskets] * (given.max(initial=0) + 1) + given
        return groups


class Deletion(Move):
    """A donor's lines under the victim go nowhere. Its receivers are the baskets that lost them."""

    is_paired = False

    def _donors(self) -> Ints:
        return np.flatnonzero(self._held)

    def _receivers(self, donors: Ints, left: Ints, most: int, random: np.random.Generator) -> Ints:
        return np.intersect1d(left, self.lines.home[self._deleted])

    @property
    def _deleted(self) -> Ints:
        deleted: Ints = self._given[self.lines.at[self._given] == DELETED]
        return deleted

    def _offered(self, baskets: Ints, donors: int) -> Offers:
        offers, lines = super()._offered(baskets, donors), self.lines
        now = self._held[baskets]
        edits = np.where(now > 0, now, -self._held_at_first[baskets]).astype(float)
        if lines.sizes.drops_empty:
            is_last = lines.length[baskets] == now
            edits += _EMPTYING * is_last * np.sign(edits)
            offers.after[:, is_last & (now > 0)] = offers.before[:, is_last & (now == 0)] = False
        return Offers(baskets, donors, offers.group, edits, offers.before, offers.after)

    def _edit(self, donors: Ints, receivers: Ints) -> None:
        lines, deleted = self.lines, self._deleted
        going = self._given[np.isin(lines.at[self._given], donors)]
        back = deleted[np.isin(lines.home[deleted], receivers)]
        lines.send(
            np.concatenate([going, back]),
            np.concatenate([np.full(len(going), DELETED), lines.home[back]]),
        )


def _distinct(baskets: Ints) -> Ints:
    baskets = np.sort(baskets)
    distinct: Ints = baskets[np.diff(baskets, prepend=-1) > 0]
    return distinct
