"""Baskets that are each one cell, such as `"tea,jam"` or `['tea', 'jam']`."""

import re
from collections import Counter
from collections.abc import Sequence

from ppdm_sql.engine import Table
from ppdm_sql.formats.files.grid import Grid, held, step
from ppdm_sql.formats.files.text import MARKS
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError

_BRACKETS = {"[": "]", "{": "}"}


def find(name: str, cells: Sequence[str], marks: str = MARKS) -> list[str] | None:
    """The texts before, between and after the items, if these cells list several.

    >>> find("", ["tea; jam", "tea"]), find("", ["['tea', 'jam']", "[]"]), find("", ["tea"])
    (['', '; ', ''], ["['", "', '", "']"], None)
    """
    mark = max(marks, key=lambda mark: sum(mark in cell for cell in cells))
    if not (lists := [cell for cell in cells if mark in cell]):
        return None
    joint = mark + " " * all(f"{mark} " in cell for cell in lists)
    opening, closing = lists[0][0], _BRACKETS.get(lists[0][0])
    if closing and all(cell[0] == opening and cell[-1] == closing for cell in cells):
        quote = lists[0][1] if lists[0][1] in "'\"" else ""
        return [opening + quote, quote + joint + quote, quote + closing]
    for cell in lists:
        if re.search(rf'(?:^|{re.escape(mark)}) *"', cell):
            raise InputError(
                f"{name} holds each basket in one cell, with quotes inside, as in {cell[:40]!r}. "
                "Save it with one item a cell; in a spreadsheet, use Text to Columns."
            )
    return ["", joint, ""]


def split(table: Table, wrapping: Sequence[str], unused: Sequence[int] = ()) -> Table:
    """The rows with their items after their cells, of which only the `unused` keep their text."""
    opening, joint, closing = (re.sub("['\"]", "", part).strip(" ") for part in wrapping)
    quote = "['\"]" if wrapping[0] != opening else ""
    maybe = quote and f"{quote}?"
    return step(
        "formats/files/wrapped:split",
        table,
        unused=list(unused),
        ends=f"^ *{re.escape(opening)}{maybe}|{maybe}{re.escape(closing)} *$",
        joint=rf"{quote} *\x{{{ord(joint):x}}} *{quote}",
    )


def refuse_in_lines(name: str, rows: Rows) -> None:
    """Refuse a long table whose baskets have one line each, with a list where the item is."""
    schema, head = rows.schema, Grid(name, rows.table, {}).head
    ids = {tuple(row[at - 1] for at in schema.basket_positions) for row in head}
    cells = held(row[schema.position(schema.items[0]) - 1] for row in head)
    lists = [re.split(f"[{MARKS}]", cell) for cell in set(cells)]
    labels = Counter(label.strip(" []{}") for items in lists for label in set(items))
    are_lists = 3 * sum(len(items) > 1 for items in lists) > len(lists)
    if len(ids) == len(head) and are_lists and max(labels.values()) > 1:
        others = ",".join(column for column in schema.columns if column not in schema.items)
        raise InputError(
            f"Each basket of {name} has one line, and {schema.items[0]!r} seems to list its "
            f"items. Read it with --layout baskets --header --ignore {others}."
        )
