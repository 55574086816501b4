"""Overlays: the rows in which a release differs from its source, and the way back.

An overlay is a local table (row, anchor, cells). It replaces the source's row of that number, or
with NULL cells removes it. A row with a new number is added after the row `anchor`.
"""

from dataclasses import replace

from ppdm_sql.editing import blanks
from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.store.section import Section

KIND = "edits"


def difference(before: Rows, after: Rows) -> Table:
    """The overlay between two sets of local rows that are numbered alike."""
    return before.engine.make("editing/difference", before=before.table, after=after.table)


def stack(lower: Table, upper: Table) -> Table:
    return lower.engine.make("editing/stack", lower=lower, upper=upper)


def lay(rows: Rows, overlay: Table, *, renumber: bool = True) -> Rows:
    """The rows under the overlay. Unless told not to, ordered rows count from 1 again."""
    engine = rows.engine
    laid = engine.view("editing/lay", rows=rows.table, overlay=overlay)
    moves = renumber and rows.ordered
    if moves and engine.value("editing/moves_rows", overlay=overlay, last=rows.table.count()):
        return rows.holding(engine.make("editing/renumber", laid=laid))
    result = rows.holding(engine.view("editing/unanchored", laid=laid))
    if not renumber:
        return result
    replaced = engine.view("editing/replaced_rows", rows=rows.table, overlay=overlay)
    written = overlay.engine.view("editing/written_rows", overlay=overlay)
    return result.known_as(rows.digest_after(replaced, written))


def record(source: Rows, overlay: Table) -> Section:
    """The way back to a source, with its NULLs, which a text file does not keep."""
    if not blanks.are_distinct(source):
        return way_back(source, overlay)
    nulls, unusual = blanks.survey(source)
    section = way_back(source, stack(unusual, overlay) if unusual else overlay)
    return replace(section, settings={**section.settings, "nulls": nulls})


def way_back(source: Rows, overlay: Table) -> Section:
    """What `undo` needs: the rows that were replaced or removed, and which were added."""
    local = overlay.engine.local
    replaced = source.engine.make("editing/replaced_rows", rows=source.table, overlay=overlay)
    originals = local.make("editing/originals", rows=local.take(replaced), overlay=overlay)
    if not source.ordered:
        additions = local.make("editing/written_rows", overlay=overlay)
        return Section(KIND, {}, {"originals": originals, "additions": additions})
    last = source.table.count()
    additions = local.make("editing/added_places", overlay=overlay, last=last)
    return Section(KIND, {"rows": last}, {"originals": originals, "additions": additions})


def undo(section: Section, released: Rows) -> Rows:
    slots = {"rows": released.table, **section.tables}
    # Rows that are read from a server have kept their NULLs.
    if "nulls" in section.settings and released.engine is released.engine.local:
        for name in ("rows",) if released.ordered else ("rows", "additions"):
            slots[name] = blanks.as_usual(slots[name], section.settings["nulls"])
    if not released.ordered:
        return released.holding(released.engine.make("editing/undo_unordered", **slots))
    last = int(section.settings["rows"])
    return released.holding(released.engine.make("editing/undo", last=last, **slots))
