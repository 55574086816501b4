"""Steps, the tables that they make, and what every database must offer to run them.

The step `mining/rules:grow` is the block under `-- name: grow` in `sql/mining/rules.sql`. It is
written for DuckDB, with `$name` slots. A slot takes a value, which stays a parameter, or SQL that
an engine or sqlglot made: a table, a column list, a condition.
"""

import re
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlglot import exp

    from ppdm_sql.engine.local import LocalEngine

Row = tuple[Any, ...]

_SLOT = re.compile(r"\$([a-z_]\w*)")
_HEADING = re.compile(r"(?m)^-- name: (\w+)( \(portable\))?\n")
_serials = count(1)


STEPS = Path(import_module("ppdm_sql.sql").__path__[0])


@dataclass(frozen=True)
class Block:
    text: str
    is_portable: bool
    """Whether it also runs on PostgreSQL and Spark."""


@cache
def read_blocks(file: str) -> dict[str, Block]:
    """The statements of a file in `sql/` by name. A file with no names is one block, ""."""
    parts = ["", None, *_HEADING.split((STEPS / f"{file}.sql").read_text(encoding="utf-8"))]
    return {
        name or "": Block(re.sub(r"(?m)^\s*--.*\n", "", text).strip(), bool(portable))
        for name, portable, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        if text
    }


def read_step(step: str) -> Block:
    file, _, name = step.partition(":")
    return read_blocks(file)[name]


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

        text = _SLOT.sub(lambda match: fill(match[1]), read_step(step).text)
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
