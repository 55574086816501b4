"""Columns that would give an edit away, found from their values and never from their names."""

from collections.abc import Collection, Sequence
from math import ceil

from ppdm_sql.disguise.treatments import find_treatment
from ppdm_sql.editing.columns import basket_columns
from ppdm_sql.engine import Table
from ppdm_sql.hiding.methods import find_method
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.options import Policy
from ppdm_sql.store.star import Star

_SAMPLED_CELLS = 300_000

_OF_BASKETS = {
    "release/leaking_columns:totals": (
        "it counts or adds up each basket, so an edited basket would not match it"
    ),
    "release/leaking_columns:priced": (
        "it follows from each basket's items, so an edited basket would not match it"
    ),
    "release/leaking_columns:listings": (
        "it names a basket's items, and would go on naming a removed one"
    ),
    "release/leaking_columns:echoes": (
        "it is set wherever a certain item is, and would stay set where that is removed"
    ),
}
_OF_LINES = {
    "release/leaking_columns:serials": (
        "it numbers the lines, so a removed line would leave a gap"
    ),
    "release/leaking_columns:running": (
        "it adds up a basket's lines, so a removed line would show as a difference"
    ),
    "release/leaking_columns:neighbours": (
        "it names the item of another line, and would go on naming a removed one"
    ),
    "release/leaking_columns:marks": (
        "it marks one line of each basket, so that line's removal would show"
    ),
    "release/leaking_columns:tallies": (
        "it counts each item's lines, and would show how many of which were removed"
    ),
}
_OF_ROWS = {
    "release/leaking_columns:mirrors": (
        "one of its values goes with a certain item, and would show where that was edited"
    ),
}
_OF_MOVED_LINES = {
    "release/leaking_columns:clustered": (
        "it follows a line's basket or place, so a moved line would not match its new neighbours"
    ),
    "release/leaking_columns:ticking": (
        "it differs on every line, so a moved line would repeat its neighbour's"
    ),
}
_OF_NEW_LINES = {
    "release/leaking_columns:descriptions": (
        "it describes the item, so a dummy or added line would not match it"
    ),
}


def find(star: Star, kept: Collection[str], policy: Policy) -> dict[str, str]:
    """Each of the kept columns that would betray an edit, with the reason."""
    schema, local = star.rows.schema, star.engine.local
    # A column that stays behind is looked at too: a kept total may be its sum.
    others = [column for column in schema.columns if column not in schema.basket + schema.items]
    if set(kept).isdisjoint(others):
        return {}
    checks = _checks(schema.layout, policy)
    moves = _OF_MOVED_LINES.keys() <= checks.keys()
    stride = max(1, ceil(star.rows.table.count() * len(schema.columns) / _SAMPLED_CELLS))

    def sample(table: Table) -> Table:
        return local.take(
            star.engine.make("release/leaking_columns:sample", source=table, stride=stride)
        )

    rows, vocabulary = sample(star.located), star.vocabulary
    positions = list(map(schema.position, others))
    cells = local.make(
        "release/leaking_columns:cells",
        rows=rows,
        positions=positions,
        missing=schema.missing or "",
    )
    steady = local.make("release/leaking_columns:steady", cells=cells)
    serials = local.view("release/leaking_columns:serials", cells=cells, steady=steady)
    slots = {
        "rows": rows,
        "cells": cells,
        "steady": steady,
        "item": schema.position(schema.items[0]),
        "ids": schema.basket_positions,
        "copied": list(map(schema.position, basket_columns(star))) if moves else [],
        "spellings": local.take(star.spellings),
        "amounts": local.view(
            "release/leaking_columns:amounts", cells=cells, steady=steady, serials=serials
        ),
        "contents": local.make(
            "release/leaking_columns:contents",
            rows=rows,
            facts=sample(star.facts.table),
            others=list(vocabulary.followers),
        ),
    }
    slots["held"] = local.view("release/leaking_columns:held", contents=slots["contents"])
    reasons: dict[str, str] = {}
    for step, reason in checks.items():
        for (position,) in local.rows(step, **slots):
            reasons.setdefault(schema.columns[position - 1], reason)
    return {column: reasons[column] for column in others if column in reasons and column in kept}


def refuse_categories(names: Sequence[str], policy: Policy) -> None:
    """An item's category is looked up after the edits, and a made-up item has none."""
    if find_treatment(policy.disguise.treatment).adds_items:
        raise InputError(
            f"The column {names[0]!r} would give the edits away: a dummy has no value there. Leave "
            "it out of --keep."
        )


def _checks(layout: Layout, policy: Policy) -> dict[str, str]:
    """The steps that bear on this layout, method and treatment, each with its reason."""
    checks = _OF_BASKETS if layout.has_unmined_columns else {}
    if layout.row_is_basket:
        return checks | _OF_ROWS
    treatment = find_treatment(policy.disguise.treatment)
    adds = treatment.adds_items or find_method(policy.planning.method).adds_items
    checks = checks | _OF_LINES | (_OF_NEW_LINES if adds else {})
    return checks | (_OF_MOVED_LINES if treatment.moves_lines else {})
