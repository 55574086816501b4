"""CSV, TSV and space-separated files.

DuckDB splits the lines that have no quotes. The others go through Python's `csv`, which unlike
DuckDB's reader takes rows of any width and keeps an empty field apart from a missing one.
"""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import duckdb

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.formats.files import dialect, spmf
from ppdm_sql.formats.files.baskets import framed
from ppdm_sql.formats.files.grid import NUMBER, Grid, put_rows, step
from ppdm_sql.formats.files.kinds import extension
from ppdm_sql.formats.files.text import LONGEST_LINE, Text, opened, write_lines
from ppdm_sql.formats.packed import Packed
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

# Excel's `sep=;` line, comments, and the fence of a Markdown code block.
_OPENING = re.compile(r'(?:(?:"?sep=(.)"?[,;]*|[#%](?: [^\r\n]*)?|```\w*)?(?:\r\n|\r|\n))*')
_FENCE = "```"
_STRAY_NULS = 3
_UNWRITABLE = "ppdm cannot write: "

csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_LINE))


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    text = Text.scan(path, loading.encoding)
    if spmf.has_names(text):
        return spmf.parse(engine, text)
    if text.nuls > _STRAY_NULS:
        raise InputError(
            f"{path} is damaged or is not text: it holds {text.nuls:,} NUL bytes. "
            "If it is UTF-16, add --encoding utf-16-le."
        )
    if text.nuls:
        notice(f"{path} holds {counted(text.nuls, 'NUL byte')}, kept as part of a value.")
    opening = _OPENING.match(text.head)
    assert opening
    skip = len(re.findall(r"[^\r\n]+", opening[0]))
    if skip > bool(opening[1]):
        notice(f"Skipped {counted(skip - bool(opening[1]), 'comment line')} at the top of {path}.")
    head = text.head[opening.end() :]
    lines = dialect.bare_lines(head)
    if named := loading.separator or opening[1]:
        separator = dialect.named_separator(named)
    else:
        separator = dialect.find_separator(str(path), lines, extension(path))
    spaced = dialect.is_spaced(lines, separator)
    style = text.style | {"separator": separator, "spaced": spaced}
    if text.quoted:
        style |= dialect.find_quoting(head, separator, spaced)
        spaced = spaced or _has_space_before_quote(text, separator)
    grid = _parse(engine, text, separator, spaced, skip).styled(**style)
    if _FENCE in opening[0]:
        last = grid.table.count()
        if step("formats/files/delimited:between", grid.table, first=last, last=last).rows() == [
            (last, [_FENCE])
        ]:
            grid = replace(
                grid, table=step("formats/files/delimited:before", grid.table, first=last)
            )
    blocks = re.split(r"(?:\r\n|\r(?!\n)|\n){2,}", head.rstrip(), maxsplit=2)[:-1]
    return replace(grid, gaps=tuple(accumulate(len(block.splitlines()) for block in blocks)))


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    style = dialect.for_output(schema.style, extension(path), schema.layout == "baskets")
    text = Text.scan(path, style.get("encoding"))
    separator = dialect.separator_now(dialect.bare_lines(text.head), style["separator"])
    return _parse(engine, text, separator, bool(style.get("spaced")), 0).styled(**style)


def _has_space_before_quote(text: Text, separator: str) -> bool:
    """Whether someone typed `a, "b, c"`, where a strict reader would not see the quotes."""
    mark = re.escape(separator)
    typed = re.compile(rf'(?:^|{mark}) +"')
    with opened(text.path, text.encoding) as file:
        suspects = (line for line in file if ' "' in line)
        return any(typed.search(bare) for line in suspects for bare in dialect.bare_lines(line))


