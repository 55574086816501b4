"""Files of patterns: typed by hand, saved from a spreadsheet, or written by a miner.

A pattern that is skipped or misread ships a secret, so whatever is unclear is an error.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ppdm_sql.formats.files.grid import held
from ppdm_sql.formats.files.text import read_text
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.patterns import Pattern

Entry = tuple[str, Callable[[], Pattern]]

_COMMENT = re.compile(r"#+(\s|[,;]*$)")
_SEPARATOR_LINE = re.compile(r'"?sep=[,;|]?"?[,;]*')
CELL = re.compile(r'"((?:[^"]|"")*)"')
PADDING = ",;\t "
_ARROW = re.compile(r"\s(?:==?>|--?>|\u2192|\u21d2)\s")
_SIDES = (("antecedent", "consequent"), ("antecedents", "consequents"), ("lhs", "rhs"))
_WHOLES = ("items", "itemsets", "itemset", "rules", "rule", "pattern", "patterns")
_MEASURES = {"support", "count", "confidence"}
# What R prints for `inspect(rules)`: a row number, the sets, then the measures.
_INSPECTED = re.compile(r"(?:\[\d+\]|\d+)\s+(\{.*\})(?:\s+(?:[-+.\de]+|NA|NaN|Inf))*")
_INSPECTED_HEADER = re.compile(r"(lhs\s+rhs|items)(\s+support\b[\w\s]*)?")
_PYTHON_SET = re.compile(r"frozenset\((\{.*\})\)", re.DOTALL)


def read_patterns(path: Path) -> list[Pattern]:
    text = read_text(path)
    is_json = re.match(r'\s*(\[\s*[\]{"]|\{\s*"\w+"\s*:)', text)
    patterns = []
    for place, parse in _from_json(path, text) if is_json else _from_lines(path, text):
        try:
            patterns.append(parse())
        except InputError as fault:
            raise InputError(f"{path}, {place}: {fault}") from None
    if not patterns:
        raise InputError(f"{path} holds no pattern. Write one a line, such as 'tea, jam => bread'.")
    return patterns


def _from_json(path: Path, text: str) -> Iterator[Entry]:
    try:
        lines = text.lstrip().startswith("{")
        entries = [json.loads(n) for n in held(text.split("\n"))] if lines else json.loads(text)
    except (ValueError, RecursionError) as fault:
        raise InputError(f"{path} is not valid JSON: {fault}.") from None
    for number, entry in enumerate(entries, 1):
        yield f"entry {number}", partial(_from_record, entry)


def _from_record(entry: Any) -> Pattern:
    if isinstance(entry, str):
        return Pattern.parse(entry)
    fields = entry if isinstance(entry, dict) else {}
    is_rule = "antecedent" in fields or "consequent" in fields
    sides = [fields.get(key) for key in (_SIDES[0] if is_rule else ("items",))]
    labels = [
        tuple(str(label).strip() for label in side)
        for side in sides
        if isinstance(side, list) and side and all(type(label) in (str, int) for label in side)
    ]
    if len(labels) < len(sides) or not all(map(all, labels)):
        raise InputError(
            'Each entry needs lists of labels in "antecedent" and "consequent", or in "items".'
        )
    return Pattern(labels[0] if is_rule else (), labels[-1])


def written_lines(text: str) -> dict[int, str]:
    """The lines by their numbers, without empty ones, comments and Excel's `sep=;`."""
    lines = {number: line.strip() for number, line in enumerate(text.split("\n"), 1)}
    return {
        number: line
        for number, line in lines.items()
        if line.strip(PADDING)
        and not _COMMENT.match(line)
        and not (number == 1 and _SEPARATOR_LINE.fullmatch(line))
    }


