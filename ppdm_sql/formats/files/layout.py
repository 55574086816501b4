"""From a grid and the user's options to rows with a meaning. Every file type passes here."""

from dataclasses import replace

from ppdm_sql.engine import Table
from ppdm_sql.formats.files import baskets, columns, fill_down, header, non_data, skipped, wrapped
from ppdm_sql.formats.files.flags import empty_rows_are_baskets, find_flags
from ppdm_sql.formats.files.grid import NUMBER, Grid, held, numbered, step, without_blank_rows
from ppdm_sql.formats.files.where import meeting
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import BASKETS, FLAGS, LAYOUTS, LONG, Layout
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

# More columns of quantities than this are a file's habit, and no stray facts about its people.
_MOST_DOUBTED_COUNTS = 5


def settle(grid: Grid, loading: Loading, lookup: bool = False) -> Rows:
    """The rows of a `lookup` table are not baskets, so its empty ones mean nothing."""
    grid = non_data.skip(grid, sorted(grid.hidden_rows), "hidden in the workbook")
    if not any(map(held, grid.head)) and without_blank_rows(grid.table).is_empty():
        raise InputError(f"{grid.name} is empty: it holds no baskets or rows.")
    layout = _layout(grid, loading)
    if loading.fill_down and not layout.row_is_line:
        raise InputError("--fill-down is for the long layout. Add --basket COL --item COL.")
    if loading.fill_down and grid.hidden_rows:
        raise InputError(
            f"{grid.name} has hidden rows, which may hold the ids that --fill-down needs. "
            "Add --include-hidden, and leave rows out with --where."
        )
    loading = replace(loading, layout=layout.name, missing=loading.missing or grid.missing)
    if layout.has_columns:
        schema, table = _settle_columns(columns.named(grid, loading), layout, loading, lookup)
    else:
        schema, table = baskets.settle(grid, loading)
        _attributes(schema, loading)
    if table.is_empty():
        raise InputError(
            f"No row of {grid.name} meets --where {loading.where!r}."
            if loading.where
            else f"{grid.name} is empty: it has a header and no rows."
        )
    return Rows(
        replace(schema, missing=loading.missing, case_sensitive=loading.case_sensitive), table
    )


def _layout(grid: Grid, loading: Loading) -> Layout:
    given = LAYOUTS.get(loading.layout or "")
    if grid.listed is not None:
        if (given and given.has_columns) or loading.basket:
            raise InputError(
                f"{grid.name} holds a list of items in each row, which is the baskets layout. "
                "Leave out --layout and --basket."
            )
        if loading.columns or (loading.item and fold(loading.item) != fold(grid.listed)):
            option = "--columns" if loading.columns else "--item"
            raise InputError(f"{grid.name} holds a list of items in each row. Leave out {option}.")
        return BASKETS
    if loading.item and given and not given.row_is_line:
        raise InputError(f"--item is for the long layout, not for --layout {loading.layout}.")
    if loading.basket and given and not given.has_columns:
        raise InputError(
            "In --layout baskets each row is a basket. To leave out a column of ids, "
            f"use --header --ignore {loading.basket[0]}."
        )
    if given:
        return given
    if loading.basket or loading.item:
        return LONG
    if grid.layout:
        return grid.layout
    if loading.header is not False and baskets.has_item_header(grid):
        return BASKETS
    if grid.columns is not None:
        flags, quantities, _ = find_flags(grid.table, SourceSchema(FLAGS, grid.columns))
        others = {name for name in grid.columns if name not in flags or name in quantities}
        if set(map(fold, others)) <= set(map(fold, loading.ignore + loading.with_)):
            return FLAGS
    elif not (loading.columns or _looks_like_table(grid)):
        return BASKETS
    names = grid.columns or held(grid.head[header.title_length(grid.head)])
    shown = ", ".join(name[:30] for name in names[:6]) + ", ..." * (len(names) > 6)
    raise InputError(
        f"{grid.name} looks like a table ({shown}). Say how to read it: "
        "--basket COL --item COL if each row is one item of a basket, "
        "--layout flags if each item has a yes/no column, "
        "--layout table to mine column=value items, "
        "or --layout baskets if each row lists a basket's items."
    )


def _looks_like_table(grid: Grid) -> bool:
    rows = [row for row in grid.head if held(row)]
    width = header.usual_width(rows)
    if len(rows) < 2 or width < 2:
        return False
    fitting = sum(len(row) == width for row in rows)
    title = header.title_length(rows)
    below = {cell for row in header.unlike(rows[title], rows[title + 1 :]) for cell in held(row)}
    named = below.isdisjoint(held(rows[title]))
    worded = not any(map(NUMBER.fullmatch, held(rows[title])))
    if grid.style.get("separator") == " ":
        # Dense basket files have lines of one length, but no header. Their labels are often codes.
        coded = any(character.isdigit() for character in "".join(rows[title]))
        return fitting == len(rows) > 2 and named and not coded and len(held(rows[0])) > 1
    if fitting == len(rows):
        [(_, widths, filled, recurs)] = step(
            "formats/files/layout:shape", grid.table, first=held(rows[0])
        ).rows()
        if widths == 1 and (filled or not recurs):
            return True
    # A title, a footer or a broken line does not turn a table into baskets.
    body = [row for row in rows[title:] if len(row) == width]
    if len(body) < max(5, 0.8 * (len(rows) - title)):
        return False
    titled = title > 0 and below.isdisjoint(cell for row in rows[:title] for cell in held(row))
    return (named and worded and len(held(rows[title])) >= width - 1) or (
        titled and len(body) == len(rows) - title > 20 and all(len(held(r)) == width for r in body)
    )


