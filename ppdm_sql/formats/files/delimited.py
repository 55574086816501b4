"""CSV, TSV and space-separated files.

DuckDB reads them. Python's `csv` takes over for quoted files that DuckDB's reader would misread or
refuse: other encodings, mixed line ends, spaces before fields, and quotes that are left open at the
end of a line, after which that reader drops the rest of a ragged file without an error.
"""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate, islice
from pathlib import Path

import duckdb

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.formats.files import dialect, non_data, skipped, spmf
from ppdm_sql.formats.files.baskets import data_rows
from ppdm_sql.formats.files.grid import NUMBER, Cells, Grid, held, put_rows, step
from ppdm_sql.formats.files.kinds import extension
from ppdm_sql.formats.files.text import FALSE_SPACES, LONGEST_LINE, Text, opened, write_lines
from ppdm_sql.formats.packed import Packed
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.layouts import TABLE
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.model.style import Quoting, Style

OPTIONS = ("separator", "encoding", "header", "skip_first", "skip_last")

# Excel's `sep=;` line, and the fence of a Markdown code block.
_MARKUP = re.compile(r'(?:(?:"?sep=(.)"?[,;]*|```\w*)?(?:\r\n|\r|\n))*')
_FENCE = "```"
# The second and third rows of Orange's header. A type may also be a list of values.
_ORANGE_TYPE = re.compile(r"d|discrete|c|continuous|s|string|text|t|time")
_ORANGE_ROLE = re.compile(r"(?:(?:c|class|m|meta|i|ignore|w|weight|\S+=\S+)(?: |$))*")
_STRAY_NULS = 3
_WIDEST_FOR_DUCKDB = 256
_UNWRITABLE = "ppdm cannot write: "

csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_LINE))


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    text = Text.scan(path, loading.encoding)
    if spmf.has_names(text):
        if (
            loading.separator
            or loading.header is not None
            or loading.skip_first
            or loading.skip_last
        ):
            raise InputError(
                f"{path} is an SPMF file, so --separator, --header, "
                "--skip-first and --skip-last do not apply. Leave them out."
            )
        return spmf.parse(engine, text)
    if text.nuls > _STRAY_NULS:
        raise InputError(
            f"{path} is damaged or is not text: it holds {text.nuls:,} NUL bytes. "
            "If it is UTF-16, add --encoding utf-16-le."
        )
    if text.nuls:
        notice(f"{path} holds {counted(text.nuls, 'NUL byte')}, kept as part of a value.")
    markup = _MARKUP.match(text.head)
    assert markup
    head = text.head[markup.end() :]
    lines = dialect.bare_lines(head)
    lines = lines[non_data.comments(lines) :] or lines
    if named := loading.separator or markup[1]:
        separator = dialect.named_separator(named)
    else:
        separator = dialect.find_separator(text, lines, extension(path))
    spaced = dialect.is_spaced(lines, separator)
    style = text.style | {"separator": separator, "spaced": spaced}
    if '"' in text.marks:
        style |= dialect.find_quoting(head, separator, spaced)
        spaced = spaced or _has_space_before_quote(text, separator)
    blocks = re.split(r"(?:\r\n|\r(?!\n)|\n){2,}", text.head.strip("\r\n"), maxsplit=3)[:-1]
    grid = replace(
        _parse(engine, text, separator, spaced).styled(**style),
        gaps=tuple(accumulate(len(block.splitlines()) for block in blocks)),
    )
    if separator == " " and not text.marks.isdisjoint(FALSE_SPACES):
        _refuse_false_spaces(grid)
    grid = grid.without(range(1, len(re.findall(r"[^\r\n]+", markup[0])) + 1))
    if _FENCE in markup[0]:
        grid = grid.without(n for n, row in non_data.tail(grid, 1).items() if held(row) == [_FENCE])
    # Markup has no cells, so it is restored only to a text file with the same separator.
    grid = replace(grid, skipped={origin: [] for origin in grid.skipped})
    return _orange(grid, loading) if extension(path) == ".tab" else grid


def _refuse_false_spaces(grid: Grid) -> None:
    """A recipient would see several items where one label is counted."""
    slots = {"space": f"[{FALSE_SPACES}]+"}
    for row, label in step("formats/files/delimited:run_together", grid.table, **slots).rows():
        raise InputError(
            f"{grid.name}, {grid.place(row)}: {label[:40]!r} looks like several items, but a "
            "no-break or fullwidth space joins them. Put a plain space there or, if it is one "
            "item, an underscore."
        )


def _orange(grid: Grid, loading: Loading) -> Grid:
    """Orange's tables have a row of types and a row of roles below the columns' names."""
    if len(grid.head) < 3 or loading.header is False or loading.skip_first is not None:
        return grid
    types, roles = held(grid.head[1]), held(grid.head[2])
    named = [kind for kind in types if _ORANGE_TYPE.fullmatch(kind)]
    if not named or any(" " not in kind for kind in types if kind not in named):
        return grid
    rows = [2, 3] if all(map(_ORANGE_ROLE.fullmatch, roles)) else [2]
    return replace(grid.without(rows).styled(header=True), layout=TABLE, missing="?")


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    style = dialect.for_output(schema.style, extension(path), not schema.layout.has_columns)
    text = Text.scan(path, style.get("encoding"))
    separator = style["separator"]
    if "wrapped" not in style:
        separator = dialect.separator_now(dialect.bare_lines(text.head), separator)
    return _parse(engine, text, separator, style.get("spaced", False)).styled(**style)


