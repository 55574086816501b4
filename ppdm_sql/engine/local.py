"""DuckDB: the workspace's own engine, and the one that plans for all others."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import duckdb

from ppdm_sql.engine.base import Engine, Row, Sql, Table
from ppdm_sql.model.feedback import STATEMENTS

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Each thread's array takes 8 bytes a key. Small steps would lose more on making one than they gain.
_USUAL_BITS, _MOST_BITS = 12, 23


class LocalEngine(Engine):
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
        self.run("engine/local:array_groups", bits=bits if bits <= _MOST_BITS else _USUAL_BITS)
        yield
        self.run("engine/local:array_groups", bits=_USUAL_BITS)

    @contextmanager
    def in_any_order(self) -> Iterator[None]:
        """Rows that are appended in order leave row groups part full, which are written again."""
        self.run("engine/local:keep_order", kept=False)
        try:
            yield
        finally:
            with suppress(duckdb.Error):
                self.run("engine/local:keep_order", kept=True)

    def fetch(self, query: Sql) -> list[Row]:
        return self.execute(query).fetchall()

    def create(self, name: str, query: Sql) -> None:
        text = f"CREATE TEMP TABLE {name} AS\n{query.text}"
        # DuckDB answers with the number of rows, except for a PIVOT.
        for (size,) in self.fetch(Sql(text, query.values, step=query.step)):
            self._sizes[name] = size

    def extend(self, table: Table, more: Table) -> None:
        """Add rows to a scratch table that nothing has read yet."""
        self._sizes[table.sql.text] += self.value("engine/local:extend", target=table, source=more)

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
