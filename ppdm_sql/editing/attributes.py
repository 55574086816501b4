"""In a long table an attribute stands on lines, and leaves a basket with the last of them."""

from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.store.star import Star


def following_lines(base: Star, lines: Table, sources: Table) -> Table:
    """The edited baskets' (basket, item) `lines`, without the attributes that no row holds now."""
    attributes = base.vocabulary.with_role("attribute")
    if base.rows.schema.layout != "long" or not attributes:
        return lines
    local = base.engine.local
    rows = local.take(
        base.engine.make("editing/attributes:start_rows", located=base.located, of=sources)
    )
    return local.make(
        "editing/attributes:follow_lines",
        lines=lines,
        mentions=layouts.mentions(base.rows, rows),
        spellings=local.take(base.spellings),
        attributes=list(attributes),
    )
