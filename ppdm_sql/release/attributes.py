"""Checking a released file for rules about attributes, which it may not carry.

A recipient may know a basket's attribute from elsewhere, so it is taken from the original.
"""

from dataclasses import replace

from ppdm_sql.formats import layouts
from ppdm_sql.store.star import Facts, Star, build_star


def mined_like(released: Star, original: Star) -> Star:
    """The released star with the original's attributes. It must have the original's item keys."""
    schema, dimension = released.rows.schema, original.rows.dimension
    names = original.rows.schema.attributes
    if dimension and dimension.via and dimension.via not in schema.columns:
        names += dimension.attributes
    mined = schema.basket + schema.items + schema.attributes
    if unmined := tuple(name for name in names if name in schema.columns and name not in mined):
        schema = replace(schema, attributes=schema.attributes + unmined)
        released = build_star(replace(released.rows, schema=schema), released.vocabulary)
    lacking = tuple(f"{name}=" for name in names if name not in schema.columns)
    vocabulary = original.vocabulary
    keys = [k for k in sorted(vocabulary.followers) if vocabulary.label(k).startswith(lacking)]
    if not keys:
        return released
    engine, facts = released.engine, released.facts
    meant = original.engine.make(
        "release/attributes:meant",
        mentions=layouts.mentions(original.rows, original.located),
        spellings=original.spellings,
        ids=original.ids,
        lent=keys,
        followers=sorted(vocabulary.followers),
    )
    meant = meant if meant.engine is engine else engine.local.take(meant)
    by_row = schema.layout.row_is_basket and facts.baskets == original.facts.baskets
    table = engine.make(
        "release/attributes:with_attributes",
        meant=meant,
        pairs=engine.view(
            "release/attributes:same_rows" if by_row else "release/attributes:same_ids",
            meant=meant,
            ids=released.ids,
        ),
        facts=facts.table,
    )
    return replace(released, facts=Facts(table, facts.baskets, facts.implies))