def _parse(engine: LocalEngine, text: Text, separator: str, spaced: bool, skip: int) -> Grid:
    def records() -> Iterator[tuple[int, list[str]]]:
        return _records(text, separator, spaced or separator == " ", skip)

    def place(row: int) -> str:
        return f"line {next(islice(records(), row - 1, None))[0]:,}"

    table: Table | None = None
    if not text.quoted or (separator != " " and text.head.count('"') < text.head.count("\n")):
        lines = text.lines(engine)
        line = Sql("line")
        if separator == " " or spaced:
            tidy = (
                "formats/files/delimited:single_spaced"
                if separator == " "
                else "formats/files/delimited:unspaced"
            )
            line = engine.compose(tidy, separator=separator)
        texts = engine.view(
            "formats/files/delimited:packed_lines", lines=lines, line=line, skip=skip
        )
        table = Packed.of(texts, separator)
        if text.quoted:
            table = _patched(
                table,
                step("formats/files/delimited:quoted_lines", lines, skip=skip),
                separator,
                spaced,
            )
    table = table or put_rows(engine, (cells for _, cells in records()))
    return Grid(str(text.path), table, {"type": "text"}, place=place)


def _patched(table: Table, quoted: Table, separator: str, spaced: bool) -> Table | None:
    """The rows with their few quoted lines parsed, or None if one is not a whole record."""
    lines = [line for _, line in sorted(quoted.rows())]
    try:
        records = list(csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True))
    except csv.Error:
        return None
    if len(records) != len(lines):
        return None
    parsed = put_rows(table.engine.local, records)
    return step("formats/files/delimited:patched", table, quoted=quoted, parsed=parsed).store()


def _records(
    text: Text, separator: str, spaced: bool, skip: int
) -> Iterator[tuple[int, list[str]]]:
    """Each record that is not an empty line, with the line on which it starts."""
    with opened(text.path, text.encoding) as file:
        skipped = 0
        while skip:
            skipped += 1
            skip -= bool(file.readline().strip("\r\n"))
        reader = csv.reader(file, delimiter=separator, skipinitialspace=spaced, strict=True)
        line = skipped + 1
        try:
            for cells in reader:
                if cells:
                    yield line, cells
                line = skipped + reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"{text.path}, line {line:,}: a quote opens a field and does not close at its "
                'end. Close it, and write a quote inside a quoted field twice ("").'
            ) from None


def write(rows: Rows, path: Path) -> None:
    engine, baskets = rows.engine.local, rows.schema.layout == "baskets"
    style = dialect.for_output(rows.schema.style, extension(path), baskets)
    header, table = framed(replace(rows, schema=replace(rows.schema, style=style)))
    opening = []
    if header is not None:
        titles = _joined(put_rows(engine, [header]), style, style.get("header_quoting"), False)
        opening = [line for _, line in titles.rows()]
    # Tools that read space-separated baskets know no quotes, unless the source had them.
    words = baskets and style["separator"] == " " and "quoting" not in style
    try:
        write_lines(path, _joined(table, style, style.get("quoting"), words), style, opening)
    except duckdb.InvalidInputException as fault:
        _, ours, label = str(fault).partition(_UNWRITABLE)
        if not ours:
            raise
        raise InputError(
            f"The label {label!r} holds white space, so it cannot stand in a space-separated "
            "file. Write a .csv file."
        ) from None


def _joined(table: Table, style: Mapping[str, Any], quoting: str | None, words: bool) -> Table:
    separator, spaced = style["separator"], bool(style.get("spaced"))
    suspect = r'["\r\n\x{feff}]'
    special = rf"{suspect}|\x{{{ord(separator):x}}}"
    if separator == " ":
        suspect, special = (
            r'["\r\n\t\x{feff}]' + ("" if words else "|^ | $|  "),
            special + r"|\t|^$",
        )
    if spaced:
        special += "|^ "
    joint = separator + " " * spaced
    engine, cells = table.engine, Sql("cells")
    splits_back = engine.compose("formats/files/delimited:splits_back", separator=separator)
    if isinstance(table, Packed) and table.separator == separator:
        cells, splits_back, table = table.cells, Sql("true"), table.texts
    return engine.view(
        "formats/files/delimited:joined",
        source=table,
        cells=cells,
        splits_back=splits_back,
        separator=separator,
        joint=joint,
        trailing=separator if style.get("trailing") else "",
        plain=quoting in (None, "needed") and not spaced,
        suspect=suspect,
        special="" if quoting == "all" else special,
        lone=r"[,;\t]|^\s*$",
        text=quoting == "text",
        number=NUMBER.pattern,
        words=words,
        unwritable=_UNWRITABLE,
    )
