"""What it costs to lower each itemset's count by one.

The number of broken patterns is a sum of steps, which has no slope to follow. So each step is
blurred over some share of what its counts have fallen, and a price is the slope of that sum.
It peaks at the threshold and fades on both sides: a pattern far beyond rescue stops steering.
Only +, -, * and / are used on floats, and those give the same bits on every machine.
"""

import numpy as np

from ppdm_sql.hiding.guided.board import STEP, Floats, Ints, Patterns, totals
from ppdm_sql.hiding.guided.tally import UNIT, Tally

_LEAST_BLUR = 0.4
# Where rules are what counts, a lost itemset only tips the balance.
_ITEMSET_STAKE = 1 / 512
_MEMORY = 0.8
_HEAVIEST = 2.0**14


class Pricer:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        board = tally.board
        self.stakes = board.stakes + board.is_mined * _ITEMSET_STAKE
        self.guards = np.full(len(board.protected), 4.0)
        """The weight of each protected pattern. It doubles whenever the pattern is found broken."""
        self.dormant = board.goals[~board.goals.minable(tally.lowered)]
        """The goals that were hidden from the start. They are priced as ghosts would be."""
        self.caution = 0.5
        """Steps are moved this share of their width, so that plans settle on the safe side."""
        self.usual = _even_spread(tally)
        """By itemset: how far recent plans have lowered it."""

    def observe(self) -> None:
        lowered = self.tally.lowered
        self.usual = _MEMORY * self.usual + (1 - _MEMORY) * lowered
        broken = ~self.tally.board.protected.minable(lowered)
        self.guards = np.minimum(self.guards * (1 + broken), _HEAVIEST)

    def prices(self, blur: float, shift: float = 0) -> Ints:
        """The slope at `shift` removals before the present counts."""
        board, lowered = self.tally.board, self.tally.lowered
        width = _LEAST_BLUR + blur * self.usual
        slope = _step(board.headroom - lowered + 0.5 + shift + self.caution * width, width)[1]
        prices = _whole(slope * self.stakes)
        if len(board.rules):
            prices += self._slopes(board.rules, board.rule_weights, blur, shift)
        if len(self.dormant):
            prices += self._slopes(self.dormant, np.full(len(self.dormant), -1.0), blur, shift)
        if len(board.protected):
            prices += self._slopes(board.protected, self.guards, blur, shift, gives_up=False)
        self.tally.work += 2 * len(prices) + 5 * len(board.rules)
        return prices

    def _slopes(
        self, rules: Patterns, weights: Floats, blur: float, shift: float, *, gives_up: bool = True
    ) -> Ints:
        """A rule is worth its weight while it is both frequent and confident."""
        support, confidence = rules.slack(self.tally.lowered)
        if not gives_up:
            support, confidence = np.maximum(support, 0), np.maximum(confidence, 0)
        share, size = rules.confidence, len(self.usual)
        width = _LEAST_BLUR + blur * self.usual[rules.whole]
        frequent, support_slope = _step(support + (0.5 + shift) + self.caution * width, width)
        width = np.maximum(width, _LEAST_BLUR + blur * share * self.usual[rules.antecedent])
        # A good rule is hurt by its own count, a ghost is raised by its antecedent's.
        nudge = np.where(
            weights > 0, shift + self.caution * width, -shift * share - self.caution * width
        )
        confident, slope = _step((confidence + 0.5) / rules.bottom + nudge, width)
        slope *= frequent * weights
        own = totals(rules.whole, _whole(support_slope * confident * weights + slope), size)
        return own - totals(rules.antecedent, _whole(slope * share), size)


def _step(slack: Floats, width: Floats) -> tuple[Floats, Floats]:
    """A step from 0 to 1 with long tails, and its slope."""
    inverse = 0.5 / (width + np.abs(slack))
    return 0.5 + slack * inverse, 2 * width * inverse * inverse


def _whole(prices: Floats) -> Ints:
    return (prices * UNIT).astype(np.int64)


def _even_spread(tally: Tally) -> Floats:
    """How far each itemset would fall if every goal spread its need over all of its moves."""
    board = tally.board
    goal, move = board.links.way % len(board.goals), board.links.move
    choice = np.maximum(totals(goal, board.move_size[move], len(board.goals)), 1)
    share = np.maximum(tally.needs().min(axis=0), 0) * STEP // choice
    by_move = totals(move, share[goal], len(board.move_lot)) * board.move_size
    by_hit = np.repeat(by_move, board.move_hits)
    return totals(board.cell_itemset[board.hit_cell], by_hit, len(board.headroom)) / STEP**2
