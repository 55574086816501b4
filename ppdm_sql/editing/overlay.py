"""Overlays: the rows in which a release differs from its source, and the way back.

An overlay is a local table (row, anchor, cells). It replaces the source's row of that number, or
with NULL cells removes it. A row with a new number is added after the row `anchor`.
"""

from dataclasses import replace

from ppdm_sql.editing import nulls
from ppdm_sql.engine import Table
from ppdm_sql.formats.packed import Packed, moved
from ppdm_sql.formats.rows import Rows
from ppdm_sql.store.section import Section

KIND = "edits"


def difference(before: Rows, after: Rows) -> Table:
    """The overlay between two sets of rows that are numbered alike."""
    engine, old, new = before.engine, before.table, after.table
    if isinstance(old, Packed) and isinstance(new, Packed) and old.separator == new.separator:
        texts = engine.make("editing/overlay:difference", before=old.texts, after=new.texts)
        return engine.view("editing/overlay:split", overlay=texts, cells=new.cells)
    return engine.local.take(engine.make("editing/overlay:difference", before=old, after=new))


def stack(lower: Table, upper: Table) -> Table:
    if upper.is_empty():
        return lower
    return lower.engine.make("editing/overlay:stack", lower=lower, upper=upper)


def lay(rows: Rows, overlay: Table, *, renumber: bool = True) -> Rows:
    """The rows under the overlay. Unless told not to, ordered rows count from 1 again."""
    if overlay.is_empty():
        return rows
    engine = rows.engine
    shifts = renumber and rows.ordered
    shifts = shifts and engine.value(
        "editing/overlay:shifts_rows", overlay=overlay, last=rows.table.count()
    )

    def under(table: Table, top: Table) -> Table:
        laid = engine.view("editing/overlay:lay", rows=table, overlay=top)
        if shifts:
            places = engine.make("editing/overlay:places", laid=laid)
            return engine.make("editing/overlay:renumber", laid=laid, places=places)
        return engine.view("editing/overlay:unanchored", laid=laid)

    result = rows.holding(moved(under, rows.table, overlay))
    if shifts or not renumber:
        return result
    return result.known_as(rows.digest_after(replaced_rows(rows, overlay), written_rows(overlay)))


def replaced_rows(rows: Rows, overlay: Table) -> Table:
    """(row, cells), on the rows' engine: those that the overlay replaces or removes."""
    return rows.engine.view("editing/overlay:replaced_rows", rows=rows.table, overlay=overlay)


def written_rows(overlay: Table) -> Table:
    """(row, cells), local: the rows that the overlay writes."""
    return overlay.engine.view("editing/overlay:written_rows", overlay=overlay)


def record(source: Rows, overlay: Table) -> Section:
    """The way back to a source, with its NULLs, which a text file does not keep."""
    if not nulls.are_distinct(source):
        return way_back(source, overlay)
    positions, unusual = nulls.usual_positions(source)
    section = way_back(source, stack(unusual, overlay) if unusual else overlay)
    return replace(section, settings={**section.settings, "nulls": positions})


def way_back(source: Rows, overlay: Table) -> Section:
    """What `undo` needs: the rows that were replaced or removed, and which were added."""
    local = overlay.engine.local
    replaced = replaced_rows(source, overlay).store()
    originals = local.make("editing/overlay:originals", rows=local.take(replaced), overlay=overlay)
    if not source.ordered:
        additions = written_rows(overlay).store()
        return Section(KIND, {}, {"originals": originals, "additions": additions})
    last = source.table.count()
    additions = local.make("editing/overlay:added_places", overlay=overlay, last=last)
    return Section(KIND, {"rows": last}, {"originals": originals, "additions": additions})


def undo(section: Section, released: Rows) -> Rows:
    slots = {"rows": released.table, **section.tables}
    # Rows that are read from a server have kept their NULLs.
    if "nulls" in section.settings and not released.engine.keeps_nulls:
        for name in ("rows",) if released.ordered else ("rows", "additions"):
            slots[name] = nulls.as_usual(slots[name], section.settings["nulls"])
    if not released.ordered:
        return released.holding(released.engine.make("editing/overlay:undo_unordered", **slots))
    engine, last, additions = released.engine, int(section.settings["rows"]), slots["additions"]

    def back(rows: Table, originals: Table) -> Table:
        return engine.make(
            "editing/overlay:undo", rows=rows, originals=originals, additions=additions, last=last
        )

    return released.holding(moved(back, slots["rows"], slots["originals"]))
