"""Refine a plan by exchange: undo its dearest moves, price again, and buy what is missing.

Each goal has a *bid*, the price at which it last bought progress. A move's net cost is what it
endangers less the bids of all the goals that it serves, which is how moves come to be shared.
Over a run the exchanges get smaller and the prices sharper. The best exact score is kept.
"""

from itertools import accumulate, cycle, repeat
from operator import mul

import numpy as np

from ppdm_sql.hiding.guided.board import STEP, Flags, Ints, ahead, firsts, totals
from ppdm_sql.hiding.guided.prices import Pricer
from ppdm_sql.hiding.guided.tally import UNIT, Score

_STAGES = 48
_FIRST_SHARE = 0.7
_SHARE_DECAY = 0.9
_FIRST_BLURS = (0.3, 0.1, 0.6)
_BLUR_DECAY = 0.93
_NARROW_EVERY = 6
_CHOICE = 3
_SPARE_CHOICE = 20
_BID_INERTIA = 3
_PRICE_INERTIA = 3
_LEAST_WORK = 25000000.0
_WORK_PER_BROKEN = 2e6
_MOST_WORK = 250e6
_WORK_PER_CALL = 30000
_FEE_DIVISOR = 64
_REVERT = 0
_PATIENCE = 4
_TRIM = 2
_EXTRA = 1


