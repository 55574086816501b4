"""Tables of a DuckDB file or a live connection: only read, and released beside the source.

The user's database keeps a connection of its own, so their SQL never sees the workspace, and none
of our scratch tables is made there.
"""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import duckdb

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.engine.base import Row
from ppdm_sql.engine.statements import is_select, unterminated
from ppdm_sql.formats import files
from ppdm_sql.formats.destination import Staged
from ppdm_sql.formats.files import typed
from ppdm_sql.formats.files.columns import checked_names
from ppdm_sql.formats.files.text import check_readable
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.options import Loading

SUFFIXES = (".duckdb", ".ddb")

_SHOWN_TABLES = 12
_INCOMING = "ppdm_incoming"


def is_database(source: Any) -> bool:
    if isinstance(source, Path):
        return source.suffix.lower() in SUFFIXES or _is_duckdb_file(source)
    return isinstance(source, duckdb.DuckDBPyConnection)


def _is_duckdb_file(path: Path) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    if (handle := _own_handle(path)) is not None:
        start = os.pread(handle, 20, 0)
    else:
        with path.open("rb") as file:
            start = file.read(20)
    # The format's version follows in eight bytes, which keeps out text that mentions ducks.
    return start[8:12] == b"DUCK" and start.endswith(b"\0")


def _own_handle(path: Path) -> int | None:
    """The descriptor by which this process already reads the file, if there is one.

    Closing any descriptor of a file ends all of the process's POSIX locks on it. So a database that
    the calling program holds must not be opened a second time, not even to look at its first bytes.
    """
    wanted = path.stat()
    for entry in Path("/dev/fd").glob("*"):
        with suppress(OSError):
            if os.path.samestat(os.fstat(handle := int(entry.name)), wanted):
                os.pread(handle, 1, 0)
                return handle
    return None


