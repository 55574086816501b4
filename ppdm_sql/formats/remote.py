"""Long tables on PostgreSQL and Spark: read where they are, and released beside the source."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ppdm_sql.engine import Engine, Sql, Table
from ppdm_sql.formats.destination import Destination, Staged, check_writable, publish, staging
from ppdm_sql.formats.files.layout import not_ignored, roles
from ppdm_sql.formats.remote_address import connect, is_remote, redact
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.addresses import has_password
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.layouts import LAYOUTS, LONG, TABLE
from ppdm_sql.model.options import Delivery, Loading, flag
from ppdm_sql.model.schema import SourceSchema

if TYPE_CHECKING:
    from ppdm_sql.engine.remote import Relation, RemoteEngine
    from ppdm_sql.engine.spark import SparkEngine

__all__ = [
    "LOAD_LOCALLY",
    "connect",
    "destination",
    "is_remote",
    "lookup",
    "read",
    "redact",
    "reread",
    "with_one_spelling",
]

LOAD_LOCALLY = (
    "Write the rows to a CSV or Parquet file (with psql's \\copy, or Spark's DataFrame.write) "
    "and give ppdm that file."
)

_SERVER_OPTIONS = (
    *("table", "query", "where", "layout", "basket", "item", "with_", "ignore", "missing"),
    *("case_sensitive", "dimension", "on", "label"),
)


def read(engine: Engine, loading: Loading) -> Rows:
    """The rows as they are at this moment, copied to a scratch table on the server."""
    server = cast("RemoteEngine", engine)
    refused = [flag(name) for name in loading.given() if name not in _SERVER_OPTIONS]
    if loading.layout and not LAYOUTS[loading.layout].row_is_line:
        refused.append(f"--layout {loading.layout}")
    if refused:
        raise InputError(f"{refused[0]} does not work on {server.title}. {LOAD_LOCALLY}")
    _refuse_secrets(loading.table, loading.query)
    if loading.query and not loading.table:
        relation = server.open_query(loading.query.strip().rstrip("; \n"))
    elif loading.table and not loading.query:
        relation = server.open_table(loading.table)
    else:
        raise InputError(f"Say what to read from {server.title}: either --table or --query.")
    name, whole = loading.table or "the query", _schema(server, relation)
    schema = roles(name, whole.narrowed(set(not_ignored(whole, loading))), relation.table, loading)
    schema = replace(schema, missing=loading.missing, case_sensitive=loading.case_sensitive)
    rows = _rows(server, relation, schema, loading.where)
    if rows.table.is_empty():
        raise InputError(
            f"No row of {name} meets --where {loading.where!r}."
            if loading.where
            else f"There are no rows in {name}."
        )
    return rows


def lookup(engine: Engine, table: str) -> Rows:
    """A dimension's table, brought to the client whole. It counts as a source."""
    server = cast("RemoteEngine", engine)
    _refuse_secrets(table)
    relation = server.open_table(table)
    schema = _schema(server, relation)
    return _rows(server, relation, replace(schema, layout=TABLE, items=schema.columns)).at_hand()


def with_one_spelling(rows: Rows) -> Rows:
    """The rows with the commonest spelling for mined values that the server holds equal.

    Such are `A1` and `a1` in `citext`, or `7` and `7.0` in `numeric`. If there are none, the
    result is `rows` itself.
    """
    schema = rows.schema
    return _respelled(rows, (*schema.basket, *schema.items, *schema.attributes))


def _respelled(rows: Rows, columns: Sequence[str]) -> Rows:
    from ppdm_sql.engine.dialects import Native

    server, schema = cast("RemoteEngine", rows.engine), rows.schema
    own_types = _own_types(server, schema)
    for name in columns:
        if name not in own_types or server.spells_once(own_types[name]):
            continue
        rare = server.make(
            "formats/remote:rare_spellings",
            rows=rows.table,
            position=schema.position(name),
            missing=schema.missing or "",
            value=Native(server.from_text("spelling", own_types[name])),
            case_matters=name in schema.basket or schema.case_sensitive,
        )
        if not rare.is_empty():
            slots = {"rows": rows.table, "rare": rare, "position": schema.position(name)}
            rows = rows.holding(server.make("formats/remote:respelled", **slots))
    return rows


