"""Spark 4, in this process, behind Spark Connect or in the user's own session.

A scratch table is a local checkpoint behind a temporary view. It has no lineage, so a plan is as
short at the tenth level of mining as at the first, and the source is never read twice.
"""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession, functions, types
from sqlglot import exp

from ppdm_sql.engine.base import Row, Sql, Table
from ppdm_sql.engine.local import LocalEngine
from ppdm_sql.engine.remote import (
    SPACES,
    Column,
    Name,
    Relation,
    RemoteEngine,
    refuse_taken,
    split_name,
)
from ppdm_sql.model.errors import InputError

ACTIVE_SESSION = "spark:session"

# In force while the engine is open. Spark guesses the size of a checkpoint, and may guess small
# for the facts, so it broadcasts only what `_name` has counted and marked.
_SETTINGS = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.adaptive.autoBroadcastJoinThreshold": "-1",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.join.preferSortMergeJoin": "false",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.variable.substitute": "false",
}
_MOST_BROADCAST = 1_000_000
_MOST_IN_A_PLAN = 2_000
_PER_BASKET = {"row", "basket", "block"}

_SPELLINGS = {
    "element": "try_element_at({0}, CAST({1} AS INT))",
    "from_hex_digits": "CAST(conv({0}, 16, 10) AS BIGINT)",
    "trim_spaces": f"btrim({{0}}, '{SPACES}')",
    "unique_number": "(monotonically_increasing_id() + 1)",
}
_DUCKDB_TYPES = {
    "boolean": "BOOLEAN",
    "tinyint": "TINYINT",
    "smallint": "SMALLINT",
    "int": "INTEGER",
    "bigint": "BIGINT",
    "float": "FLOAT",
    "double": "DOUBLE",
    "date": "DATE",
    "timestamp": "TIMESTAMP WITH TIME ZONE",
    "timestamp_ntz": "TIMESTAMP",
}
_PARAMETER_TYPES = {bool: "boolean", int: "bigint", float: "double", str: "string"}
_NESTED = ("array<", "map<", "struct<")


