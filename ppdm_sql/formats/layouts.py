"""Where each layout keeps its baskets and its items."""

from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.sheet import PRESENT


def basket_ids(rows: Rows) -> Table:
    """(basket, id): each basket's key, and its id in the source as text.

    Keys follow the first row of each basket, so appending rows or changing other cells keeps them.
    """
    if rows.sheet.layout == "long":
        return rows.engine.make("formats/basket_keys", identified=_identified(rows))
    return rows.engine.view("formats/row_keys", identified=_identified(rows))


def locate(rows: Rows, ids: Table) -> Table:
    """(row, basket, cells) for the rows that belong to a basket."""
    if rows.sheet.layout == "long":
        return rows.engine.view("formats/locate_lines", identified=_identified(rows), ids=ids)
    return rows.engine.view("formats/locate_rows", rows=rows.table)


def unkeyed(rows: Rows) -> Table:
    """The rows of `locate`, for a caller who does not care which basket each belongs to."""
    if rows.sheet.layout == "long":
        return rows.engine.view("formats/unkeyed_lines", identified=_identified(rows))
    return rows.engine.view("formats/locate_rows", rows=rows.table)


def mentions(rows: Rows, located: Table, *, placed: bool = True) -> Table:
    """(row, basket, position, spelling, role): every cell of `located` that may name an item.

    The role is `item`, `attribute`, or `key` for a value to look up in the dimension. Unless
    they are `placed`, mentions may lack their position, which is quicker.
    """
    engine, sheet = located.engine, rows.sheet
    if sheet.layout == "baskets":
        step = "formats/basket_mentions" if placed else "formats/basket_spellings"
        return engine.view(step, located=located)
    reading = {"long": "label", "flags": "flag", "table": "value"}[sheet.layout]
    fields = [(column, reading, "item") for column in sheet.items]
    fields += [(c, "value", "attribute") for c in sheet.attributes if c not in sheet.items]
    if rows.dimension and rows.dimension.via in sheet.columns:
        fields.append((str(rows.dimension.via), "value", "key"))
    slots = {"located": located, "missing": sheet.missing or "", "blocked": sheet.blocked or ""}
    if reading == "label" and len(fields) == 1:
        return engine.view("formats/line_mentions", position=sheet.position(fields[0][0]), **slots)
    return engine.view(
        "formats/column_mentions",
        fields=engine.put(
            {"position": "INTEGER", "name": "VARCHAR", "reading": "VARCHAR", "role": "VARCHAR"},
            [(sheet.position(field[0]), *field) for field in fields],
        ),
        present=list(PRESENT),
        **slots,
    )


def _identified(rows: Rows) -> Table:
    if not rows.sheet.basket:
        return rows.engine.view("formats/numbered_ids", rows=rows.table)
    positions = rows.sheet.basket_positions
    missing = rows.sheet.missing or ""
    step = "formats/column_ids" if positions[1:] else "formats/column_id"
    places = {"positions": positions, "position": positions[0]}
    return rows.engine.view(step, rows=rows.table, missing=missing, **places)
