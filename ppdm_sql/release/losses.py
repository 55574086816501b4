"""What the edits cost in the source's own terms: its lines and amounts, overall and by category.

A change is counted on the edited rows alone. One pass over all rows gives what it is a share of.
"""

from collections.abc import Collection, Iterator
from math import isclose
from typing import Any

from ppdm_sql.editing.columns import line_columns
from ppdm_sql.editing.overlay import replaced_rows, written_rows
from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats import layouts, notation
from ppdm_sql.formats.rows import Rows
from ppdm_sql.store.star import Star

_SAMPLED_ROWS = 5000
_MOST_LISTED = 50
# The loss of a rarer item is named only if no other has one.
_FEWEST_LINES = 20
_LINES, _ALL_ITEMS = 1, 0

Totals = dict[tuple[int, int], float]
"""By item key and place. The number of lines has the first place, and each amount a later one."""


def losses(star: Star, source: Rows, overlay: Table, columns: Collection[str]) -> dict[str, Any]:
    """The summary's `amounts` and `hardest_hit`. The amounts are found among `columns`."""
    if overlay.is_empty():
        return {"amounts": [], "hardest_hit": None}
    is_long = source.schema.layout.row_is_line
    # In a table, the star's rows are already generalised, and that is no loss of lines.
    rows, engine, vocabulary = source if is_long else star.rows, star.engine, star.vocabulary
    of_lines = [c for c in rows.schema.columns if is_long and c in line_columns(star)]
    attributes = [name for name in of_lines if name in rows.schema.attributes]
    amounts = dict(_amounts(rows, [c for c in of_lines if c in columns and c not in attributes]))
    totals = engine.compose("release/losses:only_lines")
    for number in amounts.values():
        totals = engine.compose("release/losses:with_amount", totals=totals, number=number)
    replaced, written = replaced_rows(rows, overlay).store(), written_rows(overlay)
    sums = [_sums(rows.holding(t), attributes, totals) for t in (replaced, engine.take(written))]
    edited = engine.union([one for side in sums for one in side])
    touched = engine.make("release/losses:touched", spellings=star.spellings, sums=edited)
    places = engine.put({"place": "INTEGER"}, zip(range(_LINES, _LINES + len(amounts) + 1)))
    old, new = (_totals(side, star.spellings, touched, places) for side in sums)
    if is_long:
        before = _totals(_sums(rows, attributes, totals), star.spellings, touched, places)
    else:
        counts = engine.rows("mining/itemsets:item_counts", lines=star.facts.table, min_count=1)
        before = {(item, _LINES): max(n, old.get((item, _LINES), 0)) for item, n in counts}
    changes = {
        key: round(new.get(key, 0) - old.get(key, 0), 6)
        for key in sorted(old.keys() | new.keys())
        if not isclose(new.get(key, 0), old.get(key, 0), rel_tol=1e-11, abs_tol=1e-6)
    }
    categories = vocabulary.followers if attributes else vocabulary.with_role("category")

    def figures(item: int, place: int) -> dict[str, float]:
        was = round(before.get((item, place), 0), 6)
        return {"before": was, "change": changes.get((item, place), 0.0)}

    def by_category(place: int) -> list[dict[str, Any]]:
        found = [
            k for k, at in changes if at == place and k and (k in categories or not categories)
        ]
        found.sort(key=lambda item: -abs(changes[item, place]))
        return [{"item": vocabulary.label(k), **figures(k, place)} for k in found[:_MOST_LISTED]]

    lost: list[dict[str, Any]] = [
        {"item": vocabulary.label(item), "removed": int(-change), "lines": int(before[item, at])}
        for (item, at), change in changes.items()
        if at == _LINES and change < 0 and item != _ALL_ITEMS
        if item in categories or item not in vocabulary.followers
    ]
    return {
        "amounts": [
            {"column": name, **figures(_ALL_ITEMS, place), "by_category": by_category(place)}
            for place, name in enumerate(amounts, _LINES + 1)
        ],
        "hardest_hit": max(
            lost, key=lambda one: severity(one["removed"], one["lines"]), default=None
        ),
    }


def severity(change: int, lines: int) -> tuple[bool, float]:
    """What ranks an item's change: its size times its share, so that both must be large."""
    return lines >= _FEWEST_LINES, change**2 / lines


def _amounts(rows: Rows, columns: list[str]) -> Iterator[tuple[str, Sql]]:
    """The columns that hold numbers, each with the expression that reads it."""
    if not columns:
        return
    engine, local, schema = rows.engine, rows.engine.local, rows.schema
    sample = local.take(
        engine.make("release/losses:first_rows", rows=rows.table, most=_SAMPLED_ROWS)
    )
    missing = schema.missing or ""
    marks = ["", missing.lower(), *notation.MISSING_MARKS]
    for name in columns:
        position = schema.position(name)
        texts = local.make("release/losses:texts", rows=sample, position=position, missing=marks)
        found = notation.Notation() if texts.is_empty() else notation.detect(texts, schema, name)
        cell = engine.compose("release/losses:cell", position=position, missing=missing)
        if found.mark and found.is_standard:
            yield name, cell
        elif found.mark and not found.doubt and engine.runs_every_step:
            yield name, found.read(engine, cell)


def _sums(rows: Rows, attributes: list[str], totals: Sql) -> list[Table]:
    """(spelling, totals): by item, and then by each attribute."""
    engine, schema = rows.engine, rows.schema
    if not (item := schema.item_column):
        mentions = layouts.mentions(rows, layouts.unkeyed(rows), placed=False)
        return [engine.make("release/losses:by_mention", mentions=mentions, totals=totals)]
    slots = {"rows": rows.table, "totals": totals}
    return [
        engine.make("release/losses:by_item", position=schema.position(item), **slots),
        *(
            engine.make("release/losses:by_attribute", position=schema.position(c), name=c, **slots)
            for c in attributes
        ),
    ]


def _totals(sums: list[Table], spellings: Table, touched: Table, places: Table) -> Totals:
    engine = sums[0].engine
    overall = engine.rows("release/losses:overall", sums=sums[0], places=places)
    slots = {"spellings": spellings, "touched": touched, "places": places}
    keyed = engine.rows("release/losses:keyed", sums=engine.union(sums), **slots)
    return {(_ALL_ITEMS, place): total for place, total in overall} | {
        (item, place): total for item, place, total in keyed
    }