class SparkEngine(RemoteEngine):
    title = "Spark"
    dialect = "spark"
    spellings = _SPELLINGS

    def __init__(self, local: LocalEngine, source: Any) -> None:
        super().__init__(local)
        self._frames: dict[str, DataFrame] = {}
        self._opened: dict[str, DataFrame] = {}
        self._source_names: set[Name] = set()
        self._source_files: set[str] = set()
        self._connected = isinstance(source, str) and source.startswith("sc://")
        # These two print each failed query, with its values, as JSON on standard error.
        for logger in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
            logging.getLogger(logger).disabled = True
        with _translated():
            self.session = _session(source) if isinstance(source, str) else source
            settings = self.session.conf
            self._settings_before = {name: settings.get(name, None) for name in _SETTINGS}
            for name, value in _SETTINGS.items():
                settings.set(name, value)
        self._is_classic = hasattr(type(self.session), "_jvm") or "_jvm" in vars(self.session)

    @property
    def shares_files(self) -> bool:
        """Whether Spark runs on this machine, so that a path means the same to both of us."""
        return self._is_classic and self.session.sparkContext.master.startswith("local")

    def _frame(self, query: Sql) -> DataFrame:
        text, values = self.translate(query)
        return self.session.sql(text, args=values or None)

    def _frame_of(self, table: Table) -> DataFrame:
        return self._frame(self.compose("engine/everything", source=table))

    def _bind(self, value: Any, bound: dict[str, Any]) -> str:
        name = f"value{len(bound)}"
        if not isinstance(value, list | tuple):
            bound[name] = value
            return f":{name}"
        kinds = [_PARAMETER_TYPES[type(member)] for member in value if member is not None]
        if not kinds:
            return "array()"
        # One text, which Spark parses once. A list would cost a call to the JVM for each member.
        bound[name] = json.dumps(value)
        return f"from_json(:{name}, 'array<{kinds[0]}>')"

    def _adapt(self, node: exp.Expr) -> exp.Expr:
        match node:
            case exp.DataType(this=exp.DataType.Type.INT128):
                return exp.DataType.build("DECIMAL(38, 0)")
            case exp.DataType(this=exp.DataType.Type.UUID | exp.DataType.Type.TIME):
                return exp.DataType.build("TEXT")
            case exp.Transform(expression=exp.Lambda(expressions=[member, place]) as function):
                # Spark counts a list's places from 0.
                spelling = "transform({1}, ({2}, {3}) -> transform(array({3} + 1), {3} -> {0})[0])"
                return self._written(spelling, function.this, node.this, member, place)
        return node

    def fetch(self, query: Sql) -> list[Row]:
        with _translated():
            return [tuple(row) for row in self._frame(query).collect()]

    def create(self, name: str, query: Sql) -> None:
        with _translated():
            frame = self._frames[name] = self._frame(query).localCheckpoint()
            is_small = _PER_BASKET.isdisjoint(frame.columns) and frame.count() <= _MOST_BROADCAST
            _name(frame, name, is_small)

    def drop(self, name: str) -> None:
        self._opened.pop(name, None)
        frame = self._frames.pop(name, None)
        with _translated():
            self.session.catalog.dropTempView(name)
            # `unpersist` does not reach a checkpoint. Spark Connect frees one when its frame goes.
            if frame is not None and self._is_classic:
                frame._jdf.queryExecution().logical().rdd().unpersist(False)

    def close(self) -> None:
        """A session in this process stays: starting one takes seconds, and it ends with us."""
        with suppress(InputError), _translated():
            for name in {*self._frames, *self._opened}:
                self.drop(name)
            for name, value in self._settings_before.items():
                if value is None:
                    self.session.conf.unset(name)
                else:
                    self.session.conf.set(name, value)
            if self._connected:
                self.session.stop()

    def _upload(self, table: Table) -> Table:
        copy = self.scratch("sent")
        rows = self.local.run("engine/everything", source=table).to_arrow_table()
        with _translated():
            frame = self.session.createDataFrame(rows)
            if len(rows) > _MOST_IN_A_PLAN:
                frame = self._frames[copy.sql.text] = frame.localCheckpoint()
            self._opened[copy.sql.text] = frame
            _name(frame, copy.sql.text, len(rows) <= _MOST_BROADCAST)
        return copy

    def _download(self, table: Table) -> tuple[dict[str, str], Iterator[bytes]]:
        with _translated():
            frame = self._frame_of(table)
            columns = {field.name: _duckdb_type(field.dataType, True) for field in frame.schema}

        def lines() -> Iterator[bytes]:
            with _translated():
                texts = frame.select(functions.to_json(functions.struct("*")))
                for (text,) in texts.toLocalIterator():
                    yield f"{text}\n".encode()

        return columns, lines()

    def open_table(self, name: str) -> Relation:
        with _translated():
            if "/" in name or name.lower().endswith(".parquet"):
                return self._open(self.session.read.parquet(self._located(name)))
            self._source_names.add(full := self._full(split_name(name)))
            return self._open(self.session.table(self._quoted(full)))

    def _located(self, path: str) -> str:
        if self.shares_files and Path(path).exists():
            # Spark reads every path as a pattern.
            return "".join(f"\\{c}" if c in "\\*?[]{}" else c for c in str(Path(path).resolve()))
        return path

    def _full(self, name: Name) -> Name:
        catalog = self.session.catalog
        if not catalog.tableExists(self._quoted(name)):
            return name
        found = catalog.getTable(self._quoted(name))
        return tuple(filter(None, (found.catalog, *(found.namespace or ()), found.name)))

    def open_query(self, text: str) -> Relation:
        with _translated():
            return self._open(self.session.sql(f"SELECT * FROM (\n{text}\n) AS source"))

    def _open(self, frame: DataFrame) -> Relation:
        view = self.scratch("opened")
        self._opened[view.sql.text] = frame
        self._source_files.update(frame.inputFiles())
        columns = tuple(
            Column(field.name, _duckdb_type(field.dataType), field.dataType.simpleString())
            for field in frame.schema
        )
        _name(frame.toDF(*(f"c{i}" for i in range(len(columns)))), view.sql.text, False)
        return Relation(view, columns)

    def snapshot(self, query: Sql) -> Table:
        return self.store(query)

    def _as_text(self, value: str, column: Column) -> str:
        if column.own_type.startswith(_NESTED):
            return f"to_json({value})"
        spelling = {
            "binary": "hex({})",
            "string": "{}",
            "timestamp": "concat(CAST({} AS STRING), '+00')",
        }.get(column.own_type, "collate(CAST({} AS STRING), 'UTF8_BINARY')")
        return spelling.format(value)

    def _from_text(self, text: str, own_type: str) -> str:
        if own_type.startswith(_NESTED):
            return f"from_json({text}, {self._text(exp.Literal.string(own_type))})"
        return f"unhex({text})" if own_type == "binary" else f"CAST({text} AS {own_type})"

    def free_name(self, name: str, beside: str | None, force: bool) -> Name:
        parts = split_name(name)
        with _translated():
            if len(parts) == 1 and beside and self._source_names:
                parts = (*self._full(split_name(beside))[:-1], *parts)
            if self.session.conf.get("spark.app.name", None) == "ppdm" and self._is_classic:
                self._refuse_passing_catalogue()
            if self.session.catalog.tableExists(self._quoted(parts)):
                files = self.session.table(self._quoted(parts)).inputFiles()
                is_source = self._full(parts) in self._source_names or bool(
                    self._source_files.intersection(files)
                )
                refuse_taken(f"The table {name}", is_source=is_source, force=force)
        return parts

    def _refuse_passing_catalogue(self) -> None:
        if self.session.conf.get("spark.sql.catalogImplementation") == "in-memory":
            raise InputError(
                "This Spark has no lasting catalogue, so a table would be gone when the command "
                "ends. Write --out NAME.parquet instead of --into."
            )

    def publish(self, table: Table, name: Name, force: bool) -> None:
        with _translated():
            mode = "overwrite" if force else "errorifexists"
            self._frame_of(table).write.saveAsTable(self._quoted(name), mode=mode)

    def source_paths(self) -> list[Path]:
        """The files on this machine that have been opened for reading."""
        addresses = map(urlsplit, self._source_files)
        return [Path(unquote(each.path)) for each in addresses if each.scheme == "file"]

    def write_parquet(self, table: Table, path: Path) -> None:
        """Write one ordinary file, by way of a new folder beside it."""
        folder = path.resolve().with_name("parts")
        with _translated():
            self._frame_of(table).coalesce(1).write.parquet(str(folder))
        next(folder.glob("part-*.parquet")).rename(path)


