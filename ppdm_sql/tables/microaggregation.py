"""Microaggregation: groups of at least k people who lie close together, to share their means.

People are split into blocks, and each block is grouped by MDAV (Domingo-Ferrer and Torra). Then
each round takes one person out of every group and puts them all back at the least cost, as an
assignment problem. That finds cycles of exchanges of any length.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ppdm_sql.model.feedback import progress
from ppdm_sql.tables.arrays import Bools, Floats, Ints, distinct, runs
from ppdm_sql.tables.demands import Demands

# Work is limited by counting it, never by the clock, so the result does not depend on the machine.
_PAIRS = 400_000_000
_SMALLEST_BLOCK, _LARGEST_BLOCK = 400, 2_500
_MOST_ROUNDS = 600
_PAIRS_A_ROUND = 5_000
_FEW_FAILING = 0.05


def group(points: Floats, demands: Demands, classes: Ints) -> Ints:
    """The group of each row of `points`, within `classes` that meet the demands."""
    size = int(np.clip(_PAIRS // 10 // len(points), _SMALLEST_BLOCK, _LARGEST_BLOCK))
    size = max(size, 8 * demands.k)
    blocks = [block for run in runs(classes) for block in _blocks(points, demands, run, size)]
    pairs = sum((len(block) // demands.k) ** 2 + _PAIRS_A_ROUND for block in blocks)
    groups, opened = np.empty(len(points), np.int64), 0
    for done, people in enumerate(blocks):
        progress("Forming groups", done, len(blocks))
        block = _Block(points[people] - points[people].mean(axis=0), demands.among(people))
        found = block.improved(block.first_groups(), min(_MOST_ROUNDS, _PAIRS // 4 // pairs))
        groups[people] = opened + found
        opened += int(found.max()) + 1
    return groups


def means(points: Floats, groups: Ints) -> Floats:
    sums = [np.bincount(groups, column) for column in points.T]
    return np.asarray(np.column_stack(sums) / np.bincount(groups)[:, None])


def _along_main_axis(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    axis = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    return np.asarray(centred @ (axis * np.sign(axis[np.abs(axis).argmax()])))


def _blocks(points: Floats, demands: Demands, people: Ints, most: int) -> Iterator[Ints]:
    """Halves the people until blocks are small. Both halves must meet the demands."""
    if len(people) > most:
        people = people[np.argsort(_along_main_axis(points[people]), kind="stable")]
        ranks = np.arange(len(people))
        sides = [ranks >= len(people) // 2 // demands.k * demands.k]
        if not demands.size_suffices:
            sides.append(np.argsort(_by_value(demands.among(people), ranks)) % 2 == 1)
        for side in sides:
            if demands.met(side.astype(int), people).all():
                yield from _blocks(points, demands, people[~side], most)
                yield from _blocks(points, demands, people[side], most)
                return
    yield people


def _by_value(demands: Demands, ties: Floats | Ints) -> Ints:
    """People in the order of their sensitive values."""
    return np.lexsort([ties, *(column.codes for column in reversed(demands.sensitive))])


def _distances(points: Floats, centres: Floats) -> Floats:
    squares = np.add.outer((points**2).sum(axis=1), (centres**2).sum(axis=1))
    return np.asarray(squares - 2 * points @ centres.T)


@dataclass(frozen=True)
class _Block:
    points: Floats
    demands: Demands

    def first_groups(self) -> Ints:
        """MDAV's groups. If many fail l or t, groups that sample the sensitive values compete."""
        plans, size, count = [self._mdav()], self.demands.k, len(self.points)
        if self.demands.size_suffices:
            return plans[0]
        while self._failing(plans[-1]).mean() > _FEW_FAILING and 2 * size <= count:
            plans.append(self._stratified(size))
            size += 1 + size // 3
        return min(map(self._merged, [plans[0], *plans[1:][-2:]]), key=self._loss)

    def _failing(self, groups: Ints) -> Bools:
        return ~self.demands.met(groups, np.arange(len(groups)))

    def _loss(self, groups: Ints) -> float:
        return float(((self.points - means(self.points, groups)[groups]) ** 2).sum())

    def _mdav(self) -> Ints:
        """In turn the person furthest from the centre, and the one furthest from that person,
        take their nearest neighbours."""
        k, points = self.demands.k, self.points
        count = len(points) // k - 1
        groups, squares = np.full(len(points), count), (points**2).sum(axis=1)
        total, distances = points.sum(axis=0), squares
        for number in range(count):
            if number % 2 == 0:
                distances = squares - points @ total * (2 / (len(points) - number * k))
            first = np.where(groups == count, distances, -np.inf).argmax()
            distances = squares - 2 * (points @ points[first])
            taken = np.argpartition(distances, k)[:k]
            groups[taken], squares[taken] = number, np.inf
            total = total - points[taken].sum(axis=0)
        return groups

    def _stratified(self, size: int) -> Ints:
        """Cuts the order of the sensitive values into strata, and gives each group one of each."""
        places, count = _along_main_axis(self.points), len(self.points) // size
        order = _by_value(self.demands, places)
        groups = np.empty(len(order), np.int64)
        for stratum in np.array_split(order, size):
            groups[stratum[np.argsort(places[stratum])]] = (
                np.arange(len(stratum)) * count // len(stratum)
            )
        return groups

    def _merged(self, groups: Ints) -> Ints:
        """Each failing group joins its nearest, again and again until none fails."""
        while (failing := np.flatnonzero(self._failing(groups))).size:
            centres = means(self.points, groups)
            costs = _distances(centres[failing], centres)
            costs[np.arange(len(failing)), failing] = np.inf
            into, is_free = np.arange(len(centres)), np.ones(len(centres), bool)
            for own, other in zip(failing, costs.argmin(axis=1), strict=True):
                if is_free[own]:
                    into[own], is_free[[own, other]] = into[other], False
            groups = distinct(into[groups])
        return groups

    def improved(self, groups: Ints, rounds: int) -> Ints:
        sizes, draws = np.bincount(groups), np.random.default_rng(0)
        if len(sizes) == 1 or sizes.min() == 1:
            return groups
        starts = np.cumsum(sizes) - sizes
        for done in range(min(rounds, 2 * len(groups))):
            picked = self._one_of_each(groups, draws, done, starts, sizes)
            own = self.points[picked]
            others = (means(self.points, groups) * sizes[:, None] - own) / (sizes[:, None] - 1)
            groups = self._exchanged(groups, picked, _distances(own, others) * (1 - 1 / sizes))
        return groups

    def _one_of_each(
        self, groups: Ints, draws: np.random.Generator, turn: int, starts: Ints, sizes: Ints
    ) -> Ints:
        """Under l or t, every other round picks people of like sensitive values."""
        ties = draws.random(len(groups))
        if turn % 2 and not self.demands.size_suffices:
            ties = np.argsort(_by_value(self.demands, ties)) / len(groups)
        places: Ints = starts + (draws.random() * sizes).astype(int)
        return np.argsort(groups + ties)[places]

    def _exchanged(self, groups: Ints, picked: Ints, costs: Floats) -> Ints:
        """`picked[n]` is of group n. A cycle of exchanges that breaks l or t is not made."""
        moved, sources = groups.copy(), np.arange(len(picked))
        moved[picked] = targets = linear_sum_assignment(costs)[1]
        if self.demands.size_suffices or not (failing := self._failing(moved)).any():
            return moved
        links = coo_array((np.ones(len(picked)), (sources, targets)))
        cycles = connected_components(links, directed=False)[1]
        moved[picked] = np.where(np.isin(cycles, cycles[failing]), sources, targets)
        return moved
