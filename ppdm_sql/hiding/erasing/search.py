"""The search for a plan: edit the victims in turn, wherever that lowers a smooth cost.

The cost is the smoothed harm, a fee for each edited line, and a penalty for each limit that is
over. Penalties start low, so the cheapest edits come first, and rise until the limits hold: it is
an augmented Lagrangian. An edit that has become dear or needless is undone by the same rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
from threadpoolctl import threadpool_limits

from ppdm_sql.hiding.erasing.harm import Watched
from ppdm_sql.hiding.erasing.limits import Limit, Reading
from ppdm_sql.hiding.erasing.lines import Flags, Lines
from ppdm_sql.hiding.erasing.picking import Model, pick
from ppdm_sql.hiding.erasing.transfers import Move
from ppdm_sql.mining.evidence import Floats, Ints
from ppdm_sql.model.feedback import progress

# What an edited line costs, in broken patterns, and as a share of what a typical edit breaks.
_FEE, _FEE_IN_DENSE_DATA = 0.04, 0.35
_FIRST_SMOOTHING, _LAST_SMOOTHING = 0.5, 0.05
_FIRST_PRICE = 0.1
_DEAREST = 1e9
_LEAST_OFFERS = 1500
_STEPS = 3
_SAMPLED = 4
# Where many patterns are watched, or many baskets offered, there are fewer rounds.
_FEWEST_ROUNDS, _MOST_ROUNDS, _WORK = 5, 12, 1_500_000
_WORK_PER_OFFER = 5
# The search then goes on while limits are broken, unless this many rounds bring no progress.
_PATIENCE = 5


@dataclass(frozen=True, order=True)
class Score:
    """Less is better, and each field outweighs the later ones."""

    missing: float
    """The baskets by which the broken musts are over."""
    cost: float


class Search:
    def __init__(
        self, lines: Lines, watched: Watched, limits: Sequence[Limit], random: np.random.Generator
    ) -> None:
        self.lines, self.watched, self.limits, self.random = lines, watched, limits, random
        self._readings: list[Reading] = [limit.read() for limit in limits]
        sizes = [len(reading.over) for reading in self._readings]
        self._first_row = np.cumsum([0, *sizes])
        # One more row, which is never over, stands for the baskets outside a limit's slices.
        self._wished = np.repeat([limit.worth for limit in limits] + [0], [*sizes, 1])

    def run(self, transfers: Sequence[Move]) -> list[Limit]:
        """Leave the lines in the best state found, and return the musts that it still breaks."""
        # The products are small. More threads would only wait, and could round differently.
        with threadpool_limits(1, "blas"):
            return self._run(transfers)

    def _run(self, transfers: Sequence[Move]) -> list[Limit]:
        self._recount(range(len(self.limits)))
        self._room = np.zeros(len(self._wished))
        """By row: how much further inside its limit the search aims, since it kept straying out."""
        over = self._over()
        usual = max([1, *(self._usual_harm(transfer) for transfer in transfers[:_SAMPLED])])
        self._fee = _FEE + _FEE_IN_DENSE_DATA * (usual - 1)
        self._worth = np.minimum(self._wished * usual, _DEAREST)
        self._price = np.zeros_like(over)
        self._stiffness = _FIRST_PRICE * usual / np.maximum(np.abs(over) / 4, 2)
        work = sum(
            len(one.affected.rules.whole) + _WORK_PER_OFFER * _offers(over) for one in transfers
        )
        rounds = min(max(_WORK // max(work, 1), _FEWEST_ROUNDS), _MOST_ROUNDS)
        best, kept, fruitless = self._score(), self._snapshot(), 0
        for turn in count(1):
            progress("Erasing", min(turn, rounds), rounds)
            done = min(1, (turn - 1) / (rounds - 1))
            smoothing = _FIRST_SMOOTHING * (_LAST_SMOOTHING / _FIRST_SMOOTHING) ** done
            for transfer in transfers:
                self._visit(transfer, smoothing, only_repairs=turn > rounds)
            self._recount(range(len(self.limits)))
            score = self._score()
            fruitless = 0 if score.missing < 0.95 * best.missing else fruitless + 1
            if score < best:
                best, kept = score, self._snapshot()
            if done == 1 and (
                not best.missing or fruitless >= _PATIENCE + (best.missing < 50) * 10
            ):
                break
            before, over = over, self._over()
            self._price = self._prices(over)
            # A row that hardly improves is priced far too low.
            slowness = (over > 0.5) * (1 * (over > before / 3) + 2 * (over > 0.8 * before))
            self._stiffness = np.minimum(self._stiffness * 1.6**slowness, _DEAREST)
            self._room += (turn >= rounds - 1) * self._is_broken() * (over < 10)
        self.lines.return_to(kept[0])
        self.watched.counts[:] = kept[1]
        self._recount(range(len(self.limits)))
        pairs = zip(self.limits, self._readings, strict=True)
        return [x for x, read in pairs if x.worth == np.inf and read.is_broken.any()]

    def _visit(self, transfer: Move, smoothing: float, *, only_repairs: bool) -> None:
        numbers = [
            n for n, x in enumerate(self.limits) if transfer.changing[list(x.tracker.items)].any()
        ]
        self._recount(numbers)
        over = self._over()
        own = np.concatenate([[0], *(over[slice(*self._first_row[n : n + 2])] for n in numbers)])
        if only_repairs and not any(self._readings[n].is_broken.any() for n in numbers):
            return
        urgency = partial(self._urgency, transfer, numbers, self._prices(over))
        offers = transfer.offers(urgency, _offers(own), self.random)
        if not len(offers.baskets):
            return
        tracked = len(self.lines.tracked)
        rows, slopes = self._slopes(
            numbers, offers.baskets, offers.before[:tracked], offers.after[:tracked]
        )
        effects = transfer.affected.effects(offers.before, offers.after)
        counts, is_free = self.watched.counts.copy(), np.ones(len(offers.baskets), bool)
        picked = []
        for step in range(50 * _STEPS):
            model = Model(
                effects,
                *transfer.affected.prices(counts, smoothing),
                self._fee * offers.edits,
                rows,
                slopes,
                self._price + self._stiffness * over,
                self._stiffness,
                self._worth,
            )
            chosen, is_full = pick(model, offers, is_free, paired=transfer.is_paired)
            picked.append(chosen)
            is_free[chosen.ravel()] = False
            counts[transfer.affected.numbers] += effects[chosen.ravel()].sum(axis=0).astype(int)
            over = over + np.bincount(rows[chosen].ravel(), slopes[chosen].ravel(), len(over))
            if chosen.size < 8 or (step + 1 >= _STEPS and not is_full):
                break
        if (chosen := np.concatenate(picked).ravel()).size:
            is_donor = chosen < offers.donors
            transfer.apply(offers.baskets[chosen[is_donor]], offers.baskets[chosen[~is_donor]])

    def _usual_harm(self, transfer: Move) -> float:
        """What a typical edit costs. In dense data that is many patterns, so prices start high."""
        offers = transfer.offers(lambda donors: np.zeros(len(donors)), 64, self.random)
        effects = transfer.affected.effects(offers.before, offers.after)
        harm = effects @ transfer.affected.prices(self.watched.counts, _FIRST_SMOOTHING)[0]
        return float(np.abs(harm).sum() / max(len(harm), 1))

    def _urgency(self, transfer: Move, numbers: list[int], prices: Floats, donors: Ints) -> Floats:
        """What the limits would gain if each of these gave up the victim."""
        before = self.lines.held[:, donors] > 0
        after = before & (self.lines.tracked != transfer.victim)[:, None]
        rows, slopes = self._slopes(numbers, donors, before, after)
        gains: Floats = -(prices[rows] * slopes).sum(axis=1)
        return gains

    def _slopes(
        self, numbers: list[int], baskets: Ints, before: Flags, after: Flags
    ) -> tuple[Ints, Floats]:
        """By [basket, limit]: the row that editing the basket changes, and by how much."""
        trackers = dict.fromkeys(self.limits[n].tracker for n in numbers)
        changes = {tracker: tracker.changes(baskets, before, after) for tracker in trackers}
        rows = np.empty((len(baskets), len(numbers)), np.int64)
        slopes = np.empty(rows.shape)
        for column, n in enumerate(numbers):
            change = changes[self.limits[n].tracker]
            rows[:, column] = np.where(change.slice >= 0, self._first_row[n] + change.slice, -1)
            by_count = self._readings[n].slopes[change.slice, change.band]
            slopes[:, column] = np.einsum("bc,bc->b", by_count, change.counts) * (change.slice >= 0)
        return rows % len(self._worth), slopes

    def _recount(self, numbers: Sequence[int]) -> None:
        for tracker in dict.fromkeys(self.limits[n].tracker for n in numbers):
            tracker.recount()
        for n in numbers:
            self._readings[n] = self.limits[n].read()

    def _over(self) -> Floats:
        over: Floats = np.concatenate([*(reading.over for reading in self._readings), [0]])
        return over + self._room

    def _prices(self, over: Floats) -> Floats:
        prices: Floats = np.clip(self._price + self._stiffness * over, 0, self._worth)
        return prices

    def _is_broken(self) -> Flags:
        return np.concatenate([*(reading.is_broken for reading in self._readings), [False]])

    def _score(self) -> Score:
        over = np.maximum(self._over() - self._room, 1) * self._is_broken()
        is_must = self._wished == np.inf
        wishes = over[~is_must] @ self._worth[~is_must]
        edited = self.lines.edited()
        return Score(float(over[is_must].sum()), self.watched.harm() + wishes + self._fee * edited)

    def _snapshot(self) -> tuple[tuple[Ints, Ints], Ints]:
        return self.lines.snapshot(), self.watched.counts.copy()


def _offers(over: Floats) -> int:
    """How many donors to look at, where limits are over by so much."""
    return _LEAST_OFFERS + int(2 * over.max())
