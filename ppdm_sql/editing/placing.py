"""Where a moved line stands among the lines of its new basket, so that its place does not mark it.

Draws depend on the workspace's secret and on the two baskets, and not on the request. A later
release that lays the same move again then puts the line in the same place.
"""

from math import ceil

from ppdm_sql.editing import order
from ppdm_sql.editing.columns import line_columns, sampled_baskets
from ppdm_sql.editing.draft import FIRST_FAKE
from ppdm_sql.editing.moves import MovedLines
from ppdm_sql.engine import Table
from ppdm_sql.model.draws import derive
from ppdm_sql.store.database import workspace_secret

# Copied, added and dummy rows are numbered from the lower multiples.
_FIRST_MOVED = 4 * FIRST_FAKE
_SAMPLED_ROWS = 20_000


def arrivals(moved: MovedLines, written: Table) -> Table:
    """The overlay that puts the moved lines of a basket file or a long table into their baskets.

    It lies on `written`, the overlay of all other changes, which takes them out of their old ones.
    """
    local, base = moved.local, moved.base
    schema = base.rows.schema
    if not base.rows.ordered:
        return local.view("editing/placing:anywhere", rows=moved.rehomed(), first_row=_FIRST_MOVED)
    secret, sample = derive(workspace_secret(local), "places").hex(), sampled_baskets(base)
    if (distance := local.value("editing/placing:usual_distance", rows=sample)) > 1:
        return _among_all_rows(moved, distance, secret)
    left = local.make("editing/placing:left", rows=moved.rows, written=written, lines=moved.lines)
    entries = local.make(
        "editing/placing:entries",
        staying=order.entries_of(base, left),
        before=order.entries_of(base, moved.rows),
        lines=moved.lines,
        secret=secret,
    )
    positions = list(map(schema.position, line_columns(base)))
    usual = order.within_baskets(base, sample, moved.rows, positions)
    rows = local.union([left, moved.rehomed()]) if schema.layout.row_is_line else left
    if usual.ways:
        ranks = usual.ranks(entries, rows)
    else:
        # Some baskets may be sorted all the same, such as those from a web shop.
        ranks = order.among(base, [0, *positions]).ranks(entries, rows).store()
        ranks = local.view("editing/placing:own_ranks", ranks=ranks)
    places = local.make("editing/placing:places", entries=entries, ranks=ranks)
    if not schema.layout.row_is_line:
        return local.view(
            "editing/placing:into_baskets", rows=left, places=places, lines=moved.lines
        )
    lenders = local.make("editing/placing:lenders", places=places, firsts=moved.first_lenders)
    return local.view(
        "editing/placing:into_lines",
        rows=moved.rehomed(lenders),
        lenders=lenders,
        first_row=_FIRST_MOVED,
    )


def _among_all_rows(moved: MovedLines, distance: int, secret: str) -> Table:
    """Where a basket's rows lie apart, a moved row follows the order of the whole table."""
    local, base, rehomed = moved.local, moved.base, moved.rehomed().store()
    table, kinds = base.rows.table, (*order.SPELLED_KINDS, "grouped")
    stride = ceil(table.count() / _SAMPLED_ROWS)
    sample = local.make("editing/placing:stretches", rows=table, stride=stride)
    every_way = order.among(base, range(1, len(base.rows.schema.columns) + 1), kinds)
    usual, _ = every_way.observed(local.view("editing/placing:as_entries", rows=sample), sample, 1)
    whole = local.view("editing/placing:stretches", rows=table, stride=1)
    rows = local.union([whole, rehomed])
    ranks = usual.ranks(local.view("editing/placing:as_entries", rows=rows), rows)
    lenders = local.make(
        "editing/placing:apart",
        rows=rehomed,
        ranks=ranks,
        firsts=moved.first_lenders,
        last=table.count(),
        distance=distance,
        secret=secret,
    )
    return local.view(
        "editing/placing:into_lines", rows=rehomed, lenders=lenders, first_row=_FIRST_MOVED
    )
