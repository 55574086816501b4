"""Between text cells and a query with named, typed columns."""

from collections.abc import Callable, Iterable, Sequence

from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats.files.grid import Grid, step
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

_ZONED = "TIMESTAMP WITH TIME ZONE"


def listing(parts: Iterable[Sql]) -> Sql:
    parts = list(parts)
    values = {name: value for part in parts for name, value in part.values.items()}
    return Sql(", ".join(part.text for part in parts), values)


def types_of(table: Table) -> dict[str, str]:
    described = table.engine.rows("formats/files/typed:describe", source=table)
    return {name: kind for name, kind, *_ in described}


def selected(table: Table, values: Iterable[Sql]) -> Table:
    return step("formats/files/typed:select", table, values=listing(values))


def _fragment(table: Table, fragment: str, **slots: Sql) -> Sql:
    return table.engine.compose(fragment, **slots)


def type_of(table: Table, kind: str) -> Sql:
    """Types are also read from key files, so DuckDB parses each before it enters a statement."""
    return Sql(str(table.engine.local.connection.sqltype(kind)))


def _as_text(table: Table, value: Sql, kind: str) -> Sql:
    return _fragment(
        table,
        "formats/files/typed:zoned_text" if kind == _ZONED else "formats/files/typed:as_text",
        value=value,
    )


def _list_column(name: str, types: dict[str, str], loading: Loading) -> str | None:
    """The column that holds each row's basket as a list, if that is how the table is meant."""
    lists = [column for column, kind in types.items() if kind.endswith("]")]
    if loading.item:
        return next((column for column in lists if fold(column) == fold(loading.item)), None)
    lists = [column for column in lists if fold(column) not in map(fold, loading.ignore)]
    if loading.layout not in (None, "baskets") or not lists:
        return None
    if len(lists) > 1:
        raise InputError(f"{name} has lists in {', '.join(lists)}. Choose one with --item COL.")
    return lists[0]


def to_grid(name: str, kind: str, table: Table, loading: Loading) -> Grid:
    types = types_of(table)
    listed = _list_column(name, types, loading)
    style = {"type": kind}
    items = Sql("[]")
    if listed is not None:
        style |= {"list": listed, "list_type": types.pop(listed)}
        if any(nested in style["list_type"][:-2] for nested in ("[]", "STRUCT(", "MAP(")):
            raise InputError(f"The lists in {name} hold nested values. Each item must be a label.")
        items = _fragment(table, "formats/files/typed:as_texts", value=Sql.name(listed))
        if behind := [c for c in types if fold(c) not in map(fold, loading.ignore)]:
            notice(f"Each list in {listed!r} is a basket. Left behind: {', '.join(behind)}.")
    cells = listing(_as_text(table, Sql.name(column), types[column]) for column in types)
    stored = step("formats/files/typed:cells_of", table, cells=cells, items=items).store()
    return Grid(
        name,
        step("formats/files/arff:in_order", stored),
        style,
        tuple(types),
        tuple(types.values()),
        listed,
    )


def regrid(name: str, table: Table, schema: SourceSchema) -> Grid:
    """A table that we wrote. A value that came back in another type is spelled as at first."""
    first = {fold(column): kind for column, kind in zip(schema.columns, schema.types, strict=True)}
    values = []
    for column, kind in types_of(table).items():
        value, was = Sql.name(column), first.get(fold(column), kind)
        if kind != was and "VARCHAR" not in (kind, was):
            slots = {"value": value, "was": type_of(table, was), "now": type_of(table, kind)}
            value = _fragment(
                table, "formats/files/typed:as_before", text=_as_text(table, value, kind), **slots
            )
        values.append(
            _fragment(table, "formats/files/typed:aliased", value=value, name=Sql.name(column))
        )
    layout = None if schema.layout == "baskets" else schema.layout
    return to_grid(name, "table", selected(table, values), Loading(layout))


def to_table(rows: Rows, retype: Callable[[str], str] = str) -> Table:
    """The rows in order, as named columns of the source's types, each passed through `retype`.

    A column that would not read back the same from its type is VARCHAR.
    """
    schema, table = rows.schema, rows.engine.local.take(rows.table)
    if schema.layout == "baskets":
        item = retype(schema.style.get("list_type", "VARCHAR[]").rpartition("[")[0])
        [item] = _holding(step("formats/files/typed:each_item", table), [item])
        value = _fragment(
            table,
            "formats/files/typed:as_type",
            value=Sql("cells"),
            type=type_of(table, item + "[]"),
        )
        columns = {schema.style.get("list", "items"): value}
    else:
        kinds = _holding(table, list(map(retype, schema.types)))
        columns = {
            name: _fragment(
                table,
                "formats/files/typed:as_type",
                value=_cell(table, at),
                type=type_of(table, kind),
            )
            for at, (name, kind) in enumerate(zip(schema.columns, kinds, strict=True), 1)
        }
    values = (
        _fragment(table, "formats/files/typed:aliased", value=v, name=Sql.name(n))
        for n, v in columns.items()
    )
    return step("formats/files/typed:select_in_order", table, values=listing(values))


def without_enum(kind: str) -> str:
    """An enum's type lists every label, including those that were hidden."""
    return "VARCHAR" if "ENUM(" in kind else kind


def _cell(table: Table, position: int) -> Sql:
    return _fragment(table, "formats/files/typed:cell", at=Sql(str(position)))


def _holding(table: Table, kinds: Sequence[str]) -> list[str]:
    """Each type if it holds all of its column's cells exactly, else VARCHAR."""
    checks = {}
    for at, kind in enumerate(kinds, 1):
        if kind != "VARCHAR":
            cast = _fragment(
                table,
                "formats/files/typed:as_type",
                value=_cell(table, at),
                type=type_of(table, kind),
            )
            again = _as_text(table, cast, kind)
            checks[at] = _fragment(
                table, "formats/files/typed:survives", cell=_cell(table, at), again=again
            )
    if not checks:
        return list(kinds)
    [results] = selected(table, checks.values()).rows()
    lost = {at for at, survives in zip(checks, results, strict=True) if survives is False}
    return ["VARCHAR" if at in lost else kind for at, kind in enumerate(kinds, 1)]
