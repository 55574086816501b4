"""Counting a level's candidates on the data's engine, from bitmaps of the baskets."""

from ppdm_sql.engine import Engine, Table

# From this share of set bits, intersecting every pair of bitmaps beats joining lines on baskets.
_DENSE = 0.08
_WORD = 63
_POWERS = 64


def bit_numbers(engine: Engine) -> Table:
    """(bit): 0 to 62."""
    return engine.put({"bit": "INTEGER"}, [(bit,) for bit in range(_WORD)])


def extend(bitmaps: Table, level: Table, item_bitmaps: Table) -> Table:
    """The bitmaps of a level's itemsets, from those of their parents."""
    return bitmaps.engine.make(
        "mining/extend", bitmaps=bitmaps, level=level, item_bitmaps=item_bitmaps
    )


class Counter:
    """Its results are local (parent, item, count) tables, with items as ranks."""

    def __init__(self, lines: Table, singles: Table, baskets: int, min_count: int) -> None:
        self.engine, self.local, self.min_count = lines.engine, lines.engine.local, min_count
        self.items, self._total = self.local.rows("mining/density", singles=singles)[0]
        self._is_dense = self._total >= _DENSE * self.items * baskets
        self._singles = singles
        self._lines = self.engine.make("mining/ranked_lines", lines=lines, singles=singles)
        self._powers = 1
        self._item_bitmaps: Table | None = None
        self._bitmaps: Table | None = None

    def longest_basket(self) -> int:
        """A length that `min_count` baskets reach."""
        step = "mining/longest_basket"
        return int(self.engine.value(step, lines=self._lines, min_count=self.min_count))

    def pairs(self) -> Table:
        if not self._is_dense:
            base = self.items + 1
            # Millions of counters pay only where many lines go into them.
            with self.engine.counting_into(base**2 if base**2 < self._total else 0):
                return self._count("mining/sparse_pairs", lines=self._lines, base=base)
        slots = {
            "lines": self._lines,
            "items": self.local.make("mining/ranks", singles=self._singles),
        }
        if self.items < _WORD:
            self._powers = _POWERS
            self._item_bitmaps = self.engine.make(
                "mining/merged_bitmaps", bits=bit_numbers(self.engine), powers=_POWERS, **slots
            )
        else:
            self._item_bitmaps = self.engine.make("mining/item_bitmaps", **slots)
        return self._count("mining/dense_pairs", bitmaps=self._item_bitmaps)

    def candidates(self, level: Table, candidates: Table) -> Table:
        """Call it for each level in turn, from the pairs on."""
        engine, local = self.engine, self.local
        parents = local.make("mining/parents", level=level, candidates=candidates)
        if self._item_bitmaps is None:
            needed = local.make("mining/needed_items", parents=parents, candidates=candidates)
            self._item_bitmaps = engine.make("mining/item_bitmaps", lines=self._lines, items=needed)
        below = self._bitmaps or engine.view("mining/ranks_as_itemsets", bitmaps=self._item_bitmaps)
        self._bitmaps = extend(below, parents, self._item_bitmaps)
        return self._count(
            "mining/count_candidates",
            bitmaps=self._bitmaps,
            candidates=candidates,
            item_bitmaps=self._item_bitmaps,
        )

    def _count(self, step: str, **slots: Table | int) -> Table:
        counts = self.engine.make(step, min_count=self.min_count, powers=self._powers, **slots)
        return self.local.take(counts)
