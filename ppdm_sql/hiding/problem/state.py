"""A set of moves, with the counts that they leave."""

from typing import NamedTuple

import numpy as np

from ppdm_sql.hiding.problem.arrays import STEP, Arrays, Flags, Ints, totals

UNIT = 2**20
"""The price of one broken pattern. Prices are whole numbers, so sums do not depend on order."""

_EMPTYING = UNIT << 16
# A cell with this many hits stays lowered whichever one move is taken or undone.
_FREE = 2


class Score(NamedTuple):
    """Less is better, and each field outweighs all later ones."""

    exposed: int
    unprotected: int
    emptied: int
    broken: int
    lost_itemsets: int
    removed: int

    @property
    def meets_policy(self) -> bool:
        return not (self.exposed or self.unprotected)

    @property
    def is_sound(self) -> bool:
        return self.meets_policy and not self.emptied

    @property
    def harm(self) -> tuple[int, ...]:
        """The fields that do more than break ties."""
        return self.exposed, self.unprotected, self.emptied, self.broken

    @property
    def is_perfect(self) -> bool:
        return not any(self.harm)


class PlanState:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.work = 0
        """Array entries visited so far. Unlike time, this is the same in every run."""
        self.reset(np.zeros(len(arrays.move_group), bool))

    def reset(self, taken: Flags) -> None:
        arrays, moves = self.arrays, np.flatnonzero(taken)
        self.taken = taken.copy()
        self.hits = np.bincount(self._cells_of(moves), minlength=len(arrays.cell_size))
        self.lowered = self._sizes(np.flatnonzero(self.hits))
        self.gone = np.bincount(arrays.move_group[moves], minlength=len(arrays.group_size))
        self._charges = np.append(self._charge(arrays.cell_itemset, self.hits), _FREE)
        """By cell, and last for the padding: its index in the price table of `costs`."""

    def take(self, moves: Ints) -> None:
        """No two of the moves may share a group."""
        self._shift(moves, 1)

    def undo(self, moves: Ints) -> None:
        """No two of the moves may share a group."""
        self._shift(moves, -1)

    def needs(self) -> Ints:
        """By bound and secret: the progress that is missing. Any one bound hides a secret."""
        secrets = self.arrays.secrets
        slacks = np.array(secrets.slack(self.lowered))
        on_count = np.array([bound.on_count for bound in secrets.bounds])
        needs: Ints = np.ceil((slacks + 1) / on_count * STEP).astype(np.int64)
        return needs

    def costs(self, prices: Ints, moves: Ints, *, taken: bool) -> Ints:
        """What each move costs a basket, given the other moves that its group has taken."""
        arrays = self.arrays
        cells, starts = arrays.padded_cells(moves)
        self.work += int(arrays.move_hits[moves].sum())
        price_table = np.zeros((len(prices), _FREE + 1), np.int64)
        price_table[:, int(taken)] = prices
        paid = price_table.take(self._charges.take(cells))
        groups = arrays.move_group[moves]
        empties = self.gone[groups] + (not taken) >= arrays.group_length[groups]
        costs: Ints = np.add.reduceat(paid, starts) + empties * _EMPTYING
        return costs

    def score(self) -> Score:
        arrays, lowered = self.arrays, self.lowered
        sunk = lowered > arrays.headroom
        changed = arrays.rules.minable(lowered) != (arrays.rule_weights > 0)
        self.work += len(changed)
        return Score(
            int(arrays.secrets.minable(lowered).sum()),
            int((~arrays.protected.minable(lowered)).sum()),
            int(arrays.group_size[self.gone >= arrays.group_length].sum()),
            int(arrays.stakes[sunk].sum() + np.abs(arrays.rule_weights[changed]).sum()),
            int((sunk & arrays.is_mined).sum()),
            int(self.gone @ arrays.group_size),
        )

    def _shift(self, moves: Ints, by: int) -> None:
        arrays, cells = self.arrays, self._cells_of(moves)
        hits = self.hits[cells] + by
        self.hits[cells] = hits
        self._charges[cells] = self._charge(arrays.cell_itemset[cells], hits)
        self.lowered = self.lowered + by * self._sizes(cells[hits == (by > 0)])
        self.taken[moves] = by > 0
        self.gone[arrays.move_group[moves]] += by

    @staticmethod
    def _charge(itemsets: Ints, hits: Ints) -> Ints:
        return itemsets * (_FREE + 1) + np.minimum(hits, _FREE)

    def _cells_of(self, moves: Ints) -> Ints:
        places, _ = self.arrays.hits_of(moves)
        self.work += len(places)
        return self.arrays.hit_cell[places]

    def _sizes(self, cells: Ints) -> Ints:
        arrays = self.arrays
        return totals(arrays.cell_itemset[cells], arrays.cell_size[cells], len(arrays.headroom))
