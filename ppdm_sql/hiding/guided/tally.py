"""A set of moves on a board, with the counts that they leave."""

from typing import NamedTuple

import numpy as np

from ppdm_sql.hiding.guided.board import STEP, Board, Flags, Ints, totals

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


class Tally:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.work = 0
        """Array entries visited so far. It stands in for the clock, which would not repeat."""
        self.reset(np.zeros(len(board.move_lot), bool))

    def reset(self, taken: Flags) -> None:
        board, moves = self.board, np.flatnonzero(taken)
        self.taken = taken.copy()
        self.hits = np.bincount(self._cells_of(moves), minlength=len(board.cell_size))
        self.lowered = self._sizes(np.flatnonzero(self.hits))
        self.gone = np.bincount(board.move_lot[moves], minlength=len(board.lot_size))
        self._charges = np.append(self._charge(board.cell_itemset, self.hits), _FREE)
        """By cell, and for the padding: its place in the tariff that `costs` draws up."""

    def take(self, moves: Ints) -> None:
        """No two of the moves may share a lot."""
        self._shift(moves, 1)

    def undo(self, moves: Ints) -> None:
        """No two of the moves may share a lot."""
        self._shift(moves, -1)

    def needs(self) -> Ints:
        """By way and then goal: the progress that is still missing. One way is enough."""
        goals = self.board.goals
        support, confidence = goals.slack(self.lowered)
        steps = np.ceil((confidence + 1) / goals.bottom * STEP).astype(np.int64)
        return np.array([(support + 1) * STEP, steps])

    def costs(self, prices: Ints, moves: Ints, *, taken: bool) -> Ints:
        """What each move costs a basket, given the other moves that its lot has taken."""
        board = self.board
        cells, starts = board.padded_cells(moves)
        self.work += int(board.move_hits[moves].sum())
        tariff = np.zeros((len(prices), _FREE + 1), np.int64)
        tariff[:, int(taken)] = prices
        paid = tariff.take(self._charges.take(cells))
        lots = board.move_lot[moves]
        empties = self.gone[lots] + (not taken) >= board.lot_length[lots]
        costs: Ints = np.add.reduceat(paid, starts) + empties * _EMPTYING
        return costs

    def score(self) -> Score:
        board, lowered = self.board, self.lowered
        sunk = lowered > board.headroom
        changed = board.rules.minable(lowered) != (board.rule_weights > 0)
        self.work += len(changed)
        return Score(
            int(board.goals.minable(lowered).sum()),
            int((~board.protected.minable(lowered)).sum()),
            int(board.lot_size[self.gone >= board.lot_length].sum()),
            int(board.stakes[sunk].sum() + np.abs(board.rule_weights[changed]).sum()),
            int((sunk & board.is_mined).sum()),
            int(self.gone @ board.lot_size),
        )

    def _shift(self, moves: Ints, by: int) -> None:
        board, cells = self.board, self._cells_of(moves)
        hits = self.hits[cells] + by
        self.hits[cells] = hits
        self._charges[cells] = self._charge(board.cell_itemset[cells], hits)
        self.lowered = self.lowered + by * self._sizes(cells[hits == (by > 0)])
        self.taken[moves] = by > 0
        self.gone[board.move_lot[moves]] += by

    @staticmethod
    def _charge(itemsets: Ints, hits: Ints) -> Ints:
        return itemsets * (_FREE + 1) + np.minimum(hits, _FREE)

    def _cells_of(self, moves: Ints) -> Ints:
        places, _ = self.board.hits_of(moves)
        self.work += len(places)
        return self.board.hit_cell[places]

    def _sizes(self, cells: Ints) -> Ints:
        board = self.board
        return totals(board.cell_itemset[cells], board.cell_size[cells], len(board.headroom))
