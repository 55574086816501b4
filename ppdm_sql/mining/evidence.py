"""Evidence of an association: how far two sides meet more often than chance, size for size.

It is the Mantel-Haenszel statistic, in standard deviations. Long baskets hold more of everything,
so baskets are compared only within bands of like size. `strata.py` counts the baskets of each band,
and the statistic is worked out from those few counts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ppdm_sql.mining.counts import Keys
from ppdm_sql.model.layouts import Layout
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
