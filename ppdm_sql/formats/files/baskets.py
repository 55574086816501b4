"""The `baskets` layout in rows of cells: padding, a numbered header, a column of item counts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats.files import columns, non_data, skipped, wrapped
from ppdm_sql.formats.files.dialect import named_separator
from ppdm_sql.formats.files.grid import (
    NUMBER,
    WHITE_SPACE,
    Cells,
    Grid,
    held,
    numbered,
    step,
    without_blank_rows,
)
from ppdm_sql.formats.files.header import LONGEST_TITLE
from ppdm_sql.formats.files.text import MARKS
from ppdm_sql.formats.files.where import meeting
from ppdm_sql.formats.packed import Packed, moved
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import BASKETS, TABLE
from ppdm_sql.model.options import Loading
from ppdm_sql.model.resources import size_limit
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.model.style import Style

LARGEST_BASKET = 50_000

_NUMBERED = re.compile(r"(.*?)(\d{1,6})", re.DOTALL)
_ITEM_WORD = re.compile(r"(?i)item|produ[ck]t|arti[ck]")


def numbered_header(grid: Grid) -> tuple[int, str] | None:
    """The row, from 0, of a header such as `Item 1, Item 2` or `0, 1, 2`, and its repeated word."""
    rows = grid.head if grid.columns is None else [list(grid.columns), *grid.head]
    at = next((at for at, row in enumerate(rows) if len(held(row)) > 1), len(rows))
    if at >= min(len(rows), LONGEST_TITLE):
        return None
    names = held(rows[at])
    stem = _stem(names if _NUMBERED.fullmatch(names[0]) else names[1:])
    # Bare numbers in the first column may be counts or ids. Elsewhere they are items.
    below = {cell for row in rows[at + 1 :] for cell in held(row[stem == "" :])}
    if stem is None or not below:
        return None
    if any(cell.startswith(stem) and NUMBER.match(cell, len(stem)) for cell in below):
        return None
    padded = all(len(row) == len(rows[at]) for row in rows[at:] if held(row))
    return (at, stem) if _ITEM_WORD.search(stem) or (padded and len(rows) - at > 2) else None


def _stem(names: Sequence[str]) -> str | None:
    """The text before the numbers of names that count up from 0 or 1.

    >>> _stem(["Item 1", "Item 2"]), _stem(["0", "1"]), _stem(["B1", "B6"])
    ('Item ', '', None)
    """
    parts = [(part[1], int(part[2])) for n in names if (part := _NUMBERED.fullmatch(n.strip()))]
    if len(parts) < 2:
        return None
    stem, first = parts[0]
    return stem if first < 2 and parts == [(stem, first + n) for n in range(len(names))] else None


def has_item_header(grid: Grid) -> bool:
    found = numbered_header(grid)
    return bool(found and _ITEM_WORD.search(found[1]))


def settle(grid: Grid, loading: Loading) -> tuple[SourceSchema, Table]:
    names = grid.columns or loading.columns
    if grid.columns is None:
        grid = _below_header(grid, loading)
        names = loading.columns or tuple(_header(grid.style))
    unused = set(range(1, len(names) + 1) if grid.listed is not None else ())
    named = SourceSchema(
        TABLE,
        tuple(n.strip() or columns.default_name(at) for at, n in enumerate(names, 1)),
        grid.types,
    )
    if loading.ignore and not names:
        raise InputError(f"--ignore needs column names. Add --header if {grid.name} has them.")
    unused |= {named.position(name) for name in loading.ignore if grid.listed is None}
    unused |= grid.hidden_columns
    style = grid.style.copy()
    ignored = set(map(fold, loading.ignore))
    beside = [name for name in named.columns if grid.listed is not None] + [
        named.columns[at - 1] if at <= len(names) else columns.default_name(at)
        for at in sorted(grid.hidden_columns)
    ]
    if unloaded := [name for name in beside if fold(name) not in ignored]:
        style["unloaded"] = unloaded
    if "separator" in style:
        style |= _habits(grid)
    if (
        loading.missing
        and step("formats/files/baskets:padded_with", grid.table, pad=loading.missing).column()[0]
    ):
        style |= {"pad": loading.missing, "padded": grid.listed is None}
        grid = unpadded(grid, loading.missing)
    if names and grid.listed is None and _states_counts(grid):
        style["counted"] = grid.columns is None and 1 not in unused
        unused.add(1)
        notice(f"The first column of {grid.name} counts each basket's items. It is not an item.")
    if 1 not in unused and _has_label_column(names):
        raise InputError(
            f"The first column of {grid.name} is named unlike the item columns, so it may hold "
            f"ids. Leave it out with --ignore {named.columns[0]}, or name it like the others."
        )
    if style.get("header"):
        gone = unused - {1} if style.get("counted") else unused
        style["header"] = [n for at, n in enumerate(_header(style), 1) if at not in gone]
    table = grid.table
    if wrapping := _wrapping(grid, unused, loading):
        style["wrapped"], table = wrapping, wrapped.split(table, wrapping, sorted(unused))
    if loading.where:
        table = meeting(
            table,
            replace(named, missing=loading.missing, notations=loading.notations),
            loading.where,
            grid.listed or "items",
        )
    if style.get("spaced"):
        table = step("formats/files/baskets:trimmed", table)
    if grid.skipped:
        style |= skipped.style_of(grid, without_blank_rows(table))
    table = items_of(grid.name, table, sorted(unused))
    if grid.columns is None and not names and loading.header is loading.skip_first is None:
        non_data.point_out_first_basket(Grid(grid.name, table, {}))
    return SourceSchema(BASKETS, style=style, notations=loading.notations), table


def _header(style: Style) -> Cells:
    return header if isinstance(header := style.get("header"), list) else []


def _wrapping(grid: Grid, unused: set[int], loading: Loading) -> list[str] | None:
    """Baskets of one item each hold no pattern, so a separator in their cells is between items."""
    rows = [held(c for at, c in enumerate(row, 1) if at not in unused) for row in grid.head]
    if grid.listed is not None or any(row[1:] for row in rows):
        return None
    marks = named_separator(loading.separator) if loading.separator and not unused else MARKS
    wrapping = wrapped.find(grid.name, [cell for row in rows for cell in row], marks)
    if wrapping and widest(items_of(grid.name, grid.table, sorted(unused))) == 1:
        notice(f"Each basket of {grid.name} is one cell, which is cut at {wrapping[1]!r}.")
        return wrapping
    return None


def widest(table: Table) -> int:
    return int(step("formats/files/baskets:widest", table).column()[0])


def unpadded(grid: Grid, pad: str | None) -> Grid:
    return (
        replace(grid, table=step("formats/files/baskets:unpadded", grid.table, pad=pad))
        if pad
        else grid
    )


def _has_label_column(names: Sequence[str]) -> bool:
    """Whether the names run like `Receipt, Item 1, Item 2`."""
    return _stem(names) is None and _stem(names[1:]) is not None


def header_row(grid: Grid, loading: Loading) -> int | None:
    """The header's row, from 0, if the baskets have one."""
    if loading.header is not False and (found := numbered_header(grid)):
        return found[0]
    return next(n for n, row in enumerate(grid.head) if held(row)) if loading.header else None


