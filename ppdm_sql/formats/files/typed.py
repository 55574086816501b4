"""Between text cells and a query with named, typed columns."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import duckdb

from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats.files.grid import Grid, step
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import STATEMENTS, notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import LAYOUTS
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.model.style import Style

ZONED = "TIMESTAMP WITH TIME ZONE"


def listing(parts: Iterable[Sql]) -> Sql:
    parts = list(parts)
    values = {name: value for part in parts for name, value in part.values.items()}
    return Sql(", ".join(part.text for part in parts), values)


def types_of(table: Table) -> dict[str, str]:
    described = table.engine.rows("formats/files/typed:describe", source=table)
    return {name: kind for name, kind, *_ in described}


def selected(table: Table, values: Iterable[Sql]) -> Table:
    return step("formats/files/typed:select", table, values=listing(values))


def relation(table: Table) -> duckdb.DuckDBPyRelation:
    query = table.engine.compose("engine/base:everything", source=table)
    STATEMENTS.debug("-- %s\n%s;", table.sql.step, query.text)
    return table.engine.local.connection.sql(query.text, params=dict(query.values) or None)


def type_of(table: Table, kind: str) -> Sql:
    """Types are also read from key files, so DuckDB parses each before it enters a statement."""
    return Sql(str(table.engine.local.connection.sqltype(kind)))


def cast(value: Sql, kind: Sql) -> Sql:
    """The value in this type, or NULL."""
    return Sql(f"TRY_CAST({value.text} AS {kind.text})", value.values)


def aliased(value: Sql, name: str) -> Sql:
    return Sql(f"{value.text} AS {Sql.name(name).text}", value.values)


def _spelled(table: Table, value: Sql, kind: str) -> Sql:
    if kind == ZONED:
        return table.engine.compose("formats/files/typed:zoned_text", value=value)
    return Sql(f"CAST({value.text} AS VARCHAR)", value.values)


@contextmanager
def readable(source: str, column: str, ignored: Collection[str]) -> Iterator[None]:
    """Refuses a column for the reason in a ValueError, unless --ignore leaves it out anyway."""
    try:
        yield
    except ValueError as fault:
        if fold(column) not in map(fold, ignored):
            raise InputError(
                f"{source} has a column {column!r} that would not come back as it is: {fault}. "
                f"Convert it to text, or leave it out with --ignore {column}."
            ) from None


def may_hold_baskets(column: str, loading: Loading) -> bool:
    """Whether a list in this column would be a basket, and not a value like any other."""
    if loading.item:
        return fold(column) == fold(loading.item)
    has_columns = loading.layout and LAYOUTS[loading.layout].has_columns
    return not has_columns and fold(column) not in map(fold, loading.ignore)


def _list_column(name: str, types: dict[str, str], loading: Loading) -> str | None:
    """The column that holds each row's basket as a list, if that is how the table is meant."""
    lists = [c for c, kind in types.items() if kind.endswith("]") and may_hold_baskets(c, loading)]
    if len(lists) > 1:
        raise InputError(f"{name} has lists in {', '.join(lists)}. Choose one with --item COL.")
    return lists[0] if lists else None


def to_grid(name: str, kind: str, table: Table, loading: Loading) -> Grid:
    types = types_of(table)
    listed = _list_column(name, types, loading)
    style: Style = {"type": kind}
    items = Sql("[]")
    if listed is not None:
        style |= {"list": listed, "list_type": types.pop(listed)}
        if any(nested in style["list_type"][:-2] for nested in ("[]", "STRUCT(", "MAP(")):
            raise InputError(f"The lists in {name} hold nested values. Each item must be a label.")
        items = cast(Sql.name(listed), Sql("VARCHAR[]"))
        if behind := [c for c in types if fold(c) not in map(fold, loading.ignore)]:
            notice(f"Each list in {listed!r} is a basket. Left behind: {', '.join(behind)}.")
    cells = listing(_spelled(table, Sql.name(column), types[column]) for column in types)
    stored = step("formats/files/typed:cells_of", table, cells=cells, items=items).store()
    numbered = step("formats/files/grid:in_order", stored)
    return Grid(name, numbered, style, tuple(types), tuple(types.values()), listed)


def regrid(name: str, table: Table, schema: SourceSchema) -> Grid:
    """A table that we wrote. A value that came back in another type is spelled as at first."""
    first = {fold(column): kind for column, kind in zip(schema.columns, schema.types, strict=True)}
    values = []
    for column, kind in types_of(table).items():
        value, was = Sql.name(column), first.get(fold(column), kind)
        if kind != was and "VARCHAR" not in (kind, was):
            before = cast(value, type_of(table, was))
            value = table.engine.compose(
                "formats/files/typed:as_before",
                value=value,
                again=cast(before, type_of(table, kind)),
                before=_spelled(table, before, was),
                now=_spelled(table, value, kind),
            )
        values.append(aliased(value, column))
    return to_grid(name, "table", selected(table, values), Loading(layout=schema.layout.name))


def as_text(rows: Rows, columns: Collection[str]) -> Rows:
    """The rows with these columns typed as text, for a writer that parses their cells itself."""
    schema = rows.schema
    pairs = zip(schema.columns, schema.types, strict=True)
    types = tuple("VARCHAR" if column in columns else kind for column, kind in pairs)
    return replace(rows, schema=replace(schema, types=types))


def to_table(rows: Rows, retype: Callable[[str], str] = str) -> Table:
    """The rows in order, as named columns of the source's types, each passed through `retype`.

    A column that would not read back the same from its type is VARCHAR.
    """
    schema, table = rows.schema, rows.engine.local.take(rows.table)
    if schema.layout.has_columns:
        kinds = _holding(table, list(map(retype, schema.types)))
        values = [
            aliased(cast(_cell(at), type_of(table, kind)), name)
            for at, (name, kind) in enumerate(zip(schema.columns, kinds, strict=True), 1)
        ]
    else:
        item = retype(schema.style.get("list_type", "VARCHAR[]").rpartition("[")[0])
        [item] = _holding(step("formats/files/typed:each_item", table), [item])
        items = cast(Sql("cells"), type_of(table, item + "[]"))
        values = [aliased(items, schema.style.get("list", "items"))]
    return step("formats/files/typed:select_in_order", table, values=listing(values))


def without_enum(kind: str) -> str:
    """An enum's type lists every label, including those that were hidden."""
    return "VARCHAR" if "ENUM(" in kind else kind


def _cell(position: int) -> Sql:
    return Sql(f"source.cells[{position}]")


def _holding(table: Table, kinds: Sequence[str]) -> list[str]:
    """Each type if it holds all of its column's cells exactly, else VARCHAR."""
    checks = {
        at: table.engine.compose(
            "formats/files/typed:survives",
            cell=_cell(at),
            again=_spelled(table, cast(_cell(at), type_of(table, kind)), kind),
        )
        for at, kind in enumerate(kinds, 1)
        if kind != "VARCHAR"
    }
    if not checks:
        return list(kinds)
    [results] = selected(table, checks.values()).rows()
    lost = {at for at, survives in zip(checks, results, strict=True) if survives is False}
    return ["VARCHAR" if at in lost else kind for at, kind in enumerate(kinds, 1)]
