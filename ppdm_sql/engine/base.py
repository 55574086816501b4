"""Tables, what every database must offer to run steps on them, and DuckDB's own engine.

DuckDB is no engine among others: each of them has it beside itself, as `local`, to plan on.
"""

import json
import re
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar

import duckdb

from ppdm_sql.engine.steps import SLOT, STEPS, read_step
from ppdm_sql.model.feedback import STATEMENTS

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from sqlglot import exp

__all__ = ["STEPS", "Engine", "LocalEngine", "Row", "Sql", "Table"]

Row = tuple[Any, ...]

_serials = count(1)
# Each thread's array takes 8 bytes a key. Small steps would lose more on making one than they gain.
_USUAL_BITS, _MOST_BITS = 12, 23


@dataclass(frozen=True, eq=False)
class Sql:
    """A piece of SQL in DuckDB's dialect, with the values and tables that it refers to."""

    text: str
    values: Mapping[str, Any] = field(default_factory=dict)
    tables: tuple["Table", ...] = ()
    step: str = ""

    @staticmethod
    def name(name: str) -> "Sql":
        """A column's name. A plain one is spared the import of sqlglot."""
        if re.fullmatch(r"[\w .-]+", name):
            return Sql(f'"{name}"')
        from sqlglot import exp

        return Sql.of(exp.to_identifier(name, quoted=True))

    @staticmethod
    def of(*expressions: "exp.Expr") -> "Sql":
        """Expressions that sqlglot built, separated by commas. The way in for users' names."""
        return Sql(", ".join(expression.sql(dialect="duckdb") for expression in expressions))


@dataclass(frozen=True, eq=False)
class Table:
    """Rows on an engine: a stored scratch table, or a query that runs wherever it is used.

    A scratch table is dropped once nothing refers to it.
    """

    engine: "Engine"
    sql: Sql
    stored: bool = False

    def store(self) -> "Table":
        return self if self.stored else self.engine.store(self.sql)

    def rows(self) -> list[Row]:
        return self.engine.rows("engine/base:everything", source=self)

    def count(self) -> int:
        known = self.engine.size(self)
        return int(self.engine.value("engine/base:count", source=self)) if known is None else known

    def column(self) -> list[Any]:
        """The values of a table that has one column."""
        return [value for (value,) in self.rows()]

    def is_empty(self) -> bool:
        known = self.engine.size(self)
        return not (self.engine.rows("engine/base:any", source=self) if known is None else known)


