"""Which rows are not data.

No row is judged by its words. It is skipped only where the file's structure proves that it is not
data. A row that merely stands apart is refused, and --skip-first or --skip-last decides.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import NoReturn

from ppdm_sql.formats.files.flags import is_mark
from ppdm_sql.formats.files.grid import HEAD_ROWS, NUMBER, Cells, Grid, held, step, texts
from ppdm_sql.formats.packed import moved
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import PRESENT

AMOUNT = re.compile(r"[$€£¥]?\s?[-+]?\d[\d.,'\s]{0,30}?\s?[$€£¥%]?")
_MOST_SKIPPED = 100
_MOST_DOUBTED = 4
_FEWEST_TO_COMPARE = 20


def comments(lines: Iterable[str]) -> int:
    """How many of the first lines open with `# ` or `% `."""
    return len(list(takewhile(re.compile(r"[#%]( |$)").match, lines)))


def tail(grid: Grid, most: int = HEAD_ROWS) -> dict[int, Cells]:
    """The last filled rows by their numbers. Spreadsheets save empty ones by the thousand."""
    filled = grid.after(start := max(grid.table.count() - most, 0))
    rows = {start + number: row for number, row in texts(filled).items()}
    if not all(map(held, rows.values())):
        filled = step("formats/files/grid:not_blank", grid.table)
        rows = texts(step("formats/files/non_data:last_rows", filled, most=most))
    return dict(sorted(rows.items()))


def skip(grid: Grid, rows: Sequence[int], what: str) -> Grid:
    rest = grid.without(rows)
    if new := [held(row) for n, row in rest.skipped.items() if n not in grid.skipped and held(row)]:
        notice(
            f"Skipped {counted(len(new), 'row')} of {grid.name} ({what}), starting with "
            f"{', '.join(new[0])[:40]!r}. Only restore writes skipped rows."
        )
    return rest


def _refuse(grid: Grid, row: Cells, why: str, option: str, count: int) -> NoReturn:
    raise InputError(
        f"{grid.name} has a row, {', '.join(held(row))[:40]!r}, that may not be data: {why}. "
        f"Add {option} {count} to leave that out, or {option} 0 if it is data."
    )


def by_options(grid: Grid, loading: Loading) -> Grid:
    """Without the filled rows that the options count, and the empty ones beside them."""
    first, last = loading.skip_first or 0, loading.skip_last or 0
    if not (first or last):
        return grid
    if max(first, last) > _MOST_SKIPPED:
        raise InputError(
            f"--skip-first and --skip-last take at most {_MOST_SKIPPED}. For more, use --where."
        )
    opening = [number for number, row in enumerate(grid.head, 1) if held(row)]
    closing = list(tail(grid))
    if first >= len(opening) or first + last >= len(closing):
        raise InputError(f"--skip-first and --skip-last leave no row of {grid.name}.")
    grid = _up_to(grid, closing[-1]).without(range(closing[~last] + 1, closing[-1] + 1))
    return grid.without(range(1, opening[first])) if first else grid


def _up_to(grid: Grid, last: int) -> Grid:
    up_to = partial(step, "formats/files/non_data:up_to", last=last)
    return replace(grid, table=moved(up_to, grid.table))


def above_baskets(grid: Grid) -> Grid:
    """A basket may hold any words, so a title above baskets is only ever suspected."""
    filled = {number: cells for number, row in enumerate(grid.head, 1) if (cells := held(row))}
    numbers, rows = list(filled), list(filled.values())
    if 0 < (count := comments(" ".join(row) for row in rows)) < len(rows):
        # Between spaces the mark is a cell of its own, and not the start of a label.
        if grid.style.get("separator") == " ":
            return skip(grid, range(1, numbers[count]), "comments")
        _refuse(grid, rows[0], "it opens like a comment", "--skip-first", count)
    gaps = [
        count
        for count, number in enumerate(numbers[:-1], 1)
        if number + 1 not in filled or grid.origin(number) in grid.gaps
    ]
    for count in range(1, min(_MOST_DOUBTED + 1, len(rows) - 2)):
        above, below = (
            {cell for row in part for cell in row} for part in (rows[:count], rows[count:])
        )
        words = len(re.findall(r"[^\W\d]{2,}", " ".join(above)))
        if words > 1 and all(map(NUMBER.fullmatch, below)):
            _refuse(grid, rows[0], "the items below it are all numbers", "--skip-first", count)
        if words and gaps == [count] and above.isdisjoint(below):
            _refuse(grid, rows[0], "an empty line sets it apart", "--skip-first", count)
    return grid


def point_out_first_basket(baskets: Grid) -> None:
    """A title directly above baskets is data. It shows only if no other basket is as unusual."""
    uses = Counter(item for basket in baskets.head for item in basket)
    unusual = [all(uses[item] == 1 for item in basket) for basket in baskets.head]
    if len(unusual) > _FEWEST_TO_COMPARE and unusual[0] and not any(unusual[1:]):
        notice(
            f"The first row of {baskets.name}, {', '.join(baskets.head[0])[:40]!r}, is unlike the "
            "others, and is read as a basket. If it is a title or a header, add --skip-first 1."
        )


def around_table(body: Grid, layout: Layout, ids: set[int], width: int, loading: Loading) -> Grid:
    """The rows below a header. `ids` are the positions, from 0, of the basket's id."""
    body = by_options(body, loading)
    found = {n: row for n, row in enumerate(body.head, 1) if held(row)}
    found |= tail(body) if len(body.head) == HEAD_ROWS else {}
    numbers = sorted(found)
    rows = [([cell.strip() for cell in found[n]] + [""] * width)[:width] for n in numbers]
    if loading.skip_last is None and len(rows) > 2:
        if _ends_in_totals(body, numbers, rows, layout, ids, loading.missing):
            body = _up_to(body, numbers[-1])
            body = skip(body, range(numbers[-2] + 1, numbers[-1] + 1), "the columns' sums")
            rows.pop()
        elif why := _stands_apart(rows[-1], rows[:-1], loading.missing):
            _refuse(body, rows[-1], why, "--skip-last", 1)
        elif layout.one_value_per_column and width > 2 and len(_full_columns(rows)) > 1:
            # No release empties a whole record of such a table, so empty rows are padding.
            body = _up_to(body, numbers[-1])
    is_open = loading.skip_first is None and len(rows) > 2
    if is_open and (why := _stands_apart(rows[0], rows[1:], loading.missing)):
        _refuse(body, rows[0], why, "--skip-first", 1)
    return body