def _session(source: str) -> SparkSession:
    if source.startswith("sc://"):
        return SparkSession.builder.remote(source).create()
    if active := SparkSession.getActiveSession():
        return active
    if source == ACTIVE_SESSION:
        raise InputError("This data was read through a SparkSession. Load it from one again.")
    master = source.removeprefix("spark:")
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
    settings: dict[str, Any] = {
        "spark.app.name": "ppdm",
        "spark.master": "local[*]" if master == "local" else master,
        "spark.driver.memory": f"{memory >> 20}m",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.log.level": "OFF",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": 2 * (os.cpu_count() or 1),
    }
    return SparkSession.builder.config(map=settings).getOrCreate()


def _name(frame: DataFrame, name: str, is_small: bool) -> None:
    (frame.hint("broadcast") if is_small else frame).createOrReplaceTempView(name)


def _duckdb_type(kind: types.DataType, with_lists: bool = False) -> str:
    if with_lists and isinstance(kind, types.ArrayType):
        return _duckdb_type(kind.elementType) + "[]"
    if isinstance(kind, types.DecimalType):
        return f"DECIMAL({kind.precision},{kind.scale})"
    return _DUCKDB_TYPES.get(kind.simpleString(), "VARCHAR")


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (PySparkException, Py4JError, ConnectionError) as fault:
        if "JAVA_GATEWAY_EXITED" in str(fault):
            raise InputError(
                "Spark did not start. It needs Java 17 or later, on PATH or in JAVA_HOME."
            ) from None
        told = str(getattr(fault, "java_exception", fault)).strip()
        raise InputError(f"Spark says: {told.splitlines()[0] if told else repr(fault)}") from None
