"""SPMF's basket files: numbers in the lines, and `@ITEM=1=apple` lines that name them."""

import re
from pathlib import Path

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.files.grid import Grid, put_rows, step
from ppdm_sql.formats.files.text import Text, write_lines
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

_MARK = "@CONVERTED_FROM_TEXT"


def has_names(text: Text) -> bool:
    return bool(re.search(rf"(?:^|[\r\n])[ \t]*(?:{_MARK}|@ITEM=\d+=)", text.head))


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    return parse(engine, Text.scan(path, loading.encoding))


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    return parse(engine, Text.scan(path, schema.style.get("encoding")))


def parse(engine: LocalEngine, text: Text) -> Grid:
    lines = text.lines(engine)
    names = step("formats/files/spmf:spmf_names", lines).store()
    for (number,) in step("formats/files/spmf:spmf_conflict", names).rows():
        raise InputError(f"{text.path} gives item {number} two names. Remove one @ITEM line.")
    table = step("formats/files/spmf:spmf_baskets", lines, names=names).store()
    numbers = {name: number for number, name in names.rows()}
    style = text.style | {"type": "spmf", "numbers": numbers}
    return Grid(str(text.path), table, style, columns=(), listed="items")


def write(rows: Rows, path: Path) -> None:
    if rows.schema.layout != "baskets":
        raise InputError(f"An SPMF file holds baskets, not the {rows.schema.layout} layout.")
    labels = [label for (label,) in step("formats/files/spmf:labels", rows.table).rows()]
    for label in labels:
        if re.search(r"[\r\n]", label):
            raise InputError(f"An SPMF file cannot hold the line break in {label!r}. Write .csv.")
    # Only the labels in use are declared: the header must not keep one that was hidden.
    known: dict[str, int] = rows.schema.style.get("numbers", {})
    numbers = {label: known[label] for label in labels if label in known}
    taken = set(known.values())
    bare = {n: int(n) for n in labels if re.fullmatch(r"0|[1-9][0-9]{0,8}", n) and n not in known}
    numbers |= {label: number for label, number in bare.items() if number not in taken}
    fresh = [label for label in labels if label not in numbers]
    start = max([0, *taken, *numbers.values()]) + 1
    numbers |= {label: number for number, label in enumerate(fresh, start)}
    declared = [
        f"@ITEM={number}={label}"
        for label, number in sorted(numbers.items(), key=lambda pair: pair[1])
        if label != str(number) or label in known
    ]
    codes = put_rows(rows.engine.local, ([label, str(n)] for label, n in numbers.items()))
    lines = step("formats/files/spmf:spmf_lines", rows.table, codes=codes)
    write_lines(path, lines, rows.schema.style, [_MARK, *declared])
