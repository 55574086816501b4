"""What every class must offer: k people, l sensitive values, and a distribution within t."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ppdm_sql.model.options import Anonymity
from ppdm_sql.tables.arrays import Bools, Floats, Ints, distinct, firsts, pairs, spread, totals
from ppdm_sql.tables.census import Census


@dataclass(frozen=True)
class Sensitive:
    """A sensitive column. Code 0 is no value; numbers and dates are coded in rising order."""

    name: str
    ordered: bool
    counts: Ints
    """By code: how many people in the whole table have it."""
    codes: Ints
    """By person: the one value that they count with for l, so that l values take l people."""
    held: Ints
    """All values of all people. A person's are `lengths` many, from `starts` on."""
    starts: Ints
    lengths: Ints
    coding: Ints
    """The code of each spelling in the column's domain."""

    @classmethod
    def of(cls, census: Census, name: str) -> "Sensitive":
        column = census[name]
        domain = column.domain
        ranks = domain.codes
        if not domain.is_ordered:
            # The order must not depend on counts, which differ between a draft and its file.
            ranks = distinct(np.array([*map(domain.fold, domain.values), ""], object))[ranks]
        coding = distinct(np.append(np.where(domain.marked, -1, ranks), -1))[:-1]
        person, held, pair = pairs(census.owners, coding[column.spelled])
        starts, counts = firsts(person), np.bincount(held, minlength=1)
        # Of several values, that of most rows counts, and then the table's commonest. Lines are
        # not counted: a treatment may add some after the classes are formed.
        rows = totals(pair, census.repeats) * census.rows.schema.layout.row_is_basket
        commonest = np.lexsort((-counts[held], -rows, held == 0, person))[starts]
        lengths = np.bincount(person)
        return cls(
            column.name, domain.is_ordered, counts, held[commonest], held, starts, lengths, coding
        )

    def among(self, people: Ints) -> "Sensitive":
        codes, starts, lengths = self.codes[people], self.starts[people], self.lengths[people]
        return replace(self, codes=codes, starts=starts, lengths=lengths)

    def diversity(self, groups: Ints, people: Ints) -> Ints:
        """The distinct values in each group. A missing value adds none: it misleads nobody."""
        group, code, _ = pairs(groups, self.codes[people])
        return totals(group, code > 0)

    def distance(self, groups: Ints, people: Ints, weights: Ints) -> Floats:
        """The earth mover's distance from each group's distribution to the table's.

        Whole numbers are divided only once, so a distance equal to a threshold compares equal.
        """
        places, owners = spread(self.starts[people], self.lengths[people])
        groups, weights = groups[owners], weights[owners]
        group, code, pair = pairs(groups, self.held[places])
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
    """In each method `groups`, `people` and `weights` run side by side. A person with a weight
    stands for so many who are alike."""

    k: int
    l_diversity: int = 1
    t_closeness: Fraction | None = None
    sensitive: Sequence[Sensitive] = ()

    @classmethod
    def of(cls, options: Anonymity, census: Census, sensitive: Sequence[str]) -> "Demands":
        columns = [Sensitive.of(census, name) for name in sensitive]
        return cls(options.k or 1, options.least_values, options.t_closeness, columns)

    @property
    def size_suffices(self) -> bool:
        return self.l_diversity == 1 and self.t_closeness is None

    def among(self, people: Ints) -> "Demands":
        """The same demands, for these people numbered from 0. t still refers to the whole table."""
        return replace(self, sensitive=[column.among(people) for column in self.sensitive])

    def met(self, groups: Ints, people: Ints, weights: Ints | None = None) -> Bools:
        weights = np.ones(len(groups), int) if weights is None else weights
        met = totals(groups, weights) >= self.k
        if self.size_suffices or not met.any():
            return met
        large = np.flatnonzero(met)
        among = met[groups]
        groups = (np.cumsum(met) - 1)[groups[among]]
        people, weights = people[among], weights[among]
        for column in self.sensitive:
            if self.l_diversity > 1:
                met[large] &= column.diversity(groups, people) >= self.l_diversity
            if self.t_closeness is not None:
                met[large] &= column.distance(groups, people, weights) <= float(self.t_closeness)
        return met

    def met_together(self, people: Ints, weights: Ints | None = None) -> bool:
        return bool(self.met(np.zeros_like(people), people, weights).all())

    def complete(self, pool: Bools, classes: Ints, order: Ints, weights: Ints) -> Bools:
        """The pool of people with enough classes, taken in `order`, to meet the demands.

        `order` lists all classes outside the pool, and the whole table meets the demands.
        """
        turn = np.zeros(int(classes.max()) + 1, int)
        turn[order] = np.arange(len(order))
        taken, grown = 0, pool
        while taken < len(order) and not self.met_together(np.flatnonzero(grown), weights[grown]):
            taken += 1 + taken // 4
            grown = pool | (turn[classes] < taken)
        return grown
