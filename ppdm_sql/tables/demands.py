"""What every class must offer: k people, l sensitive values, and a distribution within t."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ppdm_sql.tables.arrays import Bools, Floats, Ints, distinct, pairs, totals
from ppdm_sql.tables.domains import Domain


@dataclass(frozen=True)
class Sensitive:
    """A sensitive column. Code 0 is a missing value; numbers are coded in rising order."""

    name: str
    codes: Ints
    """By profile."""
    counts: Ints
    """By code, over the whole table."""
    ordered: bool

    @classmethod
    def of(cls, domain: Domain, spelled: Ints, weights: Ints) -> "Sensitive":
        ranks: Ints = np.arange(len(domain.values))
        if domain.is_quantity:
            ranks = distinct(np.array([value.number for value in domain.values]))
        codes = np.append(ranks + 1, 0)[np.array(domain.codes, int)][spelled]
        return cls(domain.name, codes, totals(codes, weights, 1), domain.is_quantity)

    def diversity(self, groups: Ints, profiles: Ints) -> Ints:
        """The distinct values in each group. A missing value adds none: it misleads nobody."""
        group, code, _ = pairs(groups, self.codes[profiles])
        return totals(group, code > 0)

    def distance(self, groups: Ints, profiles: Ints, weights: Ints) -> Floats:
        """The earth mover's distance from each group's distribution to the table's.

        Whole numbers are divided only once, so a distance equal to a threshold compares equal.
        """
        group, code, pair = pairs(groups, self.codes[profiles])
        held, sizes, everyone = totals(pair, weights), totals(groups, weights), self.counts.sum()
        if not self.ordered:
            excess = np.maximum(held * everyone - self.counts[code] * sizes[group], 0)
            return np.asarray(np.bincount(group, excess) / (sizes * everyone))
        # A group's running total is flat from one of its codes to the next, while the table's
        # rises. Sum the gap between the two on either side of where they cross.
        running = np.cumsum(self.counts)
        area = np.append(0, np.cumsum(running))
        first = np.append(True, group[1:] != group[:-1])
        end = np.where(np.roll(first, -1), len(running), np.roll(code, -1))
        level = (np.cumsum(held) - (np.cumsum(sizes) - sizes)[group]) * everyone
        size = sizes[group]
        cross = np.searchsorted(running, level // size, side="right").clip(code, end)
        gaps = level * (2.0 * cross - code - end)
        gaps += size * (area[code] + area[end] - 2.0 * area[cross] + first * area[code])
        steps = max(1, int(np.count_nonzero(self.counts)) - 1)
        return np.asarray(np.bincount(group, gaps) / (sizes * float(everyone) * steps))


@dataclass(frozen=True)
class Demands:
    """In each method `groups`, `profiles` and `weights` run side by side."""

    k: int
    l_diversity: int | None
    t_closeness: Fraction | None
    sensitive: Sequence[Sensitive]

    @property
    def size_suffices(self) -> bool:
        return self.l_diversity is None and self.t_closeness is None

    def met(self, groups: Ints, profiles: Ints, weights: Ints) -> Bools:
        met = totals(groups, weights) >= self.k
        if self.size_suffices or not met.any():
            return met
        large = np.flatnonzero(met)
        among = met[groups]
        groups = (np.cumsum(met) - 1)[groups[among]]
        profiles, weights = profiles[among], weights[among]
        for column in self.sensitive:
            if self.l_diversity is not None:
                met[large] &= column.diversity(groups, profiles) >= self.l_diversity
            if self.t_closeness is not None:
                met[large] &= column.distance(groups, profiles, weights) <= float(self.t_closeness)
        return met

    def met_together(self, profiles: Ints, weights: Ints) -> bool:
        return bool(self.met(np.zeros_like(profiles), profiles, weights).all())

    def complete(self, pool: Bools, classes: Ints, order: Ints, weights: Ints) -> Bools:
        """The pool of profiles with enough classes, taken in `order`, to meet the demands.

        `order` lists all classes outside the pool, and the whole table meets the demands.
        """
        turn = np.zeros(int(classes.max()) + 1, int)
        turn[order] = np.arange(len(order))
        taken, grown = 0, pool
        while taken < len(order) and not self.met_together(np.flatnonzero(grown), weights[grown]):
            taken += 1 + taken // 4
            grown = pool | (turn[classes] < taken)
        return grown