def _from_lines(path: Path, text: str) -> Iterator[Entry]:
    lines = written_lines(text)
    if not lines:
        return
    start, first = next(iter(lines.items()))
    if header := _header(text.split("\n")[start - 1]):
        yield from _from_table(path, text.split("\n", start)[start:], start, *header)
        return
    inspected = bool(_INSPECTED_HEADER.fullmatch(first)) and first != "items"
    patterns = _out_of_cells(path, list(lines.values()))
    for number, line in list(zip(lines, patterns, strict=True))[inspected:]:
        if not _COMMENT.match(line):
            yield f"line {number}", partial(_from_line, line)


def _out_of_cells(path: Path, lines: list[str]) -> list[str]:
    """The lines without the padding and the quotes that a spreadsheet puts around its cells.

    Quotes around a whole line may also mark one label. A spreadsheet would have quoted every
    line that holds a comma, so one that is bare shows that the file was typed.
    """
    saved = path.suffix.lower() in (".csv", ".tsv")
    if saved or all(line.endswith(tuple(PADDING)) for line in lines):
        lines = [line.rstrip(PADDING) for line in lines]
    cells = [CELL.fullmatch(line) for line in lines]
    typed = any("," in line for line, cell in zip(lines, cells, strict=True) if not cell)
    saved = not typed and (saved or any(cell and _ARROW.search(cell[1]) for cell in cells))

    def is_cell(text: str) -> bool:
        several = "," in text or bool(_ARROW.search(text))
        # `"# 1"` is how a label that looks like a comment is printed.
        return (saved and (several or not text.startswith("#"))) or (several and '""' in text)

    return [
        cell[1].replace('""', '"') if cell and is_cell(cell[1]) else line
        for line, cell in zip(lines, cells, strict=True)
    ]


def _from_line(line: str) -> Pattern:
    if printed := _INSPECTED.fullmatch(line):
        line = printed[1]
    items, measured, _ = line.partition("#SUP:")
    if measured and not re.search(r'[,"{]| => ', items):
        # SPMF puts spaces between items.
        sides = re.split(r"\s==>\s", items, maxsplit=1)
        return _from_record(
            dict(zip(_SIDES[0], map(str.split, sides), strict=False))
            if len(sides) == 2
            else {"items": items.split()}
        )
    return Pattern.parse(line)


def _header(line: str) -> tuple[str, list[int], int] | None:
    """The separator, the pattern's columns and the width, if the line heads a miner's table."""
    for separator in ",;\t ":
        cells = next(csv.reader([line[:10_000]], delimiter=separator), [])
        names = [name.strip().lower() for name in cells]
        measured = bool(_MEASURES & set(names))
        if separator == " " and '"' not in line:
            break
        for sides in _SIDES:
            if set(sides) <= set(names):
                return separator, [names.index(side) for side in sides], len(names)
        for whole in _WHOLES:
            if whole in names and measured:
                return separator, [names.index(whole)], len(names)
    return None


def _from_table(
    path: Path, body: list[str], start: int, separator: str, places: list[int], width: int
) -> Iterator[Entry]:
    reader = csv.reader(
        io.StringIO("".join(body)), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        for cells in reader:
            place = f"line {start + reader.line_num}"
            if not held(cells) or (len(held(cells)) == 1 and _COMMENT.match(cells[0])):
                continue
            # R's write() gives the column of row numbers no name.
            if len(cells) == width + 1 and cells[0].isdecimal() and cells[1].startswith("{"):
                cells = cells[1:]
            if len(cells) <= max(places) or held(cells[width:]) or len(cells) < width:
                raise InputError(
                    f"{path}, {place} has {len(cells)} fields where the header has {width}. "
                    "Put double quotes around a list of labels."
                )
            yield place, partial(_from_cells, [cells[at] for at in places])
    except csv.Error as fault:
        raise InputError(f"{path}, line {start + reader.line_num}: {fault}.") from None


def _from_cells(cells: list[str]) -> Pattern:
    sides = [Pattern.parse(_PYTHON_SET.sub(r"\1", cell)) for cell in cells]
    if len(sides) == 1:
        return sides[0]
    if any(side.is_rule for side in sides):
        raise InputError("One side of the rule holds an arrow. Put such a label in double quotes.")
    return Pattern(sides[0].items, sides[1].items)
