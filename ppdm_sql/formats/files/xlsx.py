"""Workbooks. Calamine reads them and XlsxWriter writes them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Any

import xlsxwriter
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.files import hidden, skipped
from ppdm_sql.formats.files.baskets import framed
from ppdm_sql.formats.files.grid import NUMBER, Grid, held, put_rows, step
from ppdm_sql.formats.files.header import LONGEST_TITLE
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import LAYOUTS
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

OPTIONS = ("sheet", "header", "skip_first", "skip_last")

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
# Excel shows 15 digits of a number, and saves the others as zeros.
_LONG_NUMBER = re.compile(r"-?\d{16,}")
_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")
_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_CLOCK = r"\d\d:\d\d(\.\d{3}000)?"
_WHOLE_SHEET = "all"


class _Exact(float):
    """XlsxWriter formats a number to 16 digits, and some doubles need 17."""

    def __format__(self, spec: str) -> str:
        return _text(float(self))


def _duration(text: str) -> timedelta:
    days, _, clock = text.rpartition(", ")
    hours, minutes, seconds = map(float, clock.split(":"))
    return timedelta(int(days.partition(" ")[0] or 0), seconds, minutes=minutes, hours=hours)


# Excel's calendar is wrong before March 1900, and it counts time in milliseconds.
_DAY = r"(?!1900-0[12])(19|[2-9]\d)\d\d-\d\d-\d\d"
_PARSERS: dict[str, Callable[[str], Any]] = {
    _DAY: date.fromisoformat,
    rf"{_DAY} (?!00:00:00$)\d\d:{_CLOCK}": datetime.fromisoformat,
    rf"\d\d:{_CLOCK}": time.fromisoformat,
    rf"(\d{{1,5}} days?, \d?)?\d:{_CLOCK}": _duration,
    NUMBER.pattern: _Exact,
    "true|false": lambda text: text == "true",
}


def _text(value: Any) -> str:
    """A cell's value as text. A workbook has only doubles, so whole ones lose their `.0`."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return value.value if isinstance(value, CellError) else str(value)


def _value(text: str) -> Any:
    """The number, moment or truth value that reads back as this text, or None."""
    for pattern, parse in _PARSERS.items():
        if re.fullmatch(pattern, text, re.ASCII):
            with suppress(ValueError):
                return value if _text(value := parse(text)) == text else None
    return None


def _cells(sheet: CalamineSheet) -> list[list[Any]]:
    """A cell that is merged over several rows, such as a receipt's number, counts in each."""
    cells: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in cells[top + 1 : bottom + 1]:
            row[left : left + 1] = cells[top][left : left + 1]
    return cells


def _sheets(path: Path) -> dict[str, Any]:
    """The worksheets that hold something, each with whether it is visible."""
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            return {
                sheet.name: (cells, sheet.visible == SheetVisibleEnum.Visible)
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
                and (cells := _cells(book.get_sheet_by_name(sheet.name, load_merged_cells=True)))
            }
    except CalamineError:
        raise InputError(
            f"{path} is not a workbook, is damaged, or has a password. Save it again as .xlsx."
        ) from None


def _grid(engine: LocalEngine, path: Path, cells: list[list[Any]]) -> Grid:
    table = put_rows(engine, (list(map(_text, row)) for row in cells))
    return Grid(str(path), table, {"type": "xlsx"})


def _has_columns(cells: list[list[Any]], wanted: set[str]) -> bool:
    return any(wanted <= {fold(_text(value)) for value in row} for row in cells[:LONGEST_TITLE])


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    sheets = _sheets(path)
    if loading.sheet is None:
        names = [name for name, (_, visible) in sheets.items() if visible]
        if wanted := set(map(fold, held([*loading.basket, loading.item or ""]))):
            names = [name for name in names if _has_columns(sheets[name][0], wanted)] or names
    else:
        names = [name for name in sheets if fold(name) == fold(loading.sheet)]
    if not sheets:
        raise InputError(f"{path} is empty: it holds no baskets or rows.")
    if len(names) != 1:
        raise InputError(
            f"{path} has data in the sheets {', '.join(map(repr, sheets))}. Choose one with "
            f"--sheet NAME.{suggestion(loading.sheet or '', sheets)}"
        )
    cells, _ = sheets[names[0]]
    grid = _grid(engine, path, cells).styled(sheet=names[0], mixed=_mixed(cells, loading))
    rows, columns = hidden.rows_and_columns(path, names[0])
    if loading.include_hidden:
        return grid
    rows = {row for row in rows if row <= len(cells) and any(c != "" for c in cells[row - 1])}
    columns = {at for at in columns if at <= len(cells[0]) and any(r[at - 1] != "" for r in cells)}
    return replace(grid, hidden_rows=frozenset(rows), hidden_columns=frozenset(columns))


