"""PostgreSQL 14 or later. Scratch tables are temporary, so a session's end leaves nothing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlglot import exp

from ppdm_sql.engine.base import LocalEngine, Row, Sql, Table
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

_LONGEST_NAME = 63
_BATCH = 20_000

_SPELLINGS = {
    "bit_count": "bit_count(CAST(CAST({0} AS bigint) AS bit(64)))",
    "bitwiseleftshift": "(({0}) << CAST({1} AS integer))",
    "bitwiserightshift": "(({0}) >> CAST({1} AS integer))",
    "intdiv": "(({0}) / ({1}))",
    "element": "({0})[{1}]",
    "arraycontains": "({1} = ANY({0}))",
    "list_position": "array_position({0}, {1})",
    "from_hex_digits": "CAST(CAST('x' || lpad({0}, 16, '0') AS bit(64)) AS bigint)",
    "md5": "(md5(convert_to({0}, 'UTF8')) COLLATE \"C\")",
    "sha2": "(encode(sha256(convert_to({0}, 'UTF8')), 'hex') COLLATE \"C\")",
    "trim_spaces": f"btrim({{0}}, '{SPACES}')",
    "unique_number": "row_number() OVER ()",
}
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
_PARAMETER_TYPES = {bool: "boolean", int: "bigint", float: "float8", str: "text", bytes: "bytea"}

# Values are spelled the same whatever the server's defaults. Scratch tables have no index, so a
# nested loop over them is never the quick way, and compiling a step costs more than it saves.
_SETTINGS = """
SET standard_conforming_strings = on; SET DateStyle = ISO; SET IntervalStyle = postgres;
SET TimeZone = 'UTC'; SET extra_float_digits = 1; SET bytea_output = hex;
SET enable_nestloop = off; SET jit = off; SET default_statistics_target = 20;
SELECT set_config(name, '128MB', false) FROM pg_settings
WHERE name IN ('work_mem', 'temp_buffers') AND source = 'default'
"""


class PostgresEngine(RemoteEngine):
    title = "PostgreSQL"
    dialect = "postgres"
    spellings = _SPELLINGS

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
        self._sources: set[int] = set()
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
            self.spellings = {**_SPELLINGS, "trim_spaces": "btrim({0})"}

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

    def _bind(self, value: Any, bound: dict[str, Any]) -> str:
        if value is None:
            return "NULL"
        is_list = isinstance(value, list | tuple)
        members = [each for each in (value if is_list else [value]) if each is not None]
        if not members:
            return "'{}'"
        kind = _PARAMETER_TYPES[type(members[0])]
        if kind == "bigint" and max(map(abs, members)) >= 2**63:
            kind = "numeric"
        elif kind == "bigint" and not is_list and abs(value) < 2**31:
            kind = "integer"
        bound[marker := f"${len(bound) + 1}"] = list(value) if is_list else value
        typed = f"CAST({marker} AS {kind}{'[]' * is_list})"
        return f'({typed} COLLATE "C")' if kind == "text" else typed

    def _adapt(self, node: exp.Expr) -> exp.Expr:
        match node:
            case exp.Cast() if node.to.is_type(*exp.DataType.TEXT_TYPES):
                return self._written('({0} COLLATE "C")', node)
            case exp.DataType(this=exp.DataType.Type.INT128):
                return exp.DataType.build("DECIMAL(38, 0)")
            case exp.DataType(this=exp.DataType.Type.TINYINT):
                return exp.DataType.build("SMALLINT")
            case exp.Transform(expression=exp.Lambda(expressions=[member]) as function):
                spelling = "ARRAY(SELECT {0} FROM unnest({1}) AS members({2}))"
                return self._written(spelling, function.this, node.this, member)
            case exp.Transform(expression=exp.Lambda(expressions=[member, place]) as function):
                spelling = "ARRAY(SELECT {0} FROM unnest({1}) WITH ORDINALITY AS members({2}, {3}))"
                return self._written(spelling, function.this, node.this, member, place)
        return node

    def fetch(self, query: Sql) -> list[Row]:
        return [tuple(map(_whole, row)) for row in self._run_step(query)]

    def create(self, name: str, query: Sql) -> None:
        self._run_step(query, f"CREATE TEMP TABLE {name} AS {{}}")
        self._run(f"ANALYZE pg_temp.{name}")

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
            columns.append(f"{self._quoted((name,))} {self._own_type(str(kind))}{collation}")
        self._run(f"CREATE TEMP TABLE {copy.sql.text} ({', '.join(columns)})")
        statement = f"COPY {copy.sql.text} FROM STDIN".encode()
        with _translated(), self._connection.cursor().copy(statement) as stream:
            while batch := result.fetchmany(_BATCH):
                for row in batch:
                    stream.write_row(row)
        self._run(f"ANALYZE {copy.sql.text}")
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
        for name, base, own_type in self._look_up(
            "engine/postgres:postgres_columns", table.sql.text
        ):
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
            if found := self._look_up("engine/postgres:postgres_table", self._quoted(reading)):
                return found[0][1:]
        raise InputError(f"The database has no table {name!r}. Write schema.table if need be.")

    def open_table(self, name: str) -> Relation:
        return self.open_query(f"SELECT * FROM {self._quoted(self._find(name))}")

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
            self._run_step(query, f"INSERT INTO {table.sql.text} {{}}")
            self._sources.update(
                oid for (oid,) in self._look_up("engine/postgres:postgres_sources")
            )
        # While a view stands, nobody can alter the columns under it.
        for view in query.tables:
            self.drop(view.sql.text)
        self._run(f"ANALYZE {table.sql.text}")
        return table

    def _as_text(self, value: str, column: Column) -> str:
        text = f'CAST({value} AS text) COLLATE "C"'
        if column.type in ("FLOAT", "DOUBLE"):
            return rf"regexp_replace({text}, '^(-?\d+)$', '\1.0')"
        return text

    def _from_text(self, text: str, own_type: str) -> str:
        kind, collate, collation = own_type.partition(" COLLATE ")
        return f"CAST({text} AS {kind}){collate}{collation}"

    def free_name(self, name: str, beside: str | None, force: bool) -> Name:
        *schemas, table = split_name(name)
        if len(schemas) > 1 or len(table.encode()) > _LONGEST_NAME:
            raise InputError(f"--into takes table or schema.table, of up to {_LONGEST_NAME} bytes.")
        wanted = schemas[0] if schemas else self._find(beside)[0] if beside else None
        found = self._look_up("engine/postgres:postgres_schema", wanted)
        if not found:
            raise InputError(
                f"Cannot create {name}: the schema is missing, or you may not create tables in it. "
                "Name another with --into SCHEMA.TABLE, or write a file with --out."
            )
        full = (found[0][0], table)
        for oid, *_ in self._look_up("engine/postgres:postgres_table", self._quoted(full)):
            refuse_taken(f"The table {name}", is_source=oid in self._sources, force=force)
        return full

    def publish(self, table: Table, name: Name, force: bool) -> None:
        with _translated(), self._connection.transaction():
            if force:
                self._run(f"DROP TABLE IF EXISTS {self._quoted(name)}")
            self._run(f"CREATE TABLE {self._quoted(name)} AS TABLE {table.sql.text}")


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
        raise InputError(f"PostgreSQL says: {reason}.") from None