def _refuse_secrets(*names: str | None) -> None:
    if any(name and has_password(name) for name in names):
        raise InputError(
            "A path or a query holds a password, and the workspace would record it. Give it to "
            "the server in its own settings."
        )


def _own_types(server: "RemoteEngine", schema: SourceSchema) -> Mapping[str, str]:
    kinds = cast("Mapping[str, Mapping[str, str]]", schema.style)
    return kinds.get(f"{server.dialect.name}_types", {})


def reread(
    engine: Engine,
    table: str,
    schema: SourceSchema,
    extract: bool = False,
    *,
    is_source: bool = True,
) -> Rows:
    """A released table, read as `schema` describes it. An `extract` may have more columns.

    Unless it `is_source`, the command may go on to replace the table.
    """
    server = cast("RemoteEngine", engine)
    if not is_source:
        before = set(server.sources)
        try:
            return reread(server, table, schema, extract)
        finally:
            server.sources = before
    if not schema.layout.row_is_line:
        raise InputError(
            f"The {schema.layout} layout does not work on {server.title}. {LOAD_LOCALLY}"
        )
    _refuse_secrets(table)
    relation = server.open_table(table)
    found = _schema(server, relation)
    extra = found.narrowed(set(found.columns).difference(map(found.column, schema.columns)))
    if extra.columns and not extract:
        raise InputError(
            f"{table} has a column {extra.columns[0]!r} that the release did not have. "
            "To restore a table that was worked on, add --partial."
        )
    schema = replace(
        schema,
        columns=schema.columns + extra.columns,
        types=schema.types + extra.types,
        style={**schema.style, **found.style},
    )
    return _rows(server, relation, schema)


def _schema(server: "RemoteEngine", relation: "Relation") -> SourceSchema:
    names = tuple(column.name for column in relation.columns)
    if len(set(names)) < len(names):
        raise InputError("Two columns have the same name. Tell them apart with AS in --query.")
    own_types = {column.name: column.own_type for column in relation.columns}
    style: Any = {f"{server.dialect.name}_types": own_types}
    return SourceSchema(LONG, names, tuple(column.type for column in relation.columns), style=style)


def _rows(
    server: "RemoteEngine", relation: "Relation", schema: SourceSchema, where: str | None = None
) -> Rows:
    """The schema's columns of the relation. In the step, a column goes by its position."""
    from sqlglot import exp

    from ppdm_sql.formats.remote_where import ServerCondition

    whole = _schema(server, relation)
    names = [f"column_{position}" for position in range(len(whole.columns))]
    places = [whole.position(column) - 1 for column in schema.columns]
    columns = dict(zip(names, relation.columns, strict=True))
    whole = replace(whole, missing=schema.missing)
    test = ServerCondition(server, whole, columns).of(where) if where else Sql("true")
    query = server.compose(
        "formats/remote:read",
        source=relation.table,
        names=Sql.of(*map(exp.to_identifier, names)),
        cells=server.cells({names[place]: relation.columns[place] for place in places}),
        condition=test,
    )
    return Rows(schema, server.snapshot(query), ordered=False)


def destination(engine: Engine, delivery: Delivery, source_table: str | None) -> Destination | None:
    """Where the server itself writes. None leaves the writing of a file to the client."""
    from ppdm_sql.engine.remote import is_path

    server, spark = cast("RemoteEngine", engine), cast("SparkEngine", engine)
    into, out, force = delivery.into, delivery.out, delivery.force
    _refuse_secrets(into)
    if into and server.writes_files and is_path(into):
        return _folder(spark, into)
    if into:
        name = server.free_name(into, source_table, force)
        preparing = partial(server.preparing, name=name, force=force)
        return _NewTable(server, ".".join(name), preparing)
    if out and server.writes_files:
        _check_beside_source(spark, out, force)
        if spark.session.shares_files and out.suffix.lower() == ".parquet":
            return _ParquetFile(spark, out)
    return None


