"""Skipped rows: kept in the source's style, left out of a release, and put back by restore."""

from ppdm_sql.engine import Table
from ppdm_sql.formats.files.grid import Grid, step
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.model.style import SkippedRow, Style


def style_of(grid: Grid, kept: Table) -> Style:
    """The skipped rows, placed among the `kept` ones, which still have the grid's numbers."""
    if not grid.skipped:
        return {}
    # Each row that was taken out stood below the row that now has this number.
    below = {origin: origin - nth for nth, origin in enumerate(grid.taken_out, 1)}
    places = grid.engine.put({"row": "BIGINT"}, zip(set(below.values())))
    above = grid.engine.mapping("formats/files/skipped:rows_above", source=kept, places=places)
    lines, skipped = grid.lines(grid.skipped), []
    for origin, cells in sorted(grid.skipped.items()):
        row: SkippedRow = {"after": above[below[origin]], "cells": cells}
        if origin < grid.header_row:
            row["after"] = -1
        elif cells and grid.cell_names:
            row["columns"] = list(grid.cell_names)
        if origin in lines:
            row["text"] = lines[origin][1]
        if origin in grid.hidden_rows:
            row["hidden"] = True
        skipped.append(row)
    return {"skipped": skipped}


def comment_lines(lines: Table, comment: str, data: str, start: int) -> Style:
    """The comments of a format that has them. The patterns match a line's first character."""
    slots = {"comment": rf"^\s*{comment}", "data": rf"^\s*{data}", "start": start}
    found = step("formats/files/skipped:comments", lines, **slots).rows()
    skipped: list[SkippedRow] = [{"after": n or -1, "cells": [], "text": t} for n, t in found]
    return {"skipped": skipped} if skipped else {}


def texts_to_restore(schema: SourceSchema, own_type: bool) -> dict[float, str]:
    """The skipped lines as they were. They fit only a file of the source's `own_type`."""
    return {place: row["text"] for place, row in to_restore(schema) if own_type and "text" in row}


def to_restore(schema: SourceSchema) -> list[tuple[float, SkippedRow]]:
    """A restore's skipped rows, numbered to sort among the data rows and a header at 0."""
    skipped = schema.style.get("skipped", []) if schema.style.get("restored") else []
    placed = []
    for nth, row in enumerate(skipped, 1):
        if tuple(row.get("columns", schema.columns)) != schema.columns:
            cells = dict(zip(row["columns"], row["cells"], strict=False))
            row = row | {"cells": [cells.get(column, "") for column in schema.columns]}
            row.pop("text", None)
        placed.append((row["after"] + nth / (len(skipped) + 1), row))
    return placed


def hidden_rows(rows: Rows) -> list[int]:
    """The rows of a restored sheet, from 0, that the workbook hid."""
    headed = bool(rows.schema.style.get("header"))
    return [
        nth + (row["after"] + headed if row["after"] >= 0 else 0)
        for nth, (_, row) in enumerate(to_restore(rows.schema))
        if row.get("hidden")
    ]
