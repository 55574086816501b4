"""Long tables that give a basket's id, and often its date or customer, only on its first line."""

from dataclasses import replace

from ppdm_sql.engine import Table
from ppdm_sql.formats.files.grid import HEAD_ROWS, step
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.model.style import FilledDown


def refuse_unfilled(name: str, rows: Rows) -> None:
    """Refuse a table in which more lines lack an id than repeat one."""
    schema = rows.schema
    slots = {"ids": schema.basket_positions, "item": schema.position(schema.items[0])}
    lacking = repeating = 0
    for most in HEAD_ROWS, 2**62:
        [(lacking, repeating)] = step(
            "formats/files/fill_down:lines_without_id", rows.table, most=most, **slots
        ).rows()
        if not lacking:
            return
    if lacking > repeating:
        raise InputError(
            f"{name} seems to give {' + '.join(schema.basket)} only on each basket's first line: "
            f"it is blank on {lacking:,} of the lines. Add --fill-down to give each the id above "
            "it, or --no-fill-down if they belong to no basket."
        )


def fill(table: Table, schema: SourceSchema) -> tuple[Table, list[str]]:
    """The rows with every line's id, and with the columns that only first lines fill."""
    ids = schema.basket_positions
    for position in ids:
        table = step("formats/files/fill_down:id_filled", table, position=position)
    table = step("formats/files/fill_down:runs", table, ids=ids).store()
    found = step("formats/files/fill_down:first_line_only", table).column()
    positions = [at for at in found if schema.columns[at - 1] not in schema.items]
    columns = [*schema.basket, *(schema.columns[at - 1] for at in positions)]
    notice(f"Filled down {', '.join(columns)}. A release has them on every line.")
    return step("formats/files/fill_down:filled", table, positions=positions).store(), columns


def way_back(filled: Rows, columns: list[str], before: Table | None) -> FilledDown:
    """`before` has the same rows as they were read, unless a filter has taken some."""
    columns = [column for column in columns if column in filled.schema.columns]
    blank = "" if "header" in filled.schema.style else None
    record: FilledDown = {"columns": columns, "blank": blank, "exceptions": []}
    if before:
        record["exceptions"] = step(
            "formats/files/fill_down:exceptions",
            _blanked(filled, record),
            before=before,
            positions=list(map(filled.schema.position, columns)),
        ).rows()
    return record


def undo(rows: Rows) -> Rows:
    """Restored rows with the blanks that the source had."""
    record = rows.schema.style.get("filled_down")
    return replace(rows, table=_blanked(rows, record).store()) if record else rows


def _blanked(rows: Rows, record: FilledDown) -> Table:
    schema, columns = rows.schema, record["columns"]
    return step(
        "formats/files/fill_down:blanked",
        step("formats/files/fill_down:runs", rows.table, ids=schema.basket_positions),
        places=[columns.index(name) + 1 if name in columns else None for name in schema.columns],
        blank=record["blank"],
        exceptions=rows.engine.put({"row": "BIGINT", "cells": "VARCHAR[]"}, record["exceptions"]),
    )
