"""Which donor's line goes to which receiver, so that its price or quantity does not mark it.

A shop may have several price lists, and a line at the trade price stands out in a retail basket.
The baskets hold the same items however donors and receivers are paired, so like goes with like.
"""

from ppdm_sql.editing.attributes import start_rows
from ppdm_sql.editing.columns import line_columns
from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.store.star import Star


def like_with_like(base: Star, moves: Table) -> Table:
    """The local (item, donor, receiver, cell, turn) `moves`, paired anew within each item and cell.

    `turn` breaks ties.
    """
    local, columns = base.engine.local, line_columns(base)
    if not columns or moves.is_empty():
        return local.view("editing/pairing:as_they_are", moves=moves)
    rows = start_rows(base, local.make("editing/pairing:baskets", moves=moves))
    levels = local.make(
        "editing/pairing:levels",
        rows=rows,
        mentions=layouts.mentions(base.rows, rows),
        spellings=local.take(base.spellings),
        moves=moves,
        positions=list(map(base.rows.schema.position, columns)),
    )
    return local.make("editing/pairing:paired", moves=moves, levels=levels)
