"""Spark 4, in this process, behind Spark Connect or in the user's own session.

A scratch table is a local checkpoint behind a temporary view. It has no lineage, so a plan is as
short at the tenth level of mining as at the first, and the source is never read twice.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, types
from sqlglot import exp

from ppdm_sql.engine.base import LocalEngine, Row, Sql, Table
from ppdm_sql.engine.remote import (
    SPACES,
    Column,
    Name,
    Relation,
    RemoteEngine,
    is_path,
    refuse_taken,
    split_name,
)
from ppdm_sql.engine.spark_session import Session
from ppdm_sql.model.errors import InputError

_MOST_BROADCAST = 1_000_000
_MOST_IN_A_PLAN = 2_000
_PER_BASKET = {"row", "basket", "block"}

_SPELLINGS = {
    "element": "try_element_at({0}, nullif(CAST({1} AS INT), 0))",
    "list_position": "nullif(array_position({0}, {1}), 0)",
    "from_hex_digits": "CAST(conv({0}, 16, 10) AS BIGINT)",
    "trim_spaces": "if(octet_length({0}) = length({0}), trim({0}), btrim({0}, '" + SPACES + "'))",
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


class SparkEngine(RemoteEngine):
    title = "Spark"
    dialect = "spark"
    spellings = _SPELLINGS

    def __init__(self, local: LocalEngine, source: Any) -> None:
        super().__init__(local)
        self._frames: dict[str, DataFrame] = {}
        self._opened: dict[str, DataFrame] = {}
        self._source_files: set[str] = set()
        self._source_names: set[str] = set()
        self.source_paths: list[Path] = []
        """The files and folders on this machine that have been opened for reading."""
        self._has_read = False
        self.session = Session(source)

    def _frame(self, query: Sql) -> DataFrame:
        text, values = self.translate(query)
        return self.session.spark.sql(text, args=values or None)

    def _frame_of(self, table: Table) -> DataFrame:
        return self._frame(self.compose("engine/base:everything", source=table))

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
            case exp.CTE(this=exp.Select() as query) if not query.args.get("limit"):
                query.set("order", None)
            case exp.Select() if node.args.get("distinct") and "basket" in node.named_selects:
                # One shuffle removes the repeats and leaves the lines partitioned by basket.
                node.set("distinct", None)
                by_basket = "SELECT /*+ REPARTITION(basket) */ * FROM ({0})"
                return self._written(f"SELECT DISTINCT * FROM ({by_basket})", node)
        return node

    def fetch(self, query: Sql) -> list[Row]:
        with self.session.working():
            return [tuple(row) for row in self._frame(query).collect()]

    def create(self, name: str, query: Sql) -> None:
        with self.session.working():
            frame = self._frame(query)
            columns = set(frame.columns)
            if {"block", "item"} <= columns:
                # In this order, the words that a join looks up together lie together in memory.
                frame = frame.repartition("block").sortWithinPartitions("block")
            # A checkpoint keeps its partitioning through a self-join only if its columns are new.
            self._frames[name] = frame.toDF(*(f"{c}_" for c in frame.columns)).localCheckpoint()
            frame = self._frames[name].toDF(*frame.columns)
            if columns.isdisjoint(_PER_BASKET) and frame.count() <= _MOST_BROADCAST:
                frame = frame.hint("broadcast")
            elif columns.isdisjoint({"cells", "itemset"}):
                # No more rows than there are lines, so one partition's hash table fits in memory.
                frame = frame.hint("shuffle_hash")
            frame.createOrReplaceTempView(name)

    def drop(self, name: str) -> None:
        self._opened.pop(name, None)
        frame = self._frames.pop(name, None)
        with self.session.working():
            self.session.spark.catalog.dropTempView(name)
            # `unpersist` does not reach a checkpoint. Spark Connect frees one when its frame goes.
            if frame is not None and self.session.is_classic:
                frame._jdf.queryExecution().logical().rdd().unpersist(False)

    def close(self) -> None:
        with suppress(InputError):
            for name in {*self._frames, *self._opened}:
                self.drop(name)
            self.session.close()

    def _upload(self, table: Table) -> Table:
        copy, stored = self.scratch("sent"), table.store()
        relation = self.local.connection.table(stored.sql.text)
        layout = ", ".join(
            f"{self._quoted((name,))} {self._own_type(str(kind))}"
            for name, kind, *_ in relation.description
        )
        rows = relation.to_arrow_table()
        with self.session.working():
            frame = self.session.spark.createDataFrame(
                rows if len(rows) else rows.schema.empty_table(), layout
            )
            if len(rows) > _MOST_IN_A_PLAN:
                frame = self._frames[copy.sql.text] = frame.localCheckpoint()
            self._opened[copy.sql.text] = frame
            join = "broadcast" if len(rows) <= _MOST_BROADCAST else "shuffle_hash"
            frame.hint(join).createOrReplaceTempView(copy.sql.text)
        return copy

    def _download(self, table: Table) -> tuple[dict[str, str], Iterator[bytes]]:
        with self.session.working():
            frame = self._frame_of(table)
            columns = {field.name: _duckdb_type(field.dataType, True) for field in frame.schema}

        def lines() -> Iterator[bytes]:
            with self.session.working():
                texts = frame.selectExpr("to_json(struct(*))")
                for (text,) in texts.toLocalIterator():
                    yield f"{text}\n".encode()

        return columns, lines()

    def open_table(self, name: str) -> Relation:
        with self.session.working() as spark:
            if not is_path(name):
                return self._open(spark.table(self._quoted(split_name(name))))
            self._source_names.add(name)
            if self.session.shares_files and Path(name).exists():
                self.source_paths.append(path := Path(name).resolve())
                name = _literal(str(path))
            return self._open(spark.read.parquet(name))

    def open_query(self, text: str) -> Relation:
        with self.session.working() as spark:
            return self._open(spark.sql(f"SELECT * FROM (\n{text}\n) AS source"))

    def _open(self, frame: DataFrame) -> Relation:
        view = self.scratch("opened")
        self._opened[view.sql.text] = frame
        self._source_files.update(files := frame.inputFiles())
        self.source_paths += [Path(unquote(urlsplit(f).path)) for f in files if f[:5] == "file:"]
        columns = tuple(
            Column(field.name, _duckdb_type(field.dataType), _type_text(field.dataType))
            for field in frame.schema
        )
        frame.toDF(*(f"c{i}" for i in range(len(columns)))).createOrReplaceTempView(view.sql.text)
        return Relation(view, columns)

    def snapshot(self, query: Sql) -> Table:
        table = self.store(query)
        if not self._has_read:
            self.session.plan_for(table.count())
            self._has_read = True
        return table

    def _as_text(self, value: str, column: Column) -> str:
        if column.own_type.startswith("{"):
            return f"to_json({value})"
        spelling = {
            "binary": "hex({})",
            "string": "{}",
            "timestamp": "concat(CAST({} AS STRING), '+00')",
        }.get(column.own_type, "collate(CAST({} AS STRING), 'UTF8_BINARY')")
        return spelling.format(value)

    def _from_text(self, text: str, own_type: str) -> str:
        if own_type.startswith("{"):
            return f"from_json({text}, {self._text(exp.Literal.string(own_type))})"
        return f"unhex({text})" if own_type == "binary" else f"CAST({text} AS {own_type})"

    def free_name(self, name: str, beside: str | None, force: bool) -> Name:
        parts = split_name(name)
        with self.session.working() as spark:
            if self.session.forgets_tables:
                raise InputError(
                    "This Spark has no lasting catalogue, so a table would be gone when the "
                    f"command ends. Write a Parquet folder with --into ./{parts[-1]}, or one file "
                    f"with --out {parts[-1]}.parquet."
                )
            if len(parts) == 1 and beside and not is_path(beside):
                parts = (*split_name(beside)[:-1], *parts)
            if not spark.catalog.tableExists(self._quoted(parts)):
                return parts
            old = spark.table(self._quoted(parts))
            files = set(old.inputFiles())
            refuse_taken(
                f"The table {name}", is_source=bool(files & self._source_files), force=force
            )
            if not (files and self._source_files) and not old.isEmpty():
                raise InputError(
                    f"Spark cannot tell whether the table {name} holds the data that is being "
                    "read. Drop it yourself, or choose another name."
                )
        return parts

    def publish(self, table: Table, name: Name, force: bool) -> None:
        with self.session.working():
            mode = "overwrite" if force else "error"
            self._frame_of(table).write.saveAsTable(self._quoted(name), mode=mode)

    def has_path(self, path: str) -> bool:
        """Whether a file or folder is there, as Spark sees it."""
        with self.session.working() as spark:
            try:
                spark.read.format("binaryFile").load(_literal(path)).inputFiles()
            except AnalysisException as fault:
                if fault.getCondition() != "PATH_NOT_FOUND":
                    raise
                return False
        return True

    def is_in_source(self, path: str) -> bool:
        """Whether a path lies in a folder that was opened, as far as their names show."""
        return any(path.startswith(f"{source.rstrip('/')}/") for source in self._source_names)

    def write_folder(self, table: Table, path: str) -> None:
        """Write a new folder of Parquet files, each by the executor that holds its rows."""
        with self.session.working():
            self._frame_of(table).write.parquet(path)

    def write_parquet(self, table: Table, path: Path) -> None:
        """Write one ordinary file, by way of a new folder beside it."""
        folder = path.resolve().with_name("parts")
        with self.session.working():
            self._frame_of(table).coalesce(1).write.parquet(str(folder))
        next(folder.glob("part-*.parquet")).rename(path)


def _literal(path: str) -> str:
    """Spark reads every path as a pattern."""
    return re.sub(r"[\\*?[\]{}]", r"\\\g<0>", path)


def _type_text(kind: types.DataType) -> str:
    """A nested type is kept as JSON, which spells any field's name safely."""
    is_nested = isinstance(kind, types.ArrayType | types.MapType | types.StructType)
    return str(kind.json() if is_nested else kind.simpleString())


def _duckdb_type(kind: types.DataType, with_lists: bool = False) -> str:
    if with_lists and isinstance(kind, types.ArrayType):
        return _duckdb_type(kind.elementType) + "[]"
    if isinstance(kind, types.DecimalType):
        return f"DECIMAL({kind.precision},{kind.scale})"
    return _DUCKDB_TYPES.get(kind.simpleString(), "VARCHAR")
