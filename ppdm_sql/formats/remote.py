"""Long tables on PostgreSQL and Spark: read where they are, and released beside the source."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import unquote

from ppdm_sql.engine import Engine, LocalEngine, Sql, Table
from ppdm_sql.engine.conditions import condition
from ppdm_sql.formats.destination import Destination, Staged, check_writable, publish, staging
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery, Loading, flag
from ppdm_sql.model.sheet import Sheet

if TYPE_CHECKING:
    from ppdm_sql.engine.remote import Name, Relation, RemoteEngine
    from ppdm_sql.engine.spark import SparkEngine

LOAD_LOCALLY = (
    "Write the rows to a CSV or Parquet file (with psql's \\copy, or Spark's DataFrame.write) "
    "and give ppdm that file."
)

_POSTGRES = ("postgresql://", "postgres://")
_ADDRESSES = (*_POSTGRES, "sc://", "spark:")
_SPARK = re.compile(r"sc://.*|spark:(session|local(\[[\d*, ]+\]|-cluster\[[\d, ]+\])?)")
_SECRET_PARAMETER = re.compile(r".*(password|secret|_key)", re.IGNORECASE)
_PUBLIC_SPARK_PARAMETERS = ("use_ssl=", "user_id=", "user_agent=")
_LOCAL_OPTIONS = ("separator", "header", "columns", "dimension", "on", "label")


def is_remote(source: Any) -> bool:
    if isinstance(source, str):
        return source.startswith(_ADDRESSES)
    # Nobody has a session without having imported pyspark, which takes long.
    modules = (sys.modules.get(f"pyspark.sql{kind}.session") for kind in ("", ".connect"))
    return any(module and isinstance(source, module.SparkSession) for module in modules)


def redact(source: Any) -> str:
    """The address without its secrets. Given their usual environment, it still connects.

    >>> redact("postgresql://ann:s3cret@db/shop?sslmode=require&sslpassword=x")
    'postgresql://ann@db/shop?sslmode=require'
    >>> redact("sc://cluster:443/;token=s3cret;use_ssl=true")
    'sc://cluster:443/;use_ssl=true'
    """
    if not isinstance(source, str):
        return "spark:session"
    if source.startswith("sc://"):
        address, *parameters = source.split(";")
        if "@" in address or "?" in address:
            raise InputError("Write a Spark Connect address as sc://host:port/;name=value.")
        return ";".join(
            [address, *(p for p in parameters if p.startswith(_PUBLIC_SPARK_PARAMETERS))]
        )
    if not source.startswith(_POSTGRES):
        return source
    parts = re.fullmatch(r"(\w+://)(?:([^:@/?]*)(?::[^@/]*)?(@))?([^@?]*)(?:\?([^@]*))?", source)
    parameters = (parts[5] or "").split("&") if parts and parts[5] else []
    if not parts or not all("=" in each for each in parameters):
        # It is unclear where the password ends, so no part of the address may be shown or sent.
        raise InputError(
            "Cannot read the database address. In a name or a password, write @ as %40, / as %2F "
            "and & as %26, or keep the password in ~/.pgpass or PGPASSWORD."
        )
    public = [p for p in parameters if not _SECRET_PARAMETER.match(unquote(p.partition("=")[0]))]
    return "".join(filter(None, parts.groups()[:4])) + "?" * bool(public) + "&".join(public)


def connect(local: LocalEngine, source: Any) -> Engine:
    address = redact(source)
    is_postgres = address.startswith(_POSTGRES)
    if not (is_postgres or _SPARK.fullmatch(address)):
        raise InputError(
            f"Cannot use {address}. Write spark:local, spark:local[4] or sc://host:port."
        )
    try:
        if is_postgres:
            from ppdm_sql.engine.postgres import PostgresEngine

            return PostgresEngine(local, source)
        from ppdm_sql.engine.spark import SparkEngine

        return SparkEngine(local, source)
    except ImportError as fault:
        extra = "postgres" if is_postgres else "spark"
        raise InputError(
            f"Reading {address} needs more packages ({str(fault).splitlines()[0]}). "
            f"Install them with: pip install 'ppdm-sql[{extra}]'"
        ) from None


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
    whole = _sheet(server, relation)
    if not (loading.basket and loading.item):
        raise InputError(
            f"A table on {server.title} has a row for each basket and item. Name their columns "
            f"with --basket and --item; there are {', '.join(whole.columns)}. For another layout: "
            f"{LOAD_LOCALLY}"
        )
    sheet = replace(
        whole,
        basket=tuple(map(whole.column, loading.basket)),
        items=(whole.column(loading.item),),
        attributes=tuple(map(whole.column, loading.with_)),
        missing=loading.missing,
        case_sensitive=loading.case_sensitive,
    )
    ignored = tuple(set(map(whole.column, loading.ignore)))
    named = sheet.basket + sheet.items + sheet.attributes + ignored
    if twice := [column for column in named if named.count(column) > 1]:
        raise InputError(
            f"The column {twice[0]!r} is named twice among --basket, --item, --with and --ignore."
        )
    sheet = sheet.narrowed(set(whole.columns).difference(ignored))
    return _rows(server, relation, sheet, loading.where)


def reread(engine: Engine, table: str, sheet: Sheet, extract: bool = False) -> Rows:
    """A released table, read as `sheet` describes it. An `extract` may lack further columns."""
    server = cast("RemoteEngine", engine)
    if sheet.layout != "long":
        raise InputError(
            f"The {sheet.layout} layout does not work on {server.title}. {LOAD_LOCALLY}"
        )
    relation = server.open_table(table)
    if extract:
        sheet = sheet.narrowed({*_sheet(server, relation).columns, *sheet.basket, *sheet.items})
    return _rows(server, relation, sheet)


def _sheet(server: "RemoteEngine", relation: "Relation") -> Sheet:
    names = tuple(column.name for column in relation.columns)
    if len(set(names)) < len(names):
        raise InputError("Two columns have the same name. Tell them apart with AS in --query.")
    style = {f"{server.dialect}_types": {c.name: c.own_type for c in relation.columns}}
    return Sheet("long", names, tuple(column.type for column in relation.columns), style=style)


def _rows(
    server: "RemoteEngine", relation: "Relation", sheet: Sheet, where: str | None = None
) -> Rows:
    """The sheet's columns of the relation. In the step, a column goes by its position."""
    import sqlglot
    from sqlglot import exp

    whole = _sheet(server, relation)
    names = [f"column_{position}" for position in range(len(whole.columns))]
    places = [whole.position(column) - 1 for column in sheet.columns]
    test = sqlglot.parse_one(condition(where or "true", "--where").text, dialect="duckdb")
    for column in list(test.find_all(exp.Column)):
        column.replace(exp.column(names[whole.position(column.name) - 1]))
    query = server.compose(
        "formats/remote/read",
        source=relation.table,
        names=Sql.of(*map(exp.to_identifier, names)),
        cells=server.cells({names[place]: relation.columns[place] for place in places}),
        condition=Sql.of(test),
    )
    return Rows(sheet, server.snapshot(query), ordered=False)


