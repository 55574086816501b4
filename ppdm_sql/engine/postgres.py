"""PostgreSQL 14 or later. Scratch tables are temporary, so a session's end leaves nothing."""

import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from ppdm_sql.engine.base import LocalEngine, Row, Sql, Table
from ppdm_sql.engine.dialects import PostgresDialect
from ppdm_sql.engine.remote import (
    Column,
    Name,
    Relation,
    RemoteEngine,
    refuse_taken,
    split_name,
    unknown_outcome,
)
from ppdm_sql.model.errors import InputError

_LONGEST_NAME = 63
_BATCH = 20_000

_DUCKDB_TYPES = {
    "bool": "BOOLEAN",
    "int2": "SMALLINT",
    "int4": "INTEGER",
    "int8": "BIGINT",
    "float4": "FLOAT",
    "float8": "DOUBLE",
    "date": "DATE",
    "time": "TIME",
    "timestamp": "TIMESTAMP",
    "timestamptz": "TIMESTAMP WITH TIME ZONE",
    "uuid": "UUID",
}
# Types whose equal values have equal texts, and those that PostgreSQL cannot compare at all.
_SPELLED_ONCE = re.compile(
    r"(smallint|integer|bigint|boolean|uuid|date|bytea|text|(time|character).*|numeric\(.*\)"
    r"|json|xml|point|line|lseg|box|path|polygon|circle)(\[\])?"
)

# Values are spelled the same whatever the server's defaults. Scratch tables have no index, so a
# hash join is the quick way, and compiling a step costs more than it saves.
_SETTINGS = """
SET standard_conforming_strings = on; SET DateStyle = ISO; SET IntervalStyle = postgres;
SET TimeZone = 'UTC'; SET extra_float_digits = 1; SET bytea_output = hex;
SET enable_nestloop = off; SET enable_mergejoin = off;
SET jit = off; SET default_statistics_target = 20;
SELECT set_config(name, '128MB', false) FROM pg_settings
WHERE name IN ('work_mem', 'temp_buffers') AND source = 'default'
"""


