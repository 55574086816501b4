"""How a column's values generalise: along a tree of labels, into ranges, or into sets.

A hierarchy puts its values, the leaves, in an order in which every node covers an unbroken run.
The lowest and the highest leaf of a class are then enough to price it.
"""

import csv
import io
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ppdm_sql.tables.arrays import Floats, Ints, bounds, distinct, pairs, totals
from ppdm_sql.tables.census import Labels
from ppdm_sql.tables.domains import Domain, Value

ANY = "*"
RANGE_MARK = ".."
_LARGEST_SET = 32

Path = tuple[str | None, ...]


class Hierarchy(ABC):
    nodes: Ints
    """(level, leaf): the node above the leaf. Level 0 holds the leaves, the last only the root."""
    leaves: Ints
    """The leaf of each spelling in the column's domain."""
    root: str | None = ANY

    @property
    def size(self) -> int:
        return int(self.nodes.shape[1])

    @cached_property
    def under(self) -> Ints:
        """(level, leaf): how many leaves the node covers."""
        return np.array([np.bincount(nodes)[nodes] for nodes in self.nodes])

    def loss(self, covered: Ints) -> Floats:
        """The loss of a cell whose label covers so many leaves."""
        return (covered - 1) / max(1, self.size - 1)

    def height(self, low: Ints, high: Ints) -> Ints:
        """How much of a boundary lies between two leaves. Classes are cut at the highest."""
        return np.asarray((self.nodes[:, low] != self.nodes[:, high]).sum(axis=0))

    def likely_cover(self, people: int) -> Ints:
        """(level, leaf): about how many leaves the label of so many people in the node covers."""
        return self.under

    @abstractmethod
    def cover(self, low: Ints, high: Ints, people: Ints) -> Ints:
        """At most how many leaves the label of a class covers."""

    @abstractmethod
    def labels(self, classes: Ints, leaves: Ints) -> Labels:
        """For each class the narrowest label that is true of all its leaves."""

    def level_labels(self, level: int) -> Labels:
        """The label of each node of a level."""
        if level and level == len(self.nodes) - 1:
            return Labels([self.root], np.zeros(1, int))
        return self.labels(self.nodes[level], np.arange(self.size))

    @abstractmethod
    def extent(self, label: str) -> int | None:
        """How many leaves a label in a file covers, if it is one of this hierarchy's."""


class Tree(Hierarchy):
    """Named nodes. `paths` run from each leaf to the root; `own` is the path of each spelling."""

    def __init__(self, paths: Sequence[Path], own: Sequence[int], domain: Domain) -> None:
        self.identity = domain.identity
        # Two nodes may bear one name, so a node is known by its whole way to the root.
        order = sorted(
            range(len(paths)), key=lambda n: [(x is None, x or "") for x in paths[n][::-1]]
        )
        self.paths = [paths[n] for n in order]
        self.root = self.paths[0][-1]
        self.leaves = np.argsort(order)[np.array(own, int)]
        names = np.array(self.paths, dtype=object).T
        parts = np.logical_or.accumulate((names[:, 1:] != names[:, :-1])[::-1])[::-1]
        self.nodes = np.pad(np.cumsum(parts, axis=1), ((0, 0), (1, 0)))

    def cover(self, low: Ints, high: Ints, people: Ints) -> Ints:
        return np.asarray(self.under[self.height(low, high), low])

    def labels(self, classes: Ints, leaves: Ints) -> Labels:
        low, high = bounds(classes, leaves)
        levels, firsts, choice = pairs(self.height(low, high), low)
        return Labels([self.paths[n][at] for at, n in zip(levels, firsts, strict=True)], choice)

    def level_labels(self, level: int) -> Labels:
        firsts = np.unique(self.nodes[level], return_index=True)[1]
        return Labels([self.paths[n][level] for n in firsts], np.arange(len(firsts)))

    def extent(self, label: str) -> int | None:
        return self._extents.get(self.identity(label))

    @cached_property
    def _extents(self) -> dict[str, int]:
        extents: dict[str, int] = defaultdict(int)
        for path in self.paths:
            for label in {self.identity(name or "") for name in path}:
                extents[label] += 1
        return extents


