"""The two halves of an exchange: undo the costliest moves, and take the cheapest needed ones.

Each bound of each secret has a *credit*: what progress on it has cost lately. A move's net cost is
the price of what it endangers, less the credits of all the secrets that it serves. So a move that
serves several secrets is preferred.
"""

import numpy as np

from ppdm_sql.hiding.problem.arrays import STEP, Flags, Floats, Ints, ahead, firsts, totals
from ppdm_sql.hiding.problem.state import PlanState

# A credit closes the gap to the latest cost by one over this number each round.
_CREDIT_INERTIA = 3
# Secrets that undo each other's edits would raise each other's credits without end.
_HIGHEST_CREDIT = 2**40
# A narrowed search keeps, for each bound, this many baskets for each one needed, and some to spare.
_CHOICE = 3
_SPARE_CHOICE = 20
_WORK_PER_CALL = 30_000
_WORK_PER_SORTED = 20


class LocalSearch:
    def __init__(self, state: PlanState) -> None:
        self.state, self.arrays, self.links = state, state.arrays, state.arrays.links
        self.secret = self.links.bound % len(self.arrays.secrets)
        self.size = self.arrays.move_size[self.links.move]
        self.shape = len(self.arrays.secrets.bounds), len(self.arrays.secrets)
        self.credits = np.zeros(self.shape, np.int64).ravel()
        self.fee = 0
        """What any removal costs, even a harmless one."""
        self.on_offer = np.arange(len(self.secret))
        self.calls = 0

    def undo_costliest(self, prices: Ints, share: float) -> None:
        """Undo that share of each secret's moves, and more if it is hidden deeper than needed."""
        state, links = self.state, self.links
        needs = state.needs()
        serving = np.flatnonzero(state.taken[links.move] & _least(needs)[links.bound])
        # A move counts towards the quota of the bound with the highest credit among those that it
        # serves. Bounds are ranked from 1, and a move that serves none has owner 0.
        ranks = np.argsort(np.argsort(self.credits, kind="stable")) + 1
        owners = np.zeros(len(state.taken), np.int64)
        np.maximum.at(owners, links.move[serving], ranks[links.bound[serving]])
        moves = np.flatnonzero(state.taken)
        costs = self._net_costs(prices, moves, taken=True)
        order = np.lexsort((-costs, owners[moves]))
        moves, costs = moves[order], costs[order]
        owner, sizes = owners[moves], self.arrays.move_size[moves]
        quotas = 1 + share * totals(owner, sizes, len(ranks) + 1)
        quotas[ranks] += np.maximum(-needs.ravel(), 0) / (2 * STEP)
        # A group that only partly fits its quota is undone in that share of the calls.
        self.calls += 1
        dither = (owner * 40503 + self.calls * 25033) % 2**16 / 2**16
        undone = ahead(owner, sizes) + sizes * dither < quotas[owner]
        state.undo(self._one_per_group(moves[undone], -costs[undone]))

    def narrow(self, prices: Ints) -> None:
        """Until the next call, offer only the cheapest links and those of edited cells."""
        kept = self.state.hits[self.links.cell] > 0
        offered, _ = self._ranked(prices, np.flatnonzero(~kept))
        need = np.maximum(self.state.needs().min(axis=0), 0) // STEP
        room = _CHOICE * need[self.secret[offered]] + _SPARE_CHOICE
        kept[offered[ahead(self.links.bound[offered], self.size[offered]) < room]] = True
        self.on_offer = np.flatnonzero(kept)

    def take_cheapest(self, prices: Ints) -> None:
        """Take moves until every secret is hidden or has none left."""
        first_paid = np.zeros_like(self.credits)
        while (paid := self._take_once(prices)) is not None:
            first_paid = np.where(first_paid > 0, first_paid, paid)
        self.credits += (np.minimum(first_paid, _HIGHEST_CREDIT) - self.credits) // _CREDIT_INERTIA

    def _take_once(self, prices: Ints) -> Ints | None:
        """Serve each exposed secret by its cheapest bound. Returns each bound's highest cost."""
        links, bounds, needs = self.links, len(self.credits), self.state.needs()
        if not len(offered := self._available(needs)):
            return None
        offered, costs = self._ranked(prices, offered)
        places = links.bound[offered] << 32 | links.cell[offered]
        cheapest = np.sort(np.unique(places, return_index=True)[1])
        offered, costs = offered[cheapest], costs[cheapest]
        bound, progress = links.bound[offered], links.progress[offered] * self.size[offered]
        wanted = ahead(bound, progress) < needs.ravel()[bound]
        offered, costs, bound, progress = (
            part[wanted] for part in (offered, costs, bound, progress)
        )
        spent = np.bincount(bound, np.maximum(costs, self.fee) * progress.astype(float), bounds)
        missing = np.maximum(needs.ravel() - totals(bound, progress, bounds), 0)
        outlays = np.where(spent > 0, spent + missing * 2.0**50, np.inf)
        chosen = _least(outlays.reshape(self.shape))[bound]
        self.state.take(self._one_per_group(links.move[offered[chosen]], costs[chosen]))
        paid = np.zeros(bounds, np.int64)
        np.maximum.at(paid, bound[chosen], costs[chosen])
        return paid

    def _available(self, needs: Ints) -> Ints:
        """The links of exposed secrets: those on offer that are not too large, or else all."""
        links, hits, is_open = self.links, self.state.hits, needs.min(axis=0) > 0
        offered = self.on_offer[is_open[self.secret[self.on_offer]]]
        offered = offered[hits[links.cell[offered]] == 0]
        excess = (self.size[offered] - 1) * links.progress[offered]
        fitting: Ints = offered[excess < needs.ravel()[links.bound[offered]]]
        if len(fitting) or not is_open.any():
            return fitting
        return np.flatnonzero(is_open[self.secret] & (hits[links.cell] == 0))

    def _ranked(self, prices: Ints, offered: Ints) -> tuple[Ints, Ints]:
        """The links by bound, cheapest first, and what a step of progress costs on each."""
        links = self.links
        asked = np.zeros(len(self.state.taken), bool)
        asked[links.move[offered]] = True
        net = np.zeros(len(asked), np.int64)
        net[asked] = self._net_costs(prices, np.flatnonzero(asked), taken=False)
        own_credit = self.credits.reshape(self.shape).sum(axis=0)[self.secret[offered]]
        costs = net[links.move[offered]] * STEP // links.progress[offered] + own_credit
        order = np.lexsort((costs, links.bound[offered]))
        self.state.work += _WORK_PER_SORTED * len(order)
        return offered[order], costs[order]

    def _net_costs(self, prices: Ints, moves: Ints, *, taken: bool) -> Ints:
        secrets = self.arrays.secrets
        prices = prices.copy()
        for credits, share in zip(self.credits.reshape(self.shape), secrets.shares, strict=True):
            prices[secrets.whole] -= credits
            if share is not None:
                prices[secrets.antecedent] += (credits * share).astype(np.int64)
        self.state.work += _WORK_PER_CALL + _WORK_PER_SORTED * len(moves)
        return self.state.costs(prices, moves, taken=taken) + self.fee

    def _one_per_group(self, moves: Ints, costs: Ints) -> Ints:
        """The cheapest of each group: a move changes what the others in its group would cost."""
        groups = self.arrays.move_group[moves]
        order = np.lexsort((costs, groups))
        return moves[order[firsts(groups[order])]]


def _least(by_bound: Ints | Floats) -> Flags:
    """By bound: whether it has the smallest figure among those of its secret."""
    flags: Flags = (np.arange(len(by_bound))[:, None] == by_bound.argmin(axis=0)).ravel()
    return flags