class PostgresEngine(RemoteEngine):
    title = "PostgreSQL"

    def __init__(self, local: LocalEngine, url: str) -> None:
        super().__init__(local)
        try:
            conninfo_to_dict(url)
        except (psycopg.Error, UnicodeError):
            # libpq's own message quotes the part that it cannot read, which may be the password.
            raise InputError(
                "Cannot read the database address. Write postgresql://user@host:port/database, "
                "with special characters percent-encoded."
            ) from None
        self.dialect = PostgresDialect()
        with _translated():
            self._connection = psycopg.connect(
                url,
                autocommit=True,
                prepare_threshold=None,
                cursor_factory=psycopg.RawCursor,
                client_encoding="UTF8",
                fallback_application_name="ppdm",
            )
            self._connection.execute(_SETTINGS)
        if self._connection.info.parameter_status("server_encoding") != "UTF8":
            self.dialect.spellings = {**self.dialect.spellings, "trim_spaces": "btrim({0})"}

    def _run(self, text: str, values: Sequence[Any] = ()) -> "psycopg.Cursor[Row]":
        # Asking for binary results also makes the server refuse more than one statement.
        with _translated():
            return self._connection.execute(text.encode(), values, binary=True)

    def _run_step(self, query: Sql, around: str = "{}") -> "psycopg.Cursor[Row]":
        text, values = self.translate(query)
        return self._run(around.format(text), list(values.values()))

    def _look_up(self, step: str, *values: Any) -> list[Row]:
        """Run a step that asks the catalogue, and so is written in PostgreSQL's own dialect."""
        return list(self._run(self.compose(step).text, values).fetchall())

    def fetch(self, query: Sql) -> list[Row]:
        return [tuple(map(_whole, row)) for row in self._run_step(query)]

    def create(self, name: str, query: Sql) -> None:
        self._run_step(query, f"CREATE TEMP TABLE {name} AS {{}}")
        self._analyze(name)

    def _analyze(self, name: str) -> None:
        # Whoever may read a table sees its commonest values in pg_stats, even a temporary one's.
        self._revoke_grants(f"pg_temp.{name}")
        self._run(f"ANALYZE pg_temp.{name}")

    def _revoke_grants(self, table: str) -> None:
        """Take back what default privileges gave others on a new table."""
        for (role,) in self._look_up("engine/postgres:grantees", table):
            self._run(f"REVOKE ALL ON {table} FROM {role}")

    def drop(self, name: str) -> None:
        kind = "VIEW" if name.startswith("ppdm_opened_") else "TABLE"
        self._run(f"DROP {kind} IF EXISTS pg_temp.{name} CASCADE")

    def close(self) -> None:
        self._connection.close()

    def _upload(self, table: Table) -> Table:
        copy = self.scratch("sent")
        result = self.local.run("engine/base:everything", source=table)
        columns = []
        for name, kind, *_ in result.description:
            collation = ' COLLATE "C"' if str(kind).startswith("VARCHAR") else ""
            columns.append(
                f"{self.dialect.quoted(name)} {self.dialect.own_type(str(kind))}{collation}"
            )
        self._run(f"CREATE TEMP TABLE {copy.sql.text} ({', '.join(columns)})")
        statement = f"COPY {copy.sql.text} FROM STDIN".encode()
        with _translated(), self._connection.cursor().copy(statement) as stream:
            while batch := result.fetchmany(_BATCH):
                for row in batch:
                    stream.write_row(row)
        self._analyze(copy.sql.text)
        return copy

    def _download(self, table: Table) -> tuple[dict[str, str], Iterator[bytes]]:
        stored = table.store()

        def lines() -> Iterator[bytes]:
            # JSON holds no raw control character, so with these two COPY escapes nothing.
            statement = (
                f"COPY (SELECT row_to_json(ppdm_row) FROM {stored.sql.text} AS ppdm_row) "
                r"TO STDOUT (FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02')"
            )
            with _translated(), self._connection.cursor().copy(statement.encode()) as stream:
                yield from map(bytes, stream)

        # Of our own columns only sums of integers are plain `numeric`.
        types = {"numeric": "HUGEINT"}
        return {c.name: types.get(c.own_type, c.type) for c in self._columns(stored, True)}, lines()

    def _columns(self, table: Table, with_lists: bool = False) -> tuple[Column, ...]:
        columns = []
        for name, base, own_type in self._look_up("engine/postgres:columns", table.sql.text):
            is_list = with_lists and base.startswith("_")
            kind = _DUCKDB_TYPES.get(base[is_list:], "VARCHAR")
            digits = re.fullmatch(r"numeric\((\d+),(\d+)\)", own_type)
            if digits and int(digits[2]) <= int(digits[1]) <= 38:
                kind = f"DECIMAL({digits[1]},{digits[2]})"
            columns.append(Column(name, kind + "[]" * is_list, own_type))
        return tuple(columns)

    def _find(self, name: str) -> Name:
        """The table that has this very name, else the one that SQL would mean by it."""
        parts = split_name(name)
        for reading in (parts, (name,), tuple(part.lower() for part in parts)):
            if found := self._look_up("engine/postgres:table", self.dialect.quoted(*reading)):
                return found[0][1:]
        raise InputError(f"The database has no table {name!r}. Write schema.table if need be.")

    def open_table(self, name: str) -> Relation:
        return self.open_query(f"SELECT * FROM {self.dialect.quoted(*self._find(name))}")

    def open_query(self, text: str) -> Relation:
        view = self.scratch("opened")
        self._run(f"CREATE TEMP VIEW {view.sql.text} AS SELECT * FROM (\n{text}\n) AS source")
        return Relation(view, self._columns(view))

    def snapshot(self, query: Sql) -> Table:
        table = self.scratch("snapshot")
        self._run_step(query, f"CREATE TEMP TABLE {table.sql.text} AS {{}} WITH NO DATA")
        with _translated(), self._connection.transaction():
            self._run("SET TRANSACTION READ ONLY")
            self._run("SET LOCAL enable_nestloop TO DEFAULT")
            self._run("SET LOCAL enable_mergejoin TO DEFAULT")
            self._run_step(query, f"INSERT INTO {table.sql.text} {{}}")
            self.sources.update(oid for (oid,) in self._look_up("engine/postgres:sources"))
        # While a view stands, nobody can alter the columns under it.
        for view in query.tables:
            self.drop(view.sql.text)
        self._analyze(table.sql.text)
        return table

    def as_text(self, value: str, column: Column) -> str:
        text = f'CAST({value} AS text) COLLATE "C"'
        if column.type in ("FLOAT", "DOUBLE"):
            return rf"regexp_replace({text}, '^(-?\d+)$', '\1.0')"
        return text

    def from_text(self, text: str, own_type: str) -> str:
        kind, collate, collation = own_type.partition(" COLLATE ")
        return f"CAST({text} AS {kind}){collate}{collation}"

    def spells_once(self, own_type: str) -> bool:
        kind, _, collation = own_type.partition(" COLLATE ")
        is_lenient = collation and self._look_up("engine/postgres:lenient_collation", collation)
        return bool(_SPELLED_ONCE.fullmatch(kind)) and not is_lenient

    def free_name(self, name: str, beside: str | None, force: bool) -> Name:
        *schemas, table = split_name(name)
        if len(schemas) > 1 or len(table.encode()) > _LONGEST_NAME:
            raise InputError(f"--into takes table or schema.table, of up to {_LONGEST_NAME} bytes.")
        wanted = schemas[0] if schemas else self._find(beside)[0] if beside else None
        found = self._look_up("engine/postgres:schema", wanted)
        if not found:
            raise InputError(
                f"Cannot create {name}: the schema is missing, or you may not create tables in it. "
                "Name another with --into SCHEMA.TABLE, or write a file with --out."
            )
        full = (found[0][0], table)
        # A rehearsal finds what would keep the old table from being dropped, such as a view.
        with _translated(), self._connection.transaction(force_rollback=True):
            self._make_way(full, force)
        return full

    def _make_way(self, name: Name, force: bool) -> None:
        quoted, shown = self.dialect.quoted(*name), ".".join(name)
        for oid, *_ in self._look_up("engine/postgres:table", quoted):
            family = {member for (member,) in self._look_up("engine/postgres:family", quoted)}
            is_source = not self.sources.isdisjoint(family)
            if family != {oid} and not is_source:
                raise InputError(
                    f"The table {shown} is a partition, a parent or a child of another, which "
                    "would lose rows with it. Choose another name."
                )
            refuse_taken(f"The table {shown}", is_source=is_source, force=force)
            try:
                self._run(f"DROP TABLE {quoted}")
            except InputError as fault:
                raise InputError(f"Cannot replace {shown}. {fault} Choose another name.") from None

    @contextmanager
    def preparing(
        self, table: Table, name: Name, *, force: bool, private: bool
    ) -> Iterator[Callable[[], None]]:
        def commit() -> None:
            # A connection that is gone already has committed nothing.
            self._run("SELECT 1")
            try:
                self._run("COMMIT")
            except InputError:
                if self._connection.broken:
                    raise unknown_outcome(name) from None
                raise

        # Under a name of its own, so that the old table is not locked while the rows are copied.
        staged = self.dialect.quoted(name[0], f"ppdm_staged_{secrets.token_hex(8)}")
        self._run("BEGIN")
        try:
            self._run(f"CREATE TABLE {staged} AS TABLE {table.sql.text}")
            if private:
                self._revoke_grants(staged)
            self._make_way(name, force)
            self._run(f"ALTER TABLE {staged} RENAME TO {self.dialect.quoted(name[1])}")
            yield commit
        finally:
            # A lost connection has been rolled back by the server.
            with suppress(psycopg.Error):
                self._connection.rollback()


def _whole(value: Any) -> Any:
    """A sum of integers is `numeric` here, and an integer in DuckDB."""
    return int(value) if isinstance(value, Decimal) and value.as_tuple().exponent == 0 else value


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as fault:
        reason = fault.diag.message_primary or str(fault).strip().partition("\n")[0]
        if isinstance(fault, psycopg.OperationalError) and not fault.diag.sqlstate:
            raise InputError(
                f"No connection to PostgreSQL: {reason}. Check the address and the server; a "
                "password goes in ~/.pgpass or PGPASSWORD."
            ) from None
        if isinstance(fault, psycopg.errors.DependentObjectsStillExist):
            reason = (fault.diag.message_detail or reason).partition("\n")[0]
        raise InputError(f"PostgreSQL says: {reason}.") from None
