"""From rows of cells to a table's named columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ppdm_sql.engine import Table
from ppdm_sql.formats.files import header, non_data
from ppdm_sql.formats.files.grid import Cells, Grid, held, step
from ppdm_sql.formats.packed import Packed
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import LAYOUTS, Layout
from ppdm_sql.model.options import Loading

_WIDEST_PACKED = 4


def default_name(position: int) -> str:
    return f"column{position}"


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
            "remove it, and put quotes around a value that holds the separator. --skip-first and "
            "--skip-last leave out rows at either end."
        )


def named(grid: Grid, loading: Loading) -> Grid:
    """The grid with one cell for each named column. Row numbers may have gaps afterwards."""
    if grid.columns is not None:
        names = _given(grid, loading, len(grid.columns)) or grid.columns
        return replace(grid, columns=checked_names(grid.name, names))
    layout = LAYOUTS[loading.layout or "table"]
    at, has_header, is_guess = header.find(grid, layout, loading)
    first = grid.head[at] if has_header else [""] * len(grid.head[at])
    body = grid
    if has_header or any(map(held, grid.head[:at])):
        body = non_data.skip(grid, range(1, at + 1), "above the table")
    body = body.below_header() if has_header else body
    body = replace(body, table=body.table.store())
    if has_header and len(held(first)) > 1 and header.may_be_header(first, body.head):
        # Files that were joined end to end repeat their header.
        repeats = step("formats/files/columns:repeats", body.table, header=first).column()
        body = non_data.skip(body, repeats, "the header again")
    given = loading.columns if len(loading.columns) == len(first) else first
    labels = [fold(name.strip() or default_name(n)) for n, name in enumerate(given, 1)]
    ids = {n for n, label in enumerate(labels) if label in map(fold, loading.basket)}
    body = non_data.around_table(body, layout, ids, len(first), loading)
    while len(first) > max(header.usual_width(body.head), 1) and not first[-1].strip():
        first = first[:-1]
    check_widths(body, len(first))
    positions = list(range(1, len(first) + 1))
    if len(loading.columns) != len(first):
        positions = _in_use(body, first, has_header)
    spelled = _given(grid, loading, len(positions)) or [first[n - 1] for n in positions]
    names = checked_names(grid.name, spelled)
    by_position = dict(zip(positions, names, strict=True))
    ends = [row[len(positions) :] for row in (*grid.head[at : at + 1], *body.head) if held(row)]
    body = body.styled(
        header=has_header,
        spelled={n: s for n, s in zip(names, spelled, strict=True) if n != s and has_header},
        trailing="separator" in grid.style and all(end == [""] for end in ends),
    )
    if is_guess:
        body = body.styled(header_guessed=True)
    if "sheet" in grid.style:
        body = body.styled(positions=dict(zip(names, positions, strict=True)))
    if hidden := [name for n, name in by_position.items() if n in grid.hidden_columns]:
        body = body.styled(hidden=hidden)
    return replace(
        body,
        table=picked(body.table, positions, len(first), layout),
        columns=names,
        types=("VARCHAR",) * len(names),
        cell_names=tuple(by_position.get(n, "") for n in range(1, positions[-1] + 1)),
    )


def picked(table: Table, positions: list[int], width: int, layout: Layout) -> Table:
    """The cells at these positions, of the rows that are no shorter than the table is wide."""
    # Wider lines would lose more by being split for each use than they gain by staying packed.
    pays = layout.one_value_per_column or (layout.row_is_line and width <= _WIDEST_PACKED)
    is_plain = isinstance(table, Packed) and pays and width > 1
    is_plain = is_plain and positions == list(range(1, width + 1))
    if is_plain and step("formats/files/columns:uneven", table, width=width).is_empty():
        return table
    return step("formats/files/columns:picked", table, positions=positions, least=width)


def _in_use(body: Grid, first: Cells, has_header: bool) -> list[int]:
    """The positions left without the margins and trailing separators that hold nothing."""
    everything = range(1, len(first) + 1)
    unnamed = [n for n in everything if not first[n - 1].strip()] if has_header else [len(first)]
    if not unnamed:
        return list(everything)
    used = step("formats/files/columns:used_positions", body.table, positions=unnamed).column()
    return [n for n in everything if n in used or n not in unnamed] or [1]


def _given(grid: Grid, loading: Loading, width: int) -> Sequence[str]:
    if loading.columns and len(loading.columns) != width:
        raise InputError(
            f"--columns has {counted(len(loading.columns), 'name')}, but {grid.name} has "
            f"{counted(width, 'column')}."
        )
    return loading.columns
