"""Columns that would give an edit away, found from their values and never from their names."""

from collections.abc import Collection
from math import ceil

from ppdm_sql.engine import Table
from ppdm_sql.model.options import Policy
from ppdm_sql.store.star import Star

_SAMPLED_CELLS = 300_000
_ADDING_METHODS = ("isl", "hybrid")

_OF_BASKETS = {
    "totals": "it counts or adds up each basket, so an edited basket would not match it",
    "priced": "it follows from each basket's items, so an edited basket would not match it",
    "listings": "it names a basket's items, and would go on naming a removed one",
    "echoes": "it is set wherever a certain item is, and would stay set where that is removed",
}
_OF_LINES = {
    "serials": "it numbers the lines, so a removed line would leave a gap",
    "running": "it adds up a basket's lines, so a removed line would show as a difference",
    "neighbours": "it names the item of another line, and would go on naming a removed one",
    "marks": "it marks one line of each basket, so that line's removal would show",
    "tallies": "it counts each item's lines, and would show how many of which were removed",
}
_OF_NEW_LINES = {
    "descriptions": "it describes the item, so a dummy or added line would not match it",
}


def find(star: Star, kept: Collection[str], policy: Policy) -> dict[str, str]:
    """Each of the kept columns that would betray an edit, with the reason."""
    sheet, local = star.rows.sheet, star.engine.local
    if not (kept and policy.secrets.is_set and sheet.layout in ("long", "flags")):
        return {}
    checks = _OF_BASKETS | (_OF_LINES if sheet.layout == "long" else {})
    adds = policy.planning.method.strip().lower() in _ADDING_METHODS
    if sheet.layout == "long" and (adds or policy.disguise.treatment == "dummy"):
        checks |= _OF_NEW_LINES
    stride = max(1, ceil(star.rows.table.count() * len(sheet.columns) / _SAMPLED_CELLS))

    def sample(table: Table) -> Table:
        return local.take(star.engine.make("release/kept/sample", source=table, stride=stride))

    rows, vocabulary = sample(star.located), star.vocabulary
    # A column that stays behind is looked at too: a kept total may be its sum.
    others = [column for column in sheet.columns if column not in sheet.basket + sheet.items]
    positions = list(map(sheet.position, others))
    cells = local.make(
        "release/kept/cells", rows=rows, positions=positions, missing=sheet.missing or ""
    )
    steady = local.make("release/kept/steady", cells=cells)
    serials = local.view("release/kept/serials", cells=cells, steady=steady)
    slots = {
        "rows": rows,
        "cells": cells,
        "steady": steady,
        "item": sheet.position(sheet.items[0]),
        "spellings": local.take(star.spellings),
        "amounts": local.view("release/kept/amounts", cells=cells, steady=steady, serials=serials),
        "contents": local.make(
            "release/kept/contents",
            rows=rows,
            facts=sample(star.facts.table),
            others=list(vocabulary.with_role("attribute") | vocabulary.with_role("category")),
        ),
    }
    reasons: dict[str, str] = {}
    for step, reason in checks.items():
        for (position,) in local.rows(f"release/kept/{step}", **slots):
            reasons.setdefault(sheet.columns[position - 1], reason)
    return {column: reasons[column] for column in others if column in reasons and column in kept}
