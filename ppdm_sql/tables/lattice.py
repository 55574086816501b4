"""The ways to choose one level for each column, and the cells into which a choice sorts people."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from ppdm_sql.tables.arrays import Floats, Ints, distinct, distinct_columns, firsts, totals
from ppdm_sql.tables.demands import Demands
from ppdm_sql.tables.hierarchies import Hierarchy

BANDS = 64


@dataclass(frozen=True)
class Problem:
    """People who agree in all leaves and sensitive values share a profile."""

    hierarchies: Sequence[Hierarchy]
    leaves: Ints
    """(column, profile)"""
    weights: Ints
    demands: Demands
    profiles: Ints
    """By person."""

    @classmethod
    def of(cls, hierarchies: Sequence[Hierarchy], leaves: Ints, demands: Demands) -> "Problem":
        """From `leaves` (column, person)."""
        values = [c.codes for c in demands.sensitive]
        # Someone with several sensitive values is like nobody else.
        values += [np.where(c.lengths > 1, c.starts + 1, 0) for c in demands.sensitive]
        alike = distinct_columns([*leaves, *values])
        profiles = distinct(firsts(alike)[alike])
        models = firsts(profiles)
        weights = np.bincount(profiles)
        return cls(hierarchies, leaves[:, models], weights, demands.among(models), profiles)


def price(hierarchies: Sequence[Hierarchy], lows: Ints, highs: Ints, people: Ints) -> Floats:
    """The loss of whole classes, from their lowest and highest leaf in each column."""
    loss = np.zeros(np.shape(people))
    for hierarchy, low, high in zip(hierarchies, lows, highs, strict=True):
        loss += hierarchy.cost(hierarchy.cover(low, high))
    return loss * people


class Lattice:
    """`levels[n]` is a choice, and `loss[n]` a person's mean loss under it, in rising order.

    If there are more than `most` choices, each band of loss keeps those of the least `entropy`:
    they leave the fewest and fullest cells.
    """

    def __init__(self, problem: Problem, most: int) -> None:
        self.levels: Ints = np.zeros((1, 0), np.int8)
        self.loss, self.entropy = np.zeros(1), np.zeros(1)
        self.complete = True
        for hierarchy, leaves in zip(problem.hierarchies, problem.leaves, strict=True):
            shares = totals(leaves, problem.weights, hierarchy.size) / problem.weights.sum()
            entropy = [
                _entropy(np.bincount(nodes, shares).astype(float)) for nodes in hierarchy.nodes
            ]
            # Rounding keeps the order of choices the same on every platform.
            self._extend(
                (hierarchy.cost(hierarchy.under) * shares).sum(axis=1).round(9),
                np.round(entropy, 9),
            )
            if len(self.loss) > most:
                self.complete = False
                self._keep(np.concatenate([band[: most // BANDS] for band in self.bands()]))
        self._keep(np.lexsort((self.entropy, self.loss)))
        # A cell's key is a hash: the sum of its nodes under random odd weights, modulo 2^64.
        draws = Random(0)
        weighted = [
            hierarchy.nodes.astype(np.uint64) * np.uint64(draws.getrandbits(64) | 1)
            for hierarchy in problem.hierarchies
        ]
        self._marks = np.concatenate([marks.ravel() for marks in weighted])
        self._starts = np.cumsum([0, *(marks.size for marks in weighted[:-1])])
        self._strides = np.array([hierarchy.size for hierarchy in problem.hierarchies])

    def bands(self) -> list[Ints]:
        """The choices in bands of rising loss, narrow at first; in each, least entropy first."""
        band = (np.sqrt(self.loss / (self.loss.max() or 1)) * (BANDS - 1)).astype(int)
        order = np.lexsort((self.entropy, band))
        return list(np.split(order, np.flatnonzero(np.diff(band[order])) + 1))

    def cells(self, choice: int, leaves: Ints) -> Ints:
        """The cell of each profile in `leaves` (column, profile)."""
        starts = self._starts + self.levels[choice] * self._strides
        return distinct(self._marks[leaves + starts[:, None]].sum(axis=0))

    def _extend(self, loss: Floats, entropy: Floats) -> None:
        level = np.tile(np.arange(len(loss), dtype=np.int16), len(self.loss))
        self.levels = np.column_stack([np.repeat(self.levels, len(loss), axis=0), level])
        self.loss = np.add.outer(self.loss, loss).ravel()
        self.entropy = np.add.outer(self.entropy, entropy).ravel()

    def _keep(self, choices: Ints) -> None:
        self.levels, self.loss = self.levels[choices], self.loss[choices]
        self.entropy = self.entropy[choices]


def _entropy(shares: Floats) -> float:
    shares = shares[shares > 0]
    return float(-(shares * np.log(shares)).sum())
