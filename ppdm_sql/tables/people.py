"""Which rows describe one person, and how new cells reach them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.sheet import Sheet


def require_local(rows: Rows, option: str) -> None:
    if not rows.ordered or rows.engine is not rows.engine.local:
        raise InputError(
            f"{option} does not run on a database server. Save the table as a Parquet or CSV "
            "file and give that instead."
        )


def require_columns(sheet: Sheet, option: str) -> None:
    if sheet.layout == "baskets":
        raise InputError(
            f"{option} needs columns, but the data was read as baskets. If it is a table, "
            "add --layout table."
        )


def person_columns(sheet: Sheet, names: Iterable[str], option: str) -> list[str]:
    """The columns that the user means, each once. They must not be what makes up a basket."""
    require_columns(sheet, option)
    columns = list(dict.fromkeys(map(sheet.column, names)))
    for column in columns:
        if column in sheet.basket or (sheet.layout == "long" and column in sheet.items):
            raise InputError(
                f"{option} cannot take {column!r}: it is a basket or item column. To treat each "
                "row as a person instead, use --layout table without --basket and --item."
            )
    return columns


def lone_rows(rows: Rows) -> Table:
    return rows.engine.view("tables/lone_rows", rows=rows.table)


def members(rows: Rows) -> Table:
    """(row, person, cells). A person is known by the number of the first row about them."""
    if rows.sheet.layout != "long":
        return lone_rows(rows)
    located = layouts.locate(rows, layouts.basket_ids(rows))
    return rows.engine.make("tables/basket_rows", rows=rows.table, located=located)


def variation(sheet: Sheet, members: Table, columns: Sequence[str]) -> str | None:
    """Says where one of these columns changes within a basket, if one does."""
    if sheet.layout == "long":
        positions = [sheet.position(column) for column in columns]
        found = members.engine.rows("tables/varying", members=members, positions=positions)
        for position, first, one, row, other in found:
            return (
                f"column {sheet.columns[position - 1]!r} is {one or ''!r} in row {first} and "
                f"{other or ''!r} in row {row} of the same basket"
            )
    return None


def notice_unique(sheet: Sheet, members: Table, changed: Collection[str]) -> None:
    """Name the columns that leave unchanged and single out each person."""
    # Basket ids are spared: an anonymous release renumbers them.
    others = [n for n, name in enumerate(sheet.columns, 1) if name not in (*sheet.basket, *changed)]
    engine, missing = members.engine, sheet.missing or ""
    for step in "unrepeated_positions", "unique_positions":
        if others:
            found = engine.rows(
                f"tables/{step}", members=members, positions=others, missing=missing
            )
            others = [position for (position,) in found]
    unit = "basket" if sheet.layout == "long" else "row"
    for position in others:
        notice(
            f"Column {sheet.columns[position - 1]!r} is unique to each {unit} and is released as "
            "it is. Whoever knows its values can identify people."
        )


def places(sheet: Sheet, columns: Sequence[str]) -> list[int]:
    """For each column of the sheet its place among `columns`, from 1, or else 0."""
    return [columns.index(name) + 1 if name in columns else 0 for name in sheet.columns]


def retyped(rows: Rows, table: Table, types: Mapping[str, str]) -> Rows:
    sheet = rows.sheet
    new = tuple(types.get(c, old) for c, old in zip(sheet.columns, sheet.types, strict=True))
    return replace(rows, table=table, sheet=replace(sheet, types=new))


def relabel(base: Rows, members: Table, labels: Table, types: Mapping[str, str]) -> Rows:
    """`base` under `labels` (person, labels): one label for each column of `types`, in order."""
    table = base.engine.make(
        "tables/relabel",
        rows=base.table,
        members=members,
        labels=labels,
        places=places(base.sheet, list(types)),
    )
    return retyped(base, table, types)
