"""SPMF's basket files: numbers in the lines, and `@ITEM=1=apple` lines that name them."""

import re
from pathlib import Path

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.files import skipped
from ppdm_sql.formats.files.grid import Grid, step
from ppdm_sql.formats.files.text import Text, write_lines
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

OPTIONS = ("encoding",)

_MARK = "@CONVERTED_FROM_TEXT"


def has_names(text: Text) -> bool:
    return bool(re.search(rf"(?:^|[\r\n])[ \t]*(?:{_MARK}|@ITEM=\d+=)", text.head))


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    return parse(engine, Text.scan(path, loading.encoding))


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    return parse(engine, Text.scan(path, schema.style.get("encoding")))


def parse(engine: LocalEngine, text: Text) -> Grid:
    lines = text.lines(engine)
    names = step("formats/files/spmf:names", lines).store()
    for (number,) in step("formats/files/spmf:conflict", names).rows():
        raise InputError(f"{text.path} gives item {number} two names. Remove one @ITEM line.")
    table = step("formats/files/spmf:baskets", lines, names=names).store()
    numbers = {name: number for number, name in names.rows()}
    style = text.style | {"type": "spmf", "numbers": numbers}
    style |= skipped.comment_lines(lines, comment="[#%]", data=r"[^@#%\s]", start=0)
    return Grid(str(text.path), table, style, columns=(), listed="items")


def _numbers(rows: Rows) -> tuple[dict[str, int], Table]:
    """Each label's number, also as a table. A label keeps its number, or is its own."""
    if rows.schema.layout.has_columns:
        raise InputError(f"An SPMF file holds baskets, not the {rows.schema.layout} layout.")
    labels = step("formats/files/spmf:labels", rows.table).column()
    known = rows.schema.style.get("numbers", {})
    numbers = {label: known[label] for label in labels if label in known}
    taken = set(known.values())
    bare = {n: int(n) for n in labels if re.fullmatch(r"0|[1-9][0-9]{0,8}", n) and n not in known}
    numbers |= {label: number for label, number in bare.items() if number not in taken}
    fresh = [label for label in labels if label not in numbers]
    start = max([0, *taken, *numbers.values()]) + 1
    numbers |= {label: number for number, label in enumerate(fresh, start)}
    return numbers, rows.engine.put({"label": "VARCHAR", "number": "BIGINT"}, numbers.items())


def order(rows: Rows) -> Table | None:
    """(row, items, places) for the baskets that SPMF would misread: it needs rising numbers.

    `items` are the sorted labels, and `places` gives each of the row's cells its place among them.
    """
    found = step("formats/files/spmf:order", rows.table, numbers=_numbers(rows)[1]).store()
    return None if found.is_empty() else found


def in_order(rows: Rows, order: Table) -> Rows:
    return rows.holding(step("formats/files/spmf:in_order", rows.table, order=order).store())


def as_before(rows: Rows, order: Table) -> Rows:
    return rows.holding(step("formats/files/spmf:as_before", rows.table, order=order).store())


def write(rows: Rows, path: Path) -> None:
    numbers, table = _numbers(rows)
    # Only the labels in use are declared: the header must not keep one that was hidden.
    declared = [
        f"@ITEM={number}={label}"
        for label, number in sorted(numbers.items(), key=lambda pair: pair[1])
        if label != str(number) or label in rows.schema.style.get("numbers", {})
    ]
    for label in numbers:
        if re.search(r"[\r\n]", label):
            raise InputError(f"An SPMF file cannot hold the line break in {label!r}. Write .csv.")
    lines = step("formats/files/spmf:lines", rows.table, numbers=table)
    comments = skipped.texts_to_restore(rows.schema, "numbers" in rows.schema.style)
    write_lines(path, lines, rows.schema.style, [_MARK, *declared], comments)