def _lock_again(handle: int) -> None:
    """Take DuckDB's lock anew: shared on a file that is open for reading, else exclusive."""
    import fcntl

    reads_only = fcntl.fcntl(handle, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
    fcntl.lockf(handle, fcntl.LOCK_NB | (fcntl.LOCK_SH if reads_only else fcntl.LOCK_EX))


@dataclass(frozen=True)
class Database:
    given: Path | duckdb.DuckDBPyConnection
    local: LocalEngine
    settings: Mapping[str, Any]
    """The configuration that a file is opened with."""

    def __str__(self) -> str:
        return str(self.given) if isinstance(self.given, Path) else "the connection"

    @contextmanager
    def opened(self, *, write: bool = False) -> Iterator[LocalEngine]:
        """A file is held no longer than this, so that other programs can get at it."""
        try:
            with self._connected(write) as connection:
                yield LocalEngine(connection)
        except (duckdb.OutOfMemoryException, duckdb.InterruptException):
            raise
        except duckdb.Error as fault:
            reason = str(fault).partition("\n\nLINE ")[0]
            raise InputError(f"Cannot {'write to' if write else 'read'} {self}: {reason}") from None

    @contextmanager
    def _connected(self, write: bool) -> Iterator[duckdb.DuckDBPyConnection]:
        if not isinstance(self.given, Path):
            yield self.given
            return
        if not _is_duckdb_file(self.given):
            check_readable(self.given)
            raise InputError(f"{self} is not a DuckDB database. Copy or export it again.")
        if any(file.samefile(self.given) for file in _files_of(self.local)):
            raise self._is_workspace()
        if (handle := _own_handle(self.given)) is None:
            path = str(self.given.absolute())
            connection = duckdb.connect(path, read_only=not write, config=dict(self.settings))
        else:
            connection = self._shared(handle, write)
        with closing(connection):
            yield connection

    def _shared(self, handle: int, write: bool) -> duckdb.DuckDBPyConnection:
        """A connection to a file that this process has open. DuckDB shares it on equal terms."""
        # DuckDB knows the file by its path, and a hard link has another.
        path = Path(f"/dev/fd/{handle}")
        path = path.resolve() if path.is_symlink() else Path(str(self)).absolute()
        for read_only in (True, False)[write:]:
            for config in dict(self.settings), {}:
                try:
                    return duckdb.connect(path, read_only=read_only, config=config)
                except duckdb.ConnectionException:
                    continue
                except duckdb.ResourceInUseException:
                    # The file is attached elsewhere. DuckDB opened and closed it to find that out.
                    _lock_again(handle)
        raise InputError(
            f"This program has {self} open in a way that DuckDB cannot share. Give that "
            "connection as the data, in place of the path."
        )

    def _is_workspace(self) -> InputError:
        return InputError(
            f"Cannot take data from {self}: it is a ppdm workspace, which holds the secrets. "
            "Name one of its data sets (see ppdm list), or give the database with your tables."
        )

    def files(self) -> list[Path]:
        """The database's own file first, if it has one, then those that are attached to it."""
        if isinstance(self.given, Path):
            return [self.given]
        with self.opened() as engine:
            return _files_of(engine)

    def tables(self) -> list[str]:
        with self.opened() as engine:
            names = engine.view("formats/database:tables").column()
        if {"store.format", "vault.secret"} <= set(names):
            raise self._is_workspace()
        return names

    def read(self, loading: Loading, also_reads: Iterable[str] = ()) -> Rows:
        """The style lists the tables and files that were read, so that no output replaces one."""
        if loading.table and loading.query:
            raise InputError("Give --table or --query, not both.")
        if not loading.query:
            table, named = self.fetch(loading.table), [str(loading.table), *also_reads]
        else:
            self.tables()
            with self.opened() as engine, only_reading(engine):
                statements = engine.connection.extract_statements(loading.query)
                if len(statements) != 1 or not is_select(statements[0]):
                    raise InputError("--query takes one SELECT: the source is only read.")
                table = fetched(self.local, engine.connection.sql(unterminated(statements[0])))
            named = list(also_reads)
        with self.opened() as engine:
            known, attached = engine.rows("formats/database:definitions"), _files_of(engine)[1:]
        texts = [loading.query or "", *(table_name(name, "--table").text for name in named)]
        names = _names_behind(texts, known)
        tables = {name.lower() for name, _ in known}
        reads = {*named, *(str(name) for name in names if name.last in tables)}
        rows = files.from_table(self.local, table, loading)
        return _having_read(rows, sorted(reads), [*attached, *_files_among(names)])

    def fetch(self, table: str | None, option: str = "--table") -> Table:
        """A table's rows, copied to the local engine."""
        names = self.tables()
        shown = ", ".join(names[:_SHOWN_TABLES]) + ", ..." * (len(names) > _SHOWN_TABLES)
        known = f" Its tables are: {shown}." if names else " It has no tables."
        if table is None:
            raise InputError(f"Say what to read from {self} with {option}.{known}")
        with self.opened() as engine, only_reading(engine):
            try:
                return scanned(self.local, engine, table_name(table, option))
            except duckdb.CatalogException:
                if table in names:
                    raise
                hint = suggestion(table, names) or known
                raise InputError(f"There is no table {table!r} in {self}.{hint}") from None


@dataclass(frozen=True)
class NewTable:
    """The table is made, read back and named in one transaction."""

    database: Database
    name: str
    force: bool

    def __str__(self) -> str:
        return self.name

    def check(self, sources: Iterable[str]) -> None:
        """Refuse, before any work, a table that could not be written."""
        with self._free(sources) as (engine, name):
            engine.run("formats/database:create", table=name, source=Sql("range(0)"))

    @contextmanager
    def stage(self, rows: Rows) -> Iterator[Staged]:
        local = self.database.local
        table = files.to_table(rows)
        with self._free(rows.schema.style.get("reads", ())) as (engine, name):
            send(table, engine, name)

            def commit() -> None:
                engine.connection.commit()

            yield Staged(
                lambda: files.reread(local, scanned(local, engine, name), rows.schema),
                commit,
            )

    @contextmanager
    def _free(self, sources: Iterable[str]) -> Iterator[tuple[LocalEngine, Sql]]:
        """A transaction in which the name is free. It is rolled back unless it was committed."""
        name = table_name(self.name, "--into")
        with self.database.opened(write=True) as engine:
            if _in_transaction(engine):
                raise InputError(
                    "The connection is inside a transaction. Commit it first: --into writes in a "
                    "transaction of its own, which a failed check rolls back."
                )
            plans = {source: _plan(engine, source) for source in sources}
            exists = _plan(engine, self.name) is not None
            engine.connection.begin()
            try:
                engine.run("formats/database:drop", table=name)
                # If the dropped table was a source, under any name or view, that plan changes.
                if any(plan and _plan(engine, source) != plan for source, plan in plans.items()):
                    raise InputError(
                        f"{self.name} is a source table, which is never overwritten. "
                        "Choose another name for --into."
                    )
                if exists and not self.force:
                    raise InputError(
                        f"The table {self.name} exists. Choose another name, or add --force to "
                        "replace it."
                    )
                yield engine, name
            finally:
                with suppress(duckdb.TransactionException):
                    engine.connection.rollback()


class _Name(tuple[str, ...]):
    """The parts of a dotted name in SQL, or a text in quotes."""

    @property
    def last(self) -> str:
        return self[-1].lower()

    def __str__(self) -> str:
        return ".".join(Sql.name(part).text for part in self)


def _names_behind(texts: Iterable[str], definitions: Sequence[Row] = ()) -> set[_Name]:
    """The names and texts in some SQL, and in the views and macros that it may use.

    A word too many only spares a table or file that was no source. DuckDB's `get_table_names`
    misses files, and fails on a join with USING.
    """
    import sqlglot

    found: set[_Name] = set()
    waiting, unseen = list(texts), [(name.lower(), sql) for name, sql in definitions if sql]
    while waiting:
        name, before = _Name(), ""
        try:
            tokens = sqlglot.tokenize(waiting.pop(), "duckdb")
        except sqlglot.errors.TokenError:
            continue
        for token in tokens:
            if token.text and token.text != ".":
                name = _Name((*name, token.text) if before == "." else (token.text,))
                found.add(name)
            if token.token_type == sqlglot.TokenType.STRING:
                # query() and query_table() take their tables as text.
                words = re.findall(r"\w+(?:\.\w+)*", token.text)
                found.update(_Name(word.split(".")) for word in words)
            before = token.text
        used = {name.last for name in found}
        waiting += [sql for name, sql in unseen if name in used]
        unseen = [(name, sql) for name, sql in unseen if name not in used]
    return found


def _files_among(names: Iterable[_Name]) -> list[Path]:
    """The files that these names or patterns stand for. A file's name has a dot or a slash."""
    texts = (os.path.expanduser(".".join(name)) for name in names)  # noqa: PTH111
    patterns = [text for text in texts if re.search(r"\.\w|[\w*]/[\w*]|^/\w", text)]
    matches = (m for text in patterns for m in [text, *glob.glob(text, recursive=True)])  # noqa: PTH207
    return [Path(match) for match in matches if os.path.isfile(match)]  # noqa: PTH113


def files_read_by(query: str) -> list[Path]:
    return _files_among(_names_behind([query]))


def _having_read(rows: Rows, tables: list[str], paths: Iterable[Path]) -> Rows:
    style = rows.schema.style | {"reads": tables}
    if absolute := sorted({str(path.absolute()) for path in paths}):
        style["files"] = absolute
    return replace(rows, schema=replace(rows.schema, style=style))


def read_relation(local: LocalEngine, relation: duckdb.DuckDBPyRelation, loading: Loading) -> Rows:
    rows = files.from_table(local, fetched(local, relation), loading)
    return _having_read(rows, [], files_read_by(relation.sql_query()))


def table_name(written: str, option: str) -> Sql:
    """`sales`, `shop.sales` or `"sales 2.0"`. A name that is not SQL is taken as it stands."""
    import sqlglot
    from sqlglot import exp

    try:
        parts = exp.to_table(written, dialect="duckdb").parts
    except sqlglot.errors.SqlglotError:
        parts = []
    spelled = ".".join(part.sql(dialect="duckdb") for part in parts)
    is_name = spelled == written and all(isinstance(part, exp.Identifier) for part in parts)
    names = [part.name for part in parts] if is_name else [written]
    if not all(names):
        raise InputError(f"{option} needs the name of a table.")
    return Sql(".".join(Sql.name(name).text for name in names))


@contextmanager
def only_reading(engine: LocalEngine) -> Iterator[None]:
    """A read-only transaction, unless the connection's owner is in one of their own."""
    if _in_transaction(engine):
        yield
        return
    engine.run("formats/database:begin_reading")
    try:
        yield
    except BaseException:
        with suppress(duckdb.Error):
            engine.connection.rollback()
        raise
    engine.connection.commit()


def scanned(local: LocalEngine, engine: LocalEngine, name: Sql) -> Table:
    return fetched(local, typed.relation(engine.view("formats/database:scan", table=name)))


def fetched(local: LocalEngine, relation: duckdb.DuckDBPyRelation) -> Table:
    """The rows of another connection's relation, in their order and types."""
    checked_names("The query", relation.columns)
    stream, values = _as_stream(local, relation)
    return typed.selected(local.put_object(stream), values)


def send(table: Table, engine: LocalEngine, name: Sql) -> None:
    """Create a table of local rows on another connection."""
    stream, values = _as_stream(engine, typed.relation(table))
    engine.connection.register(_INCOMING, stream)
    try:
        source = typed.selected(Table(engine, Sql(_INCOMING), stored=True), values)
        engine.run("formats/database:create", table=name, source=source)
    finally:
        with suppress(duckdb.Error):
            engine.connection.unregister(_INCOMING)


def _as_stream(receiver: LocalEngine, relation: duckdb.DuckDBPyRelation) -> tuple[Any, list[Sql]]:
    """An Arrow stream of text, since Arrow lacks some of DuckDB's types, and the casts back."""
    texts, values = [], []
    for at, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        carrier = Sql(f"column_{at}")
        slots = {"value": Sql.name(name), "type": Sql("VARCHAR"), "name": carrier}
        texts.append(receiver.compose("formats/database:cast", **slots))
        slots = {"value": carrier, "type": Sql(str(kind)), "name": Sql.name(name)}
        values.append(receiver.compose("formats/database:cast", **slots))
    return relation.project(typed.listing(texts).text).__arrow_c_stream__(), values


def _files_of(engine: LocalEngine) -> list[Path]:
    paths = map(Path, engine.view("formats/database:files").column())
    return [path for path in paths if path.is_file()]


def _plan(engine: LocalEngine, table: str) -> str | None:
    try:
        return str(engine.rows("formats/database:plan", table=table_name(table, "--table")))
    except (duckdb.CatalogException, duckdb.BinderException, duckdb.IOException):
        return None


def _in_transaction(engine: LocalEngine) -> bool:
    first, second = (engine.value("formats/database:transaction") for _ in range(2))
    return bool(first == second)
