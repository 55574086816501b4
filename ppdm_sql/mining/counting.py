"""Counting a level's candidates on the data's engine, from bitmaps of the baskets.

The commonest items of a basket fit one word, its mask. Baskets with equal masks are merged and
weighted, which makes the bitmaps short. Where all frequent items fit, that is done once. In sparse
data it is done for each *anchor*, the rarest item of a candidate whose other items all fit.
"""

from itertools import pairwise

from ppdm_sql.engine import Engine, Sql, Table

# From this share of set bits, intersecting every pair of bitmaps beats joining lines on baskets.
_DENSE = 0.08
_WORD = 63
_BANDS, _BANDED_FROM = 4, 200_000
_COUNTERS_PER_LINE = 3


def bit_numbers(engine: Engine, count: int = _WORD) -> Table:
    """(bit), from 0."""
    return engine.put({"bit": "INTEGER"}, [(bit,) for bit in range(count)])


class Counter:
    """Its results are local (parent, item, count) tables, with items as ranks."""

    def __init__(self, lines: Table, singles: Table, baskets: int, min_count: int) -> None:
        self.engine, self.local, self.min_count = lines.engine, lines.engine.local, min_count
        self.items, self._total = self.local.rows("mining/counting:density", singles=singles)[0]
        self._is_dense = self._total >= _DENSE * self.items * baskets
        self._singles, self._baskets = singles, baskets
        self._lines = self.engine.make("mining/counting:ranked_lines", lines=lines, singles=singles)
        self._cut = max(0, self.items - _WORD + 1)
        self._masks = self.engine.view("mining/counting:masks", lines=self._lines, cut=self._cut)
        self._item_bitmaps: Table | None = None
        self._bitmaps: Table | None = None

    def longest_basket(self) -> int:
        """A length that `min_count` baskets reach."""
        step = "mining/counting:longest_basket"
        return int(self.engine.value(step, lines=self._lines, min_count=self.min_count))

    def pairs(self) -> Table:
        if not self._is_dense:
            return self._sparse_pairs()
        if self._cut:
            bitmaps = self._unweighted(
                self.local.make("mining/counting:ranks", singles=self._singles)
            )
        else:
            bitmaps = self._weighted(
                self.engine.view("mining/counting:merged_baskets", masks=self._masks),
                self.local.make("mining/counting:all_partners", singles=self._singles),
            )
        self._item_bitmaps = bitmaps.store()
        return self._count("mining/counting:dense_pairs", bitmaps=self._item_bitmaps)

    def candidates(self, level: Table, candidates: Table) -> Table:
        """Call it for each level in turn, from the pairs on."""
        cut = self.items if self._item_bitmaps else self._cut
        parents = self.local.make(
            "mining/counting:parents", level=level, candidates=candidates, cut=cut
        )
        if self._item_bitmaps is None:
            self._item_bitmaps = self._sparse_bitmaps(parents, candidates)
        singles = self.engine.view("mining/counting:ranks_as_itemsets", bitmaps=self._item_bitmaps)
        self._bitmaps = self.engine.make(
            "mining/counting:extend",
            bitmaps=self._bitmaps or singles,
            level=parents,
            item_bitmaps=self._item_bitmaps,
        )
        return self._count(
            "mining/counting:count_candidates",
            bitmaps=self._bitmaps,
            candidates=candidates,
            item_bitmaps=self._item_bitmaps,
        )

    def _sparse_pairs(self) -> Table:
        """Band by band, a join passes over fewer lines, and its counters fit the cache."""
        bands = _BANDS if self.engine.has_cheap_statements and self._total > _BANDED_FROM else 1
        lasts = self.local.view(
            "mining/counting:bands", singles=self._singles, bands=bands, lines=self._total
        )
        parts, keys = [], 0
        for before, last in pairwise([0, *lasts.column()]):
            keys = max(keys, (last - before) * last)
            number = Sql("INTEGER" if keys < 2**31 else "BIGINT")
            slots = {"first": before + 1, "last": last, "number": number, "lines": self._lines}
            parts.append(
                self.engine.view("mining/counting:sparse_pairs", min_count=self.min_count, **slots)
            )
        # Millions of counters pay only where many lines go into them.
        with self.engine.counting_into(keys if keys < _COUNTERS_PER_LINE * self._total else 0):
            return self.local.take(self.engine.union(parts).store())

    def _sparse_bitmaps(self, parents: Table, candidates: Table) -> Table:
        triples = {"parents": parents, "candidates": candidates}
        partners = self.local.make("mining/counting:partners", cut=self._cut, **triples)
        projected = self.engine.view(
            "mining/counting:projected_baskets",
            lines=self._lines,
            masks=self._masks,
            partners=partners,
        )
        needed = self.local.make("mining/counting:needed_items", **triples)
        parts = [self._weighted(projected, partners), self._unweighted(needed)]
        with self.engine.counting_into(self._baskets):
            return self.engine.union(parts).store()

    def _weighted(self, merged: Table, partners: Table) -> Table:
        bits = bit_numbers(self.engine, self._total.bit_length())
        return self.engine.view(
            "mining/counting:weighted_bitmaps", merged=merged, partners=partners, bits=bits
        )

    def _unweighted(self, items: Table) -> Table:
        bitmaps = self.engine.view("mining/itemsets:item_bitmaps", lines=self._lines, items=items)
        return self.engine.view("mining/counting:unweighted_bitmaps", bitmaps=bitmaps)

    def _count(self, step: str, **slots: Table) -> Table:
        return self.local.take(self.engine.make(step, min_count=self.min_count, **slots))