def _has_space_before_quote(text: Text, separator: str) -> bool:
    """Whether someone typed `a, "b, c"`, where a strict reader would not see the quotes."""
    typed = re.compile(rf'(?:^|{re.escape(separator)}) +"')
    with opened(text.path, text.encoding) as file:
        suspects = (line for line in file if ' "' in line)
        return any(typed.search(bare) for line in suspects for bare in dialect.bare_lines(line))


def _parse(engine: LocalEngine, text: Text, separator: str, spaced: bool) -> Grid:
    skips_spaces = spaced or separator == " "
    table: Table | None = None
    if '"' not in text.marks:
        line = Sql("line")
        if separator == " ":
            line = engine.compose("formats/files/delimited:single_spaced")
        elif spaced:
            line = engine.compose("formats/files/delimited:unspaced", separator=separator)
        texts = step("formats/files/delimited:packed_lines", text.lines(engine), line=line)
        table = Packed.of(texts, separator)
    elif text.is_plain and not skips_spaces and not text.nuls:
        table = _unquoted(engine, text, separator)
    records = partial(_records, text, separator, skips_spaces)

    def lines(origins: Collection[int]) -> dict[int, tuple[int, str]]:
        return _lines(text, islice(records(), max(origins) + 1), set(origins))

    table = table or put_rows(engine, (cells for _, _, cells in records()))
    return Grid(str(text.path), table, {"type": "text"}, lines=lines)


def _unquoted(engine: LocalEngine, text: Text, separator: str) -> Table | None:
    """The rows as DuckDB's reader gives them, or None unless each line is one sound row."""
    mark = rf"\x{{{ord(separator):x}}}"
    field = f'(?:"(?:[^"]|"")*"| *(?:[^" {mark}][^{mark}]*)?)'
    slots = {"separator": separator, "record": f"{field}(?:{mark}{field})*"}
    [(count, width, are_closed)] = step(
        "formats/files/delimited:shape", text.lines(engine), **slots
    ).rows()
    if are_closed and width <= _WIDEST_FOR_DUCKDB:
        columns = {f"field{at}": "VARCHAR" for at in range(width + 1)}
        with suppress(duckdb.InvalidInputException):
            table = text.by_duckdb(
                engine, "formats/files/delimited:unquoted", separator=separator, columns=columns
            )
            return step("formats/files/grid:in_order", table) if table.count() == count else None
    return None


def _records(text: Text, separator: str, spaced: bool) -> Iterator[tuple[int, int, Cells]]:
    """Each record that is not an empty line, with its first and last lines' numbers."""
    with opened(text.path, text.encoding) as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=spaced, strict=True)
        line = 1
        try:
            for cells in reader:
                if cells:
                    yield line, reader.line_num, cells
                line = reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"{text.path}, line {line:,}: a quote opens a field and does not close at its "
                'end. Close it, and write a quote inside a quoted field twice ("").'
            ) from None


def _lines(
    text: Text, records: Iterator[tuple[int, int, Cells]], wanted: set[int]
) -> dict[int, tuple[int, str]]:
    """Each wanted record's line number, and its text with the empty lines beside it."""
    spans: dict[int, tuple[int, int, int]] = {}
    end = 0
    for origin, (first, last, _) in enumerate(records, 1):
        if origin - 1 in spans:
            spans[origin - 1], end = (*spans[origin - 1][:2], first - 1), first - 1
        if origin in wanted:
            spans[origin] = first, end, last
        end = last
    found, at = {}, 0
    with opened(text.path, text.encoding) as file:
        for origin, (first, start, stop) in spans.items():
            lines, at = "".join(islice(file, start - at, stop - at)), stop
            found[origin] = first, lines.removesuffix("\n").removesuffix("\r")
    return found


def write(rows: Rows, path: Path) -> None:
    engine, schema = rows.engine.local, rows.schema
    style = dialect.for_output(schema.style, extension(path), not schema.layout.has_columns)
    header, table = data_rows(replace(rows, schema=replace(schema, style=style)))

    def joined(cells: list[Cells], quoting: Quoting | None) -> list[str]:
        lines = _joined(put_rows(engine, cells), style, quoting, False).rows() if cells else []
        return [line for _, line in sorted(lines)]

    opening = joined([header] if header else [], style.get("header_quoting"))
    others = skipped.texts_to_restore(schema, style["separator"] == schema.style.get("separator"))
    placed = dict(skipped.to_restore(schema))
    rest = {n: row["cells"] for n, row in placed.items() if row["cells"] and n not in others}
    others |= zip(rest, joined(list(rest.values()), style.get("quoting")), strict=True)
    # Tools that read space-separated baskets know no quotes, unless the source had them.
    words = not schema.layout.has_columns and style["separator"] == " " and "quoting" not in style
    lines = _joined(table, style, style.get("quoting"), words)
    try:
        write_lines(path, lines, style, opening, others)
    except duckdb.InvalidInputException as fault:
        _, ours, label = str(fault).partition(_UNWRITABLE)
        if not ours:
            raise
        raise InputError(
            f"The label {label!r} holds white space, so it cannot stand in a space-separated "
            "file. Write a .csv file."
        ) from None


def _joined(table: Table, style: Style, quoting: Quoting | None, words: bool) -> Table:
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
