"""Frequent itemsets, level by level.

The data's engine counts; the candidates of each level are worked out locally. Items are ranked by
rising support, and an itemset extends its parent by an item of higher rank, so that the bitmaps
that get extended are the sparsest ones.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import comb

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.mining.counting import Counter
from ppdm_sql.mining.forecast import certain_itemsets
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import progress, substage
from ppdm_sql.store.star import Facts

_CANDIDATES_PER_ITEMSET = 200


@dataclass(frozen=True)
class Itemsets:
    """A trie on the local engine. The empty itemset is number 0 and has no row."""

    table: Table
    """(itemset, parent, item, size, items, count). `items` holds the sorted keys."""
    baskets: int
    min_count: int
    depth: int
    origin: "Itemsets | None" = None
    """The itemsets whose numbers these share, if they were derived and not mined."""

    @property
    def local(self) -> LocalEngine:
        return self.table.engine.local

    @cached_property
    def subsets(self) -> Table:
        """(itemset, item, subset): the itemset that remains without one of its items."""
        if self.origin:
            return self.origin.subsets
        levels = [self.local.make("mining/itemsets:single_subsets", itemsets=self.table)]
        for size in range(2, self.depth + 1):
            levels.append(
                self.local.make(
                    "mining/itemsets:subsets", itemsets=self.table, size=size, below=levels[-1]
                )
            )
        return self.local.union(levels).store()

    def recounted(
        self, before: Table, after: Table, baskets: int, min_count: int = 0
    ) -> "Itemsets":
        """These itemsets once the local (basket, item) lines `before` have become `after`.

        Both hold whole baskets. Itemsets that fall below `min_count` are left out.
        """
        from ppdm_sql.mining import bitmaps

        local = self.local
        touched = local.view(
            "mining/itemsets:touched", itemsets=self.table, before=before, after=after
        )
        numbers, items, members = bitmaps.members_of(touched)
        listed = local.put_object({"item": items})

        def counted(lines: Table) -> "bitmaps.Ints":
            packed = local.view("mining/itemsets:packed_lines", lines=lines)
            words = local.view("mining/itemsets:item_bitmaps", lines=packed, items=listed)
            return bitmaps.counts(bitmaps.dense(words, items), members)

        changes = local.put_object({"itemset": numbers, "change": counted(after) - counted(before)})
        table = local.view("mining/itemsets:recount", itemsets=self.table, changes=changes)
        recounted = replace(self, table=table, baskets=baskets, origin=self.origin or self)
        return recounted.reaching(min_count)

    def reaching(self, min_count: int) -> "Itemsets":
        """Those that are in at least so many baskets, under the same numbers."""
        table = self.local.make(
            "mining/itemsets:reaching", itemsets=self.table, min_count=min_count
        )
        return replace(self, table=table, min_count=min_count, origin=self.origin or self)


def mine(
    facts: Facts,
    min_count: int,
    limit: int,
    max_length: int | None = None,
    *,
    any_length: bool = False,
) -> Itemsets:
    """All itemsets in at least `min_count` baskets. More than `limit` of them is an InputError.

    `any_length` says that the caller ignores `--max-length`, so that the error does not advise it.
    """
    miner = _Miner(facts, min_count, limit, max_length, any_length)
    known: dict[int, Itemsets] = facts.mined.setdefault(("itemsets", max_length), {})
    if min_count not in known:
        lower = [count for count in known if count < min_count]
        known[min_count] = known[max(lower)].reaching(min_count) if lower else miner.run()
    found = known[min_count]
    miner.refuse_above(found.table.count())
    return found


@dataclass
class _Miner:
    facts: Facts
    min_count: int
    limit: int
    max_length: int | None
    any_length: bool

    def __post_init__(self) -> None:
        self.engine, self.local = self.facts.engine, self.facts.engine.local
        self.levels: list[Table] = []
        self.found = 0

    @substage("Counting items")
    def run(self) -> Itemsets:
        lines = self.facts.stored()
        counts = self.engine.make(
            "mining/itemsets:item_counts", lines=lines, min_count=self.min_count
        )
        singles = self.local.make(
            "mining/itemsets:singles", counts=self.local.take(counts), baskets=self.facts.baskets
        )
        if self._add(singles):
            self._grow(lines, singles)
        table = self.local.make("mining/itemsets:trie", levels=self.local.union(self.levels))
        return Itemsets(table, self.facts.baskets, self.min_count, len(self.levels))

    def _grow(self, lines: Table, singles: Table) -> None:
        local = self.local
        progress("Counting pairs")
        counter = Counter(lines, singles, self.facts.baskets, self.min_count)
        if comb(counter.items, 2) > self.limit:
            # Counting the pairs of giant baskets would spend the memory before they were refused.
            self.refuse_above(comb(counter.longest_basket(), 2))
        pairs = counter.pairs()
        if self.facts.implies:
            implies = local.put({"item": "INTEGER", "implied": "INTEGER"}, self.facts.implies)
            pairs = local.make(
                "mining/itemsets:novel_pairs", pairs=pairs, singles=singles, implies=implies
            )
        counts = pairs
        while self._add(self._next_level(counts)):
            progress(f"Counting itemsets of {len(self.levels) + 1}")
            candidates = local.make(
                "mining/itemsets:candidates", level=self.levels[-1], pairs=pairs
            )
            if candidates.is_empty():
                break
            counts = counter.candidates(self.levels[-1], candidates)

    def _next_level(self, counts: Table) -> Table:
        self.refuse_above(self.found + counts.count())
        return self.local.make(
            "mining/itemsets:next_level",
            counts=counts,
            parents=self.levels[-1],
            singles=self.levels[0],
            first=self.found + 1,
        )

    def _add(self, level: Table) -> bool:
        """Keep a level, and say whether there can be another."""
        size, joins, widest = self.local.rows("mining/itemsets:level_outlook", level=level)[0]
        if size or not self.levels:
            self.levels.append(level)
        self.found += size
        room = (self.max_length or self.found + 1) - len(self.levels)
        self.refuse_above(self.found)
        if room and self.found + size * 2**widest > self.limit:
            more = certain_itemsets(
                level, self.facts, self.min_count, room + 1, self.limit - self.found
            )
            self.refuse_above(self.found + more)
        if room and len(self.levels) > 1:
            self.refuse_above(joins // _CANDIDATES_PER_ITEMSET)
        return bool(joins and room)

    def refuse_above(self, itemsets: int) -> None:
        if itemsets > self.limit:
            advice = "name the secrets with --hide" if self.any_length else "lower --max-length"
            if not (self.any_length or self.max_length):
                advice = "add --max-length 4, say"
            raise InputError(
                f"Too many itemsets reach a count of {self.min_count:,}: the limit is "
                f"{self.limit:,}. Raise the support threshold, {advice}, or lift the limit with "
                "--max-itemsets."
            )