def destination(engine: Engine, delivery: Delivery, source_table: str | None) -> Destination | None:
    """Where the server itself writes. None leaves the writing of a file to the client."""
    server = cast("RemoteEngine", engine)
    if delivery.into and delivery.out:
        raise InputError("Give --into or --out, not both.")
    if delivery.into:
        name = server.free_name(delivery.into, source_table, delivery.force)
        return _NewTable(server, name, delivery.force)
    if delivery.out and server.dialect == "spark":
        spark = cast("SparkEngine", server)
        check_writable(delivery.out, delivery.force, *spark.source_paths())
        if spark.shares_files and delivery.out.suffix.lower() == ".parquet":
            return _ParquetFile(spark, delivery.out)
    return None


@dataclass(frozen=True)
class _NewTable:
    server: "RemoteEngine"
    name: "Name"
    force: bool

    def __str__(self) -> str:
        return ".".join(self.name)

    @contextmanager
    def stage(self, rows: Rows) -> Iterator[Staged]:
        server = self.server
        table = _typed(server, rows).store()
        yield Staged(
            lambda: _rows(server, server.open_query(f"SELECT * FROM {table.sql.text}"), rows.sheet),
            lambda: server.publish(table, self.name, self.force),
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
            self.spark.write_parquet(_typed(self.spark, rows), staged)
            yield Staged(
                lambda: reread(self.spark, str(staged.resolve()), rows.sheet),
                lambda: publish(staged, self.path),
            )


def _typed(server: "RemoteEngine", rows: Rows) -> Table:
    """The rows under their columns' own names and types."""
    from ppdm_sql.engine.remote import Column

    sheet = rows.sheet
    own_types = sheet.style.get(f"{server.dialect}_types", {})
    columns = [
        Column(name, kind, own_types.get(name, ""))
        for name, kind in zip(sheet.columns, sheet.types, strict=True)
    ]
    return server.view(
        "formats/remote/write",
        rows=rows.table,
        columns=server.typed(columns),
        basket=[sheet.position(column) for column in sheet.basket],
    )