def _below_header(grid: Grid, loading: Loading) -> Grid:
    if (at := header_row(grid, loading)) is not None:
        if not loading.header:
            notice(
                f"Took {grid.place(at + 1)} of {grid.name} for a header. If not, add --no-header."
            )
        header = grid.head[at]
        while header and not header[-1].strip():
            header = header[:-1]
        grid = non_data.skip(grid, range(1, at + 1), "above the header").below_header()
        grid = grid.styled(header=header)
    elif loading.header is None and loading.skip_first is None:
        grid = non_data.above_baskets(grid)
    return non_data.by_options(grid, loading)


def _states_counts(grid: Grid) -> bool:
    rows = [cells for row in grid.head if (cells := held(row))]
    return (
        bool(rows)
        and all(cells[0] == str(len(cells) - 1) for cells in rows)
        and step("formats/files/baskets:miscounted", grid.table).is_empty()
    )


def _habits(grid: Grid) -> Style:
    """What surrounds the items. It is written anew, so that no row shows that it lost one."""
    rows = [row for row in grid.head if held(row)]
    ends = [len(row) - len(held(row)) if not row[-1].strip() else 0 for row in rows]
    trailing = 2 * ends.count(1) > len(rows) and max(ends) == 1
    padded = not trailing and any(ends) and len(set(map(len, rows))) == 1
    later = [cell for row in rows for cell in row[1:] if cell.strip()]
    loose = 20 * sum(cell[0] == " " for cell in later) > len(later)
    if trailing and 0 in ends and len(set(map(len, rows))) == 1:
        trailing, padded = False, True
    return {
        "trailing": trailing,
        "padded": padded and grid.style["separator"] != " ",
        "spaced": grid.style["separator"] != " " and (grid.style["spaced"] or loose),
    }


