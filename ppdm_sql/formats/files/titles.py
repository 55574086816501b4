"""Whether the first lines of a basket file are a title. They may as well be rare baskets."""

import re
from collections.abc import Sequence

from ppdm_sql.formats.files.grid import NUMBER, held
from ppdm_sql.formats.files.sample import Doubt, Sample

_MOST_LINES = 4
_FEWEST_BELOW = 3
_MANY_LABELS = 20
_WORD = re.compile(
    r"(?i)(?<![\w-])(?:reports?|export(?:ed)?|generated|printed(?= on | by |:| \d)|sales"
    r"|transactions|baskets|orders|purchases|receipts|data ?set|confidential|^items|^products"
    r"|bericht|verkäufe|warenkörbe|rapport|ventes|informe|ventas)(?![\w-])"
)
_PERIOD = re.compile(
    r"(?i)\b(?:(?:19|20)\d\d(?:-\d\d){0,2}|\d\d?[./]\d\d?[./]\d\d+|(?:week|wk|kw) ?\d\d?|q[1-4]"
    r"|january|february|march|april|june|july|august|september|october|november|december)\b"
)


def judge(sample: Sample) -> Doubt | None:
    rows = [held(row) for row in sample.rows]
    for count in range(min(_MOST_LINES, len(rows) - _FEWEST_BELOW), 0, -1):
        above, below = rows[:count], {cell for row in rows[count:] for cell in row}
        if not all(below.isdisjoint(row) and _has_words(row) for row in above):
            continue
        signs = [_signs(row, below, sample.is_spaced) for row in above]
        apart = sample.gaps == (count,) and len(rows) - count > _MOST_LINES
        if all(signs) and max(signs) + apart > 1:
            return Doubt(count, "a title", "", True)
        if apart:
            return Doubt(count, "a title", "an empty line follows, and it never comes again", False)
        if signs[-1] > (count > 1 and not all(signs)):
            return Doubt(count, "a title", "it is unlike the items below", False)
    return None


def _has_words(row: Sequence[str]) -> bool:
    return not all(map(NUMBER.fullmatch, row))


def _signs(row: Sequence[str], labels: set[str], is_spaced: bool) -> int:
    """In how many ways the line reads like a title, and unlike the labels below it."""
    text = " ".join(row)
    worded = 1 < len(text.split()) <= 2 * len(re.findall(r"[^\W\d]{2,}", text))
    among_numbers = all(map(NUMBER.fullmatch, labels)) and not NUMBER.fullmatch(row[0])
    words = 0 if any(map(_WORD.search, labels)) else len(_WORD.findall(text))
    # Years and months are common in the names of goods, so they count only beside another sign.
    # Among numbers, a bare year is as likely an item's code.
    periods = _PERIOD.findall(text)
    if among_numbers:
        dated = not all(map(str.isdigit, periods))
    else:
        dated = bool(periods and _WORD.match(text)) and not any(map(_PERIOD.search, labels))
    long = len(labels) >= _MANY_LABELS and all(
        len(row[0]) > 2 * len(label) and len(row[0].split()) > len(label.split()) + 1
        for label in labels
    )
    if len(row) > 2 and not among_numbers and any(" " in label for label in labels | {*row}):
        return 0
    if not among_numbers and len(row) > 1 and not is_spaced:
        # Several items that each hold such a word are still a basket.
        words = min(words, len(_WORD.findall(row[0])))
    signs = words + (among_numbers and worded) + text.endswith(":") + long
    return signs + bool(signs and (dated or (words and among_numbers)))
