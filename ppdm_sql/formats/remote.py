"""Long tables on PostgreSQL and Spark: read where they are, and released beside the source."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ppdm_sql.engine import Engine, Sql, Table
from ppdm_sql.engine.conditions import condition
from ppdm_sql.formats.destination import Destination, Staged, check_writable, publish, staging
from ppdm_sql.formats.files.layout import not_ignored, roles
from ppdm_sql.formats.remote_address import connect, is_remote, redact
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery, Loading, flag
from ppdm_sql.model.schema import SourceSchema

if TYPE_CHECKING:
    from ppdm_sql.engine.remote import Relation, RemoteEngine
    from ppdm_sql.engine.spark import SparkEngine

__all__ = ["LOAD_LOCALLY", "connect", "destination", "is_remote", "read", "redact", "reread"]

LOAD_LOCALLY = (
    "Write the rows to a CSV or Parquet file (with psql's \\copy, or Spark's DataFrame.write) "
    "and give ppdm that file."
)

_LOCAL_OPTIONS = (
    *("separator", "header", "columns", "skip_first", "skip_last"),
    *("dimension", "on", "label"),
)


def read(engine: Engine, loading: Loading) -> Rows:
    """The rows as they are at this moment, copied to a scratch table on the server."""
    server = cast("RemoteEngine", engine)
    refused = [flag(name) for name in _LOCAL_OPTIONS if name in loading.given()]
    if loading.layout not in (None, "long"):
        refused.append(f"--layout {loading.layout}")
    if refused:
        raise InputError(f"{refused[0]} does not work on {server.title}. {LOAD_LOCALLY}")
    if loading.query and not loading.table:
        relation = server.open_query(loading.query.strip().rstrip("; \n"))
    elif loading.table and not loading.query:
        relation = server.open_table(loading.table)
    else:
        raise InputError(f"Say what to read from {server.title}: either --table or --query.")
    name, whole = loading.table or "the query", _sheet(server, relation)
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


def reread(engine: Engine, table: str, schema: SourceSchema, extract: bool = False) -> Rows:
    """A released table, read as `sheet` describes it. An `extract` may have more columns."""
    server = cast("RemoteEngine", engine)
    if schema.layout != "long":
        raise InputError(
            f"The {schema.layout} layout does not work on {server.title}. {LOAD_LOCALLY}"
        )
    relation = server.open_table(table)
    found = _sheet(server, relation)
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


def _sheet(server: "RemoteEngine", relation: "Relation") -> SourceSchema:
    names = tuple(column.name for column in relation.columns)
    if len(set(names)) < len(names):
        raise InputError("Two columns have the same name. Tell them apart with AS in --query.")
    style = {f"{server.dialect}_types": {c.name: c.own_type for c in relation.columns}}
    return SourceSchema(
        "long", names, tuple(column.type for column in relation.columns), style=style
    )


def _rows(
    server: "RemoteEngine", relation: "Relation", schema: SourceSchema, where: str | None = None
) -> Rows:
    """The sheet's columns of the relation. In the step, a column goes by its position."""
    import sqlglot
    from sqlglot import exp

    whole = _sheet(server, relation)
    names = [f"column_{position}" for position in range(len(whole.columns))]
    places = [whole.position(column) - 1 for column in schema.columns]
    test = sqlglot.parse_one(condition(where or "true", "--where").text, dialect="duckdb")
    for column in list(test.find_all(exp.Column)):
        column.replace(exp.column(names[whole.position(column.name) - 1]))
    query = server.compose(
        "formats/remote:read",
        source=relation.table,
        names=Sql.of(*map(exp.to_identifier, names)),
        cells=server.cells({names[place]: relation.columns[place] for place in places}),
        condition=Sql.of(test),
    )
    return Rows(schema, server.snapshot(query), ordered=False)


def destination(engine: Engine, delivery: Delivery, source_table: str | None) -> Destination | None:
    """Where the server itself writes. None leaves the writing of a file to the client."""
    from ppdm_sql.engine.remote import is_path

    server, spark = cast("RemoteEngine", engine), cast("SparkEngine", engine)
    into, out, force = delivery.into, delivery.out, delivery.force
    if into and out:
        raise InputError("Give --into or --out, not both.")
    if into and server.dialect == "spark" and is_path(into):
        return _folder(spark, into)
    if into:
        name = server.free_name(into, source_table, force)
        return _NewTable(server, ".".join(name), lambda table: server.publish(table, name, force))
    if out and server.dialect == "spark":
        _check_beside_source(spark, out, force)
        if spark.session.shares_files and out.suffix.lower() == ".parquet":
            return _ParquetFile(spark, out)
    return None


def _check_beside_source(spark: "SparkEngine", path: Path, force: bool) -> None:
    check_writable(path, force, *spark.source_paths)
    if any(folder in spark.source_paths for folder in path.resolve().parents):
        raise InputError(f"{path} would become part of the source. Write it elsewhere.")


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
    if spark.is_in_source(name):
        raise InputError(f"{name} would become part of the source. Write it elsewhere.")
    return _NewTable(spark, name, lambda table: spark.write_folder(table, name))


@dataclass(frozen=True)
class _NewTable:
    """Verified as a scratch table, which `publish` then copies."""

    server: "RemoteEngine"
    name: str
    publish: Callable[[Table], None]

    def __str__(self) -> str:
        return self.name

    @contextmanager
    def stage(self, rows: Rows) -> Iterator[Staged]:
        server = self.server
        table = _typed(server, rows).store()
        yield Staged(
            lambda: _rows(
                server, server.open_query(f"SELECT * FROM {table.sql.text}"), rows.schema
            ),
            lambda: self.publish(table),
        )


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


def _typed(server: "RemoteEngine", rows: Rows) -> Table:
    """The rows under their columns' own names and types."""
    from ppdm_sql.engine.remote import Column

    schema = rows.schema
    own_types = schema.style.get(f"{server.dialect}_types", {})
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
