"""Which rows describe one person, and how new cells reach them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.schema import SourceSchema


def require_local(rows: Rows, option: str) -> None:
    if not rows.ordered or rows.engine is not rows.engine.local:
        raise InputError(
            f"{option} does not run on a database server. Save the table as a Parquet or CSV "
            "file and give that instead."
        )


def require_columns(schema: SourceSchema, option: str) -> None:
    if schema.layout == "baskets":
        raise InputError(
            f"{option} needs columns, but the data was read as baskets. If it is a table, "
            "add --layout table."
        )


def person_columns(schema: SourceSchema, names: Iterable[str], option: str) -> list[str]:
    """The columns that the user means, each once. They must not be what makes up a basket."""
    require_columns(schema, option)
    columns = list(dict.fromkeys(map(schema.column, names)))
    for column in columns:
        if column in schema.basket or (schema.layout == "long" and column in schema.items):
            raise InputError(
                f"{option} cannot take {column!r}: it is a basket or item column. To treat each "
                "row as a person instead, use --layout table without --basket and --item."
            )
    return columns


def lone_rows(rows: Rows) -> Table:
    return rows.engine.view("tables/people:lone_rows", rows=rows.table)


def members(rows: Rows) -> Table:
    """(row, person, cells). A person is known by the number of the first row about them."""
    if rows.schema.layout != "long":
        return lone_rows(rows)
    located = layouts.locate(rows, layouts.basket_ids(rows))
    return rows.engine.make("tables/people:basket_rows", rows=rows.table, located=located)


def variation(schema: SourceSchema, members: Table, columns: Sequence[str]) -> str | None:
    """Says where one of these columns changes within a basket, if one does."""
    if schema.layout == "long":
        positions = [schema.position(column) for column in columns]
        found = members.engine.rows("tables/people:varying", members=members, positions=positions)
        for position, first, one, row, other in found:
            return (
                f"column {schema.columns[position - 1]!r} is {one or ''!r} in row {first} and "
                f"{other or ''!r} in row {row} of the same basket"
            )
    return None


def notice_unique(schema: SourceSchema, members: Table, changed: Collection[str]) -> None:
    """Name the columns that leave unchanged and single out each person."""
    # Basket ids are spared: an anonymous release renumbers them.
    others = [
        n for n, name in enumerate(schema.columns, 1) if name not in (*schema.basket, *changed)
    ]
    engine, missing = members.engine, schema.missing or ""
    for step in "tables/people:unrepeated_positions", "tables/people:unique_positions":
        if others:
            found = engine.rows(step, members=members, positions=others, missing=missing)
            others = [position for (position,) in found]
    unit = "basket" if schema.layout == "long" else "row"
    for position in others:
        notice(
            f"Column {schema.columns[position - 1]!r} is unique to each {unit} and is released as "
            "it is. Whoever knows its values can identify people."
        )


def places(schema: SourceSchema, columns: Sequence[str]) -> list[int]:
    """For each column of the sheet its place among `columns`, from 1, or else 0."""
    return [columns.index(name) + 1 if name in columns else 0 for name in schema.columns]


def retyped(rows: Rows, table: Table, types: Mapping[str, str]) -> Rows:
    schema = rows.schema
    new = tuple(types.get(c, old) for c, old in zip(schema.columns, schema.types, strict=True))
    return replace(rows, table=table, schema=replace(schema, types=new))


def relabel(base: Rows, members: Table, labels: Table, types: Mapping[str, str]) -> Rows:
    """`base` under `labels` (person, labels): one label for each column of `types`, in order."""
    table = base.engine.make(
        "tables/people:relabel",
        rows=base.table,
        members=members,
        labels=labels,
        places=places(base.schema, list(types)),
    )
    return retyped(base, table, types)