class Exchange:
    def __init__(self, pricer: Pricer) -> None:
        self.pricer, self.tally = pricer, pricer.tally
        self.board, self.links = pricer.tally.board, pricer.tally.board.links
        self.goal = self.links.way % len(self.board.goals)
        self.size = self.board.move_size[self.links.move]
        self.bids = np.zeros(2 * len(self.board.goals), np.int64)
        self.shortlist = np.arange(len(self.goal))
        self.best, self.best_taken = self.tally.score(), self.tally.taken.copy()
        self.rounds = 0
        self.fee = 0

    def refine(self) -> tuple[Score, Flags]:
        idle = spent = 0
        for run, blur in enumerate(cycle(_FIRST_BLURS)):
            left = self._allowance() - self.tally.work
            if run and (left < spent / 2 or idle == _PATIENCE):
                break
            before, start = self.best, self.tally.work
            self._run(blur, max(left, _LEAST_WORK))
            spent = self.tally.work - start
            idle = 0 if self.best[:4] < before[:4] else idle + 1
            if self.best.is_sound and not self.best.broken:
                break
        return self.best, self.best_taken

    def _allowance(self) -> float:
        return min(_LEAST_WORK + _WORK_PER_BROKEN * self.best.broken, _MOST_WORK)

    def _run(self, blur: float, allowance: float) -> None:
        tally, pricer, start = self.tally, self.pricer, self.tally.work
        tally.reset(self.best_taken)
        self.fee = (
            UNIT * (_FEE_DIVISOR + self.best.broken) // (_FEE_DIVISOR * (self.best.removed + 1)) + 1
        )
        shares = list(accumulate(repeat(_SHARE_DECAY, _STAGES - 1), mul, initial=_FIRST_SHARE))
        blurs = list(accumulate(repeat(_BLUR_DECAY, _STAGES - 1), mul, initial=blur))
        usual = pricer.prices(blur)
        stage = done = 0
        while stage < _STAGES:
            share, blur = shares[stage], blurs[stage]
            pricer.observe()
            prices = pricer.prices(blur, 0.5)
            usual += (prices - usual) // _PRICE_INERTIA
            self._sell((usual + prices) // 2, share)
            prices = (usual + pricer.prices(blur, -0.5)) // 2
            if done % _NARROW_EVERY == 0:
                self._narrow(prices, share)
            self._buy(prices, bidding=True)
            while self._buy(prices, bidding=False):
                pass
            if (score := tally.score()) < self.best:
                self.best, self.best_taken = score, tally.taken.copy()
            elif _REVERT and score.broken > self.best.broken * (1 + _REVERT * (1 + share * 10)) + 3:
                tally.reset(self.best_taken)
            done += 1
            self.rounds += 1
            stage = max(stage + 1, int((tally.work - start) * _STAGES / allowance))

    def _net_costs(self, prices: Ints, moves: Ints, *, taken: bool) -> Ints:
        goals = self.board.goals
        by_support, by_confidence = self.bids.reshape(2, -1)
        prices = prices.copy()
        prices[goals.whole] -= by_support + by_confidence
        prices[goals.antecedent] += (by_confidence * goals.confidence).astype(np.int64)
        self.tally.work += _WORK_PER_CALL + 20 * len(moves)
        return self.tally.costs(prices, moves, taken=taken) + self.fee

    def _sell(self, prices: Ints, share: float) -> None:
        """Undo each goal's dearest moves, and more of them where it is hidden too deep."""
        tally, links, ways = self.tally, self.links, len(self.bids)
        needs = tally.needs()
        in_use = _chosen(needs)
        serving = np.flatnonzero(tally.taken[links.move] & in_use[links.way])
        # A move belongs to the highest bidder that it serves.
        rank = np.argsort(np.argsort(self.bids, kind="stable"))
        owner = np.full(len(tally.taken), -1)
        np.maximum.at(owner, links.move[serving], rank[links.way[serving]])
        moves = np.flatnonzero(tally.taken)
        costs = self._net_costs(prices, moves, taken=True)
        order = np.lexsort((-costs, owner[moves]))
        moves, costs = moves[order], costs[order]
        owner, sizes = owner[moves] + 1, self.board.move_size[moves]
        quota = totals(owner, sizes, ways + 1) * share
        quota[rank + 1] += np.maximum(-needs.ravel(), 0) / (_TRIM * STEP)
        # A lot that straddles its quota goes in that share of the rounds.
        dither = (owner * 40503 + self.rounds * 25033) % 65536 / 65536
        sold = ahead(owner, sizes) + sizes * dither < quota[owner] + _EXTRA
        tally.undo(self._one_per_lot(moves[sold], -costs[sold]))

    def _offers(self, prices: Ints, offered: Ints) -> tuple[Ints, Ints]:
        """The links by way, cheapest first, and what each costs per step of progress."""
        links = self.links
        asked = np.zeros(len(self.tally.taken), bool)
        asked[links.move[offered]] = True
        net = np.zeros(len(asked), np.int64)
        net[asked] = self._net_costs(prices, np.flatnonzero(asked), taken=False)
        own_bid = self.bids.reshape(2, -1).sum(axis=0)[self.goal[offered]]
        costs = net[links.move[offered]] * STEP // links.progress[offered] + own_bid
        order = np.lexsort((costs, links.way[offered]))
        self.tally.work += 20 * len(order)
        return offered[order], costs[order]

    def _narrow(self, prices: Ints, share: float) -> None:
        """Until the next call, only look at the cheapest links and at those of edited cells."""
        links, tally = self.links, self.tally
        kept = tally.hits[links.cell] > 0
        offered, _ = self._offers(prices, np.flatnonzero(~kept))
        need = self.board.goals.count - self.board.goals.min_count
        need = np.maximum(tally.needs().min(axis=0), 0) // STEP
        room = _CHOICE * need[self.goal[offered]] + _SPARE_CHOICE
        kept[offered[ahead(links.way[offered], self.size[offered]) < room]] = True
        self.shortlist = np.flatnonzero(kept)

    def _buy(self, prices: Ints, *, bidding: bool) -> bool:
        """Take what the open goals need, each in its cheaper way. False if there was nothing."""
        tally, links, ways = self.tally, self.links, len(self.bids)
        needs = tally.needs()
        is_open = needs.min(axis=0) > 0
        bids = np.zeros(ways, np.int64)
        offered = self._available(is_open, needs.ravel())
        if len(offered):
            offered, costs = self._offers(prices, offered)
            cheapest = np.sort(
                np.unique(links.way[offered] << 32 | links.cell[offered], return_index=True)[1]
            )
            offered, costs = offered[cheapest], costs[cheapest]
            way, progress = links.way[offered], links.progress[offered] * self.size[offered]
            enough = ahead(way, progress) < needs.ravel()[way]
            offered, costs, way, progress = (a[enough] for a in (offered, costs, way, progress))
            spent = np.bincount(way, np.maximum(costs, self.fee) * progress.astype(float), ways)
            missing = np.maximum(needs.ravel() - totals(way, progress, ways), 0)
            bills = np.where(spent > 0, spent + missing * 2.0**50, np.inf)
            bought = _chosen(bills.reshape(2, -1))[way]
            np.maximum.at(bids, way[bought], costs[bought])
            tally.take(self._one_per_lot(links.move[offered[bought]], costs[bought]))
        if bidding:
            self.bids += (bids - self.bids) // _BID_INERTIA
        return bool(len(offered))

    def _available(self, is_open: Flags, needs: Ints) -> Ints:
        """The links of open goals: from the shortlist, and no larger than needed, if there are any."""
        links, offered = self.links, self.shortlist
        if not is_open.any():
            return offered[:0]
        offered = offered[is_open[self.goal[offered]] & (self.tally.hits[links.cell[offered]] == 0)]
        fits = (self.size[offered] - 1) * links.progress[offered] < needs[links.way[offered]]
        if fits.any():
            return offered[fits]
        return np.flatnonzero(is_open[self.goal] & (self.tally.hits[links.cell] == 0))

    def _one_per_lot(self, moves: Ints, costs: Ints) -> Ints:
        """The cheapest of each lot: a move changes what the others in its lot would cost."""
        lots = self.board.move_lot[moves]
        order = np.lexsort((costs, lots))
        return moves[order[firsts(lots[order])]]


def _chosen(by_way: Ints) -> Flags:
    """Of each goal's two ways, the one with the smaller figure."""
    by_confidence = by_way[1] < by_way[0]
    return np.concatenate([~by_confidence, by_confidence])
