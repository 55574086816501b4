"""What it costs to lower each itemset's count by one.

A pattern breaks all at once, at its threshold, so the number of broken patterns has no slope for a
search to follow. Each such step is therefore smoothed, over a width that grows with how far its
counts have fallen, and an itemset's price is the slope of the sum. The price peaks at a threshold
and fades on both sides, so a pattern that is far beyond saving no longer affects the plan.
Only +, -, * and / are used on floats, and those give the same bits on every machine.
"""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppdm_sql.hiding.problem.arrays import STEP, Floats, Ints, Patterns, totals
from ppdm_sql.hiding.problem.state import UNIT, PlanState

_LEAST_SMOOTHING = 0.4
# When rules are counted, a lost itemset only breaks ties.
_ITEMSET_STAKE = 1 / 512
_MEMORY = 0.8
_HEAVIEST = 2.0**14


class Pricer:
    def __init__(self, state: PlanState) -> None:
        self.state = state
        arrays = state.arrays
        self.stakes = arrays.stakes + arrays.is_mined * _ITEMSET_STAKE
        self.guards = np.full(len(arrays.protected), 4.0)
        """The weight of each protected pattern. It doubles whenever the pattern is found broken."""
        self.hidden = arrays.secrets[~arrays.secrets.minable(state.lowered)]
        """The secrets that were hidden from the start. They are priced as ghosts would be."""
        self.caution = 0.5
        """Steps are shifted by this share of their width, so that plans stop short of them."""
        self.usual = _even_spread(state)
        """By itemset: how far recent plans have lowered it."""

    def observe(self) -> None:
        lowered = self.state.lowered
        self.usual = _MEMORY * self.usual + (1 - _MEMORY) * lowered
        broken = ~self.state.arrays.protected.minable(lowered)
        self.guards = np.minimum(self.guards * (1 + broken), _HEAVIEST)

    def prices(self, smoothing: float, shift: float = 0) -> Ints:
        """The slope at `shift` removals before the present counts."""
        arrays, lowered = self.state.arrays, self.state.lowered
        width = _LEAST_SMOOTHING + smoothing * self.usual
        slope = smooth_step(arrays.headroom - lowered + 0.5 + shift + self.caution * width, width)[
            1
        ]
        prices = _whole(slope * self.stakes)
        if len(arrays.rules):
            prices += self._slopes(arrays.rules, arrays.rule_weights, smoothing, shift)
        if len(self.hidden):
            prices += self._slopes(self.hidden, np.full(len(self.hidden), -1.0), smoothing, shift)
        if len(arrays.protected):
            prices += self._slopes(arrays.protected, self.guards, smoothing, shift, gives_up=False)
        self.state.work += 2 * len(prices) + 5 * len(arrays.rules)
        return prices

    def _slopes(
        self,
        rules: Patterns,
        weights: Floats,
        smoothing: float,
        shift: float,
        *,
        gives_up: bool = True,
    ) -> Ints:
        """A rule is worth its weight while it reaches all of its bounds."""
        size, own_width = len(self.usual), _LEAST_SMOOTHING + smoothing * self.usual[rules.whole]
        steps, slacks = [], rules.slack(self.state.lowered)
        for bound, share, slack in zip(rules.bounds, rules.shares, slacks, strict=True):
            distance = ((slack if gives_up else np.maximum(slack, 0)) + 0.5) / bound.on_count
            if share is None:
                steps.append(smooth_step(distance + shift + self.caution * own_width, own_width))
                continue
            other_width = _LEAST_SMOOTHING + smoothing * share * self.usual[rules.antecedent]
            width = np.maximum(own_width, other_width)
            # A true rule is lost as its own count falls. A ghost appears as its antecedent's does.
            nudge = np.where(
                weights > 0, shift + self.caution * width, -shift * share - self.caution * width
            )
            steps.append(smooth_step(distance + nudge, width))
        own, given_back = np.zeros(len(rules)), np.zeros(size, np.int64)
        for number, share in enumerate(rules.shares):
            others = (height for other, (height, _) in enumerate(steps) if other != number)
            slope = steps[number][1] * reduce(np.multiply, others, weights)
            own += slope
            if share is not None:
                given_back += totals(rules.antecedent, _whole(slope * share), size)
        return totals(rules.whole, _whole(own), size) - given_back


def smooth_step(slack: NDArray[Any], width: Floats | float) -> tuple[Floats, Floats]:
    """A step from 0 to 1 with long tails, and its slope."""
    inverse = 0.5 / (width + np.abs(slack))
    return 0.5 + slack * inverse, 2 * width * inverse * inverse


def _whole(prices: Floats) -> Ints:
    return (prices * UNIT).astype(np.int64)


def _even_spread(state: PlanState) -> Floats:
    """How far each itemset would fall if every secret spread its need over all of its moves."""
    arrays = state.arrays
    secret, move = arrays.links.bound % len(arrays.secrets), arrays.links.move
    choice = np.maximum(totals(secret, arrays.move_size[move], len(arrays.secrets)), 1)
    share = np.maximum(state.needs().min(axis=0), 0) * STEP // choice
    by_move = totals(move, share[secret], len(arrays.move_group)) * arrays.move_size
    by_hit = np.repeat(by_move, arrays.move_hits)
    return totals(arrays.cell_itemset[arrays.hit_cell], by_hit, len(arrays.headroom)) / STEP**2
