"""Evidence of an association: how far two sides meet more often than chance, size for size.

It is the Mantel-Haenszel statistic, in standard deviations. Long baskets hold more of everything,
so baskets are compared only within bands of like size. SQL counts the baskets of each band, and the
statistic is worked out from those few counts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ppdm_sql.engine import Table
from ppdm_sql.mining.counts import Keys
from ppdm_sql.model.layouts import Layout
from ppdm_sql.store.star import Facts
from ppdm_sql.store.vocabulary import Vocabulary

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

EVIDENT = 3.0
"""From here an association is plain to see. So is a gap, from minus this."""
ERASED = 1.0
LEAST_IN_SLICE = 10
"""A slice is judged if this many of its baskets hold the pattern."""

BAND_STARTS = (2, 3, 4, 6, 9, 14, 22, 35, 55, 90, 140, 220, 350, 550, 900, 1400, 2200)
_BAND_OF_SIZE = np.searchsorted(BAND_STARTS, np.arange(BAND_STARTS[-1] + 1), side="right")
NEITHER, LEFT, RIGHT, BOTH = range(4)

_CONTRASTS_AT_A_TIME = 200
_MEMBER_COLUMNS = dict.fromkeys(("contrast", "item", "in_left", "in_right", "inside"), "INTEGER")
_SIZE_COLUMNS = dict.fromkeys(("contrast", "left_size", "right_size"), "INTEGER")

Contrast = tuple[Keys, Keys]
"""Two sides of a pattern. Each is one flag: a basket holds all of its items, or does not."""


def contrasts_of(antecedent: Keys, items: Keys) -> list[Contrast]:
    """A rule's two sides, or each item of an itemset against the rest.

    >>> contrasts_of((1,), (1, 2, 3)), contrasts_of((), (1, 2))
    ([((1,), (2, 3))], [((1,), (2,))])
    """
    lefts = [antecedent] if antecedent else [(item,) for item in items]
    if len(items) == 2:
        lefts = lefts[:1]
    return [(left, tuple(item for item in items if item not in left)) for left in lefts]


def bands(sizes: Ints) -> Ints:
    return _BAND_OF_SIZE.take(sizes, mode="clip")


@dataclass(frozen=True)
class Strata:
    """Counts of baskets by [slice, size band, NEITHER | LEFT | RIGHT | BOTH]."""

    counts: Ints
    values: Sequence[str] = ("",)
    """What names each slice."""

    @cached_property
    def totals(self) -> Ints:
        """By [slice, NEITHER | LEFT | RIGHT | BOTH]."""
        totals: Ints = self.counts.sum(axis=1)
        return totals

    @cached_property
    def shares(self) -> tuple[Floats, Floats]:
        """By [slice, band]: the share of like baskets that hold the left side, and the right."""
        size, left, right = self._margins
        return left / np.maximum(size, 2), right / np.maximum(size, 2)

    @cached_property
    def expected(self) -> Floats:
        """By slice: how many baskets would hold both sides by chance."""
        holds_right = self.counts[..., RIGHT] + self.counts[..., BOTH]
        expected: Floats = (holds_right * self.shares[0]).sum(axis=1)
        return expected

    @cached_property
    def deviation(self) -> Floats:
        size, (left, right) = np.maximum(self._margins[0], 2), self.shares
        variance = left * right * (1 - left) * (1 - right) * size * size / (size - 1)
        part = self.counts.sum(axis=2) / np.maximum(self._margins[0], 1)
        deviation: Floats = np.sqrt(np.maximum((variance * part).sum(axis=1), 1))
        return deviation

    @property
    def excess(self) -> Floats:
        return self.totals[:, BOTH] - self.expected

    @property
    def evidence(self) -> Floats:
        return self.excess / self.deviation

    @property
    def lift_by_size(self) -> Floats:
        """The lift that the sizes of the baskets alone explain."""
        totals = self.totals
        left, right = (totals[:, side] + totals[:, BOTH] for side in (LEFT, RIGHT))
        lift: Floats = self.expected * totals.sum(axis=1) / np.maximum(left * right, 1)
        return lift

    @cached_property
    def _margins(self) -> tuple[Floats, Floats, Floats]:
        """By [slice, band]: all baskets of like size, and those that hold each side.

        A band in which every basket holds a side joins the next one. Alone, it would make the two
        sides seem to avoid each other. It arises where all baskets have one length.
        """
        stands_alone = self.counts[..., NEITHER] > 0
        joined: Ints = np.cumsum(stands_alone, axis=1) - stands_alone
        like = (joined[:, :, None] == joined[:, None, :]) @ self.counts.astype(float)
        return (
            like.sum(axis=2),
            like[..., LEFT] + like[..., BOTH],
            like[..., RIGHT] + like[..., BOTH],
        )


@dataclass(frozen=True)
class Sizes:
    """How a basket's size is counted: its real items outside the pattern."""

    vocabulary: Vocabulary
    are_alike: bool = False
    """All rows of a table are of like size."""
    drops_empty: bool = True
    """Whether a basket with no item is no longer counted."""

    @classmethod
    def of(cls, vocabulary: Vocabulary, layout: Layout) -> "Sizes":
        return cls(vocabulary, layout.one_value_per_column, not layout.keeps_empty_baskets)

    @cached_property
    def uncounted(self) -> frozenset[int]:
        everything = range(1, len(self.vocabulary.labels) + 1)
        return frozenset(everything) if self.are_alike else self.vocabulary.followers

    @cached_property
    def members(self) -> dict[int, set[int]]:
        """The real items under each category."""
        vocabulary = self.vocabulary
        members: dict[int, set[int]] = {key: set() for key in vocabulary.with_role("category")}
        for item, category in vocabulary.implies:
            if category in members and item not in vocabulary.followers:
                members[category].add(item)
        return members

    def under(self, key: int) -> set[int]:
        """The item itself, or a category's real items."""
        return self.members.get(key, {key})

    def inside(self, items: Keys) -> set[int]:
        """The counted items that are in the pattern, or under one of its categories."""
        return set().union(*map(self.under, items)) - self.uncounted