def _full_columns(rows: Sequence[Cells]) -> list[int]:
    return [at for at, cells in enumerate(zip(*rows, strict=True)) if all(cells)]


def _is_measure(cell: str, missing: str | None) -> bool:
    return cell == missing or is_mark(cell) or bool(AMOUNT.fullmatch(cell))


def _misfits(row: Cells, others: Sequence[Cells], missing: str | None) -> tuple[int, int]:
    """Its words in columns of numbers or flags, and its blanks in columns that have no other."""
    words = sum(
        not _is_measure(cell, missing)
        and any(other[at] for other in others)
        and all(_is_measure(other[at], missing) for other in others)
        for at, cell in enumerate(row)
    )
    return words, sum(not row[at] for at in _full_columns(others))


def _stands_apart(row: Cells, others: Sequence[Cells], missing: str | None) -> str | None:
    """Why the row may be units, a note or a footer. A value that comes again makes it data."""
    words, blanks = _misfits(row, others, missing)
    if any(cell and cell == other[at] for other in others for at, cell in enumerate(row)):
        return None
    if words > 1 or (words and blanks):
        return "it has words where the other rows have numbers or flags"
    if blanks > 1 and len(set(held(row))) == 1:
        return "it has one value where the other rows are full"
    if len(held(row)) > 1 and all(re.fullmatch("[-=_]{2,}", cell) for cell in held(row)):
        return "it is a line of dashes"
    return None


def _digits(cell: str) -> int:
    return sum(map(str.isdigit, cell))


def _ends_in_totals(
    body: Grid,
    numbers: list[int],
    rows: list[Cells],
    layout: Layout,
    ids: set[int],
    missing: str | None,
) -> bool:
    """Whether the last row is surely totals. A row near the end that may be totals is refused."""
    for count in range(1, min(_MOST_DOUBTED, len(rows) - 2) + 1):
        row, above = rows[-count], rows[:-count]
        amounts = [at for at, cell in enumerate(row) if AMOUNT.fullmatch(cell) and at not in ids]
        # Summing takes a pass over the file. In a long one, a sum has more digits than its parts.
        digits = {at: _digits(row[at]) for at in amounts}
        longer = (
            n > 1 and all(n > _digits(other[at]) for other in above) for at, n in digits.items()
        )
        if not amounts or (len(rows) >= HEAD_ROWS and not any(longer)):
            continue
        sums = step(
            "formats/files/non_data:sums",
            body.table,
            positions=[at + 1 for at in amounts],
            total=numbers[-count],
            present=list(PRESENT),
        ).rows()
        real = [(total, largest) for total, largest in sums if total > largest]
        # In a short table, a small number is often the sum of those above it by chance.
        large = sum(total > 2 * largest and total >= 10 for total, largest in real)
        words, blanks = _misfits(row, above, missing)
        is_sure = words or large + bool(blanks) > 1 or any(t > 5 * most for t, most in real)
        is_sure = is_sure or (len(real) > 1 and (blanks or layout.column_is_item))
        are_all = count == 1 and bool(real) and len(sums) == len(amounts)
        if are_all and is_sure:
            return True
        if (
            (real and (words or blanks))
            or (large and layout.row_is_basket)
            or (are_all and layout.column_is_item)
        ):
            _refuse(body, row, "it holds the sum of a column", "--skip-last", count)
    return False
