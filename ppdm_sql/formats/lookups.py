"""From the lookup tables of `--dimension` to what a data set's rows take from them.

Rows have one `Dimension`: the items', or else their only one. The attributes of any other become
columns of the rows, as does `--with a+b` over the data's own columns. Restore leaves those out.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ppdm_sql.formats import dimension, layouts
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.labels import fold, fold_label
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import Dimension, SourceSchema

AS_TABLE = Loading(layout="table", header=True, skip_first=0, skip_last=0, include_hidden=True)
"""How a lookup table is read."""

_AND = "+"


def listed(given: Any) -> tuple[Any, ...]:
    """The values of `--dimension` or `--on`, which hold one value or a tuple of several."""
    return tuple(given) if isinstance(given, list | tuple) else () if given is None else (given,)


def for_reading(loading: Loading) -> Loading:
    """The options for the data's reader, which passes over `--with` names that it lacks."""
    return replace(loading, dimension=listed(loading.dimension))


def attach(rows: Rows, lookups: Sequence[Rows], loading: Loading) -> Rows:
    """The rows with what `--label` and `--with` ask for. `lookups` are local."""
    schema, keys = rows.schema, _paired_keys(lookups, loading)
    own = {fold(name) for name in schema.columns}
    wanted = [name for name in dict.fromkeys(loading.with_) if fold(name) not in own]
    for name in [name for name in wanted if _has(schema, name)]:
        rows = _with_combination(rows, name)
        wanted.remove(name)
    shares = _shared_out(wanted, lookups, schema)
    dimensions = []
    for lookup, on, names in zip(lookups, keys, shares, strict=True):
        label = loading.label
        if lookups[1:] and not (label and _has(lookup.schema, label) and _is_of_items(schema, on)):
            label = None
        if names or label:
            wide = _combined(lookup, names)
            dimensions.append(dimension.build(wide, schema, on, label, names))
        elif not any(_has(lookup.schema, name) for name in loading.with_):
            # Otherwise the data has them itself, as a release does that kept them.
            raise InputError(
                "Say what to take from each dimension: --label COL for the items' names, or --with "
                "COL for an attribute that the data does not have itself."
            )
    if loading.label and not any(one.label for one in dimensions):
        raise InputError(f"--label {loading.label} is in no dimension of the items.")
    for one in dimensions:
        _check_keys(rows, one)
    return _joined_in(rows, dimensions)


def as_loaded(rows: Rows) -> Rows:
    """The rows without the columns that `attach` added."""
    return rows.narrowed(set(rows.schema.columns) - set(dimension.added_columns(rows.schema)))


def _paired_keys(lookups: Sequence[Rows], loading: Loading) -> tuple[str | None, ...]:
    keys = listed(loading.on)
    if not lookups and (keys or loading.label):
        raise InputError("--on and --label belong to --dimension. Name the lookup table.")
    if not keys and len(lookups) == 1:
        return (None,)
    if len(keys) != len(lookups):
        raise InputError(
            f"There are {counted(len(keys), '--on option')} for "
            f"{counted(len(lookups), 'dimension')}. Give one for each, in the same order."
        )
    return keys


def _parts(schema: SourceSchema, name: str) -> list[str]:
    """The columns that a `--with` name stands for: itself, or those that it combines."""
    is_column = fold(name) in map(fold, schema.columns)
    return [name] if is_column else [part.strip() for part in name.split(_AND)]


def _has(schema: SourceSchema, name: str) -> bool:
    return set(map(fold, _parts(schema, name))) <= set(map(fold, schema.columns))


def _shared_out(names: list[str], lookups: Sequence[Rows], data: SourceSchema) -> list[list[str]]:
    """The `--with` names that each lookup table answers for."""
    for name in names:
        having = sum(_has(lookup.schema, name) for lookup in lookups)
        if having > 1:
            raise InputError(f"--with {name} is in {having} dimensions. Rename it in all but one.")
        if not having:
            columns = data.columns + tuple(c for one in lookups for c in one.schema.columns)
            everywhere = replace(data, columns=tuple(dict.fromkeys(columns)))
            where = "is not in the dimension. " if lookups else "cannot be mined. "
            try:
                for part in _parts(everywhere, name):
                    everywhere.column(part)
            except InputError as fault:
                raise InputError(f"--with {name} {where}{fault}") from None
            raise InputError(f"--with {name} combines columns of two tables. Join them first.")
    return [[name for name in names if _has(lookup.schema, name)] for lookup in lookups]


def _is_of_items(data: SourceSchema, on: str | None) -> bool:
    via = (on or "").partition("=")[0].strip()
    return fold(via) not in {fold(name) for name in data.columns if name != data.item_column}


def _combined(lookup: Rows, names: Sequence[str]) -> Rows:
    for name in names:
        if _parts(lookup.schema, name) != [name]:
            lookup = _with_combination(lookup, name)
    return lookup


def _with_combination(rows: Rows, name: str) -> Rows:
    schema = rows.schema
    table = rows.engine.make(
        "formats/lookups:combination",
        rows=rows.table,
        positions=[schema.position(part) for part in _parts(schema, name)],
        missing=schema.missing or "",
        joint=_AND,
    )
    return _marked(replace(rows, schema=dimension.widened(schema, (name,)), table=table), (name,))


def _marked(rows: Rows, names: tuple[str, ...]) -> Rows:
    added = [*dimension.added_columns(rows.schema), *names]
    style = rows.schema.style | {"added": added}
    return replace(rows, schema=replace(rows.schema, style=style))


def _joined_in(rows: Rows, dimensions: Sequence[Dimension]) -> Rows:
    if len(dimensions) < 2:
        return rows.looked_up_in(dimensions[0] if dimensions else None)
    of_items = [one for one in dimensions if not one.via]
    if of_items[1:]:
        raise InputError("Two dimensions are keyed by the item. Join them into one first.")
    if any(one.via in rows.schema.items for one in dimensions):
        raise InputError(
            "A dimension of a column that is mined must be the only one, since its attributes "
            "follow that column's edits. Join the others to the data first."
        )
    for one in dimensions:
        if one.via:
            rows = _marked(dimension.joined(rows.looked_up_in(one)), one.attributes)
    return rows.looked_up_in(of_items[0] if of_items else None)


def _check_keys(rows: Rows, lookup: Dimension) -> None:
    """A dimension may lack some keys. If it lacks all, it is joined on the wrong column."""
    schema = rows.schema
    if lookup.via:
        keys = dimension.keys_in(rows, lookup.via)
    else:
        keys = [text for text, role, _ in layouts.spellings(rows).rows() if role == "item"]
    known = dimension.by_key(lookup, schema)
    seen = {key.strip() for key in keys} - {"", schema.missing}
    lacking = sorted(key for key in seen if fold_label(key, schema.case_sensitive) not in known)
    noun = f"{lookup.via} value" if lookup.via else "item"
    if lacking and len(lacking) == len(seen):
        at = lookup.columns.index(lookup.on)
        example = f", where it has {lookup.rows[0][at]!r}" if lookup.rows else ""
        raise InputError(
            f"The dimension's {lookup.on} matches no {noun} of the data: the data has "
            f"{lacking[0]!r}{example}. Check --on; keys are compared as text."
        )
    if lacking:
        notice(
            f"The dimension lacks {counted(len(lacking), noun)} of the data, {lacking[0]!r} for "
            "one. Their lines are kept, and get no name or attribute from it."
        )
