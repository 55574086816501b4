"""The counts of given itemsets, frequent or not, and the baskets that hold them."""

from collections.abc import Iterable, Sequence
from itertools import chain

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
    known, bitmaps = facts.mined.get("bitmaps", (set(), None))
    if bitmaps is None or not known.issuperset(chain(*itemsets)):
        bitmaps = engine.make("mining/itemsets:item_bitmaps", lines=facts.stored(), items=members)
        facts.mined["bitmaps"] = set(chain(*itemsets)), bitmaps
    return engine.view("mining/counts:holders", members=members, bitmaps=bitmaps)


def count_itemsets(facts: Facts, itemsets: Iterable[Keys]) -> dict[Keys, int]:
    """How many baskets hold each itemset, and some that were asked about before."""
    counts: dict[Keys, int] = facts.mined.setdefault("counts", {(): facts.baskets})
    if not (wanted := sorted(set(itemsets) - counts.keys())):
        return counts
    if facts.edit_of:
        base, before, after = (count_itemsets(part, wanted) for part in facts.edit_of)
        counts.update({items: base[items] - before[items] + after[items] for items in wanted})
    else:
        found = facts.engine.mapping("mining/counts:count_holders", holders=holders(facts, wanted))
        counts.update({items: found.get(number, 0) for number, items in enumerate(wanted)})
    return counts