def _check_beside_source(spark: "SparkEngine", path: Path, force: bool) -> None:
    if spark.overlaps_source(f"file://localhost{path.resolve()}"):
        raise InputError(f"{path} is or would become part of the source. Write it elsewhere.")
    check_writable(path, force)


def _folder(spark: "SparkEngine", name: str) -> Destination:
    is_here = spark.session.shares_files and ":/" not in name
    path = Path(name).expanduser()
    if os.path.lexists(path) if is_here else spark.has_path(name):
        # Spark's overwriting deletes a folder with whatever is in it.
        raise InputError(
            f"{name} exists, and not even --force replaces it with a folder. Choose another name, "
            "or remove it yourself."
        )
    if is_here:
        _check_beside_source(spark, path, force=False)
        return _ParquetFolder(spark, path)
    if spark.overlaps_source(name):
        raise InputError(f"{name} would become part of the source. Write it elsewhere.")
    return _NewTable(
        spark, name, lambda table, private: nullcontext(partial(spark.write_folder, table, name))
    )


@dataclass(frozen=True)
class _NewTable:
    """Verified as a scratch table, which is then copied."""

    server: "RemoteEngine"
    name: str
    preparing: Callable[..., AbstractContextManager[Callable[[], None]]]

    def __str__(self) -> str:
        return self.name

    @contextmanager
    def stage(self, rows: Rows) -> Iterator[Staged]:
        server = self.server
        table = _typed(server, rows).store()

        def read_back() -> Rows:
            found = _rows(server, server.open_query(f"SELECT * FROM {table.sql.text}"), rows.schema)
            # A new id that the server holds equal to an old one must not pass for what was planned.
            return found if _is_restored(rows) else _respelled(found, rows.schema.basket)

        with ExitStack() as undoing:

            @cache
            def prepared() -> Callable[[], None]:
                return undoing.enter_context(self.preparing(table, private=_is_restored(rows)))

            def prepare() -> None:
                prepared()

            yield Staged(read_back, lambda: prepared()(), prepare)


@dataclass(frozen=True)
class _ParquetFile:
    spark: "SparkEngine"
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    @contextmanager
    def stage(self, rows: Rows) -> Iterator[Staged]:
        with staging(self.path) as staged:
            self._write(_typed(self.spark, rows), staged)
            if _is_restored(rows):
                staged.chmod(0o700 if staged.is_dir() else 0o600)
            yield Staged(
                lambda: reread(self.spark, str(staged.resolve()), rows.schema),
                lambda: self._publish(staged),
            )

    def _write(self, table: Table, staged: Path) -> None:
        self.spark.write_parquet(table, staged)

    def _publish(self, staged: Path) -> None:
        publish(staged, self.path)


class _ParquetFolder(_ParquetFile):
    def _write(self, table: Table, staged: Path) -> None:
        self.spark.write_folder(table, str(staged))

    def _publish(self, staged: Path) -> None:
        try:
            for part in staged.glob("part-*"):
                # Each file's bytes are on the disk before the folder has its name.
                publish(part, part)
            staged.rename(self.path)
        except OSError as fault:
            raise InputError(f"Cannot write {self.path}: {fault.strerror}.") from None


def _is_restored(rows: Rows) -> bool:
    return bool(rows.schema.style.get("restored"))


def _typed(server: "RemoteEngine", rows: Rows) -> Table:
    """The rows under their columns' own names and types."""
    from ppdm_sql.engine.remote import Column

    schema = rows.schema
    own_types = _own_types(server, schema)
    columns = [
        Column(name, kind, own_types.get(name, ""))
        for name, kind in zip(schema.columns, schema.types, strict=True)
    ]
    return server.view(
        "formats/remote:write",
        rows=rows.table,
        columns=server.typed(columns),
        basket=schema.basket_positions,
    )
