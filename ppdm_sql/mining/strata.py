"""Counting the strata that evidence is worked out from, on the data's engine."""

import collections
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from ppdm_sql.engine import Table
from ppdm_sql.mining.evidence import (
    BAND_STARTS,
    BOTH,
    LEAST_IN_SLICE,
    NEITHER,
    Contrast,
    Ints,
    Sizes,
    Strata,
    bands,
)
from ppdm_sql.store.star import Facts

_CONTRASTS_AT_A_TIME, _MASK_BITS = 200, 62
_MASK_COLUMNS = {
    "contrast": "INTEGER",
    "on_left": "BIGINT",
    "on_right": "BIGINT",
    "inside": "BIGINT",
}
_MEMBER_COLUMNS = dict.fromkeys(("contrast", "item", "in_left", "in_right", "inside"), "INTEGER")
_SIZE_COLUMNS = dict.fromkeys(("contrast", "left_size", "right_size"), "INTEGER")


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
        return self.engine.make("mining/strata:sizes", lines=self.lines, uncounted=uncounted)

    @cached_property
    def has_one_length(self) -> bool:
        return bool(self.engine.value("mining/strata:has_one_length", sizes=self.basket_sizes))

    def whole(self, contrasts: Sequence[Contrast]) -> list[Strata]:
        """Each contrast among all baskets, as one slice."""
        wanted = [contrast for contrast in dict.fromkeys(contrasts) if contrast not in self._whole]
        for contrast, counts in self._count_whole(wanted):
            # A row of flags or of a table may hold no item.
            counts[0, 0, NEITHER] += self.facts.baskets - counts.sum()
            self._whole[contrast] = Strata(counts)
        return [self._whole[contrast] for contrast in contrasts]

    def _count_whole(self, contrasts: Sequence[Contrast]) -> Iterator[tuple[Contrast, Ints]]:
        if self.facts.edit_of:
            parts = (Counter.of(part, self.sizes).whole(contrasts) for part in self.facts.edit_of)
            for contrast, base, before, after in zip(contrasts, *parts, strict=True):
                yield contrast, base.counts - before.counts + after.counts
            return
        for batch, items in self._batches(contrasts):
            if len(items) <= _MASK_BITS:
                found = self._by_masks(batch, sorted(items))
            else:
                everyone = self.engine.view("mining/strata:one_slice", sizes=self.basket_sizes)
                found = self.slices(batch, everyone, 0)
            yield from zip(batch, (one.counts.sum(axis=0)[None] for one in found), strict=True)

    def _batches(self, contrasts: Sequence[Contrast]) -> list[tuple[list[Contrast], set[int]]]:
        """Contrasts whose items fit one mask together, and then those of large categories."""
        small: list[tuple[list[Contrast], set[int]]] = []
        large: list[tuple[list[Contrast], set[int]]] = []
        # Contrasts that share their least used item need few bits between them.
        uses = collections.Counter(key for contrast in contrasts for key in chain(*contrast))
        for left, right in sorted(contrasts, key=lambda c: min((uses[k], k) for k in chain(*c))):
            own = self.sizes.inside(left + right).union(left, right)
            if len(own) <= _MASK_BITS:
                batches, is_full = small, not small or len(small[-1][1] | own) > _MASK_BITS
            else:
                batches, is_full = large, not large or len(large[-1][0]) == _CONTRASTS_AT_A_TIME
            if is_full:
                batches.append(([], set()))
            batches[-1][0].append((left, right))
            batches[-1][1].update(own)
        return small + large

    def _by_masks(self, contrasts: Sequence[Contrast], items: Sequence[int]) -> list[Strata]:
        """Baskets that agree on these items and on their size are counted as one kind."""
        marks = {item: 1 << bit for bit, item in enumerate(items)}
        masks = []
        for number, (left, right) in enumerate(contrasts):
            parts = left, right, self.sizes.inside(left + right)
            masks.append((number, *(sum(marks[key] for key in keys) for keys in parts)))
        counted = self.engine.make(
            "mining/strata:strata_by_masks",
            lines=self.lines,
            sizes=self.basket_sizes,
            marks=self.engine.put({"item": "INTEGER", "mark": "BIGINT"}, marks.items()),
            contrasts=self.engine.put(_MASK_COLUMNS, masks),
        )
        return _strata(counted, len(contrasts))

    def slices(
        self, contrasts: Sequence[Contrast], members: Table, least: int = LEAST_IN_SLICE
    ) -> list[Strata]:
        """Each contrast in the slices of (basket, value) in which `least` baskets hold it."""
        counted = self.engine.make(
            "mining/strata:strata",
            holders=self.holders(contrasts),
            contrasts=self._side_sizes(contrasts),
            members=members,
            sizes=self.basket_sizes,
            least=least,
        )
        return _strata(counted, len(contrasts))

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
                "mining/strata:holders",
                lines=self.lines,
                members=self.engine.put(_MEMBER_COLUMNS, members),
                contrasts=self._side_sizes(contrasts),
            )
            self._held = contrasts, holders
        return self._held[1]

    def _side_sizes(self, contrasts: Sequence[Contrast]) -> Table:
        sizes = [(n, len(left), len(right)) for n, (left, right) in enumerate(contrasts)]
        return self.engine.put(_SIZE_COLUMNS, sizes)


def _strata(counted: Table, contrasts: int) -> list[Strata]:
    """From (contrast, value, sides, others, baskets) rows."""
    local = counted.engine.local
    found = local.arrays("mining/strata:numbered", strata=local.take(counted))
    place, band = found["place"], bands(found["others"])
    first = np.flatnonzero(np.diff(place, prepend=-1))
    counts = np.zeros((len(first), len(BAND_STARTS) + 1, BOTH + 1), np.int64)
    np.add.at(counts, (place, band, found["sides"]), found["baskets"])
    ends = np.searchsorted(found["contrast"][first], np.arange(contrasts + 1))
    values = found["value"][first].tolist()
    return [Strata(counts[a:b], values[a:b]) for a, b in pairwise(ends)]


def with_evidence(facts: Facts, sizes: Sizes, rules: Table) -> Table:
    """Rules that have `antecedent_keys` and `consequent_keys`, with a column `evidence`."""
    local, rules = rules.engine, rules.store()
    sides = local.rows("mining/strata:sides", rules=rules)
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
    return local.view("mining/strata:with_evidence", rules=rules, found=found)
