"""Spark 4, in this process, behind Spark Connect or in the user's own session.

A scratch table is a local checkpoint behind a temporary view. It has no lineage, so a plan is as
short at the tenth level of mining as at the first, and the source is never read twice.
"""

import posixpath
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, types
from sqlglot import exp

from ppdm_sql.engine.base import LocalEngine, Row, Sql, Table
from ppdm_sql.engine.dialects import SparkDialect
from ppdm_sql.engine.remote import (
    Column,
    Name,
    Relation,
    RemoteEngine,
    is_path,
    refuse_taken,
    split_name,
    unknown_outcome,
)
from ppdm_sql.engine.spark_session import Session
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice

_MOST_BROADCAST = 1_000_000
_MOST_IN_A_PLAN = 2_000
_PER_BASKET = {"row", "basket", "block"}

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
# Spark's JSON has milliseconds unless it is told otherwise.
_MICROSECONDS = (
    """map('timestampFormat', "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX", """
    """'timestampNTZFormat', "yyyy-MM-dd'T'HH:mm:ss.SSSSSS")"""
)
# What text cannot bring back: a variant's inner types, and a map's keys unless they are text.
_LOST_AS_TEXT = re.compile(r'^variant$|[tT]ype":"variant"|"keyType":(?!"string")')