class Counter:
    """Counts strata in one set of baskets."""

    def __init__(self, facts: Facts, sizes: Sizes) -> None:
        self.facts, self.sizes, self.engine = facts, sizes, facts.engine
        self._whole: dict[Contrast, Strata] = {}
        self._held: tuple[Sequence[Contrast], Table] | None = None

    @classmethod
    def of(cls, facts: Facts, sizes: Sizes) -> "Counter":
        """The same counter for the same facts, so that nothing is counted twice."""
        counter: Counter = facts.mined.setdefault(cls, cls(facts, sizes))
        return counter

    @cached_property
    def lines(self) -> Table:
        return self.facts.stored()

    @cached_property
    def basket_sizes(self) -> Table:
        """(basket, size)"""
        uncounted = self.engine.put({"item": "INTEGER"}, zip(sorted(self.sizes.uncounted)))
        return self.engine.make("mining/evidence:sizes", lines=self.lines, uncounted=uncounted)

    @cached_property
    def has_one_length(self) -> bool:
        return bool(self.engine.value("mining/evidence:has_one_length", sizes=self.basket_sizes))

    def whole(self, contrasts: Sequence[Contrast]) -> list[Strata]:
        """Each contrast among all baskets, as one slice."""
        wanted = [contrast for contrast in dict.fromkeys(contrasts) if contrast not in self._whole]
        for start in range(0, len(wanted), _CONTRASTS_AT_A_TIME):
            batch = wanted[start : start + _CONTRASTS_AT_A_TIME]
            everyone = self.engine.view("mining/evidence:one_slice", sizes=self.basket_sizes)
            for contrast, strata in zip(batch, self.slices(batch, everyone, 0), strict=True):
                counts = strata.counts.sum(axis=0, keepdims=True)
                # A row of flags or of a table may hold no item.
                counts[0, 0, NEITHER] += self.facts.baskets - counts.sum()
                self._whole[contrast] = Strata(counts)
        return [self._whole[contrast] for contrast in contrasts]

    def slices(
        self, contrasts: Sequence[Contrast], members: Table, least: int = LEAST_IN_SLICE
    ) -> list[Strata]:
        """Each contrast in the slices of (basket, value) in which `least` baskets hold it."""
        local = self.engine.local
        counted = self.engine.make(
            "mining/evidence:strata",
            holders=self.holders(contrasts),
            contrasts=self._side_sizes(contrasts),
            members=members,
            sizes=self.basket_sizes,
            least=least,
        )
        found = local.arrays("mining/evidence:numbered", strata=local.take(counted))
        place, band = found["place"], bands(found["others"])
        first = np.flatnonzero(np.diff(place, prepend=-1))
        counts = np.zeros((len(first), len(BAND_STARTS) + 1, BOTH + 1), np.int64)
        np.add.at(counts, (place, band, found["sides"]), found["baskets"])
        ends = np.searchsorted(found["contrast"][first], np.arange(len(contrasts) + 1))
        values = found["value"][first].tolist()
        return [Strata(counts[a:b], values[a:b]) for a, b in pairwise(ends)]

    def holders(self, contrasts: Sequence[Contrast]) -> Table:
        """(contrast, basket, sides, inside) for the baskets that hold any item of a contrast."""
        if self._held is None or self._held[0] != contrasts:
            members = []
            for number, (left, right) in enumerate(contrasts):
                inside = self.sizes.inside(left + right)
                members += [
                    (number, item, int(item in left), int(item in right), int(item in inside))
                    for item in sorted(inside.union(left, right))
                ]
            holders = self.engine.make(
                "mining/evidence:holders",
                lines=self.lines,
                members=self.engine.put(_MEMBER_COLUMNS, members),
                contrasts=self._side_sizes(contrasts),
            )
            self._held = contrasts, holders
        return self._held[1]

    def _side_sizes(self, contrasts: Sequence[Contrast]) -> Table:
        sizes = [(n, len(left), len(right)) for n, (left, right) in enumerate(contrasts)]
        return self.engine.put(_SIZE_COLUMNS, sizes)


def with_evidence(facts: Facts, sizes: Sizes, rules: Table) -> Table:
    """Rules that have `antecedent_keys` and `consequent_keys`, with a column `evidence`."""
    local, rules = rules.engine, rules.store()
    sides = local.rows("mining/evidence:sides", rules=rules)
    # A rule and its reverse have the same evidence.
    contrasts = [(tuple(min(pair)), tuple(max(pair))) for pair in sides]
    counter = Counter.of(facts, sizes)
    found = local.put(
        {"antecedent_keys": "INTEGER[]", "consequent_keys": "INTEGER[]", "evidence": "DOUBLE"},
        [
            (*pair, one.evidence[0])
            for pair, one in zip(sides, counter.whole(contrasts), strict=True)
        ],
    )
    return local.view("mining/evidence:with_evidence", rules=rules, found=found)
