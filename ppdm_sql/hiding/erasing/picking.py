"""Picking a batch of offers, one at a time, under a quadratic model of the cost."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ppdm_sql.hiding.erasing.lines import Flags
from ppdm_sql.hiding.erasing.transfers import Offers
from ppdm_sql.mining.evidence import Floats, Ints

_BATCH = 128
_RECEIVERS_A_DONOR = 16
_LEAST_GAIN = 5e-4
_MOST_SHARED = 512


@dataclass(frozen=True)
class Model:
    effects: sparse.csr_array
    """By [offer, itemset]: the change in the itemset's count."""
    prices: Floats
    bends: Floats
    """By itemset: the first and the second derivative of the harm."""
    fees: Floats
    rows: Ints
    slopes: Floats
    """By [offer, limit]: the limit's row that the offer changes, and by how much."""
    pressure: Floats
    """By row: the price of going over by one more basket. Below zero there is room."""
    stiffness: Floats
    worth: Floats


def pick(model: Model, offers: Offers, is_free: Flags, *, paired: bool) -> tuple[Ints, bool]:
    """The offers to take, one choice a row, and whether a larger batch would have taken more."""
    harm = model.effects @ model.prices.astype(np.float32) + model.fees
    costs = harm + (model.pressure.clip(0, model.worth)[model.rows] * model.slopes).sum(axis=1)
    free = np.flatnonzero(is_free)
    if paired:
        choices = _pairs(costs, offers, free)
    else:
        choices = free[np.argsort(costs[free], kind="stable")[: 2 * _BATCH], None]
    if not len(choices) or costs[choices].sum(axis=1).min() > -_LEAST_GAIN:
        return choices[:0], False
    listed, places = np.unique(choices, return_inverse=True)
    taken = _greedy(model, listed, places.reshape(choices.shape), harm[listed])
    return choices[taken], 2 * len(taken) > _BATCH


def _pairs(costs: Floats, offers: Offers, free: Ints) -> Ints:
    """(donor, receiver): the most promising donors, each with some good receivers of its group."""
    donors, receivers = (
        side[np.lexsort((costs[side], offers.group[side]))]
        for side in (free[free < offers.donors], free[free >= offers.donors])
    )
    groups, receiver_groups = offers.group[donors], offers.group[receivers]
    first = np.searchsorted(receiver_groups, groups)
    choice = np.searchsorted(receiver_groups, groups, "right") - first
    rank = np.arange(len(donors)) - np.searchsorted(groups, groups)
    usable = np.flatnonzero(rank < choice)
    promise = costs[donors[usable]] + costs[receivers[(first + rank)[usable]]]
    best = usable[np.argsort(promise, kind="stable")[:_BATCH]]
    # The donors of a group share its best receivers, each starting from another.
    rivals = np.searchsorted(np.sort(groups[best]), groups[best] + [[0], [1]])
    shared = np.minimum(choice[best], np.maximum(rivals[1] - rivals[0], _RECEIVERS_A_DONOR // 4))
    offsets = np.arange(_RECEIVERS_A_DONOR) * np.maximum(shared // _RECEIVERS_A_DONOR, 1)[:, None]
    places = first[best, None] + (rank[best, None] + offsets) % shared[:, None]
    pairs = np.stack([np.broadcast_to(donors[best, None], places.shape), receivers[places]], axis=2)
    distinct: Ints = pairs[offsets < shared[:, None]]
    return distinct


def _overlap(effects: sparse.csr_array, bends: Floats) -> Floats:
    """By [offer, offer]: what taking both costs more. Only the itemsets that add most are used."""
    weights = bends * np.bincount(effects.indices, minlength=len(bends)) ** 2
    used = np.argsort(-weights, kind="stable")[: min(_MOST_SHARED, np.count_nonzero(weights))]
    scaled = effects[:, used].toarray() * np.sqrt(bends[used], dtype=np.float32)
    overlap: Floats = scaled @ scaled.T
    np.fill_diagonal(overlap, abs(effects) @ bends)
    return overlap


def _greedy(model: Model, listed: Ints, choices: Ints, harm: Floats) -> list[int]:
    """Take the cheapest choice while it gains. `choices` and `harm` index the `listed` offers."""
    overlap = _overlap(model.effects[listed], model.bends)
    rows, slopes = model.rows[listed], model.slopes[listed]
    pressure, harm = model.pressure.copy(), harm + overlap.diagonal() / 2
    first, last = choices[:, 0], choices[:, -1]
    stiffness = model.stiffness * ((pressure > -model.stiffness) & (pressure < model.worth))
    own = (stiffness[rows] * slopes**2).sum(axis=1) / 2
    if paired := choices.shape[1] == 2:
        shared = (rows[first] == rows[last]) * stiffness[rows[first]] * slopes[first] * slopes[last]
        fixed = own[first] + own[last] + shared.sum(axis=1) + overlap[first, last]
    else:
        fixed = own[first]
    steps = model.stiffness[rows] * slopes
    taken: list[int] = []
    while True:
        prices = np.minimum(np.maximum(pressure, 0), model.worth)
        costs = harm + np.einsum("ol,ol->o", prices[rows], slopes)
        totals = costs[first] + costs[last] + fixed if paired else costs[first] + fixed
        if totals[best := int(totals.argmin())] > -_LEAST_GAIN:
            return taken
        taken.append(best)
        for offer in choices[best]:
            harm += overlap[offer]
            harm[offer] = np.inf
            pressure[rows[offer]] += steps[offer]
