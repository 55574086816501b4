"""From edits of items to new rows, in each layout. Only the rows concerned come to the client."""

from dataclasses import dataclass, replace

from ppdm_sql.editing import fake_ids
from ppdm_sql.editing.attributes import start_rows
from ppdm_sql.editing.draft import FIRST_FAKE, Draft
from ppdm_sql.editing.moves import MovedLines
from ppdm_sql.editing.overlay import lay, stack
from ppdm_sql.editing.placing import arrivals
from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.rows import Rows


@dataclass(frozen=True)
class Changes:
    """Edits as they will be written, in local tables."""

    cells: Table
    """(row, basket, position, value). A NULL value deletes the item in the layout's own way."""
    additions: Table
    """(basket, spelling)"""


def rows_of(draft: Draft, baskets: Table) -> Table:
    """(row, basket, cells), local: the rows of these baskets, and of all fake ones."""
    local, base = draft.local, draft.base
    sources = local.make("editing/draft:basket_sources", edits=baskets, copies=draft.copies)
    return local.make(
        "editing/rewrite:number_copies",
        rows=start_rows(base, sources),
        first_fake=FIRST_FAKE,
        fake_ids=draft.copy_ids,
        id_position=fake_ids.position(base.rows) if draft.tally["baskets_added"] else 0,
    )


def victims(draft: Draft) -> Table:
    """(row, basket, position, item, spelling), local: the cells of removed, not moved, items."""
    local, base = draft.local, draft.base
    return local.make(
        "editing/rewrite:victims",
        mentions=layouts.mentions(base.rows, rows_of(draft, draft.unmoved_edits)),
        spellings=local.take(base.spellings),
        edits=draft.unmoved_edits,
        categories=list(base.vocabulary.with_role("category")),
    )


def deletions(draft: Draft) -> Changes:
    """The draft's edits with every victim deleted."""
    local, vocabulary = draft.local, draft.base.vocabulary
    additions = local.make(
        "editing/rewrite:additions",
        edits=draft.unmoved_edits,
        spellings=local.take(draft.base.spellings),
        items=vocabulary.table(local),
    )
    if draft.base.rows.schema.layout.cell_is_label:
        additions = aligned(draft, additions, "spelling")
    return Changes(local.view("editing/rewrite:deletions", victims=victims(draft)), additions)


def aligned(draft: Draft, labels: Table, column: str) -> Table:
    """The table with the labels in `column` padded to the data's fixed width, if it has one."""
    local, base = draft.local, draft.base
    if labels.is_empty():
        return labels
    return local.make(
        "editing/rewrite:aligned",
        labels=labels,
        label=Sql(column),
        spellings=local.take(base.spellings),
        items=base.vocabulary.table(local),
    )


def rewrite(draft: Draft, changes: Changes) -> Table:
    """The overlay that makes these changes, the moves and the fake baskets in the draft's base."""
    if draft.moves.is_empty():
        return _written(draft, changes)
    moved = MovedLines(draft.base, rows_of(draft, draft.edits), draft.moves, draft.after)
    overlay = _written(draft, replace(changes, cells=moved.with_cells(changes.cells)))
    return (
        stack(overlay, arrivals(moved, overlay))
        if draft.base.rows.schema.layout.cell_is_label
        else overlay
    )


def _written(draft: Draft, changes: Changes) -> Table:
    local, schema = draft.local, draft.base.rows.schema
    slots = {"cells": changes.cells, "additions": changes.additions}
    rows = rows_of(draft, local.view("editing/rewrite:changed_baskets", **slots))
    if not schema.layout.has_columns:
        return local.make("editing/rewrite:rewrite_baskets", rows=rows, **slots)
    if schema.layout.row_is_line:
        position = schema.position(schema.items[0])
        return local.make(
            "editing/rewrite:rewrite_lines",
            rows=rows,
            position=position,
            first_fake=FIRST_FAKE,
            **slots,
        )
    marks = local.put(
        {"position": "INTEGER", "name": "VARCHAR", "present": "VARCHAR", "absent": "VARCHAR"},
        [
            (schema.position(c), c, *schema.flags.get(c, (None, schema.missing)))
            for c in schema.items
        ],
    )
    return local.make("editing/rewrite:rewrite_cells", rows=rows, marks=marks, **slots)


def current_rows(draft: Draft) -> Rows:
    """The rows as they would be released now, with victims deleted, under the base's numbers."""
    if not draft.is_edited:
        return draft.base.rows
    return lay(draft.base.rows, rewrite(draft, deletions(draft)), renumber=False)