class SparkEngine(RemoteEngine):
    title = "Spark"
    dialect = SparkDialect()
    writes_files = True

    def __init__(self, local: LocalEngine, source: Any) -> None:
        super().__init__(local)
        self._frames: dict[str, DataFrame] = {}
        self._opened: dict[str, DataFrame] = {}
        self._has_read = False
        self.session = Session(source)

    def _frame(self, query: Sql) -> DataFrame:
        text, values = self.translate(query)
        return self.session.spark.sql(text, args=values or None)

    def _frame_of(self, table: Table) -> DataFrame:
        return self._frame(self.compose("engine/base:everything", source=table))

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
            f"{self.dialect.quoted(name)} {self.dialect.own_type(str(kind))}"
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
                quoted = self.dialect.quoted(*split_name(name))
                relation = self._open(spark.table(quoted))
                self.sources.update(self._location(quoted))
                return relation
            if self.session.shares_files and Path(name).exists():
                self.sources.add(path := str(Path(name).resolve()))
                name = _literal(path)
            else:
                self.sources.add(name)
            return self._open(spark.read.parquet(name))

    def _location(self, quoted: str) -> list[str]:
        """The folder of a catalogue table, if it has one."""
        described = self.session.spark.sql(f"DESCRIBE TABLE EXTENDED {quoted}").collect()
        return [place for key, place, _ in described if key == "Location" and "/" in place]

    def open_query(self, text: str) -> Relation:
        with self.session.working() as spark:
            return self._open(spark.sql(f"SELECT * FROM (\n{text}\n) AS source"))

    def _open(self, frame: DataFrame) -> Relation:
        view = self.scratch("opened")
        self._opened[view.sql.text] = frame
        self.sources.update(map(_table_folder, frame.inputFiles()))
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

    def as_text(self, value: str, column: Column) -> str:
        if column.own_type.startswith("{"):
            short, long = f"to_json({value})", f"to_json({value}, {_MICROSECONDS})"
            if '"timestamp' not in column.own_type:
                return short
            # Keys hold digests of the short text, so it stays wherever it loses nothing.
            again = f"to_json({self._from_json(short, column.own_type)}, {_MICROSECONDS})"
            return f"if({again} = {long}, {short}, {long})"
        spelling = {
            "binary": "hex({})",
            "string": "{}",
            "timestamp": "concat(CAST({} AS STRING), '+00')",
        }.get(column.own_type, "collate(CAST({} AS STRING), 'UTF8_BINARY')")
        return spelling.format(value)

    def from_text(self, text: str, own_type: str) -> str:
        if _LOST_AS_TEXT.search(own_type):
            raise InputError(
                "A column that holds a variant, or a map whose keys are not text, would not be "
                "written as it came. Leave it out of --keep, or convert it in --query."
            )
        if own_type.startswith("{"):
            return self._from_json(text, own_type)
        return f"unhex({text})" if own_type == "binary" else f"CAST({text} AS {own_type})"

    def _from_json(self, text: str, own_type: str) -> str:
        return f"from_json({text}, {self.dialect.text(exp.Literal.string(own_type))})"

    def spells_once(self, own_type: str) -> bool:
        return own_type not in ("float", "double") and not own_type.startswith("string collate")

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
            if not spark.catalog.tableExists(quoted := self.dialect.quoted(*parts)):
                return parts
            old, places = spark.table(quoted), self._location(quoted)
            files = set(map(_table_folder, old.inputFiles()))
            is_source = any(map(self.overlaps_source, (*places, *files)))
            refuse_taken(f"The table {name}", is_source=is_source, force=force)
            if not places or not ((files and self.sources) or old.isEmpty()):
                raise InputError(
                    f"{name} is a view, or Spark cannot tell whether it holds the data that is "
                    "being read. Drop it yourself, or choose another name."
                )
        return parts

    @contextmanager
    def preparing(
        self, table: Table, name: Name, *, force: bool, private: bool
    ) -> Iterator[Callable[[], None]]:
        """Spark has no transactions. The old table is set aside until the new one has its name."""
        target, staged, aside = (
            self.dialect.quoted(*name[:-1], last)
            for last in (name[-1], *(f"ppdm_{n}_{secrets.token_hex(8)}" for n in ("new", "old")))
        )

        def undone() -> bool:
            with suppress(InputError):
                if self._exists(staged):
                    if self._exists(aside):
                        self._run(f"ALTER TABLE {aside} RENAME TO {target}")
                    return True
            return False

        def rename() -> None:
            replaces = force and self._exists(target)
            try:
                if replaces:
                    self._run(f"ALTER TABLE {target} RENAME TO {aside}")
                self._run(f"ALTER TABLE {staged} RENAME TO {target}")
            except BaseException:
                if not undone():
                    raise unknown_outcome(name) from None
                raise
            self._drop_table(aside)

        try:
            with self.session.working():
                self._frame_of(table).write.saveAsTable(staged)
            yield rename
        finally:
            self._drop_table(staged)

    def _run(self, statement: str) -> None:
        with self.session.working() as spark:
            spark.sql(statement)

    def _exists(self, quoted: str) -> bool:
        with self.session.working() as spark:
            return bool(spark.catalog.tableExists(quoted))

    def _drop_table(self, quoted: str) -> None:
        try:
            self._run(f"DROP TABLE IF EXISTS {quoted}")
        except InputError as fault:
            notice(f"The table {quoted} may be left over. Drop it yourself. {fault}")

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

    def overlaps_source(self, path: str) -> bool:
        """Whether a path is, holds or lies in a place that was read, as far as names show."""
        return any(_holds(path, place) or _holds(place, path) for place in self.sources)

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


def _table_folder(file: str) -> str:
    """The folder that a file is a part or a partition of, else the file itself."""
    return re.sub(r"(/[^/]+=[^/]*)+/[^/]+$|/part-[^/]+$", "", unquote(file))


def _holds(outer: str, inner: str) -> bool:
    """Spark's working folder is unknown, so a relative path is taken to start anywhere."""
    urls = urlsplit(outer), urlsplit(inner)
    if all(url.netloc for url in urls) and urls[0].netloc != urls[1].netloc:
        return False
    above, below = (PurePosixPath(posixpath.normpath(url.path or "/")).parts for url in urls)
    above, below = (tuple(part for part in parts if part != "..") for parts in (above, below))
    tails = [above[at:] for at in range(1 if below[:1] == ("/",) else len(above))]
    starts = range(1 if above[:1] == ("/",) else len(below))
    return any(below[at : at + len(tail)] == tail for tail in tails for at in starts)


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
