"""A column's hierarchy: one tree of labels, so that any two labels nest or share no value.

The leaves are put in an order in which every node covers an unbroken run. The lowest and the
highest leaf of a class are then enough to price it and to name it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ppdm_sql.tables.arrays import Floats, Ints, bounds, distinct, firsts, pairs, runs
from ppdm_sql.tables.census import Labels

ANY = "*"
_FEW_LEAVES, _TABULATED_LEAVES = 10_000, 500

Path = tuple[str | None, ...]


@dataclass(frozen=True)
class Hierarchy:
    nodes: Ints
    """(level, leaf): the node above the leaf. The last level holds only the root."""
    under: Ints
    """(level, leaf): how many values that node covers."""
    names: Ints
    """(level, leaf): the number under which `name` knows the node's label."""
    name: Callable[[int], str | None]
    leaves: Ints
    """The leaf of each code in the column's domain."""
    importance: float = 1

    @classmethod
    def of(cls, keys: Ints, name: Callable[[int, int], str | None], own: Ints) -> "Hierarchy":
        """`keys` (level, entry) tell siblings apart, `name(level, entry)` gives a label, and
        `own` is the entry of each code."""
        order, count = np.lexsort(keys), keys.shape[1]
        nodes = _nodes(keys[:, order])
        under = np.array([np.bincount(level)[level] for level in nodes])
        names = np.add.outer(np.arange(len(keys)) * count, order)
        return cls(nodes, under, names, lambda n: name(*divmod(n, count)), np.argsort(order)[own])

    @classmethod
    def of_paths(cls, paths: Sequence[Path], own: Ints) -> "Hierarchy":
        """From the labels on the way from each entry to the root."""
        keys = [
            distinct(np.array([x or "" for x in level], object))
            for level in zip(*paths, strict=True)
        ]
        return cls.of(np.array(keys), lambda level, entry: paths[entry][level], own)

    @property
    def size(self) -> int:
        return int(self.nodes.shape[1])

    @property
    def root(self) -> str | None:
        return self.name(int(self.names[-1, 0]))

    def loss(self, covered: Ints) -> Floats:
        """The loss of a cell whose label covers so many values."""
        return (covered - 1) / max(1, int(self.under[-1, 0]) - 1)

    def cost(self, covered: Ints) -> Floats:
        return self.importance * self.loss(covered)

    def height(self, low: Ints, high: Ints) -> Ints:
        """The level of the lowest node above both leaves."""
        return np.asarray((self.nodes[:, low] != self.nodes[:, high]).sum(axis=0))

    def cover(self, low: Ints, high: Ints) -> Ints:
        """How many values that node covers."""
        if self.size <= _TABULATED_LEAVES:
            return np.asarray(self._covers[low, high])
        return np.asarray(self.under[self.height(low, high), low])

    @cached_property
    def _covers(self) -> Ints:
        low, high = np.indices((self.size, self.size))
        return np.asarray(self.under[self.height(low, high), low])

    def labels(self, classes: Ints, leaves: Ints) -> Labels:
        """For each class the narrowest label that is true of all its leaves."""
        low, high = bounds(classes, leaves)
        return self.labels_at(self.height(low, high), low)

    def labels_at(self, levels: Ints | int, leaves: Ints) -> Labels:
        choice = distinct(levels * self.size + self.nodes[levels, leaves].astype(np.int64))
        names = self.names[levels, leaves][firsts(choice)]
        return Labels(list(map(self.name, names.tolist())), choice)

    def spanning(self, owners: Ints, codes: Ints) -> tuple["Hierarchy", Ints]:
        """Each owner's leaf. Whoever has several values gets a new leaf, just below the lowest
        node above them all, that bears the node's label."""
        low, high = bounds(owners, self.leaves[codes])
        heights = self.height(low, high)
        if not (wide := np.flatnonzero(heights)).size:
            return self, low
        tops, _, own = pairs(heights[wide], self.nodes[heights[wide], low[wide]])
        models, level = low[wide][firsts(own)], np.arange(len(self.nodes))[:, None]
        at = np.maximum(level, tops), models
        keys = np.hstack([self.nodes, np.where(level < tops, self.size, self.nodes[at])])
        order = np.lexsort(keys)
        under, names = (np.hstack([old, old[at]])[:, order] for old in (self.under, self.names))
        low[wide], place = self.size + own, np.argsort(order)
        grown = replace(self, nodes=_nodes(keys[:, order]), under=under, names=names)
        return replace(grown, leaves=place[self.leaves]), place[low]

    def covered(self, labels: Sequence[str], fold: Callable[[str], str]) -> list[Ints | None]:
        """The leaves under each label of a file, or None if it is none of this hierarchy's."""
        is_small = self.size <= _FEW_LEAVES
        fold = fold if is_small else str.strip
        keys = list(map(fold, labels))
        wanted, found = set(keys), {ANY: np.arange(self.size)}
        for nodes, names in zip(self.nodes[::-1], self.names[::-1], strict=True):
            # A small hierarchy may come from a file, in which two nodes can bear one label.
            if not is_small and wanted <= found.keys():
                break
            for run in runs(nodes):
                if (key := fold(self.name(int(names[run[0]])) or "")) in wanted:
                    found[key] = np.union1d(found[key], run) if key in found else run
        return list(map(found.get, keys))


def _nodes(keys: Ints) -> Ints:
    """Two nodes may have one key, so a node is known by its whole way to the root."""
    parts = np.logical_or.accumulate((keys[:, 1:] != keys[:, :-1])[::-1])[::-1]
    return np.pad(np.cumsum(parts, axis=1, dtype=np.int32), ((0, 0), (1, 0)))
