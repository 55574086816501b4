"""Which rows describe one person."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Anonymity
from ppdm_sql.model.schema import SourceSchema


def require_local(rows: Rows, option: str) -> None:
    if not (rows.ordered and rows.engine.runs_every_step):
        raise InputError(
            f"{option} does not run on a database server. Save the table as a Parquet or CSV "
            "file and give that instead."
        )


def require_columns(schema: SourceSchema, option: str) -> None:
    if not schema.layout.has_columns:
        raise InputError(
            f"{option} needs columns, but the data was read as baskets. If it is a table, "
            "add --layout table."
        )


def value_columns(schema: SourceSchema, names: Iterable[str], option: str) -> list[str]:
    """The columns that the user means, each once. They must not be what makes up a basket."""
    require_columns(schema, option)
    columns = list(dict.fromkeys(map(schema.column, names)))
    for column in columns:
        if column in (*schema.basket, schema.item_column):
            raise InputError(
                f"{option} cannot take {column!r}: it is a basket or item column. To treat each "
                "row as a person instead, use --layout table without --basket and --item."
            )
    return columns


def id_columns(options: Anonymity, schema: SourceSchema) -> tuple[str, ...]:
    """The columns that say whom a row is about. With none, each row is a person."""
    return tuple(dict.fromkeys(map(schema.column, options.person))) or schema.basket


def members(rows: Rows, ids: Sequence[str]) -> Table:
    """(row, person, cells). A person is known by the number of the first row about them."""
    if not ids:
        return rows.engine.view("tables/people:lone_rows", rows=rows.table)
    schema = rows.schema
    return rows.engine.make(
        "tables/people:identified_rows",
        rows=rows.table,
        positions=list(map(schema.position, ids)),
        basket=schema.basket_positions if schema.layout.row_is_line else [],
        missing=schema.missing or "",
    )


def places(schema: SourceSchema, columns: Sequence[str]) -> list[int]:
    """For each column of the schema its place among `columns`, from 1, or else 0."""
    return [columns.index(name) + 1 if name in columns else 0 for name in schema.columns]


def retyped(rows: Rows, table: Table, types: Mapping[str, str]) -> Rows:
    schema = rows.schema
    new = tuple(types.get(c, old) for c, old in zip(schema.columns, schema.types, strict=True))
    return replace(rows, table=table, schema=replace(schema, types=new))
