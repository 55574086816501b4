"""The patterns that a plan should keep as they were, and what changing each count would cost.

The number of lost and ghost patterns is a sum of steps, which has no slope to follow. So each step
is smoothed over some width, and the search narrows that width as it goes.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppdm_sql.hiding.erasing.lines import Flags
from ppdm_sql.hiding.problem.prices import smooth_step
from ppdm_sql.mining import bitmaps
from ppdm_sql.mining.evidence import Floats, Ints

_LEAST_WIDTH = 0.4
_STIFFNESS = 0.5
# A count that strays by one standard deviation costs this much, even far from any threshold.
_DRIFT = 0.002


@dataclass(frozen=True)
class Rules:
    """By the numbers of their itemsets. An itemset is a rule that needs no confidence."""

    whole: Ints
    antecedent: Ints
    confidence: Floats
    weight: Floats
    """What it costs if the rule cannot be mined. Negative for one that would be a ghost."""

    def __getitem__(self, which: Flags) -> "Rules":
        return Rules(*(column[which] for column in vars(self).values()))


@dataclass(frozen=True)
class Watched:
    items: Ints
    """By itemset: its keys, filled up with 0."""
    original: Ints
    counts: Ints
    """By itemset: its count now. The search keeps it up to date."""
    is_innocent: Flags
    """By itemset: whether it holds no secret."""
    rules: Rules
    min_count: int

    def harm(self) -> float:
        rules, counts = self.rules, self.counts
        count = counts[rules.whole]
        confident = count >= rules.confidence * counts[rules.antecedent] - 1e-9
        is_minable = confident & (count >= self.min_count)
        return float(np.abs(rules.weight[is_minable != (rules.weight > 0)]).sum())


class Affected:
    """The watched itemsets that hold one of some keys, and the rules over them."""

    def __init__(self, watched: Watched, is_changing: Flags, leading: Ints) -> None:
        """`keys` starts with the `leading` ones, and goes on with all that the itemsets hold."""
        self.watched = watched
        is_affected: Flags = np.asarray(is_changing[watched.items].any(axis=1))
        self.numbers = np.flatnonzero(is_affected)
        self.rules = watched.rules[is_affected[watched.rules.whole]]
        items = watched.items[self.numbers]
        self.keys = np.concatenate([leading, np.setdiff1d(items, [0, *leading])])
        row = np.full(len(is_changing), -1)
        row[self.keys] = np.arange(len(self.keys))
        self._rows = row[items[:, : max(1, int((items > 0).sum(axis=1).max(initial=0)))]]
        place = np.where(is_affected, np.cumsum(is_affected) - 1, len(self.numbers))
        self._whole, self._antecedent = place[self.rules.whole], place[self.rules.antecedent]
        original = watched.original[self.numbers]
        self._pull = _DRIFT * watched.is_innocent[self.numbers] / original
        self._spread = np.sqrt(watched.original[self.rules.whole] * (1 - self.rules.confidence) + 1)

    def effects(self, before: Flags, after: Flags) -> sparse.csr_array:
        """By [basket, itemset]: +1 or -1 where the basket would start or stop holding it.

        `before` and `after` say, by [key, basket], what the baskets hold and would hold.
        """
        was, now = self._holders(before), self._holders(after)
        flipped = was ^ now
        changed = flipped.view(np.uint8)
        filled = np.flatnonzero(changed != 0)
        bits, gains = (
            np.unpackbits(part.ravel()[filled], bitorder="little").view(bool)
            for part in (changed, now.view(np.uint8))
        )
        entries = np.flatnonzero(bits)
        firsts = (filled % changed.shape[1] * 8).astype(np.int32)
        baskets = firsts[entries >> 3] + (entries & 7).astype(np.int32)
        starts = np.zeros(len(was) + 1, np.int32)
        np.cumsum(np.bitwise_count(flipped).sum(axis=1), out=starts[1:])
        signs = gains[entries] * np.float32(2) - 1
        shape = before.shape[1], len(self.numbers)
        return sparse.csc_array((signs, baskets, starts), shape).tocsr()

    def counts_in(self, held: Flags) -> Ints:
        counts: Ints = np.bitwise_count(self._holders(held)).sum(axis=1, dtype=np.int64)
        return counts

    def prices(self, counts: Ints, smoothing: float) -> tuple[Floats, Floats]:
        """By itemset: the slope of the smoothed harm in its count, and how fast it grows."""
        watched, rules, size = self.watched, self.rules, len(self.numbers) + 1
        count = counts[rules.whole]
        support_width = _LEAST_WIDTH + smoothing * watched.min_count**0.5
        width = _LEAST_WIDTH + smoothing * self._spread
        frequent, support_slope = smooth_step(count - (watched.min_count - 0.5), support_width)
        slack = count - rules.confidence * counts[rules.antecedent] + 0.1
        confident, slope = smooth_step(np.where(rules.confidence > 0, slack, 1e9), width)
        support_slope *= confident * rules.weight
        slope *= frequent * rules.weight
        bend = np.abs(slope) / (width + np.abs(slack))
        support_bend = np.abs(support_slope) / (
            support_width + np.abs(count - watched.min_count + 0.5)
        )
        prices = np.bincount(self._antecedent, slope * rules.confidence, size)
        prices -= np.bincount(self._whole, support_slope + slope, size)
        bends = np.bincount(self._whole, support_bend + bend, size)
        bends += np.bincount(self._antecedent, bend * rules.confidence**2, size)
        drift = (counts - watched.original)[self.numbers]
        return prices[:-1] + 2 * self._pull * drift, _STIFFNESS * bends[:-1] + 2 * self._pull

    def _holders(self, held: Flags) -> NDArray[np.uint64]:
        """By itemset: a bitmap of the baskets that hold it."""
        words = np.zeros((len(held), -(-held.shape[1] // 64) * 8), np.uint8)
        packed = np.packbits(held, axis=1, bitorder="little")
        words[:, : packed.shape[1]] = packed
        return bitmaps.holders(words.view(np.uint64), self._rows)
