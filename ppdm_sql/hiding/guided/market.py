"""The two halves of an exchange: selling a plan's dearest moves, and buying what is then missing.

Each goal has a *bid*, the price at which it lately bought progress. A move's net cost is what it
endangers less the bids of all the goals that it serves, which is how moves come to be shared.
"""

import numpy as np

from ppdm_sql.hiding.guided.board import STEP, Flags, Floats, Ints, ahead, firsts, totals
from ppdm_sql.hiding.guided.tally import Tally

# A bid moves one part in so many of the way to the last price paid.
_BID_INERTIA = 3
# Goals that undo each other's work outbid each other without end.
_HIGHEST_BID = 2**40
# A narrowed market keeps, for each way, this many baskets for each one needed, and some to spare.
_CHOICE = 3
_SPARE_CHOICE = 20
_WORK_PER_CALL = 30_000
_WORK_PER_SORTED = 20


class Market:
    def __init__(self, tally: Tally) -> None:
        self.tally, self.board, self.links = tally, tally.board, tally.board.links
        self.goal = self.links.way % len(self.board.goals)
        self.size = self.board.move_size[self.links.move]
        self.bids = np.zeros(2 * len(self.board.goals), np.int64)
        self.fee = 0
        """What any removal costs, even a harmless one."""
        self.on_offer = np.arange(len(self.goal))
        self.sales = 0

    def sell(self, prices: Ints, share: float) -> None:
        """Undo that share of each goal's moves, and more where it is hidden deeper than needed."""
        tally, links = self.tally, self.links
        needs = tally.needs()
        serving = np.flatnonzero(tally.taken[links.move] & _lesser(needs)[links.way])
        # A move belongs to the highest bidder that it serves. Seat 0 is for those that serve none.
        seats = np.argsort(np.argsort(self.bids, kind="stable")) + 1
        owners = np.zeros(len(tally.taken), np.int64)
        np.maximum.at(owners, links.move[serving], seats[links.way[serving]])
        moves = np.flatnonzero(tally.taken)
        costs = self._net_costs(prices, moves, taken=True)
        order = np.lexsort((-costs, owners[moves]))
        moves, costs = moves[order], costs[order]
        owner, sizes = owners[moves], self.board.move_size[moves]
        quotas = 1 + share * totals(owner, sizes, len(seats) + 1)
        quotas[seats] += np.maximum(-needs.ravel(), 0) / (2 * STEP)
        # A lot that straddles its quota goes in that share of the sales.
        self.sales += 1
        dither = (owner * 40503 + self.sales * 25033) % 2**16 / 2**16
        sold = ahead(owner, sizes) + sizes * dither < quotas[owner]
        tally.undo(self._one_per_lot(moves[sold], -costs[sold]))

    def narrow(self, prices: Ints) -> None:
        """Until the next call, offer only the cheapest links and those of edited cells."""
        kept = self.tally.hits[self.links.cell] > 0
        offered, _ = self._ranked(prices, np.flatnonzero(~kept))
        need = np.maximum(self.tally.needs().min(axis=0), 0) // STEP
        room = _CHOICE * need[self.goal[offered]] + _SPARE_CHOICE
        kept[offered[ahead(self.links.way[offered], self.size[offered]) < room]] = True
        self.on_offer = np.flatnonzero(kept)

    def buy(self, prices: Ints) -> None:
        """Take moves until every goal is hidden or has none left."""
        first_paid = np.zeros_like(self.bids)
        while (paid := self._buy_once(prices)) is not None:
            first_paid = np.where(first_paid > 0, first_paid, paid)
        self.bids += (np.minimum(first_paid, _HIGHEST_BID) - self.bids) // _BID_INERTIA

    def _buy_once(self, prices: Ints) -> Ints | None:
        """Serve each open goal in its cheaper way. Returns the highest price paid on each way."""
        links, ways, needs = self.links, len(self.bids), self.tally.needs()
        if not len(offered := self._available(needs)):
            return None
        offered, costs = self._ranked(prices, offered)
        places = links.way[offered] << 32 | links.cell[offered]
        cheapest = np.sort(np.unique(places, return_index=True)[1])
        offered, costs = offered[cheapest], costs[cheapest]
        way, progress = links.way[offered], links.progress[offered] * self.size[offered]
        wanted = ahead(way, progress) < needs.ravel()[way]
        offered, costs, way, progress = (part[wanted] for part in (offered, costs, way, progress))
        spent = np.bincount(way, np.maximum(costs, self.fee) * progress.astype(float), ways)
        missing = np.maximum(needs.ravel() - totals(way, progress, ways), 0)
        bills = np.where(spent > 0, spent + missing * 2.0**50, np.inf)
        bought = _lesser(bills.reshape(2, -1))[way]
        self.tally.take(self._one_per_lot(links.move[offered[bought]], costs[bought]))
        paid = np.zeros(ways, np.int64)
        np.maximum.at(paid, way[bought], costs[bought])
        return paid

    def _available(self, needs: Ints) -> Ints:
        """The links of open goals: those on offer that are not too large, or else all of them."""
        links, hits, is_open = self.links, self.tally.hits, needs.min(axis=0) > 0
        offered = self.on_offer[is_open[self.goal[self.on_offer]]]
        offered = offered[hits[links.cell[offered]] == 0]
        excess = (self.size[offered] - 1) * links.progress[offered]
        fitting: Ints = offered[excess < needs.ravel()[links.way[offered]]]
        if len(fitting) or not is_open.any():
            return fitting
        return np.flatnonzero(is_open[self.goal] & (hits[links.cell] == 0))

    def _ranked(self, prices: Ints, offered: Ints) -> tuple[Ints, Ints]:
        """The links by way, cheapest first, and what a step of progress costs on each."""
        links = self.links
        asked = np.zeros(len(self.tally.taken), bool)
        asked[links.move[offered]] = True
        net = np.zeros(len(asked), np.int64)
        net[asked] = self._net_costs(prices, np.flatnonzero(asked), taken=False)
        own_bid = self.bids.reshape(2, -1).sum(axis=0)[self.goal[offered]]
        costs = net[links.move[offered]] * STEP // links.progress[offered] + own_bid
        order = np.lexsort((costs, links.way[offered]))
        self.tally.work += _WORK_PER_SORTED * len(order)
        return offered[order], costs[order]

    def _net_costs(self, prices: Ints, moves: Ints, *, taken: bool) -> Ints:
        goals = self.board.goals
        by_support, by_confidence = self.bids.reshape(2, -1)
        prices = prices.copy()
        prices[goals.whole] -= by_support + by_confidence
        prices[goals.antecedent] += (by_confidence * goals.confidence).astype(np.int64)
        self.tally.work += _WORK_PER_CALL + _WORK_PER_SORTED * len(moves)
        return self.tally.costs(prices, moves, taken=taken) + self.fee

    def _one_per_lot(self, moves: Ints, costs: Ints) -> Ints:
        """The cheapest of each lot: a move changes what the others in its lot would cost."""
        lots = self.board.move_lot[moves]
        order = np.lexsort((costs, lots))
        return moves[order[firsts(lots[order])]]


def _lesser(by_way: Ints | Floats) -> Flags:
    """By way: whether it has the smaller figure of its goal's two."""
    by_confidence = by_way[1] < by_way[0]
    return np.concatenate([~by_confidence, by_confidence])
