"""Finding the columns among rows of cells: the title above them, their header, their names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ppdm_sql.engine import Table
from ppdm_sql.formats.files.furniture import around_table
from ppdm_sql.formats.files.grid import NUMBER, Grid, held, step
from ppdm_sql.formats.packed import Packed
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Loading

LONGEST_TITLE = 20
_WIDEST_PACKED = 4


def default_name(position: int) -> str:
    return f"column{position}"


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    widths = Counter(len(row) for row in rows if held(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def unlike(header: Sequence[str], below: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """The rows without the few that repeat a header. Many such rows are data."""
    others = [row for row in below if row != header]
    return others if 4 * len(others) >= 3 * len(below) else below


def looks_like_header(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """A header's names are seldom numbers, and seldom come again in their own columns."""
    others = unlike(row, below)
    telling = [
        bool(NUMBER.fullmatch(cell.strip()))
        or any(later[at : at + 1] == [cell] for later in others)
        for at, cell in enumerate(row)
        if cell.strip()
    ]
    return 3 * sum(telling) < len(telling)


def title_length(rows: Sequence[Sequence[str]], header: bool | None = None) -> int:
    """How many rows stand above the table. A row that could be data never counts as a title."""
    width = usual_width(rows)
    fullest = max((len(held(row)) for row in rows), default=0)
    first = next((at for at, row in enumerate(rows) if held(row)), 0)
    for at, row in enumerate(rows[:LONGEST_TITLE]):
        if len(held(row)) > max(fullest / 2, 1):
            short = all(len(above) < width for above in rows[:at] if held(above))
            named = header is not False and looks_like_header(row, rows[at + 1 :])
            return at if short or (named and len(held(row)) >= fullest - 1) else first
    return first


def checked_names(source: str, spelled: Sequence[str]) -> tuple[str, ...]:
    names = tuple(name.strip() or default_name(at) for at, name in enumerate(spelled, 1))
    uses = Counter(map(fold, names))
    if twice := next((name for name in names if uses[fold(name)] > 1), None):
        raise InputError(
            f"{source} has two columns called {twice!r}. Rename one. If a file's first line "
            "is data and no header, add --no-header."
        )
    return names


def check_widths(grid: Grid, width: int) -> None:
    for row, cells in step("formats/files/columns:misfit", grid.table, width=width).rows():
        raise InputError(
            f"{grid.name}, {grid.place(row)} has {counted(len(cells), 'field')} where the table "
            f"has {counted(width, 'column')}; it starts with {(cells[0] or '')[:40]!r}. Correct or "
            "remove it, and put quotes around a value that holds the separator."
        )


def _find_header(grid: Grid, loading: Loading) -> tuple[int, bool]:
    """The row, from 0, at which the table starts, and whether that row is a header."""
    rows = grid.head
    wanted = set(map(fold, loading.columns or held([*loading.basket, loading.item or ""])))
    if wanted and loading.header is not False:
        for at, row in enumerate(rows[:LONGEST_TITLE]):
            if wanted <= set(map(fold, row)):
                return at, True
    at = title_length(rows, loading.header)
    if loading.header is not None or loading.columns:
        return at, bool(loading.header)
    unnamed = all(name.removeprefix("column").isdecimal() for name in wanted)
    if loading.layout == "flags" or not unnamed or looks_like_header(rows[at], rows[at + 1 :]):
        return at, True
    notice(
        f"The first line of {grid.name} looks like data, so the columns are column1, column2 and "
        "so on. Name them with --columns, or add --header."
    )
    return at, False


def named(grid: Grid, loading: Loading) -> Grid:
    """The grid with one cell for each named column. Row numbers may have gaps afterwards."""
    if grid.columns is not None:
        names = _given(grid, loading, len(grid.columns)) or grid.columns
        return replace(grid, columns=checked_names(grid.name, names))
    at, has_header = _find_header(grid, loading)
    if titles := [row for row in grid.head[:at] if held(row)]:
        notice(
            f"Skipped {counted(len(titles), 'line')} above the table in {grid.name}, "
            f"starting with {held(titles[0])[0][:40]!r}."
        )
    first = grid.head[at]
    header = first if has_header else [""] * len(first)
    body = grid.after(at + has_header if titles or has_header else 0)
    body = replace(body, table=body.table.store())
    given = loading.columns if len(loading.columns) == len(header) else header
    labels = [name.strip() or default_name(n) for n, name in enumerate(given, 1)]
    body = around_table(body, labels, loading, has_header)
    while len(header) > max(usual_width(body.head), 1) and not header[-1].strip():
        header = header[:-1]
    check_widths(body, len(header))
    positions = list(range(1, len(header) + 1))
    if len(loading.columns) != len(header):
        positions = _in_use(body, header, has_header)
    spelled = _given(grid, loading, len(positions)) or [header[n - 1] for n in positions]
    names = checked_names(grid.name, spelled)
    table = body.table
    if has_header and len(names) > 1 and looks_like_header(first, body.head):
        table = _without_repeats(grid.name, table, first)
    ends = [row[len(positions) :] for row in grid.head[at:] if held(row)]
    return replace(
        body.styled(
            header=has_header,
            spelled={n: s for n, s in zip(names, spelled, strict=True) if n != s and has_header},
            trailing=grid.style["type"] == "text" and all(end == [""] for end in ends),
        ),
        table=picked(table, positions, len(header), loading.layout),
        columns=names,
        types=("VARCHAR",) * len(names),
    )


def picked(table: Table, positions: list[int], width: int, layout: str | None) -> Table:
    """The cells at these positions, of the rows that are no shorter than the table is wide."""
    # Wider rows would lose more by being split for each use than they gain by staying packed.
    is_plain = isinstance(table, Packed) and layout == "long" and 1 < width <= _WIDEST_PACKED
    is_plain = is_plain and positions == list(range(1, width + 1))
    if is_plain and step("formats/files/columns:uneven", table, width=width).is_empty():
        return table
    return step("formats/files/columns:picked", table, positions=positions, least=width)


def _without_repeats(name: str, table: Table, header: list[str]) -> Table:
    """Files that were joined end to end repeat their header."""
    others = step("formats/files/columns:without", table, unwanted=header)
    if repeats := table.count() - others.count():
        notice(f"Skipped {counted(repeats, 'line')} of {name} that repeat the header.")
    return others if repeats else table


def _in_use(body: Grid, header: Sequence[str], has_header: bool) -> list[int]:
    """The positions left without the margins and trailing separators that hold nothing."""
    everything = range(1, len(header) + 1)
    unnamed = [n for n in everything if not header[n - 1].strip()] if has_header else [len(header)]
    if not unnamed:
        return list(everything)
    used = {
        n
        for (n,) in step(
            "formats/files/columns:used_positions", body.table, positions=unnamed
        ).rows()
    }
    return [n for n in everything if n in used or n not in unnamed] or [1]


def _given(grid: Grid, loading: Loading, width: int) -> Sequence[str]:
    if loading.columns and len(loading.columns) != width:
        raise InputError(
            f"--columns has {counted(len(loading.columns), 'name')}, but {grid.name} has "
            f"{counted(width, 'column')}."
        )
    return loading.columns
