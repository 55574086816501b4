"""Where data comes from and goes to: files, frames, DuckDB databases and servers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from ppdm_sql.engine import Engine, LocalEngine
from ppdm_sql.formats import database, dimension, files, remote
from ppdm_sql.formats.database import Database, NewTable
from ppdm_sql.formats.destination import Destination, Outputs, check_writable
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery, Loading
from ppdm_sql.model.schema import Dimension, SourceSchema
from ppdm_sql.release import star_file
from ppdm_sql.store.instance import settings

FRAME = "(frame)"
CONNECTION = "(connection)"


@dataclass(frozen=True)
class Source:
    """A place that rows are read from, with the engine that works on them."""

    given: Any
    engine: Engine

    @classmethod
    def open(cls, local: LocalEngine, given: Any) -> "Source":
        return cls(given, remote.connect(local, given) if remote.is_remote(given) else local)

    @property
    def is_remote(self) -> bool:
        return self.engine is not self.engine.local

    @property
    def path(self) -> Path | None:
        is_path = isinstance(self.given, str | Path) and not self.is_remote
        is_path = is_path and self.given not in (FRAME, CONNECTION)
        return Path(self.given).expanduser() if is_path else None

    @cached_property
    def database(self) -> Database | None:
        given = self.path or self.given
        return (
            Database(given, self.engine.local, settings()) if database.is_database(given) else None
        )

    @cached_property
    def files(self) -> list[Path]:
        """The files that hold the source. Known from its first use, as a connection may close."""
        return self.database.files() if self.database else [self.path] if self.path else []

    def __str__(self) -> str:
        """What the workspace records. It holds no password."""
        if self.is_remote:
            return remote.redact(self.given)
        if self.files:
            return str(self.files[0].absolute())
        return CONNECTION if self.database else FRAME

    def name(self, loading: Loading) -> str | None:
        """The name that a data set from here takes unless it is given one."""
        if loading.table and loading.table != star_file.FACTS:
            return Path(loading.table).name.removesuffix(".parquet")
        if self.path:
            return Path(self.path.name.removesuffix(".gz")).stem
        return loading.table

    def loading(self, given: Mapping[str, Any]) -> Loading:
        """The load options. A star schema that we exported brings its own."""
        own = star_file.load_options(self.database, given) if self.database else given
        return Loading.parse(own)

    def applicable(self, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Where two sources share the options, --table and --query are the database's."""
        if self.is_remote or self.database:
            return given
        return {name: value for name, value in given.items() if name not in ("table", "query")}

    def read(self, loading: Loading) -> Rows:
        if self.is_remote:
            return remote.read(self.engine, loading)
        if loading.dimension is None and (loading.on or loading.label):
            raise InputError("--on and --label belong to --dimension. Name the lookup table.")
        if loading.dimension is None:
            return self._rows(loading)
        if isinstance(known := loading.dimension, Dimension):
            # A release has a customer's attributes as columns of its own.
            with_ = loading.with_ + (known.attributes if known.via else ())
            return self._rows(replace(loading, with_=with_)).looked_up_in(known)
        if self.database and (table := _table_name(loading.dimension)):
            rows = self.database.read(loading, also_reads=[table])
            fetched = self.database.fetch(table, "--dimension")
            lookup = files.from_table(self.engine.local, fetched, dimension.AS_TABLE)
        else:
            rows, lookup = self._rows(loading), self._lookup(loading.dimension)
        if dimension.is_joined(rows.schema, loading):
            return rows
        return rows.looked_up_in(dimension.build(lookup, rows.schema, loading))

    def reread(self, schema: SourceSchema, table: str | None, extract: bool = False) -> Rows:
        """Rows that a release wrote here."""
        if self.is_remote:
            if not table:
                raise InputError("Name the released table with --table.")
            return remote.reread(self.engine, table, schema, extract)
        given = self.path or self.given
        if self.database:
            given = self.database.fetch(self.loading({"table": table}).table)
        else:
            self._refuse_table(table)
        if isinstance(given, duckdb.DuckDBPyRelation):
            given = database.fetched(self.engine.local, given)
        return files.reread(self.engine.local, given, schema, extract)

    def outputs(
        self,
        delivery: Delivery,
        table: str | None,
        inputs: Iterable[Path | None],
        passphrase: str | Callable[[], str] | None = None,
        *,
        policy: Mapping[str, Any] | None = None,
    ) -> Outputs:
        """Refuses, before any work, what could not be written. `inputs` are never overwritten."""
        # A source that was lost may be restored in its place.
        precious = [*(file for file in self.files if file and file.exists()), *inputs]
        if delivery.key:
            check_writable(delivery.key, delivery.force, delivery.out, *precious)
        elif passphrase:
            raise InputError("A passphrase encrypts the key. Add --key to say where that goes.")
        destination = self._destination(delivery, table, precious, policy or {})
        return Outputs(
            destination, delivery.key, passphrase() if callable(passphrase) else passphrase
        )

    def close(self) -> None:
        if self.is_remote:
            self.engine.close()

    def _rows(self, loading: Loading) -> Rows:
        local = self.engine.local
        if self.database:
            return self.database.read(loading)
        if loading.query:
            raise InputError("--query reads from a database. To filter other data, use --where.")
        self._refuse_table(loading.table)
        if isinstance(self.given, duckdb.DuckDBPyRelation):
            return files.from_table(local, database.fetched(local, self.given), loading)
        return files.read(local, self.path or self.given, loading)

    def _refuse_table(self, table: str | None) -> None:
        if table:
            raise InputError(
                f"--table reads from a database, and {self.path or 'a frame'} is none. Leave it "
                "out; --name names a data set, and --sheet picks a sheet of a workbook."
            )

    def _lookup(self, given: Any) -> Rows:
        lookup = Source(given, self.engine.local)
        if remote.is_remote(given) or lookup.database:
            raise InputError(
                "--dimension takes a file such as a CSV, a frame, or the name of a table in the "
                "same database as the data."
            )
        return lookup._rows(dimension.AS_TABLE)

    def _destination(
        self,
        delivery: Delivery,
        table: str | None,
        precious: list[Path | None],
        policy: Mapping[str, Any],
    ) -> Destination | None:
        if delivery.into and delivery.out:
            raise InputError("Give --into or --out, not both.")
        if delivery.out:
            check_writable(delivery.out, delivery.force, *precious)
            if delivery.out.suffix.lower() in database.SUFFIXES:
                return star_file.StarFile(delivery.out, policy)
        if self.is_remote and (found := remote.destination(self.engine, delivery, table)):
            return found
        if not delivery.into:
            return files.FileDestination(delivery.out) if delivery.out else None
        if not self.database:
            raise InputError(
                "--into writes a table beside a source table, so the data must come from a "
                "database file or connection. For a file, use --out."
            )
        destination = NewTable(self.database, delivery.into, delivery.force)
        destination.check(filter(None, [self.loading({"table": table}).table]))
        return destination


def _table_name(given: Any) -> str | None:
    """A file that exists comes first, as it does for the data."""
    return given if isinstance(given, str) and not Path(given).expanduser().is_file() else None
