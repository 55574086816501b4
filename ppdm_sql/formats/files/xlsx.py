"""Workbooks. Calamine reads them and XlsxWriter writes them."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import xlsxwriter
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.files.baskets import framed
from ppdm_sql.formats.files.columns import LONGEST_TITLE
from ppdm_sql.formats.files.grid import NUMBER, Grid, held, put_rows, step
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

OPTIONS = ("sheet", "header", "skip_first", "skip_last")

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}
_MOMENTS: dict[str, Callable[[str], Any]] = {
    r"(19[1-9]|[2-9]\d\d)\d-\d\d-\d\d": date.fromisoformat,
    r"(19[1-9]|[2-9]\d\d)\d-\d\d-\d\d (?!00:00:00)\d\d:\d\d:\d\d": datetime.fromisoformat,
    r"\d\d:\d\d:\d\d": time.fromisoformat,
}


def _text(value: Any) -> str:
    """A cell's value as text. A workbook has only doubles, so whole ones lose their `.0`."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return str(value)


def _value(text: str) -> Any:
    """The number, date or truth value that reads back as this text, else the text."""
    if text in ("true", "false"):
        return text == "true"
    if NUMBER.fullmatch(text):
        return number if _text(number := float(f"{float(text):.16g}")) == text else text
    for pattern, parse in _MOMENTS.items():
        if re.fullmatch(pattern, text):
            with suppress(ValueError):
                return parse(text)
    return text


def _cells(sheet: CalamineSheet) -> list[list[Any]]:
    """A cell that is merged over several rows, such as a receipt's number, counts in each."""
    cells: list[list[Any]] = sheet.to_python(skip_empty_area=False)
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
    typed = any(not isinstance(value, str) for row in cells for value in row)
    return _grid(engine, path, cells).styled(sheet=names[0], typed=typed)


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    sheets = _sheets(path)
    first: tuple[list[list[Any]], bool] = next(iter(sheets.values()), ([], True))
    cells, _ = sheets.get(schema.style.get("sheet", ""), first)
    # A workbook does not store the empty cells that end its rows.
    cells = [row + [""] * (len(schema.columns) - len(row)) for row in cells]
    return _grid(engine, path, cells).styled(**{**schema.style, "trailing": False})


def write(rows: Rows, path: Path) -> None:
    schema = rows.schema
    header, table = framed(rows)
    count, [width] = table.count(), step("formats/files/baskets:widest", table).column()
    if count + bool(header) > _MOST_ROWS or width > _MOST_COLUMNS:
        raise InputError(
            f"A worksheet holds {_MOST_ROWS:,} rows of {_MOST_COLUMNS:,} columns, and these are "
            f"{count:,} of {width:,}. Write .csv or .parquet."
        )
    typed = [bool(schema.style.get("typed"))] * width
    for at, kind in enumerate(schema.types[:width]):
        typed[at] |= kind != "VARCHAR"
    if not schema.layout.has_columns and schema.style.get("counted") and width:
        typed[0] = True
    book = xlsxwriter.Workbook(path, {"tmpdir": path.parent})
    # A fixed date, so that the same rows give the same bytes.
    book.set_properties({"created": datetime(2000, 1, 1)})
    formats = {kind: book.add_format({"num_format": code}) for kind, code in _FORMATS.items()}
    page = book.add_worksheet(re.sub(r"[][:*?/\\']", " ", schema.style.get("sheet", ""))[:31])
    for at, name in enumerate(header or ()):
        page.write_string(0, at, name)
    for row, (cells,) in enumerate(
        step("formats/files/grid:head", table, most=2**62).rows(), bool(header)
    ):
        for at, text in enumerate(cells):
            if text and len(text) > _LONGEST_CELL:
                raise InputError(f"A cell holds at most {_LONGEST_CELL:,} characters. Write .csv.")
            value = _value(text) if text and typed[at] else text
            if value is not None and not isinstance(value, str):
                page.write(row, at, value, formats.get(type(value)))
            elif value or not any(cells):
                # `write` would make a formula of `=1+1`. An empty row needs cells to exist.
                page.write_string(row, at, value or "")
    book.close()
