"""Where each layout keeps its baskets and its items."""

from weakref import WeakKeyDictionary

from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.schema import PRESENT

_SPELLINGS: WeakKeyDictionary[Table, tuple[object, Table]] = WeakKeyDictionary()


def basket_ids(rows: Rows) -> Table:
    """(basket, id): each basket's key, and its id in the source as text.

    Keys follow the first row of each basket, so appending rows or changing other cells keeps them.
    """
    if rows.schema.layout.row_is_line:
        return rows.engine.make("formats/layouts:basket_keys", identified=_identified(rows))
    return rows.engine.view("formats/layouts:row_keys", identified=_identified(rows))


def locate(rows: Rows, ids: Table) -> Table:
    """(row, basket, cells) for the rows that belong to a basket."""
    if rows.schema.layout.row_is_line:
        return rows.engine.view(
            "formats/layouts:locate_lines", identified=_identified(rows), ids=ids
        )
    return rows.engine.view("formats/layouts:locate_rows", rows=rows.table)


def unkeyed(rows: Rows) -> Table:
    """The rows of `locate`, for a caller who does not care which basket each belongs to."""
    if rows.schema.layout.row_is_line:
        return rows.engine.view("formats/layouts:unkeyed_lines", identified=_identified(rows))
    return rows.engine.view("formats/layouts:locate_rows", rows=rows.table)


def mentions(rows: Rows, located: Table, *, placed: bool = True) -> Table:
    """(row, basket, position, spelling, role): every cell of `located` that may name an item.

    The role is `item`, `attribute`, or `key` for a value to look up in the dimension. Unless
    they are `placed`, mentions may lack their position, which is quicker.
    """
    engine, schema, layout = located.engine, rows.schema, rows.schema.layout
    if not layout.has_columns:
        step = "formats/layouts:basket_mentions" if placed else "formats/layouts:basket_spellings"
        return engine.view(step, located=located)
    reading = "label" if layout.cell_is_label else "flag" if layout.column_is_item else "value"
    fields = [(column, reading, "item") for column in schema.items]
    fields += [(c, "value", "attribute") for c in schema.attributes if c not in schema.items]
    if rows.dimension and rows.dimension.via in schema.columns:
        fields.append((str(rows.dimension.via), "value", "key"))
    if any(codes := list(map(schema.missing_codes, schema.columns))):
        located = engine.view("formats/layouts:without_missing_codes", located=located, codes=codes)
    slots = {"located": located, "missing": schema.missing or "", "blocked": schema.blocked or ""}
    if reading == "label" and len(fields) == 1:
        return engine.view(
            "formats/layouts:line_mentions", position=schema.position(fields[0][0]), **slots
        )
    return engine.view(
        "formats/layouts:column_mentions",
        fields=engine.put(
            {"position": "INTEGER", "name": "VARCHAR", "reading": "VARCHAR", "role": "VARCHAR"},
            [(schema.position(field[0]), *field) for field in fields],
        ),
        present=list(PRESENT),
        trimmed=engine.compose("formats/layouts:trimmed")
        if engine.runs_every_step
        else Sql("trim(cell)"),
        **slots,
    )


def spellings(rows: Rows) -> Table:
    """(spelling, role, mentions), counted once for the same rows."""
    reading = rows.schema, rows.dimension and rows.dimension.via
    if _SPELLINGS.get(rows.table, [None])[0] != reading:
        everywhere = mentions(rows, unkeyed(rows), placed=False)
        counted = rows.engine.make("formats/layouts:spellings", mentions=everywhere)
        _SPELLINGS[rows.table] = reading, counted
    return _SPELLINGS[rows.table][1]


def _identified(rows: Rows) -> Table:
    if not rows.schema.basket:
        return rows.engine.view("formats/layouts:numbered_ids", rows=rows.table)
    positions = rows.schema.basket_positions
    missing = rows.schema.missing or ""
    step = "formats/layouts:column_ids" if positions[1:] else "formats/layouts:column_id"
    places = {"positions": positions, "position": positions[0]}
    return rows.engine.view(step, rows=rows.table, missing=missing, **places)
