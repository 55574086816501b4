"""Where a table starts among rows of cells, and whether its first row is a header."""

import re
from collections import Counter
from collections.abc import Sequence
from math import prod

from ppdm_sql.formats.files.flags import is_mark, is_unknown
from ppdm_sql.formats.files.grid import NUMBER, Cells, Grid, held
from ppdm_sql.formats.files.non_data import comments
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.options import Loading

LONGEST_TITLE = 20
_BY_CHANCE = 0.05


def usual_width(rows: Sequence[Cells]) -> int:
    widths = Counter(len(row) for row in rows if held(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def unlike(header: Cells, below: Sequence[Cells]) -> Sequence[Cells]:
    """The rows without the few that repeat a header. Many such rows are data."""
    others = [row for row in below if row != header]
    return others if 4 * len(others) >= 3 * len(below) else below


def _columns(row: Cells, below: Sequence[Cells]) -> list[tuple[str, list[str]]]:
    """Each filled cell of the row, with the filled cells below it."""
    others = unlike(row, below)
    return [
        (cell.strip(), held(other[at] for other in others if at < len(other)))
        for at, cell in enumerate(row)
        if cell.strip()
    ]


def may_be_header(row: Cells, below: Sequence[Cells]) -> bool:
    """A header's names are seldom numbers, and seldom come again in their own columns."""
    columns = _columns(row, below)
    alike = sum(bool(NUMBER.fullmatch(cell)) or cell in values for cell, values in columns)
    return 3 * alike < len(columns)


def title_length(rows: Sequence[Cells], header: bool | None = None) -> int:
    """How many rows stand above the table: too short for it, set apart, or above its header."""
    first = next((at for at, row in enumerate(rows) if held(row)), 0)
    if header is not False and 0 < (count := comments(" ".join(row) for row in rows)) < len(rows):
        at = count + title_length(rows[count:], header)
        if may_be_header(rows[at], rows[at + 1 :]):
            return at
    width = usual_width(rows)
    fullest = max((len(held(row)) for row in rows), default=0)
    for at, row in enumerate(rows[:LONGEST_TITLE]):
        if len(held(row)) > max(fullest / 2, 1):
            short = all(len(above) < width for above in rows[:at] if held(above))
            is_apart = at > 1 and not held(rows[at - 1]) and all(map(all, rows[at:]))
            named = header is not False and may_be_header(row, rows[at + 1 :])
            return at if short or is_apart or (named and len(held(row)) >= fullest - 1) else first
    return first


def _shape(cell: str) -> str:
    """
    >>> _shape("2024-03-01"), _shape("LS1"), _shape("York"), _shape("tea"), _shape("T")
    ('number', 'code', 'capital', 'text', 'mark')
    """
    if re.search(r"\d", cell):
        return "code" if re.search(r"[^\W\d]", cell) else "number"
    return "mark" if is_mark(cell) else "capital" if cell[0].isupper() else "text"


def find(grid: Grid, layout: Layout, loading: Loading) -> tuple[int, bool, bool]:
    """The table's first row, from 0; whether it is a header; and whether that is only a guess."""
    rows = grid.head
    wanted = set(map(fold, loading.columns or held([*loading.basket, loading.item or ""])))
    if wanted and loading.header is not False:
        for at, row in enumerate(rows[:LONGEST_TITLE]):
            if wanted <= set(map(fold, row)):
                return at, True, False
    at = title_length(rows, loading.header)
    if loading.header is not None or loading.columns:
        return at, bool(loading.header), False
    named = not all(name.removeprefix("column").isdecimal() for name in wanted)
    if named or layout.column_is_item or grid.style.get("header"):
        return at, True, False
    alike, different, chances = 0, 0, []
    for cell, values in _columns(rows[at], rows[at + 1 :]):
        shapes, own = Counter(_shape(v) for v in values if not is_unknown(v)), _shape(cell)
        alike += cell in values or (own == "number" and own in shapes)
        if own != "number" and cell not in values and not is_unknown(cell):
            different += any(3 * n > 2 * shapes.total() for s, n in shapes.items() if s != own)
        # The share of values that occur once estimates the chance that a record has a new one.
        chances.append((list(Counter(values).values()).count(1) + 1) / (len(values) + 1))
    if alike > 2 * different:
        notice(
            f"The first line of {grid.name} is like the others, so the columns are column1, "
            "column2 and so on. Name them with --columns, or add --header."
        )
        return title_length(rows, False), False, False
    if different > alike or not rows[at + 1 :]:
        return at, True, False
    if not alike and prod(chances) < _BY_CHANCE:
        return at, True, True
    raise InputError(
        f"The first row of {grid.name}, {', '.join(held(rows[at]))[:40]!r}, may be a header or a "
        "record. Add --header or --no-header."
    )
