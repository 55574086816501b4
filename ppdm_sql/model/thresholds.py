"""Support and confidence thresholds: inclusive, and compared as exact fractions."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

_MOST_BASKETS = 2**31


@dataclass(frozen=True)
class Thresholds:
    """Exactly one of `support` (a share of the baskets) and `count` is set."""

    support: Fraction | None = None
    count: Fraction | None = None
    confidence: Fraction | None = None

    def min_count(self, baskets: int) -> int:
        """
        >>> Thresholds(support=Fraction("0.07")).min_count(100)
        7
        """
        return max(1, ceil(self.count or (self.support or 0) * baskets))

    def confidence_ratio(self) -> tuple[int, int]:
        """The confidence as (top, bottom), small enough to multiply by a count in 64 bits.

        No ratio of two counts lies between the threshold and this one.
        """
        exact = self.confidence or Fraction(0)
        near = exact.limit_denominator(_MOST_BASKETS)
        top, bottom = near.as_integer_ratio()
        if near >= exact:
            return top, bottom
        # Take the next fraction of the Farey sequence instead.
        larger = _MOST_BASKETS - (_MOST_BASKETS + pow(top, -1, bottom)) % bottom
        return (top * larger + 1) // bottom, larger

    def lowered(self, margin: Fraction) -> "Thresholds":
        support, count, confidence = (
            None if value is None else value * (1 - margin)
            for value in (self.support, self.count, self.confidence)
        )
        return Thresholds(support, count, confidence)
