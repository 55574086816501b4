"""Files of labels, one a line: typed by hand, or saved from a spreadsheet."""

import re
from pathlib import Path

from ppdm_sql.formats.files.hide_file import CELL, PADDING, written_lines
from ppdm_sql.formats.files.text import read_text
from ppdm_sql.model.errors import InputError

_SECOND_FIELD = re.compile(r"\t|[,;](?=\S)(?<!\d,(?=\d))")


def read_labels(path: Path) -> list[str]:
    """A label that is misread would be released as it is, so whatever is unclear is an error."""
    text = read_text(path)
    lines = {number: line.rstrip(PADDING) for number, line in written_lines(text).items()}
    cells = {number: CELL.fullmatch(line) for number, line in lines.items()}
    labels = {
        n: cell[1].replace('""', '"').strip() if cell else lines[n] for n, cell in cells.items()
    }
    numbers = [number for number, label in labels.items() if label]
    if numbers and all(not cells[n] and _SECOND_FIELD.search(lines[n]) for n in numbers):
        raise InputError(
            f"{path} seems to have several columns, as in {lines[numbers[0]][:40]!r}. Keep only "
            "the labels, one a line, and put double quotes around one that holds a separator."
        )
    if (
        len(numbers) > 2
        and numbers[1] - numbers[0] > 1
        and numbers[-1] - numbers[1] == len(numbers) - 2
    ):
        raise InputError(
            f"{path} opens with {labels[numbers[0]][:40]!r} above an empty line, which looks like "
            "a title. Put '# ' before it or, if it is a label, remove the empty line."
        )
    return [labels[number] for number in numbers]