class Engine(ABC):
    """A database. Heavy passes run on the engine that holds the data, planning on `local`."""

    local: "LocalEngine"
    title: ClassVar[str]
    """The database's name, for messages."""
    runs_every_step: ClassVar[bool] = False
    """If not, it runs only the blocks that are marked `(portable)`."""
    shares_workspace: ClassVar[bool] = False
    """Whether its rows may be stored in the workspace. If not, they stay where they are."""
    has_cheap_statements: ClassVar[bool] = False
    """Whether it pays to split one pass into many small ones that fit the processor's cache."""
    keeps_nulls: ClassVar[bool] = True
    """Whether a release read from it has its NULLs. A file may have made them empty texts."""

    def __init__(self) -> None:
        self._unused: list[str] = []

    def view(self, step: str, /, **slots: Any) -> Table:
        """The step as a subquery: nothing runs until another step uses it."""
        return Table(self, self.compose(step, **slots))

    def make(self, step: str, /, **slots: Any) -> Table:
        """Run the step and keep its rows in a scratch table."""
        return self.store(self.compose(step, **slots))

    def rows(self, step: str, /, **slots: Any) -> list[Row]:
        return self.fetch(self.compose(step, **slots))

    def value(self, step: str, /, **slots: Any) -> Any:
        return self.rows(step, **slots)[0][0]

    def mapping(self, step: str, /, **slots: Any) -> dict[Any, Any]:
        """The rows of a step that has two columns, by the first."""
        return dict(self.rows(step, **slots))

    def union(self, tables: Sequence[Table]) -> Table:
        """All rows of tables that have the same columns."""
        if not (half := len(tables) // 2):
            return tables[0]
        first, second = self.union(tables[:half]), self.union(tables[half:])
        return self.view("engine/base:union", first=first, second=second)

    @contextmanager
    def counting_into(self, keys: int) -> Iterator[None]:
        """A hint for the steps within: they group very many rows by a number below `keys`."""
        yield

    def size(self, table: Table) -> int | None:
        """The number of rows, if it is known without asking the database."""
        return None

    def compose(self, step: str, /, **slots: Any) -> Sql:
        values: dict[str, Any] = {}
        tables: list[Table] = []

        @cache
        def fill(slot: str) -> str:
            given = slots[slot]
            if isinstance(given, Table):
                given = self._reach(given)
                tables.append(given)
                values.update(given.sql.values)
                return given.sql.text if given.stored else f"(\n{given.sql.text}\n)"
            if isinstance(given, Sql):
                tables.extend(given.tables)
                values.update(given.values)
                return given.text
            values[name := f"{slot}_{next(_serials)}"] = given
            return f"${name}"

        text = SLOT.sub(lambda match: fill(match[1]), read_step(step).text)
        return Sql(text, values, tuple(tables), step)

    def store(self, query: Sql) -> Table:
        table = self.scratch(query.step.rpartition(":")[2] or "rows")
        self.create(table.sql.text, query)
        return table

    def scratch(self, purpose: str) -> Table:
        """A fresh name for a scratch table that the caller goes on to create."""
        while self._unused:
            self.drop(self._unused.pop())
        name = f"ppdm_{purpose}_{next(_serials)}"
        table = Table(self, Sql(name), stored=True)
        weakref.finalize(table, self._unused.append, name)
        return table

    def _reach(self, table: Table) -> Table:
        """Local tables are sent to the data when needed. Nothing comes back unless `take` asks."""
        if table.engine is self:
            return table
        if table.engine is not self.local:
            raise ValueError(f"{table.sql.step or table.sql.text} is on another engine")
        return self.take(table)

    @abstractmethod
    def fetch(self, query: Sql) -> list[Row]: ...

    @abstractmethod
    def create(self, name: str, query: Sql) -> None: ...

    @abstractmethod
    def drop(self, name: str) -> None: ...

    @abstractmethod
    def put(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> Table:
        """A scratch table of Python rows. `columns` maps our own names to DuckDB types."""

    @abstractmethod
    def take(self, table: Table) -> Table:
        """The table on this engine: itself if it is here, else a copy."""

    @abstractmethod
    def hand_over(self, table: Table) -> Table:
        """A table of this engine on the local one. `LocalEngine.take` calls it."""

    @abstractmethod
    def close(self) -> None: ...


class LocalEngine(Engine):
    title = "DuckDB"
    runs_every_step = shares_workspace = has_cheap_statements = True
    keeps_nulls = False

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        super().__init__()
        self.connection = connection
        self.local = self
        self._sizes: dict[str, int] = {}

    def execute(self, statement: Sql) -> duckdb.DuckDBPyConnection:
        # Values stay out of the log: they may name a sensitive pattern.
        STATEMENTS.debug("-- %s\n%s;", statement.step, statement.text)
        return self.connection.execute(statement.text, dict(statement.values))

    def run(self, step: str, /, **slots: Any) -> duckdb.DuckDBPyConnection:
        """Run a step that changes something, or whose result the caller fetches its own way."""
        return self.execute(self.compose(step, **slots))

    def arrays(self, step: str, /, **slots: Any) -> "dict[str, NDArray[Any]]":
        return dict(self.run(step, **slots).fetchnumpy())  # type: ignore[arg-type]

    def records(self, step: str, /, **slots: Any) -> list[dict[str, Any]]:
        result = self.run(step, **slots)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.connection.begin()
        try:
            yield
        except BaseException:
            # After a fatal error there is no transaction left, and that error is the one to tell.
            with suppress(duckdb.Error):
                self.connection.rollback()
            raise
        self.connection.commit()

    @contextmanager
    def counting_into(self, keys: int) -> Iterator[None]:
        bits = max(_USUAL_BITS, keys.bit_length())
        self.run("engine/base:array_groups", bits=bits if bits <= _MOST_BITS else _USUAL_BITS)
        yield
        self.run("engine/base:array_groups", bits=_USUAL_BITS)

    @contextmanager
    def in_any_order(self) -> Iterator[None]:
        """Rows that are appended in order leave row groups part full, which are written again."""
        self.run("engine/base:keep_order", kept=False)
        try:
            yield
        finally:
            with suppress(duckdb.Error):
                self.run("engine/base:keep_order", kept=True)

    def fetch(self, query: Sql) -> list[Row]:
        return self.execute(query).fetchall()

    def create(self, name: str, query: Sql) -> None:
        text = f"CREATE TEMP TABLE {name} AS\n{query.text}"
        # DuckDB answers with the number of rows, except for a PIVOT.
        for (size,) in self.fetch(Sql(text, query.values, step=query.step)):
            self._sizes[name] = size

    def extend(self, table: Table, more: Table) -> None:
        """Add rows to a scratch table that nothing has read yet."""
        self._sizes[table.sql.text] += self.value("engine/base:extend", target=table, source=more)

    def size(self, table: Table) -> int | None:
        return self._sizes.get(table.sql.text)

    def drop(self, name: str) -> None:
        self._sizes.pop(name, None)
        self.connection.execute(f"DROP TABLE IF EXISTS temp.{name}")

    def put(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> Table:
        by_column = list(zip(*rows, strict=True)) or [()] * len(columns)
        # DuckDB parses JSON faster than it takes over a Python list, and far faster from a
        # subquery's column than from a constant, which it would parse while it plans.
        values = dict(zip(columns, map(json.dumps, by_column), strict=True))
        texts = ", ".join(f'${name} AS "{name}"' for name in columns)
        lists = ", ".join(f'unnest(j."{n}"::JSON::{t}[]) AS "{n}"' for n, t in columns.items())
        return self.store(Sql(f"SELECT {lists} FROM (SELECT {texts}) AS j", values, step="values"))

    def put_object(self, source: Any) -> Table:
        """A scratch table of what DuckDB can scan: a dict of NumPy arrays, or a frame."""
        self.connection.register("ppdm_object", source)
        try:
            return self.store(Sql("SELECT * FROM ppdm_object", step="object"))
        finally:
            self.connection.unregister("ppdm_object")

    def take(self, table: Table) -> Table:
        return table.engine.hand_over(table)

    def hand_over(self, table: Table) -> Table:
        return table

    def close(self) -> None:
        self.connection.close()
