"""Where data comes from and goes to: one class each for files, frames, databases and servers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from ppdm_sql.engine import Engine, LocalEngine
from ppdm_sql.formats import database, files, lookups, remote
from ppdm_sql.formats.database import Database, NewTable
from ppdm_sql.formats.destination import Destination
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery, Loading
from ppdm_sql.model.schema import Dimension, SourceSchema
from ppdm_sql.release import star_file
from ppdm_sql.store.instance import settings

FRAME = "(frame)"
CONNECTION = "(connection)"


@dataclass(frozen=True)
class Source(ABC):
    """A place that rows are read from, with the engine that works on them."""

    given: Any
    engine: Engine

    has_tables = False
    """Whether `--table` and `--query` apply."""

    @abstractmethod
    def __str__(self) -> str:
        """What the workspace records. It holds no password."""

    @abstractmethod
    def rows(self, loading: Loading, also_reads: Sequence[str] = ()) -> Rows:
        """The rows alone, with no dimension."""

    @abstractmethod
    def reread(self, schema: SourceSchema, table: str | None, extract: bool = False) -> Rows:
        """Rows that a release wrote here."""

    @property
    def path(self) -> Path | None:
        return self.given if isinstance(self.given, Path) else None

    @cached_property
    def files(self) -> list[Path]:
        """The files that hold the source, which no output may replace."""
        return [self.path] if self.path else []

    def name(self, loading: Loading) -> str | None:
        """The name that a data set from here takes unless it is given one."""
        if loading.table and not (self.path and loading.table == star_file.FACTS):
            return Path(loading.table).name.removesuffix(".parquet")
        return files.name_of(self.path) if self.path else None

    def takes(self, option: str) -> bool:
        """Whether a load option applies to this kind of source."""
        if option in ("table", "query"):
            return self.has_tables
        return option not in files.foreign_options(None if self.has_tables else self.given)

    def loading(self, given: Mapping[str, Any]) -> Loading:
        return Loading.parse(given)

    def read(self, loading: Loading) -> Rows:
        """The rows, looked up in their dimension."""
        if isinstance(loading.dimension, Dimension):
            return self.rows(loading).looked_up_in(loading.dimension)
        given, local = lookups.listed(loading.dimension), self.engine.local
        rows = self.rows(lookups.for_reading(loading), list(filter(self._is_table, given)))
        tables = [
            self.lookup(x) if self._is_table(x) else _lookup_elsewhere(local, x) for x in given
        ]
        return lookups.attach(rows, tables, loading)

    def _is_table(self, given: Any) -> bool:
        """A file that exists comes first, as it does for the data."""
        return self.has_tables and isinstance(given, str) and not Path(given).expanduser().is_file()

    def lookup(self, table: str) -> Rows:
        """A dimension table that stands beside the data, on the local engine."""
        raise NotImplementedError

    def evened(self, rows: Rows) -> Rows:
        """The rows with one spelling for the ids that the source holds equal."""
        return rows

    def destination(self, wanted: Delivery, table: str | None) -> Destination | None:
        """Where the source itself writes. None leaves a file to be written as usual."""
        if wanted.into:
            raise InputError(
                "--into writes a table beside a source table, so the data must come from a "
                "database file or connection. For a file, use --out."
            )
        return None

    def close(self) -> None:  # noqa: B027 (only a server is held open)
        """Let go of the source."""


class FileSource(Source):
    def __str__(self) -> str:
        return str(self.given.absolute())

    def rows(self, loading: Loading, also_reads: Sequence[str] = ()) -> Rows:
        _refuse_tables(self.given, loading.table, loading.query)
        return files.read(self.engine.local, self.given, loading)

    def reread(self, schema: SourceSchema, table: str | None, extract: bool = False) -> Rows:
        _refuse_tables(self.given, table)
        return files.reread(self.engine.local, self.given, schema, extract)


class FrameSource(Source):
    """A frame, a list of baskets or a DuckDB relation."""

    def __str__(self) -> str:
        return FRAME

    def rows(self, loading: Loading, also_reads: Sequence[str] = ()) -> Rows:
        _refuse_tables("a frame", loading.table, loading.query)
        local = self.engine.local
        if isinstance(self.given, duckdb.DuckDBPyRelation):
            return database.read_relation(local, self.given, loading)
        return files.read(local, self.given, loading)

    def reread(self, schema: SourceSchema, table: str | None, extract: bool = False) -> Rows:
        _refuse_tables("a frame", table)
        local, given = self.engine.local, self.given
        if isinstance(given, duckdb.DuckDBPyRelation):
            given = database.fetched(local, given)
        return files.reread(local, given, schema, extract)


class DatabaseSource(Source):
    """A DuckDB file or connection."""

    has_tables = True

    @cached_property
    def database(self) -> Database:
        return Database(self.given, self.engine.local, settings())

    @cached_property
    def files(self) -> list[Path]:
        """Known from their first use, as a connection may close."""
        return self.database.files()

    def __str__(self) -> str:
        return str(self.files[0].absolute()) if self.files else CONNECTION

    def loading(self, given: Mapping[str, Any]) -> Loading:
        """A star schema that we exported brings its own options."""
        return Loading.parse(star_file.load_options(self.database, given))

    def rows(self, loading: Loading, also_reads: Sequence[str] = ()) -> Rows:
        return self.database.read(loading, also_reads)

    def lookup(self, table: str) -> Rows:
        fetched = self.database.fetch(table, "--dimension")
        return files.from_table(self.engine.local, fetched, lookups.AS_TABLE)

    def reread(self, schema: SourceSchema, table: str | None, extract: bool = False) -> Rows:
        fetched = self.database.fetch(self.loading({"table": table}).table)
        return files.reread(self.engine.local, fetched, schema, extract)

    def destination(self, wanted: Delivery, table: str | None) -> Destination | None:
        if not wanted.into:
            return None
        destination = NewTable(self.database, wanted.into, wanted.force)
        destination.check(filter(None, [self.loading({"table": table}).table]))
        return destination


class ServerSource(Source):
    """PostgreSQL or Spark."""

    has_tables = True

    def __str__(self) -> str:
        return remote.redact(self.given)

    def takes(self, option: str) -> bool:
        return option != "include_hidden" and super().takes(option)

    def lookup(self, table: str) -> Rows:
        return remote.lookup(self.engine, table)

    def evened(self, rows: Rows) -> Rows:
        return remote.with_one_spelling(rows)

    def rows(self, loading: Loading, also_reads: Sequence[str] = ()) -> Rows:
        return remote.read(self.engine, loading)

    def reread(self, schema: SourceSchema, table: str | None, extract: bool = False) -> Rows:
        if not table:
            raise InputError("Name the released table with --table.")
        return remote.reread(self.engine, table, schema, extract)

    def destination(self, wanted: Delivery, table: str | None) -> Destination | None:
        return remote.destination(self.engine, wanted, table)

    def close(self) -> None:
        self.engine.close()


def open_source(local: LocalEngine, given: Any) -> Source:
    if remote.is_remote(given):
        return ServerSource(given, remote.connect(local, given))
    if isinstance(given, str | Path) and given not in (FRAME, CONNECTION):
        given = Path(given).expanduser()
    if database.is_database(given):
        return DatabaseSource(given, local)
    return FileSource(given, local) if isinstance(given, Path) else FrameSource(given, local)


def _lookup_elsewhere(local: LocalEngine, given: Any) -> Rows:
    if remote.is_remote(given) or (source := open_source(local, given)).has_tables:
        raise InputError(
            "--dimension takes a file such as a CSV, a frame, or the name of a table in the "
            "same database as the data."
        )
    return source.rows(lookups.AS_TABLE)


def _refuse_tables(source: object, table: str | None, query: str | None = None) -> None:
    if query:
        raise InputError("--query reads from a database. To filter other data, use --where.")
    if table:
        raise InputError(
            f"--table reads from a database, and {source} is none. Leave it out; --name names a "
            "data set, and --sheet picks a sheet of a workbook."
        )