class _Ordered(Hierarchy):
    """Values in an order, halved again and again. A missing value has only the root above it."""

    def __init__(self, domain: Domain, keys: Sequence[float]) -> None:
        self.domain, self.known = domain, len(keys)
        order = np.argsort(keys, kind="stable")
        self.values: list[Value] = [domain.values[n] for n in order]
        self.values += [domain.missing] if domain.missing else []
        self.leaves = np.append(np.argsort(order), self.known)[np.array(domain.codes, int)]
        levels: list[Ints] = [np.arange(self.known)]
        for halvings in reversed(range(max(0, self.known - 1).bit_length())):
            levels.append(distinct(levels[0] * 2**halvings // self.known))
        if domain.missing:
            levels = [np.append(level, level.max(initial=-1) + 1) for level in levels]
            levels.append(np.zeros(self.known + 1, int))
        self.nodes = np.array(levels, np.int32)

    def height(self, low: Ints, high: Ints) -> Ints:
        return np.where(low == high, 0, 1 + (high == self.known))

    def cover(self, low: Ints, high: Ints, people: Ints) -> Ints:
        return np.where(self.height(low, high) > 1, self.size, high - low + 1)

    @cached_property
    def _leaf_of(self) -> dict[str, int]:
        spelled = zip(self.domain.spellings, self.leaves.tolist(), strict=True)
        return {(spelling or "").strip(): leaf for spelling, leaf in spelled}


class Ranges(_Ordered):
    """Numbers or dates, as `lowest..highest` with both ends included."""

    def labels(self, classes: Ints, leaves: Ints) -> Labels:
        lows, highs, choice = pairs(*bounds(classes, leaves))
        return Labels(list(map(self._label, lows.tolist(), highs.tolist())), choice)

    def _label(self, low: int, high: int) -> str | None:
        if low == high:
            return self.values[low].spelling
        if high == self.known:
            return ANY
        return self.values[low].text + RANGE_MARK + self.values[high].text

    def extent(self, label: str) -> int | None:
        if label in self._leaf_of:
            return 1
        for at in {label.find(RANGE_MARK), label.rfind(RANGE_MARK)} - {-1}:
            low, high = (
                self._leaf_of.get(label[:at]),
                self._leaf_of.get(label[at + len(RANGE_MARK) :]),
            )
            if low is not None and high is not None and low <= high:
                return high - low + 1
        return None


class Sets(_Ordered):
    """Values with no order of their own, as `one|other`. Rare values lie next to each other."""

    def __init__(self, domain: Domain) -> None:
        super().__init__(domain, [-value.count for value in domain.values])

    def likely_cover(self, people: int) -> Ints:
        return np.minimum(self.under, people) if 1 < people <= _LARGEST_SET else self.under

    def cover(self, low: Ints, high: Ints, people: Ints) -> Ints:
        listed = np.minimum(high - low + 1, people)
        return np.where((self.height(low, high) > 1) | (listed > _LARGEST_SET), self.size, listed)

    def labels(self, classes: Ints, leaves: Ints) -> Labels:
        owners, members, _ = pairs(classes, leaves)
        ends, listed = np.cumsum(totals(owners, np.ones_like(owners))).tolist(), members.tolist()
        sets: dict[tuple[int, ...], int] = {}
        choice = [
            sets.setdefault(tuple(listed[start:end]), len(sets))
            for start, end in zip([0, *ends], ends, strict=False)
        ]
        return Labels(list(map(self._label, sets)), np.array(choice))

    def _label(self, leaves: tuple[int, ...]) -> str | None:
        if len(leaves) == 1:
            return self.values[leaves[0]].spelling
        if leaves[-1] == self.known or len(leaves) == self.size or len(leaves) > _LARGEST_SET:
            return ANY
        line = io.StringIO()
        csv.writer(line, delimiter="|").writerow(sorted(self.values[n].text for n in leaves))
        return line.getvalue().removesuffix("\r\n")

    def extent(self, label: str) -> int | None:
        if label in self._leaf_of:
            return 1
        ranks = set(map(self._leaf_of.get, set_members(label)))
        return None if None in ranks else len(ranks)


def set_members(label: str) -> list[str]:
    """
    >>> set_members('a|"b|c"')
    ['a', 'b|c']
    """
    try:
        return next(csv.reader([label], delimiter="|"))
    except csv.Error:
        return [label]
