"""A contrast's strata, kept up to date while lines move: SQL's counts plus the edited baskets'."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppdm_sql.hiding.erasing.lines import Flags, Lines
from ppdm_sql.mining.evidence import Contrast, Floats, Ints, Strata, bands


@dataclass(frozen=True)
class Changes:
    """What editing each of some baskets would do, one at a time."""

    slice: Ints
    """-1 outside the judged slices."""
    band: Ints
    counts: Floats
    """By basket: the changes in how many hold both sides, the left side and the right side."""


class Tracker:
    """Follows a view in which each basket counts by itself."""

    def __init__(self, lines: Lines, contrast: Contrast, start: Strata, slices: Ints) -> None:
        """`slices` gives each shortlisted basket's slice."""
        self.lines, self.start, self.slices, self.now = lines, start, slices, start
        left, right = contrast
        self.items = tuple(sorted(left + right))
        self._rows = lines.row[[*left, *right]]
        self._left = len(left)
        self._inside = lines.row[[key for key in self.items if lines.sizes.inside((key,))]]

    def recount(self) -> None:
        lines, touched = self.lines, self.lines.touched
        touched = touched[self.slices[touched] >= 0]
        counts = self.start.counts.copy()
        for held, length, sign in (
            (lines.held_at_first, lines.length_at_first, -1),
            (lines.held, lines.length, 1),
        ):
            # A row of flags or of a table stays when it is empty, and holds neither side.
            alive = touched[length[touched] > 0] if lines.sizes.drops_empty else touched
            band = self._bands(held, length, alive)
            counts += sign * self._tally(self.slices[alive], band, held[self._rows[:, None], alive])
        self.now = Strata(counts)

    def changes(self, baskets: Ints, before: Flags, after: Flags) -> Changes:
        """`before` and `after` say, by tracked key, what the baskets hold and would hold."""
        counts = self._flags(after[self._rows]) - self._flags(before[self._rows])
        band = self._bands(self.lines.held, self.lines.length, baskets)
        return Changes(self.slices[baskets], band, counts)

    def _bands(self, held: NDArray[np.int16], length: Ints, baskets: Ints) -> Ints:
        if self.lines.sizes.are_alike:
            return np.zeros(len(baskets), np.int64)
        return bands(length[baskets] - held[self._inside[:, None], baskets].sum(axis=0))

    def _flags(self, held: NDArray[np.generic]) -> Floats:
        left, right = held[: self._left].all(axis=0), held[self._left :].all(axis=0)
        return np.stack([left & right, left, right], axis=1).astype(float)

    def _tally(self, slices: Ints, band: Ints, held: NDArray[np.generic]) -> Ints:
        sides = held[: self._left].all(axis=0) + 2 * held[self._left :].all(axis=0)
        shape = self.start.counts.shape
        places = np.ravel_multi_index((slices, band, sides), shape)
        return np.bincount(places, minlength=self.start.counts.size).reshape(shape)


class CustomerTracker(Tracker):
    """Follows a view in which a customer's baskets are merged. Their sizes are taken as fixed."""

    def __init__(
        self,
        lines: Lines,
        contrast: Contrast,
        start: Strata,
        customers: Ints,
        holding: Ints,
        others: Ints,
    ) -> None:
        """`customers` gives each shortlisted basket's customer, or -1. `holding` counts, by tracked
        key, each customer's baskets that hold it. `others` is each one's size."""
        super().__init__(lines, contrast, start, np.where(customers >= 0, 0, -1))
        self._customers, self._band = customers, bands(others)
        self._holding = self._holding_at_first = holding[self._rows]

    def recount(self) -> None:
        lines, touched = self.lines, self.lines.touched
        touched = touched[self._customers[touched] >= 0]
        first, now = (
            held[self._rows[:, None], touched] > 0 for held in (lines.held_at_first, lines.held)
        )
        size = len(self._band)
        gains = [
            np.bincount(self._customers[touched], row, size) for row in now.astype(int) - first
        ]
        self._holding = self._holding_at_first + np.array(gains, np.int64)
        whole = np.zeros(size, np.int64)
        was, are = (
            self._tally(whole, self._band, held) for held in (self._holding_at_first, self._holding)
        )
        self.now = Strata(self.start.counts - was + are)

    def changes(self, baskets: Ints, before: Flags, after: Flags) -> Changes:
        """A customer stops holding an item only with the last of their baskets that does.

        So that the search sees its way there, the nth basket counts for one nth of that.
        """
        customers = self._customers[baskets]
        holding = self._holding[:, customers]
        step = after[self._rows].astype(int) - before[self._rows]
        nth = np.maximum(np.maximum(holding, holding + step), 1)
        with_it, without = (holding > 0) | (step != 0), (holding > 0) & (step == 0)
        whole = self._flags(with_it) - self._flags(without)
        share = (step / nth).sum(axis=0)
        # Only a customer who holds the whole pattern is worth leaving step by step.
        is_real = (np.where(step != 0, nth, 1) == 1).all(axis=0)
        counts = whole * (share * (is_real | (whole[:, 0] > 0)))[:, None]
        return Changes(self.slices[baskets], self._band[customers], counts)
