"""Patterns that only restate a hierarchy, such as `category=fruit => department=produce`.

One line supplies both sides, so they say nothing about baskets.
"""

from collections.abc import Sequence

from ppdm_sql.engine import Table
from ppdm_sql.mining.itemsets import Itemsets
from ppdm_sql.store.star import Star

NEARLY_ALL = 0.8
"""A level nearly follows from another if this share of the other's lines are in it."""


def restating(itemsets: Itemsets, star: Star, columns: Sequence[str]) -> Table | None:
    """(itemset): those that hold an item or a category, and a level that nearly follows from it.

    Levels are the attributes of the items' dimension, and those `columns` that follow the item.
    """
    engine, local = star.engine, itemsets.local
    schema, dimension = star.rows.schema, star.rows.dimension
    # An item and its category in the dimension are never mined together.
    has_levels = dimension and not dimension.via and dimension.attributes[1:]
    if not (has_levels or columns):
        return None
    slots = {"spellings": local.take(star.spellings), "items": star.vocabulary.table(local)}
    members = [local.view("mining/levels:of_dimension", **slots)]
    for name in columns:
        places = {"item": schema.position(schema.items[0]), "position": schema.position(name)}
        found = engine.make("mining/levels:values", rows=star.rows.table, name=name, **places)
        own = {"found": local.take(found), "share": NEARLY_ALL}
        members.append(local.make("mining/levels:of_column", **own, **slots))
    sold = engine.make("mining/itemsets:item_counts", lines=star.facts.table, min_count=1)
    pairs = local.make(
        "mining/levels:nearly_implied",
        members=local.union(members).store(),
        sold=local.take(sold),
        share=NEARLY_ALL,
    )
    found = local.make("mining/levels:holding_pairs", itemsets=itemsets.table, pairs=pairs)
    return None if found.is_empty() else found
