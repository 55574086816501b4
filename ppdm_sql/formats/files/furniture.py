"""Rows around the data that are not data: a title, a row of units, totals.

Only the first and last rows of a file are looked at. Rows that are surely no data are skipped with
a notice, and in doubt the user decides with --skip-first or --skip-last.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from ppdm_sql.formats.files import titles, totals, units
from ppdm_sql.formats.files.grid import Grid, held, step
from ppdm_sql.formats.files.sample import Doubt, Sample
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Loading

_MOST_SKIPPED = 100

Judge = Callable[[Sample], Doubt | None]


def around_table(body: Grid, names: Sequence[str], loading: Loading, has_header: bool) -> Grid:
    """The rows below a header without the units that open them and the totals that end them."""
    places = {fold(name): at for at, name in enumerate(names)}

    def among(wanted: Sequence[str]) -> frozenset[int]:
        return frozenset(places[fold(name)] for name in wanted if fold(name) in places)

    roles = Sample(
        width=len(names),
        layout=str(loading.layout),
        missing=loading.missing,
        basket=among(loading.basket),
        item=among([loading.item] if loading.item else []),
    )
    if loading.layout == "long" and len(names) == 2:
        item = roles.item or frozenset({0, 1}) - (roles.basket or {0})
        roles = replace(roles, basket=frozenset({0, 1}) - item, item=item)
    return _without(body, roles, loading, units.judge if has_header else None, totals.judge)


def around_baskets(grid: Grid, loading: Loading, may_have_title: bool) -> Grid:
    roles = Sample(is_spaced=grid.style.get("separator") == " ")
    return _without(grid, roles, loading, titles.judge if may_have_title else None, None)


def _ends_in_padding(sample: Sample, numbers: Sequence[int], count: int) -> bool:
    """Whether the empty rows that end a table are a spreadsheet's, and not emptied records."""
    if sample.layout != "table" or sample.width < 3 or not numbers or numbers[-1] == count:
        return False
    return sum(all(row[at] for row in sample.rows) for at in range(sample.width)) > 1


def _without(
    grid: Grid, roles: Sample, loading: Loading, top: Judge | None, bottom: Judge | None
) -> Grid:
    if not (top or bottom or loading.skip_first or loading.skip_last):
        return grid
    ends, is_whole = grid.ends(tail=bool(bottom or loading.skip_last))
    numbers = [number for number, cells in ends.items() if held(cells)]
    rows = [
        [cell.strip() for cell in ends[n]] + [""] * (roles.width - len(ends[n])) for n in numbers
    ]
    if max(loading.skip_first or 0, loading.skip_last or 0) > _MOST_SKIPPED:
        raise InputError(
            f"--skip-first and --skip-last take at most {_MOST_SKIPPED}. For more, use --where."
        )
    gaps = {*grid.gaps, *(n for n, later in pairwise(numbers) if later > n + 1)}
    sample = replace(
        roles,
        rows=rows,
        is_whole=is_whole,
        gaps=tuple(at for at, number in enumerate(numbers, 1) if number in gaps),
    )

    def settled(doubt: Doubt | None, option: str) -> int:
        if doubt is None:
            return 0
        at, end = (0, "opens") if option == "--skip-first" else (-doubt.rows, "ends")
        found = f"{grid.name} {end} with {', '.join(held(rows[at]))[:40]!r}"
        if not doubt.is_sure:
            raise InputError(
                f"{found}, which looks like {doubt.what}: {doubt.why}. Add {option} {doubt.rows} "
                f"to leave that out, or {option} 0 if it is data."
            )
        notice(
            f"{found}. Skipped {counted(doubt.rows, 'row')} as {doubt.what}. "
            f"If that is data, add {option} 0."
        )
        return doubt.rows

    first, last = loading.skip_first, loading.skip_last
    if first is None:
        first = settled(
            top and top(replace(sample, rows=rows[: len(rows) - (last or 0)])), "--skip-first"
        )
    if last is None:
        last = settled(bottom and bottom(replace(sample, rows=rows[first:])), "--skip-last")
    if (first or last) and first + last >= len(rows):
        raise InputError(f"--skip-first and --skip-last leave no row of {grid.name}.")
    is_padded = loading.skip_last is None and _ends_in_padding(
        sample, numbers, max(ends, default=0)
    )
    if last or is_padded:
        # The empty rows that set the totals apart go with them.
        grid = replace(
            grid,
            table=step("formats/files/delimited:before", grid.table, first=numbers[-last - 1] + 1),
        )
    return grid.after(numbers[first - 1]) if first else grid
