"""Cutting classes in two, again and again, for as long as both halves meet the demands.

All classes are cut at once. Each tries one cut in each column and takes the one that loses least.
"""

import numpy as np

from ppdm_sql.tables.arrays import Bools, Floats, Ints
from ppdm_sql.tables.hierarchies import Hierarchy
from ppdm_sql.tables.lattice import Problem, price

# Between cuts that lose the same, the more even one wins.
_BALANCE = 1e-4


def cut(problem: Problem, profiles: Ints, classes: Ints) -> tuple[Ints, float]:
    """From each person's profile and class: finer classes, and their loss."""
    people = np.argsort(classes, kind="stable")
    sizes: Ints = np.bincount(classes)
    leaves = problem.leaves.astype(np.int32)[:, profiles[people]]
    prices = _price(problem, leaves, sizes)
    final, closed, loss = np.empty_like(classes), 0, 0.0
    growing = np.ones(len(sizes), bool)
    while True:
        growing &= (sizes >= 2 * problem.demands.k) & (prices > 0)
        stays, done = np.repeat(growing, sizes), sizes[~growing]
        final[people[~stays]] = closed + np.repeat(np.arange(len(done)), done)
        closed, loss = closed + len(done), loss + float(prices[~growing].sum())
        if not growing.any():
            return final, loss
        people, leaves = people[stays], leaves[:, stays]
        order, sizes, prices, growing = _halve(
            problem, profiles[people], leaves, sizes[growing], prices[growing]
        )
        people, leaves = people[order], leaves[:, order]


def _halve(
    problem: Problem, profiles: Ints, leaves: Ints, sizes: Ints, prices: Floats
) -> tuple[Ints, Ints, Floats, Bools]:
    """People come class by class. Gives their new order, and each new class's size and price,
    and whether it came of a cut."""
    demands, owner = problem.demands, np.repeat(np.arange(len(sizes)), sizes)
    best_order = np.arange(len(owner))
    best_sizes = np.column_stack([sizes, np.zeros_like(sizes)])
    best_prices = np.column_stack([prices, np.zeros_like(prices)])
    # Even a cut that gains nothing is taken: among many siblings, only later cuts gain.
    to_beat = np.full(len(sizes), np.inf)
    for hierarchy, column in zip(problem.hierarchies, leaves, strict=True):
        order = _stable_order(owner * hierarchy.size + column)
        boundary = _boundary(hierarchy, column[order], sizes)
        # A side that is too small borrows the nearest people of the other.
        first = boundary.clip(demands.k, sizes - demands.k)
        halves = np.column_stack([first, sizes - first])
        offers = _price(problem, leaves.take(order, axis=1), halves.ravel()).reshape(-1, 2)
        merit = offers.sum(axis=1) + _BALANCE * abs(2 * first - sizes) / sizes
        better = (boundary > 0) & (merit < to_beat)
        if not demands.size_suffices:
            groups = np.repeat(np.arange(halves.size), halves.ravel())
            met = demands.met(groups, profiles[order])
            better &= met.reshape(-1, 2).all(axis=1)
        best_sizes[better], best_prices[better] = halves[better], offers[better]
        to_beat[better] = merit[better]
        best_order = np.where(better[owner], order, best_order)
    real = best_sizes > 0
    return best_order, best_sizes[real], best_prices[real], np.repeat(real[:, 1], real.sum(axis=1))


def _stable_order(keys: Ints) -> Ints:
    bits = len(keys).bit_length()
    if int(keys.max()).bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    # Sorting the place along with the key is a stable sort at the speed of a plain one.
    return np.sort(keys << bits | np.arange(len(keys))) & ((1 << bits) - 1)


def _boundary(hierarchy: Hierarchy, leaves: Ints, sizes: Ints) -> Ints:
    """In each class of sorted leaves, the highest boundary nearest to the middle, or 0."""
    ends = np.cumsum(sizes)
    changes = np.append(False, leaves[1:] != leaves[:-1])
    changes[ends[:-1]] = False
    at = np.flatnonzero(changes)
    owner = np.searchsorted(ends, at, side="right")
    before, room = at - (ends - sizes)[owner], int(sizes.max()) + 1
    merit = hierarchy.height(leaves[at - 1], leaves[at]) * room - abs(2 * before - sizes[owner])
    best = np.zeros_like(sizes)
    np.maximum.at(best, owner, merit * room + before)
    return best % room


def _price(problem: Problem, leaves: Ints, sizes: Ints) -> Floats:
    starts = np.cumsum(sizes) - sizes
    lows, highs = (end.reduceat(leaves, starts, axis=1) for end in (np.minimum, np.maximum))
    return price(problem.hierarchies, lows, highs, sizes)
