"""A lookup table that names the items, or gives attributes to items or baskets."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.labels import fold, fold_label
from ppdm_sql.model.schema import Dimension, SourceSchema

Entry = tuple[str | None, ...]


def build(
    lookup: Rows, schema: SourceSchema, on: str | None, label: str | None, names: Sequence[str]
) -> Dimension:
    """Only the key, the label and the named attributes are taken, and each key once."""
    on, via = _keys(lookup.schema, schema, on, label)
    label = _column(lookup.schema, label, "--label") if label else None
    attributes = tuple(dict.fromkeys(map(lookup.schema.column, names)))
    narrow = lookup.narrowed({on, label or on, *attributes})
    columns, rows = (
        narrow.schema.columns,
        [tuple(cells) for _, cells in sorted(narrow.table.rows())],
    )
    dimension = Dimension(columns, narrow.schema.types, tuple(rows), on, via, label, attributes)
    entries = _distinct(dimension, schema)
    if label:
        _check_namesakes(entries, dimension, schema)
    return replace(dimension, rows=tuple(entries))


def added_columns(schema: SourceSchema) -> list[str]:
    """The columns that loading looked up or combined. The source does not have them."""
    return [name for name in schema.columns if name in schema.style.get("added", ())]


def by_key(
    dimension: Dimension, schema: SourceSchema, same: Callable[[str, bool], str] = fold_label
) -> dict[str, Entry]:
    """The entries by their folded keys. A line may hold an item's name in place of its key."""
    return {
        same(key, schema.case_sensitive): row
        for column in filter(None, [dimension.label, dimension.on])
        for row, key in zip(dimension.rows, dimension.values(column, schema.missing), strict=True)
        if key
    }


def keys_in(rows: Rows, column: str) -> list[str]:
    position = rows.schema.position(column)
    return rows.engine.view("formats/dimension:keys", rows=rows.table, position=position).column()


def widened(schema: SourceSchema, names: tuple[str, ...]) -> SourceSchema:
    """The schema with further text columns, which are mined as attributes."""
    return replace(
        schema,
        columns=schema.columns + names,
        types=schema.types + ("VARCHAR",) * len(names),
        attributes=schema.attributes + names,
    )


def joined(rows: Rows, same: Callable[[str, bool], str] = fold_label) -> Rows:
    """The rows with a column for each attribute of their key. `same` folds the keys.

    A customer's attributes are mined from these columns from now on. An item's categories still
    come from the dimension, since they follow the item when it is edited.
    """
    engine, schema, dimension = rows.engine, rows.schema, rows.dimension
    assert dimension
    names, entries = dimension.attributes, by_key(dimension, schema, same)
    column = dimension.via or schema.items[0]
    known = engine.put(
        {"spelling": "VARCHAR", "cells": "VARCHAR[]"},
        [
            (key, [value(dimension, row, name, schema) or schema.missing for name in names])
            for key in keys_in(rows, column)
            if (row := entries.get(same(key, schema.case_sensitive)))
        ],
    )
    table = engine.make(
        "formats/dimension:joined",
        rows=rows.table,
        position=schema.position(column),
        known=known,
        unknown=[schema.missing] * len(names),
    )
    wide = widened(schema, names)
    if dimension.via:
        return replace(rows, schema=wide, table=table, dimension=None)
    return replace(rows, schema=replace(wide, attributes=schema.attributes), table=table)


def with_attributes(dimension: Dimension, attributes: Sequence[str]) -> Dimension | None:
    """The dimension with only these of its attributes, or None if it then says nothing."""
    if len(attributes) == len(dimension.attributes):
        return dimension
    if not (attributes or dimension.label):
        return None
    wanted = {dimension.on, dimension.label, *attributes}
    among = [name in wanted for name in dimension.columns]
    return replace(
        dimension,
        columns=tuple(compress(dimension.columns, among)),
        types=tuple(compress(dimension.types, among)),
        rows=tuple(tuple(compress(row, among)) for row in dimension.rows),
        attributes=tuple(attributes),
    )


def value(dimension: Dimension, entry: Entry, column: str, schema: SourceSchema) -> str:
    """A cell of the dimension without its outer spaces. A missing value is empty."""
    text = (entry[dimension.columns.index(column)] or "").strip()
    return "" if text == schema.missing else text


def _column(lookup: SourceSchema, name: str, option: str) -> str:
    try:
        return lookup.column(name)
    except InputError as fault:
        raise InputError(f"{option} {name} is not in the dimension. {fault}") from None


def _keys(
    lookup: SourceSchema, schema: SourceSchema, on: str | None, label: str | None
) -> tuple[str, str | None]:
    """The dimension's key column, and the data's unless it is the item that is looked up."""
    item = schema.item_column
    theirs, ours = set(map(fold, lookup.columns)), set(map(fold, schema.columns))
    on = on or (item if item and fold(item) in theirs else None)
    if on is None:
        raise InputError(
            f"Name the dimension's key column with --on. It has {', '.join(lookup.columns)}."
        )
    via = None
    if "=" in on and fold(on) not in theirs:
        left, _, on = on.partition("=")
        via = schema.column(left.strip())
    elif fold(on) in ours and not label:
        via = schema.column(on)
    via = None if via == item else via
    if via and label:
        raise InputError(f"--label names items, and {via} does not hold the items. Use --with.")
    if schema.layout.one_value_per_column and not via:
        raise InputError(
            "In the table layout a dimension gives attributes to one column's values: "
            "write --on DATA_COL=DIMENSION_COL --with COL, without --label."
        )
    return _column(lookup, on.strip(), "--on"), via


def _distinct(dimension: Dimension, schema: SourceSchema) -> list[Entry]:
    """One row for each key, in the order of the keys. A row without a key describes nothing."""
    first: dict[str, Entry] = {}
    keys = dimension.values(dimension.on, schema.missing)
    for row, key in compress(zip(dimension.rows, keys, strict=True), keys):
        earlier = first.setdefault(fold_label(key, schema.case_sensitive), row)
        if clash := _clash(earlier, row, dimension.columns, dimension, schema):
            raise InputError(
                f"The dimension has {dimension.on} {key!r} twice, {clash}. "
                "Keep one row for each key."
            )
    return [first[key] for key in sorted(first)]


def _check_namesakes(entries: list[Entry], dimension: Dimension, schema: SourceSchema) -> None:
    """Keys of one name are one item, and an item belongs to one category."""
    first: dict[str, Entry] = {}
    shared = []
    for row in entries:
        name = value(dimension, row, str(dimension.label), schema)
        name = name or value(dimension, row, dimension.on, schema)
        earlier = first.setdefault(fold_label(name, schema.case_sensitive), row)
        if clash := _clash(earlier, row, dimension.attributes, dimension, schema):
            raise InputError(
                f"The dimension has two items called {name!r}, {clash}. "
                "Give them different names, or leave out --label."
            )
        if earlier is not row:
            shared.append(name)
    if shared:
        notice(
            f"Keys with the same {dimension.label} count as one item. That holds for "
            f"{counted(len(set(shared)), 'name')} in the dimension: {shared[0]!r}, for one."
        )


def _clash(
    one: Entry, other: Entry, columns: tuple[str, ...], dimension: Dimension, schema: SourceSchema
) -> str | None:
    for column in columns if one is not other else ():
        left, right = (value(dimension, row, column, schema) for row in (one, other))
        if fold_label(left, schema.case_sensitive) != fold_label(right, schema.case_sensitive):
            return f"with {column} {left!r} and {right!r}"
    return None
