"""What a file holds before anything is known of its layout: numbered rows of text cells."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.formats.packed import Packed, moved

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
WHITE_SPACE = r"\s\pZ\x0b\x1c-\x1f\x85"
"""What Python strips, as the inside of a character class of DuckDB's."""

_HEAD_ROWS = 300
_BATCH_ROWS = 20_000


@dataclass(frozen=True)
class Grid:
    """`table` is (row, cells), numbered from 1 without gaps."""

    name: str
    table: Table
    style: Mapping[str, Any]
    columns: tuple[str, ...] | None = None
    """The names, where the file type has them. Otherwise a header may be among the rows."""
    types: tuple[str, ...] = ()
    listed: str | None = None
    """Set where the source says that each row is a basket: the items follow the columns' cells."""
    layout: str | None = None
    """The layout that the file declares."""
    missing: str | None = None
    """The file type's own text for no value."""
    gaps: tuple[int, ...] = ()
    """The rows among the first that an empty line follows, where such lines are not rows."""
    place: Callable[[int], str] = field(default=lambda row: f"row {row:,}")

    @property
    def engine(self) -> LocalEngine:
        return self.table.engine.local

    @cached_property
    def head(self) -> list[list[str]]:
        rows = self.engine.rows("formats/files/grid:head", source=self.table, most=_HEAD_ROWS)
        return [[cell or "" for cell in cells] for (cells,) in rows]

    def ends(self, *, tail: bool) -> tuple[dict[int, list[str]], bool]:
        """The first and, with `tail`, the last rows by their numbers, and whether that is all."""
        rows = dict(enumerate(self.head, 1))
        if len(rows) < _HEAD_ROWS or not tail:
            return rows, len(rows) < _HEAD_ROWS
        count = self.table.count()
        last = _texts(
            step(
                "formats/files/delimited:between",
                self.table,
                first=count - _HEAD_ROWS + 1,
                last=count,
            )
        )
        if not all(map(held, last.values())):
            # Spreadsheets save empty rows by the thousand.
            last |= _texts(
                step(
                    "formats/files/grid:tail",
                    step("formats/files/grid:not_blank", self.table),
                    most=_HEAD_ROWS,
                )
            )
        return dict(sorted((rows | last).items())), min(last) <= _HEAD_ROWS + 1

    def after(self, skip: int) -> "Grid":
        if not skip:
            return self
        table = moved(partial(step, "formats/files/grid:after", skip=skip), self.table)
        gaps = tuple(gap - skip for gap in self.gaps if gap > skip)
        return replace(self, table=table, gaps=gaps, place=lambda row: self.place(row + skip))

    def styled(self, **style: Any) -> "Grid":
        return replace(self, style={**self.style, **style})


def step(name: str, source: Table, /, **slots: Any) -> Table:
    """A step of this package over `source`, as a view. `$filled` tests a `cell` in any of them."""
    filled = source.engine.compose("formats/files/grid:filled", visible=f"[^{WHITE_SPACE}]")
    return source.engine.view(name, source=source, filled=filled, **slots)


def _texts(table: Table) -> dict[int, list[str]]:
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
    return step("formats/files/arff:in_order", put_all(engine, "cells", "VARCHAR[]", rows))
