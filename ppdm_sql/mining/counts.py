"""The counts of given itemsets, frequent or not, and the baskets that hold them."""

from collections.abc import Iterable, Sequence

from ppdm_sql.engine import Table
from ppdm_sql.store.star import Facts

Keys = tuple[int, ...]
"""An itemset as its sorted item keys."""


def holders(facts: Facts, itemsets: Sequence[Keys]) -> Table:
    """(number, block, word) bitmaps on the data's engine, `number` indexing `itemsets`."""
    engine = facts.engine
    members = engine.put(
        {"number": "INTEGER", "item": "INTEGER", "size": "INTEGER"},
        [(number, item, len(items)) for number, items in enumerate(itemsets) for item in items],
    )
    lines = facts.with_repeats or facts.table
    bitmaps = engine.view("mining/item_bitmaps", lines=lines, items=members)
    return engine.view("mining/holders", members=members, bitmaps=bitmaps)


def count_itemsets(facts: Facts, itemsets: Iterable[Keys]) -> dict[Keys, int]:
    """How many baskets hold each itemset. All of them hold the empty one."""
    wanted = sorted(set(itemsets) - {()})
    if not wanted:
        return {(): facts.baskets}
    found = dict(facts.engine.rows("mining/count_holders", holders=holders(facts, wanted)))
    return {(): facts.baskets} | {items: found.get(n, 0) for n, items in enumerate(wanted)}