def items_of(name: str, table: Table, unused: list[int]) -> Table:
    """The filled cells outside the `unused` positions, for the rows that have any."""
    cells, limit = Sql("cells"), size_limit(LARGEST_BASKET)
    if unused:
        cells = table.engine.compose("formats/files/baskets:basket_cells", positions=unused)
    if isinstance(table, Packed) and not unused:
        table = numbered(_without_blanks(table))
    else:
        table = numbered(step("formats/files/baskets:baskets", table, cells=cells))
    long_enough = moved(partial(step, "formats/files/baskets:longer", length=limit), table)
    if (largest := widest(long_enough)) > limit:
        raise InputError(
            f"{name} has a basket of {largest:,} items; the limit is {limit:,} unless "
            "--size-factor lifts it. Each basket belongs on a line of its own."
        )
    return table


def _without_blanks(table: Packed) -> Packed:
    separator = table.separator
    mark = rf"\x{{{ord(separator):x}}}"
    blank = f"(?:^|{mark})[{WHITE_SPACE}]*(?:{mark}|$)"
    texts = step(
        "formats/files/baskets:packed_baskets",
        table.texts,
        cells=table.cells,
        separator=separator,
        blank=blank,
    )
    return Packed.of(texts, separator)


def data_rows(rows: Rows) -> tuple[Cells | None, Table]:
    """The header, if the style has one, and the rows as a sheet of cells shows them."""
    schema, style, table = rows.schema, rows.schema.style, rows.table
    if schema.layout.has_columns:
        spelled = style.get("spelled", {})
        names = [spelled.get(name, name) for name in schema.columns]
        return names if style.get("header", True) else None, table
    if "wrapped" in style:
        parts = dict(zip(("opening", "joint", "closing"), style["wrapped"], strict=True))
        table = step("formats/files/wrapped:joined", table, **parts)
    header, counted = _header(style) or None, style.get("counted", False)
    if not (header or counted or style.get("padded")):
        return None, table
    width = widest(table)
    if header and (last := _NUMBERED.fullmatch(header[-1].strip())):
        more = (f"{last[1]}{int(last[2]) + n}" for n in range(1, width + 1))
        header = [*header, *more][: counted + max(width, 1)]
    slots = {"width": width if style.get("padded") else 0, "pad": style.get("pad", "")}
    return header, step("formats/files/baskets:framed", table, counted=counted, **slots)


def framed(rows: Rows) -> tuple[Cells | None, Table]:
    """As `data_rows`. A restore that has skipped rows gets them, and its header, in the table."""
    header, table = data_rows(rows)
    others = [
        (place, row["cells"]) for place, row in skipped.to_restore(rows.schema) if row["cells"]
    ]
    if not others:
        return header, table
    others += [(0.0, header)] if header else []
    put = rows.engine.local.put({"row": "DOUBLE", "cells": "VARCHAR[]"}, others)
    return None, put.engine.union([table, put])
