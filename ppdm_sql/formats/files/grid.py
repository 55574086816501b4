"""What a file holds before anything is known of its layout: numbered rows of text cells."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any, cast

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.formats.packed import Packed, moved
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.style import Style

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
WHITE_SPACE = r"\s\pZ\x0b\x1c-\x1f\x85"
"""What Python strips, as the inside of a character class of DuckDB's."""

HEAD_ROWS = 300
_BATCH_ROWS = 20_000

Cells = list[str]


@dataclass(frozen=True)
class Grid:
    """`table` is (row, cells), numbered from 1 without gaps.

    A row's *origin* is the number that it had before any row was taken out.
    """

    name: str
    table: Table
    style: Style
    columns: tuple[str, ...] | None = None
    """The names, where the file type has them. Otherwise a header may be among the rows."""
    types: tuple[str, ...] = ()
    listed: str | None = None
    """Set where the source says that each row is a basket: the items follow the columns' cells."""
    layout: Layout | None = None
    """The layout that the file declares."""
    missing: str | None = None
    """The file type's own text for no value."""
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    """What a workbook hides, by origin and by position from 1."""
    gaps: tuple[int, ...] = ()
    """The origins of the first rows that an empty line follows, where such lines are not rows."""
    lines: Callable[[Collection[int]], Mapping[int, tuple[int, str]]] = lambda origins: {}
    """For a text file, the number of the line on which each of these rows starts, and its text."""
    header_row: int = 0
    skipped: Mapping[int, Cells] = field(default_factory=dict)
    """The header's origin, and the other rows that were taken out, by their origins."""
    cell_names: tuple[str, ...] = ()
    """Once a table's columns are named, the name at each position. A margin's is empty."""

    @property
    def engine(self) -> LocalEngine:
        return self.table.engine.local

    @cached_property
    def head(self) -> list[Cells]:
        rows = self.engine.rows("formats/files/grid:head", source=self.table, most=HEAD_ROWS)
        return [[cell or "" for cell in cells] for (cells,) in rows]

    @cached_property
    def taken_out(self) -> list[int]:
        return sorted({*self.skipped, self.header_row} - {0})

    def origin(self, row: int) -> int:
        for origin in self.taken_out:
            if origin > row:
                break
            row += 1
        return row

    def place(self, row: int) -> str:
        """Where the user finds the row."""
        found = self.lines([origin := self.origin(row)])
        return f"line {found[origin][0]:,}" if found else f"row {origin:,}"

    def without(self, rows: Iterable[int]) -> "Grid":
        """The grid with these rows set aside for restore."""
        if not (rows := list(rows)):
            return self
        listed = self.engine.put({"row": "BIGINT"}, zip(rows))
        found = texts(step("formats/files/grid:among", self.table, listed=listed))
        taken = {self.origin(row): cells for row, cells in found.items()}
        if max(rows) == len(rows):
            table = self.after(len(rows))
        else:
            others = partial(step, "formats/files/grid:others", listed=listed)
            table = moved(lambda source: others(source).store(), self.table)
        return replace(self, table=table, skipped={**self.skipped, **taken})

    def below_header(self) -> "Grid":
        return replace(self, table=self.after(1), header_row=self.origin(1))

    def after(self, skip: int) -> Table:
        return moved(partial(step, "formats/files/grid:after", skip=skip), self.table)

    def styled(self, **style: Any) -> "Grid":
        return replace(self, style=self.style | cast(Style, style))


def step(name: str, source: Table, /, **slots: Any) -> Table:
    """A step of this package over `source`, as a view. `$filled` tests a `cell` in any of them."""
    filled = source.engine.compose("formats/files/grid:filled", visible=f"[^{WHITE_SPACE}]")
    return source.engine.view(name, source=source, filled=filled, **slots)


def texts(table: Table) -> dict[int, Cells]:
    """The rows by their numbers, with an empty text for each NULL."""
    return {row: [cell or "" for cell in cells] for row, cells in table.rows()}


def held(cells: Iterable[str]) -> list[str]:
    """The filled cells, trimmed."""
    return [text for cell in cells if (text := cell.strip())]


def numbered(table: Table) -> Table:
    """The rows that have cells, stored and numbered from 1."""

    def renumber(rows: Table) -> Table:
        stored = rows.store()
        return (
            step("formats/files/grid:renumbered", stored).store()
            if step("formats/files/grid:gaps", stored).column()[0]
            else stored
        )

    return moved(renumber, table)


def without_blank_rows(table: Table) -> Table:
    filled = step("formats/files/grid:not_blank", table)
    return table if isinstance(table, Packed) and filled.count() == table.count() else filled


def put_all(engine: LocalEngine, name: str, kind: str, values: Iterable[Any]) -> Table:
    """A one-column table of what a Python parser yields. JSON is the quickest way into DuckDB."""
    values, table = iter(values), None
    while (batch := list(islice(values, _BATCH_ROWS))) or table is None:
        part = engine.view(
            "formats/files/grid:batch", batch=json.dumps(batch), shape=f'["{kind}"]', name=Sql(name)
        )
        if table is None:
            table = part.store()
        else:
            engine.extend(table, part)
    return table


def put_rows(engine: LocalEngine, rows: Iterable[Sequence[str | None]]) -> Table:
    return step("formats/files/grid:in_order", put_all(engine, "cells", "VARCHAR[]", rows))
