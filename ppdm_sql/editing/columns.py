"""Which columns belong to the basket, such as its store, and which to the line, such as a price.

A moved line keeps its own columns and takes those of its new basket. They are told apart by their
values, never by their names: by how often two lines differ within a basket, within an item, and
at all.
"""

from weakref import WeakKeyDictionary

from ppdm_sql.engine import Table
from ppdm_sql.store.star import Star

_SAMPLED_BASKETS = 3000
_SAMPLES: WeakKeyDictionary[Table, Table] = WeakKeyDictionary()
_FOUND: WeakKeyDictionary[Table, tuple[str, ...]] = WeakKeyDictionary()


def sampled_baskets(star: Star) -> Table:
    """(row, basket, cells), local: all rows of a few thousand baskets."""
    engine, table = star.engine, star.rows.table
    if table not in _SAMPLES:
        slots = {"located": star.located, "most": _SAMPLED_BASKETS}
        _SAMPLES[table] = engine.local.take(engine.make("editing/columns:sample", **slots))
    return _SAMPLES[table]


def basket_columns(star: Star) -> tuple[str, ...]:
    """The columns that describe a whole basket, other than its id and its items.

    They are constant within baskets, or nearly: a time may tick while a basket is rung up.
    """
    schema, table = star.rows.schema, star.rows.table
    others = tuple(c for c in schema.columns if c not in schema.basket + schema.items)
    if schema.layout.row_is_basket or not others:
        return others
    if table not in _FOUND:
        dimension, local = star.rows.dimension, star.engine.local
        mined = {*schema.attributes, *([dimension.via] if dimension else [])}
        positions = local.view(
            "editing/columns:of_baskets",
            rows=sampled_baskets(star),
            item=schema.position(schema.items[0]),
            positions=[schema.position(column) for column in others],
            attributes=[schema.position(column) for column in others if column in mined],
        )
        _FOUND[table] = tuple(schema.columns[at - 1] for at in positions.column())
    return _FOUND[table]


def line_columns(star: Star) -> tuple[str, ...]:
    """The columns that travel with a moved line, other than its item. Only long tables have any."""
    schema = star.rows.schema
    others = schema.basket + schema.items + basket_columns(star)
    return tuple(c for c in schema.columns if c not in others)
