"""Local recoding: each class is generalised only as far as its own people need.

Two searches compete, and the smaller loss wins. Bottom-up ("peeling") tries combinations of levels
from the least loss up, and makes a class of every group of the remaining people that meets the
demands. Top-down (`cutting`) does better on continuous numbers and under a tight l or t.
"""

from dataclasses import replace

import numpy as np

from ppdm_sql.model.feedback import progress
from ppdm_sql.tables.arrays import Ints, bounds, distinct, distinct_columns, totals
from ppdm_sql.tables.cutting import cut
from ppdm_sql.tables.lattice import BANDS, Lattice, Problem, price

_MOST_CHOICES = 20_000
# Work is limited by counting it, never by the clock, so the result does not depend on the machine.
_VISITS = 40_000_000
_VISITS_A_CHOICE = 1_000
_FEW_CHOICES = 20
_FEW_PEOPLE = 10_000
_COMPARISONS = 2_000_000


def recode(problem: Problem) -> Ints:
    """The class of each person."""
    lattice, profiles = Lattice(problem, _MOST_CHOICES), problem.profiles
    peeled = _absorb(problem, _peel(problem, lattice))[profiles]
    progress("Splitting classes")
    # In a complete lattice peeling misses no label, so it only falls behind by its leftovers.
    settled = lattice.complete and problem.demands.size_suffices and len(profiles) > _FEW_PEOPLE
    starts = [peeled] if settled else [peeled, np.zeros_like(peeled)]
    return min((cut(problem, profiles, start) for start in starts), key=lambda plan: plan[1])[0]


def _peel(problem: Problem, lattice: Lattice) -> Ints:
    """Each profile's class, or -1 for those left over."""
    demands, leaves, weights = problem.demands, problem.leaves, problem.weights
    classes, waiting, opened = np.full(len(weights), -1), np.arange(len(weights)), 0
    for done, band in enumerate(bands := lattice.bands()):
        progress("Forming classes", done, len(bands))
        # Where all who wait lack k or l together, so does any part of them.
        if not replace(demands, t_closeness=None).met_together(waiting, weights):
            break
        affordable = max(2, _VISITS // BANDS // (len(waiting) + _VISITS_A_CHOICE))
        # A long search for a few people gains little.
        for choice in np.sort(
            band[: min(affordable, _FEW_CHOICES + int(weights.sum()) // demands.k)]
        ):
            if not len(waiting):
                return classes
            cells = lattice.cells(choice, leaves)
            full = demands.met(cells, waiting, weights)
            if full.any():
                taken = full[cells]
                classes[waiting[taken]] = opened + (np.cumsum(full) - 1)[cells[taken]]
                opened += int(full.sum())
                waiting, leaves, weights = waiting[~taken], leaves[:, ~taken], weights[~taken]
    return classes


def _absorb(problem: Problem, classes: Ints) -> Ints:
    """Put each leftover into the class that it costs least, and pool the classes that then fail."""
    if (classes < 0).all():
        return np.zeros_like(classes)
    if (classes >= 0).all():
        return classes
    weights, left = problem.weights, np.flatnonzero(classes < 0)
    placed = np.flatnonzero(classes >= 0)
    sizes = totals(classes[placed], weights[placed])
    spans = [bounds(classes[placed], leaves[placed]) for leaves in problem.leaves]
    lows, highs = (np.array(ends) for ends in zip(*spans, strict=True))
    prices = price(problem.hierarchies, lows, highs, sizes)
    near = _nearby(lows, problem.leaves[:, left])
    own = problem.leaves[:, left, None]
    widened = price(
        problem.hierarchies,
        np.minimum(lows[:, near], own),
        np.maximum(highs[:, near], own),
        sizes[near] + weights[left, None],
    )
    classes[left] = near[np.arange(len(left)), (widened - prices[near]).argmin(axis=1)]
    met = problem.demands.met(classes, np.arange(len(classes)), weights)
    if not met.all():
        dearest = np.argsort(-prices / sizes, kind="stable")
        pool = problem.demands.complete(~met[classes], classes, dearest[met[dearest]], weights)
        classes[pool] = len(met)
    return distinct(classes)


def _nearby(corners: Ints, leaves: Ints) -> Ints:
    """For each profile the classes to try: all, or those beside it in lexical order."""
    count = corners.shape[1]
    width = min(count, max(2, _COMPARISONS // leaves.shape[1]))
    ranks = distinct_columns(np.hstack([corners, leaves]))
    order = np.argsort(ranks[:count], kind="stable")
    first = (np.searchsorted(ranks[order], ranks[count:]) - width // 2).clip(0, count - width)
    return np.asarray(order[first[:, None] + np.arange(width)])