def _settle_columns(
    grid: Grid, layout: Layout, loading: Loading, lookup: bool
) -> tuple[SourceSchema, Table]:
    assert grid.columns is not None
    schema = SourceSchema(
        layout,
        grid.columns,
        grid.types,
        missing=loading.missing,
        style=grid.style,
        notations=loading.notations,
    )
    table, is_typed = grid.table, not grid.cell_names
    if not is_typed and (lookup or not _blank_means_absent(schema, table, loading)):
        table = without_blank_rows(table)
    unfilled = table
    filled: list[str] = []
    if loading.fill_down:
        shown = schema.narrowed(not_ignored(schema, loading))
        found = roles(grid.name, shown, table, loading)
        table, filled = fill_down.fill(
            table, replace(schema, basket=found.basket, items=found.items)
        )
        loading = replace(loading, basket=found.basket, item=found.item_column)
    if loading.where:
        table = meeting(table, schema, loading.where)
    style = grid.style | skipped.style_of(grid, table)
    if loading.ignore:
        kept = not_ignored(schema, loading)
        positions = list(map(schema.position, kept))
        table, unfilled = (
            step("formats/files/columns:picked", rows, positions=positions, least=0)
            for rows in (table, unfilled)
        )
        schema = schema.narrowed(kept)
    # A typed source is already stored and numbered.
    if not (is_typed and table is grid.table):
        table = numbered(table)
    rows = Rows(roles(grid.name, schema, table, loading), table)
    if filled:
        before = None if loading.where else numbered(unfilled)
        style["filled_down"] = fill_down.way_back(rows, filled, before)
    elif layout.row_is_line:
        wrapped.refuse_in_lines(grid.name, rows)
        if loading.fill_down is None:
            fill_down.refuse_unfilled(grid.name, rows)
    return replace(rows.schema, style=rows.schema.style | style), table


def not_ignored(schema: SourceSchema, loading: Loading) -> list[str]:
    """The columns that --ignore leaves. It may take none that another option names."""
    ignored = set(map(schema.column, loading.ignore))
    for name in held([*loading.basket, loading.item or "", *loading.with_]):
        if fold(name) in map(fold, ignored):
            raise InputError(f"--ignore leaves out {name!r}, which another option needs.")
    if not (kept := [name for name in schema.columns if name not in ignored]):
        raise InputError("--ignore leaves no column.")
    return kept


def _blank_means_absent(schema: SourceSchema, table: Table, loading: Loading) -> bool:
    """Whether an empty row is a basket, as one that a release emptied, and not just a gap."""
    if schema.layout.one_value_per_column:
        return not (loading.basket or schema.missing)
    if not schema.layout.column_is_item or loading.basket:
        return False
    return empty_rows_are_baskets(step("formats/files/grid:not_blank", table), schema)


def _attributes(schema: SourceSchema, loading: Loading) -> tuple[str, ...]:
    """The `--with` names that are columns here. The others must be the dimension's."""
    own = set(map(fold, schema.columns))
    names = [name for name in loading.with_ if fold(name) in own or loading.dimension is None]
    return tuple(dict.fromkeys(map(schema.column, names)))


def roles(name: str, schema: SourceSchema, table: Table, loading: Loading) -> SourceSchema:
    basket = tuple(dict.fromkeys(map(schema.column, loading.basket)))
    attributes = _attributes(schema, loading)
    schema = replace(schema, basket=basket, attributes=attributes)
    others = tuple(column for column in schema.columns if column not in basket + attributes)
    if schema.layout.row_is_line:
        return _long(name, schema, others, loading)
    others = tuple(column for column in others if column not in schema.hidden_columns)
    if schema.layout.one_value_per_column:
        if not others:
            raise InputError(f"{name} has no column left to mine beside --basket and --with.")
        return replace(schema, items=others)
    flags, quantities, unread = find_flags(table, schema, set(schema.columns) - set(others))
    if not flags and not table.is_empty():
        raise InputError(
            f"{name} has no column that holds only flags such as 1/0 or T/F, or quantities. "
            "Use --layout table, or name the text for no value with --missing."
        )
    if quantities:
        notice(
            f"Read as quantities, present when above zero: {', '.join(quantities[:20])}. If one "
            "is not an item, name it in --ignore, --basket or --with."
        )
    if plain := [column for column in others if column not in flags]:
        notice(
            f"Not mined, since they hold more than flags: {counted(len(plain), 'column')} of "
            f"{name} ({', '.join(plain[:20])}). --with mines a column as column=value."
        )
    if 0 < len(quantities) <= _MOST_DOUBTED_COUNTS and 2 * len(quantities) < len(flags):
        schema = replace(schema, style=schema.style | {"counts": quantities})
    return replace(schema, items=tuple(flags), flags=flags, unread=tuple(unread))


def _long(
    name: str, schema: SourceSchema, others: tuple[str, ...], loading: Loading
) -> SourceSchema:
    basket, items = schema.basket, tuple(map(schema.column, held([loading.item or ""])))
    if items and items[0] not in others:
        raise InputError(f"{items[0]!r} cannot be --item and also --basket or --with.")
    free = tuple(column for column in others if column not in (*items, *schema.hidden_columns))
    if wanted := (not basket) + (not items):
        if len(free) != wanted:
            raise InputError(
                f"The long layout needs --basket COL and --item COL. The columns of {name} are "
                f"{', '.join(schema.columns)}. For one basket a row, add --layout flags or table."
            )
        basket, items = basket or free[:1], items or free[-1:]
        notice(f"Reading {name} with --basket {','.join(basket)} --item {items[0]}.")
    return replace(schema, basket=basket, items=items)
