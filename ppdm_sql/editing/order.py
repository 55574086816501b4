"""How the data is sorted: the lines within a basket, or the rows of a whole long table.

Entries are (basket, row, position, item, label, place, is_new): the cells that name an item,
numbered within their basket. A new one has the `place` that it had where it came from.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.store.star import Star

WAY_COLUMNS = {"way": "INTEGER", "position": "INTEGER", "kind": "VARCHAR", "direction": "INTEGER"}
RANK_COLUMNS = {"item": "INTEGER", "rank": "INTEGER"}
SPELLED_KINDS = ("number", "text", "folded")

# Data counts as sorted if at most one step in so many goes the other way. By chance, half do.
_STEPS_PER_FALL = 10
_MOST_LINES, _SAMPLED_LINES = 1_000_000, 250_000


class Way(NamedTuple):
    """One sort key."""

    position: int
    """The column, or 0 for the item's label."""
    kind: str
    """`number`, `text`, `folded` (any letter case), `catalogue`, or `grouped` (as first seen)."""
    direction: int = 1


@dataclass(frozen=True)
class Order:
    ways: Sequence[Way]
    """Each decides where those before it tie."""
    catalogue: Table
    """(item, rank)"""

    def ranks(self, entries: Table, rows: Table) -> Table:
        """(basket, row, position, is_new, place, way, rank): each entry's rank in each way."""
        local = entries.engine.local
        return local.view(
            "editing/order:ranks",
            entries=entries,
            rows=rows,
            catalogue=self.catalogue,
            ways=local.put(WAY_COLUMNS, [(n, *way) for n, way in enumerate(self.ways)]),
        )

    def observed(self, entries: Table, rows: Table, fewest_steps: int) -> tuple["Order", float]:
        """Those of the ways that the entries follow, and the worst share of steps against one."""
        local, chosen, worst = entries.engine.local, [], 0.0
        steps = local.rows("editing/order:steps", ranks=self.ranks(entries, rows))
        while steps:
            fitting = []
            for n, way in enumerate(self.ways):
                falls, ties, rises = (
                    sum(count for signs, count in steps if signs[n] == sign) for sign in (-1, 0, 1)
                )
                against, taken = min(falls, rises), falls + rises
                # Values that never repeat are always in the order in which they are first seen.
                is_trivial = way.kind == "grouped" and ties < taken
                if taken >= max(fewest_steps, _STEPS_PER_FALL * against) and not is_trivial:
                    fitting.append((against / taken, n, 1 if rises > falls else -1))
            if not fitting:
                break
            share, n, direction = min(fitting)
            chosen.append(self.ways[n]._replace(direction=direction))
            steps, worst = [step for step in steps if step[0][n] == 0], max(worst, share)
        return replace(self, ways=chosen), worst


def entries_of(star: Star, rows: Table) -> Table:
    """The entries of local (row, basket, cells), none of them new."""
    return star.engine.local.view(
        "editing/order:entries",
        mentions=layouts.mentions(star.rows, rows),
        spellings=star.spellings,
        followers=list(star.vocabulary.followers),
    )


def among(star: Star, positions: Sequence[int], kinds: Sequence[str] = SPELLED_KINDS) -> Order:
    """Every way to sort by one of these columns, for `observed` to choose from."""
    ways = [Way(at, kind) for kind in kinds for at in positions]
    return Order(ways, star.engine.local.put(RANK_COLUMNS, []))


def within_baskets(star: Star, sample: Table, edited: Table, line_columns: Sequence[int]) -> Order:
    """The order of the lines in a basket, judged by a sample of baskets. It may have no ways."""
    local, entries = star.engine.local, entries_of(star, sample).store()
    order, worst = among(star, [0, *line_columns]).observed(entries, sample, fewest_steps=5)
    is_exact = worst < 0.01
    if is_exact and any(way.position == 0 for way in order.ways):
        return order
    pairs = local.view("editing/order:neighbours", entries=entries)
    if not local.value("editing/order:is_consistent", pairs=pairs, steps=_STEPS_PER_FALL):
        return order
    # A line out of place against any other basket would show, so all are read, up to a limit.
    stride = 1 if (lines := star.facts.table.count()) <= _MOST_LINES else lines // _SAMPLED_LINES
    read = local.view("editing/order:spread", located=star.located, stride=stride, edited=edited)
    pairs = local.view("editing/order:neighbours", entries=entries_of(star, read))
    ranked = _catalogue(local.rows("editing/order:precedences", pairs=pairs))
    ways = [*(order.ways if is_exact else ()), Way(0, "catalogue")]
    return Order(ways, local.put(RANK_COLUMNS, [(item, n) for n, item in enumerate(ranked)]))


def _catalogue(precedences: Sequence[tuple[int, int, int]]) -> list[int]:
    """The items in an order that follows (earlier, later, count): a topological sort.

    Where stray baskets make a cycle, the item with the least count against it goes next.

    >>> _catalogue([(3, 1, 5), (1, 2, 4), (2, 3, 1)])
    [3, 1, 2]
    """
    followers, against = defaultdict(list), defaultdict[int, int](int)
    for earlier, later, count in precedences:
        followers[earlier].append((later, count))
        against[later] += count
    total = {
        item: against[item] + sum(count for _, count in followers[item])
        for item in {*followers, *against}
    }
    waiting = [(against[item] / total[item], item) for item in total]
    heapify(waiting)
    placed: dict[int, None] = {}
    while waiting:
        if (item := heappop(waiting)[1]) not in placed:
            placed[item] = None
            for later, count in followers[item]:
                against[later] -= count
                heappush(waiting, (against[later] / total[later], later))
    return list(placed)
