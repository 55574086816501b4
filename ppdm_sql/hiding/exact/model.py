"""A board as an integer program: hide every goal, and break as few patterns as possible."""

from dataclasses import dataclass

import numpy as np

from ppdm_sql.hiding.exact.program import Program, Term
from ppdm_sql.hiding.guided.board import Board, Ints, Patterns, ahead, totals

MOVES_PER_LOT = 62
"""A lot's moves are told apart by the bits of one word."""

_WITHIN_RESCUE = 3


@dataclass(frozen=True)
class Model:
    program: Program
    taken: Ints
    """The column of each candidate move."""
    broken: Term
    """Their sum is the number of broken patterns."""


def formulate(board: Board, moves: Ints, may_empty: int, near: Ints | None = None) -> Model:
    """The program over these moves, on a board whose lots are single baskets.

    With `near`, how far some plan lowers each itemset, the program is a much easier one: what
    that plan keeps frequent has to stay so, and what it sinks deep is given up.
    """
    program = Program()
    taken = program.columns(len(moves))
    lowered, most = _lowered(program, board, moves, taken)
    if near is not None:
        is_kept = board.is_mined & (near <= board.headroom)
        most = np.where(is_kept, np.minimum(most, board.headroom), most)
        is_gone = board.is_mined & (near > board.headroom + _WITHIN_RESCUE)
        program.at_most(most, (lowered, 1))
        program.at_most(-board.headroom[is_gone] - 1, (lowered[is_gone], -1))
    counts = _Counts(program, lowered, most)

    goals, protected = board.goals, board.protected
    by_confidence = program.columns(len(goals), goals.top > 0)
    # Each goal is excused from one of its two thresholds.
    counts.infrequent(goals.whole, goals.count - goals.min_count, unless=by_confidence)
    by_support = program.columns(len(goals))
    program.at_most(1, (by_support, 1), (by_confidence, 1))
    counts.unconfident(goals, by_support)
    never = np.repeat(program.columns(1, 0), len(protected))
    counts.frequent(protected.whole, protected.count - protected.min_count, unless=never)
    counts.confident(protected, never)

    itemsets = np.arange(len(most))
    sunk = program.columns(len(most), board.is_mined & (most > board.headroom))
    counts.frequent(itemsets[board.is_mined], board.headroom[board.is_mined], sunk[board.is_mined])
    is_good = board.rule_weights > 0
    good, ghosts = board.rules[is_good], board.rules[~is_good]
    lost, risen = program.columns(len(good)), program.columns(len(ghosts))
    program.at_most(0, (sunk[good.whole], 1), (lost, -1))
    counts.confident(good, lost)
    # A ghost does not rise if its itemset sinks, so here `sunk` has to be true to the count.
    haunted = np.unique(ghosts.whole[board.is_mined[ghosts.whole]])
    program.at_most(0, (sunk[haunted], board.headroom[haunted] + 1), (lowered[haunted], -1))
    counts.unconfident(ghosts, risen, sunk[ghosts.whole])

    _limit_emptying(program, board, moves, taken, may_empty)
    weights = np.concatenate([board.stakes, np.ones(len(board.rules))])
    return Model(program, taken, (np.concatenate([sunk, lost, risen]), weights))


@dataclass(frozen=True)
class _Counts:
    """Conditions on the lowered counts. Each is lifted where one of its `unless` columns is 1."""

    program: Program
    lowered: Ints
    most: Ints

    def frequent(self, itemsets: Ints, headroom: Ints, unless: Ints) -> None:
        lift = np.maximum(self.most[itemsets] - headroom, 0)
        self.program.at_most(headroom, (self.lowered[itemsets], 1), (unless, -lift))

    def infrequent(self, itemsets: Ints, headroom: Ints, unless: Ints) -> None:
        self.program.at_most(-headroom - 1, (self.lowered[itemsets], -1), (unless, -headroom - 1))

    def confident(self, rules: Patterns, unless: Ints) -> None:
        slack = rules.slack(0 * self.most)[1]
        lift = np.maximum(self.most[rules.whole] * rules.bottom - slack, 0)
        self.program.at_most(slack, *self._fall(rules, 1), (unless, -lift))

    def unconfident(self, rules: Patterns, *unless: Ints) -> None:
        slack = rules.slack(0 * self.most)[1]
        lift = np.maximum(slack + 1 + self.most[rules.antecedent] * rules.top, 0)
        self.program.at_most(-slack - 1, *self._fall(rules, -1), *((u, -lift) for u in unless))

    def _fall(self, rules: Patterns, sign: int) -> tuple[Term, Term]:
        """What the moves take off each rule's confidence slack."""
        whole, antecedent = self.lowered[rules.whole], self.lowered[rules.antecedent]
        return (whole, sign * rules.bottom), (antecedent, -sign * rules.top)


def _lowered(program: Program, board: Board, moves: Ints, taken: Ints) -> tuple[Ints, Ints]:
    """The column that says how far each itemset falls, and the most that it can.

    Cells that the same moves hit share a column, which is 1 if any of those moves is taken.
    """
    lots = board.move_lot[moves]
    by_lot = np.argsort(lots, kind="stable")
    bit = np.empty_like(moves)
    bit[by_lot] = ahead(lots[by_lot], np.ones_like(moves))
    places, starts = board.hits_of(moves)
    hitter = np.repeat(np.arange(len(moves)), np.diff(starts, append=len(places)))
    cells, first_hit, cell = np.unique(
        board.hit_cell[places], return_index=True, return_inverse=True
    )
    masks = np.zeros(len(cells), np.int64)
    np.bitwise_or.at(masks, cell, 1 << bit[hitter])
    groups, group = np.unique([lots[hitter[first_hit]], masks], axis=1, return_inverse=True)
    group = group.ravel()

    is_hit = program.columns(groups.shape[1], whole=False)
    member_of, member = np.divmod(np.unique(group[cell] * len(moves) + hitter), len(moves))
    program.at_most(0, (taken[member], 1), (is_hit[member_of], -1))
    program.at_most(0, (is_hit, 1), (member_of, taken[member], -1))

    itemset = board.cell_itemset[cells]
    most = totals(itemset, board.cell_size[cells], len(board.headroom))
    lowered = program.columns(len(most), most, whole=False)
    program.at_most(0, (lowered, -1), (itemset, is_hit[group], 1), equal=True)
    return lowered, most


def _limit_emptying(program: Program, board: Board, moves: Ints, taken: Ints, most: int) -> None:
    emptied = program.columns(len(board.lot_size), board.may_empty)
    program.at_most(board.lot_length - 1, (board.move_lot[moves], taken, 1), (emptied, -1))
    program.at_most([most], (0 * emptied, emptied, 1))
