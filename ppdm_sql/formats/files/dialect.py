"""How a delimited file is punctuated, judged from its first lines."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from ppdm_sql.formats.files.grid import NUMBER, held
from ppdm_sql.formats.files.text import MARKS, Text
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.style import Quoting, Style, without

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
_QUOTED = re.compile(r'(?<![^\r\n\t;|, ])"[^"]*(?:""[^"]*)*"')


def bare_lines(head: str) -> list[str]:
    """The lines that are not blank, with each quoted field cut down to `"`."""
    return [line for line in re.split(r"[\r\n]+", _QUOTED.sub('"', head)) if line.strip()]


def named_separator(word: str) -> str:
    by_name = {name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t", "pipe": "|"}
    separator = by_name.get(word.lower(), word)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"--separator takes one character, 'tab' or 'space', not {word!r}.")
    return separator


def find_separator(text: Text, lines: list[str], extension: str) -> str:
    """The mark that cuts the lines most evenly or, where all are ragged, cuts the most lines."""
    lines = [line.strip(" ") for line in lines]
    counts = {mark: Counter(line.count(mark) for line in lines if mark in line) for mark in MARKS}
    evenness = {mark: max(counts[mark].values(), default=0) for mark in MARKS}
    # A mark that first shows below these lines counts as one line's.
    reach = {m: counts[m].total() or (m in text.marks and m not in text.head) for m in MARKS}
    if extension in (".tsv", ".tab") and reach["\t"]:
        return "\t"
    even = max(MARKS, key=evenness.__getitem__)
    if evenness[even] > 0.8 * len(lines):
        return even
    if {line for line in lines if '"' in line} == {'"'} and not any(reach.values()):
        # Only whole lines are quoted, so each line is one cell.
        return "\t" if extension == ".tsv" else ","
    best, second, *_ = sorted(MARKS, key=reach.__getitem__, reverse=True)
    worded = sum(" " in line for line in lines)
    numbers = sum(" " in line and line.replace(" ", "").isdecimal() for line in lines)
    if numbers > worded / 2 and numbers > reach[best]:
        return " "
    if extension not in (".csv", ".tsv") and worded > 10 * reach[best]:
        if not reach[best]:
            return " "
        second = " "
    elif not reach[best]:
        return {".tsv": "\t", ".dat": " "}.get(extension, ",")
    elif 2 * reach[second] <= reach[best] or not counts[second]:
        return best
    raise InputError(
        f"{text.path} could be separated by {SEPARATORS[best]}s or by {SEPARATORS[second]}s. "
        f"Say which, such as --separator {SEPARATORS[best]}."
    )


def separator_now(lines: list[str], written: str) -> str:
    """The separator of a file that we wrote: ours, unless it was saved again with another."""
    if any(written in line for line in lines):
        return written
    return next((mark for mark in "\t;," if any(mark in line for line in lines)), written)


def is_spaced(lines: list[str], separator: str) -> bool:
    """Whether a space follows the separators, as in `a, b, c`. A header need not have them."""
    fields = [
        field for line in lines[len(lines) > 2 :] for field in line.split(separator)[1:] if field
    ]
    return separator != " " and sum(field[0] == " " for field in fields) > 0.95 * len(fields)


def find_quoting(head: str, separator: str, spaced: bool) -> Style:
    """Which fields of the first line, and of the next ones, are quoted without need."""
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=spaced)
    rows = list(islice(filter(None, reader), 20))

    def habit(cells: list[str]) -> Quoting:
        simple = [cell for cell in held(cells) if not re.search(r'[\t\r\n",;|]', cell)]
        words = [cell for cell in simple if not NUMBER.fullmatch(cell)]
        if separator == " ":
            simple = words = [cell for cell in simple if " " not in cell]
        if simple and all(f'"{cell}"' in head for cell in simple):
            return "all"
        return "text" if words and all(f'"{cell}"' in head for cell in words) else "needed"

    below = [cell for row in rows[1:] or rows for cell in row]
    return {"quoting": habit(below), "header_quoting": habit(rows[0] if rows else [])}


def for_output(style: Style, extension: str, baskets: bool) -> Style:
    """The source's style, with the separator that another extension calls for."""
    separator = own = style.get("separator", ",")
    if extension != style.get("extension"):
        if extension == ".csv" and own in " \t":
            separator = ","
        elif extension == ".tsv":
            separator = "\t"
        elif extension == ".dat" and baskets:
            separator = " "
    if separator == " " != own:
        style = without(style, "encoding", "header", "pad", "padded", "counted", "wrapped")
    if separator != own:
        style = without(style, "ending", "spaced", "trailing", "quoting", "header_quoting")
    return style | {"separator": separator}