def _mixed(cells: list[list[Any]], loading: Loading) -> dict[str, list[str]]:
    """The columns that hold more than strings, each with the strings that would pass for more.

    Baskets have no columns, so there the whole sheet counts as one.
    """
    columns: dict[str, Iterable[Any]] = {_WHOLE_SHEET: (value for row in cells for value in row)}
    if loading.basket or loading.item or LAYOUTS[loading.layout or "baskets"].has_columns:
        columns = {str(at): column for at, column in enumerate(zip(*cells, strict=True), 1)}
    mixed = {}
    for position, column in columns.items():
        strings, others = Counter[str](), Counter[str]()
        for value in column:
            (strings if isinstance(value, str) else others)[_text(value)] += 1
        if others:
            usual = (text for text, count in strings.items() if count >= others[text])
            mixed[position] = sorted(t for t in usual if t in _ERRORS or _value(t) is not None)
    return mixed


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    sheets = _sheets(path)
    first: tuple[list[list[Any]], bool] = next(iter(sheets.values()), ([], True))
    cells, _ = sheets.get(schema.style.get("sheet", ""), first)
    # A workbook does not store the empty cells that end its rows.
    cells = [row + [""] * (len(schema.columns) - len(row)) for row in cells]
    return _grid(engine, path, cells).styled(**(schema.style | {"trailing": False}))


def _typing(schema: SourceSchema, at: int) -> Callable[[str], Any]:
    """From a cell in this column, counted from 0, to its value, or to None if it is a string."""
    style, name = schema.style, schema.columns[at] if at < len(schema.columns) else None
    position = str(style.get("positions", {}).get(name or "", _WHOLE_SHEET))
    mixed = style.get("mixed", {}) if style.get("type") == "xlsx" else {}
    if position in mixed:
        strings: Collection[str] = set(mixed[position])
        return cache(lambda t: None if t in strings else t if t in _ERRORS else _value(t))
    # Workbooks that were loaded before `mixed` was recorded have `typed` for the whole sheet.
    is_count = not at and style.get("counted")
    if is_count or style.get("typed") or (name and schema.types[at] != "VARCHAR"):
        return cache(lambda text: None if _LONG_NUMBER.fullmatch(text) else _value(text))
    return lambda text: None


def write(rows: Rows, path: Path) -> None:
    schema = rows.schema
    header, table = framed(rows)
    count, [width] = table.count(), step("formats/files/baskets:widest", table).column()
    if count + bool(header) > _MOST_ROWS or width > _MOST_COLUMNS:
        raise InputError(
            f"A worksheet holds {_MOST_ROWS:,} rows of {_MOST_COLUMNS:,} columns, and these are "
            f"{count:,} of {width:,}. Write .csv or .parquet."
        )
    typings = [_typing(schema, at) for at in range(width)]
    book = xlsxwriter.Workbook(path, {"tmpdir": path.parent})
    # A fixed date, so that the same rows give the same bytes.
    book.set_properties({"created": datetime(2000, 1, 1)})
    formats = {
        (kind, is_fine): book.add_format({"num_format": code + ".000" * is_fine})
        for kind, code in _FORMATS.items()
        for is_fine in (False, True)
    }
    page = book.add_worksheet(re.sub(r"[][:*?/\\']", " ", schema.style.get("sheet", ""))[:31])
    for at, name in enumerate(header or ()):
        page.write_string(0, at, name)
    widths: dict[int, int] = {}
    all_rows = step("formats/files/grid:head", table, most=2**62).column()
    for row, cells in enumerate(all_rows, bool(header)):
        for at, text in enumerate(cells):
            if text and len(text) > _LONGEST_CELL:
                raise InputError(f"A cell holds at most {_LONGEST_CELL:,} characters. Write .csv.")
            if (value := typings[at](text) if text else None) is None:
                # `write` would make a formula of `=1+1`. An empty row needs cells to exist.
                if text or not any(cells):
                    page.write_string(row, at, text or "")
            elif text in _ERRORS:
                page.write_formula(row, at, f"={text}", value=text)
            elif isinstance(value, float):
                page.write_number(row, at, value)
            else:
                page.write(row, at, value, formats.get((type(value), "." in text)))
                widths[at] = max(widths.get(at, 9), len(text) + 1)
    # Excel shows a date as #### in a column that is too narrow for it.
    for at, characters in widths.items():
        page.set_column(at, at, characters)
    # A release shows all that it holds: a hidden column is in it only because --keep named it.
    if schema.style.get("restored"):
        for row in skipped.hidden_rows(rows):
            page.set_row(row, options={"hidden": True})
        for at in map(schema.columns.index, schema.hidden_columns):
            page.set_column(at, at, widths.get(at), options={"hidden": True})
    book.close()
