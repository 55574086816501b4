"""What PostgreSQL and Spark share: tables that travel, and users' tables and types."""

import csv
import tempfile
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from sqlglot import exp

from ppdm_sql.engine.base import Engine, LocalEngine, Sql, Table
from ppdm_sql.engine.dialects import Dialect, Native
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import STATEMENTS

Name = tuple[str, ...]
"""A table's name, after those of its schema and catalogue if it has them."""

_MOST_REMEMBERED = 100


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """The DuckDB type that reads the column's text without loss."""
    own_type: str
    """The type as the server writes it."""


@dataclass(frozen=True)
class Relation:
    """A user's table or query behind a scratch name. Nothing of it has been read yet."""

    table: Table
    columns: tuple[Column, ...]


class RemoteEngine(Engine):
    """A server that holds the data. Users' tables are only read, and only by `snapshot`."""

    dialect: Dialect
    writes_files: ClassVar[bool] = False
    """Whether it can write Parquet files and folders itself."""

    def __init__(self, local: LocalEngine) -> None:
        super().__init__()
        self.local = local
        self.sources: set[Any] = set()
        """What was read, and so is never replaced: tables' ids, or the places of their files."""
        self._remembered: dict[str, Table] = {}
        self._copies: WeakKeyDictionary[Table, Table] = WeakKeyDictionary()
        self._originals: WeakKeyDictionary[Table, Table] = WeakKeyDictionary()

    def translate(self, query: Sql) -> tuple[str, dict[str, Any]]:
        text, values = self.dialect.translate(query)
        # Values stay out of the log: they may name a sensitive pattern.
        STATEMENTS.debug("-- %s, on %s\n%s;", query.step, self.title, text)
        return text, values

    def put(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> Table:
        """Erasing asks for the same few rows in each view, and they travel only once."""
        rows = list(rows)
        key = repr((columns, rows)) if len(rows) <= _MOST_REMEMBERED else None
        if key and key in self._remembered:
            return self._remembered[key]
        copy = self._upload(original := self.local.put(columns, rows))
        self._originals[copy] = original
        if key:
            self._remembered[key] = copy
            if len(self._remembered) > _MOST_REMEMBERED:
                del self._remembered[next(iter(self._remembered))]
        return copy

    def take(self, table: Table) -> Table:
        if table.engine is self:
            return table
        if table not in self._copies:
            self._copies[table] = self._upload(self.local.take(table))
        return self._copies[table]

    def hand_over(self, table: Table) -> Table:
        """Rows pass through a private file, so the client holds a few of them at a time."""
        if table in self._originals:
            return self._originals[table]
        columns, lines = self._download(table)
        with tempfile.TemporaryDirectory(prefix="ppdm-") as folder:
            path = Path(folder, "rows.jsonl")
            with path.open("wb") as file:
                file.writelines(lines)
            return self.local.make("engine/remote:received", path=str(path), columns=columns)

    def cells(self, columns: Mapping[str, Column]) -> Native:
        """A list of these columns' values as text. The keys are their names in the step."""
        texts = (
            self.as_text(self.dialect.quoted(name), column) for name, column in columns.items()
        )
        return Native(self.dialect.text(exp.Array(expressions=[exp.var(text) for text in texts])))

    def typed(self, columns: Sequence[Column]) -> Native:
        """The way back: a select list that turns `cells` into these columns."""
        values = []
        for position, column in enumerate(columns, 1):
            cell = self.dialect.spellings["element"].format("cells", position)
            kind = column.own_type or self.dialect.own_type(column.type)
            values.append(f"{self.from_text(cell, kind)} AS {self.dialect.quoted(column.name)}")
        return Native(", ".join(values))

    @abstractmethod
    def as_text(self, value: str, column: Column) -> str:
        """The value as text, spelled as DuckDB spells it where the type allows."""

    @abstractmethod
    def from_text(self, text: str, own_type: str) -> str: ...

    @abstractmethod
    def _upload(self, table: Table) -> Table: ...

    @abstractmethod
    def _download(self, table: Table) -> tuple[dict[str, str], Iterator[bytes]]:
        """The DuckDB type of each column, and the rows as lines of JSON."""

    @abstractmethod
    def open_table(self, name: str) -> Relation: ...

    @abstractmethod
    def open_query(self, text: str) -> Relation:
        """A SELECT in the server's own dialect."""

    @abstractmethod
    def snapshot(self, query: Sql) -> Table:
        """Copy what a query finds in users' tables at one moment. They become sources."""

    @abstractmethod
    def spells_once(self, own_type: str) -> bool:
        """Whether values of this type are equal only if their texts are. `citext`'s are not."""

    @abstractmethod
    def free_name(self, name: str, beside: str | None, force: bool) -> Name:
        """The full name for a new table. Refuses a source, and without `force` any table."""

    @abstractmethod
    def preparing(
        self, table: Table, name: Name, *, force: bool, private: bool
    ) -> AbstractContextManager[Callable[[], None]]:
        """Write a scratch table's rows, in their order, as a lasting table that nobody sees yet.

        Yields what gives it its name. Unless that is called, the block's end undoes everything.
        It raises ConnectionError if it cannot tell whether the table got its name.
        A `private` table is its owner's alone, where the server has owners.
        """


def split_name(text: str) -> Name:
    """A table's name as users type it: any quotes are optional, and letter case is kept.

    >>> split_name('shop."sales.2024"'), split_name("Partner's sales"), split_name("`a b`.c")
    (('shop', 'sales.2024'), ("Partner's sales",), ('a b', 'c'))
    """
    quote = "`" if text.startswith("`") or ".`" in text else '"'
    parts = next(csv.reader([text.replace("\n", " ")], delimiter=".", quotechar=quote), [])
    if not (parts and all(parts)) or len(parts) > 3:
        raise InputError(f"{text!r} is not a table's name. Write table or schema.table.")
    return tuple(parts)


def is_path(name: str) -> bool:
    """Whether Spark is to take a table's name as that of a Parquet file or folder."""
    return "/" in name or name.lower().endswith(".parquet")


def unknown_outcome(name: Name) -> ConnectionError:
    return ConnectionError(
        f"The connection was lost while {'.'.join(name)} was given its name. It may hold the new "
        "rows or the old."
    )


def refuse_taken(name: str, *, is_source: bool, force: bool) -> None:
    if is_source:
        raise InputError(f"{name} holds the data that is being read. Choose another name.")
    if not force:
        raise InputError(f"{name} exists. Choose another name, or add --force to overwrite it.")
