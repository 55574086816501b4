"""In a long table an attribute stands on lines, and leaves a basket with the last of them."""

from ppdm_sql.editing.moves import MovedLines
from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.store.star import Star


def start_rows(base: Star, sources: Table) -> Table:
    """(row, basket, cells), local: the rows that each (basket, model) starts from."""
    found = base.engine.make("editing/attributes:start_rows", located=base.located, of=sources)
    return base.engine.local.take(found)


def following_lines(base: Star, lines: Table, sources: Table, moves: Table) -> Table:
    """The edited baskets' (basket, item) `lines`, with the attributes that their rows hold now."""
    attributes = base.vocabulary.with_role("attribute")
    if base.rows.schema.layout.row_is_basket or not attributes:
        return lines
    local = base.engine.local
    rows = start_rows(base, sources)
    if not moves.is_empty():
        rows = local.union([rows, MovedLines(base, rows, moves, lines).rehomed()])
    return local.make(
        "editing/attributes:follow_lines",
        lines=lines,
        mentions=layouts.mentions(base.rows, rows),
        spellings=local.take(base.spellings),
        attributes=list(attributes),
    )
