"""Blocking: a victim's cell reads `?`, and so do decoy cells in the same column that do not hold
the victim. So `?` does not mean present, and counts become ranges."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ppdm_sql.disguise.decoy_baskets import find_decoy_baskets
from ppdm_sql.disguise.parts import Treated, Treatment
from ppdm_sql.editing.draft import FIRST_FAKE, Draft
from ppdm_sql.editing.rewrite import deletions, rewrite, victims
from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.mining.counts import count_itemsets
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Policy
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.store.section import Section
from ppdm_sql.store.star import Facts, Star

KIND = "block"
MARK = "?"


def refuse_unsuitable(policy: Policy, rows: Rows) -> None:
    schema = rows.schema
    used = rows.engine.value(
        "disguise/block:mark_in_use",
        rows=rows.table,
        positions=[schema.position(column) for column in schema.items],
        marks=[MARK, ""] if schema.missing == MARK else [MARK],
    )
    if used:
        raise InputError(
            f"--treatment block writes {MARK}, which in this data already means absent or missing. "
            "Use --treatment delete."
        )


def decoy_cells(draft: Draft, secret: bytes) -> Table | None:
    """(row, basket, position): in flags, each victim's column in a decoy basket that lacks it.

    In a table every cell has a value to lose, so there the decoys are among the draft's edits.
    """
    if not draft.base.rows.schema.layout.column_is_item:
        return None
    return draft.local.make(
        "disguise/block:decoy_cells",
        victims=victims(draft),
        decoy_baskets=find_decoy_baskets(draft, secret),
        facts=draft.base.facts.table,
    )


def treat(draft: Draft, policy: Policy, secret: bytes) -> Treated:
    local = draft.local
    cells = local.union(
        [
            local.view("disguise/block:cells", cells=one, mark=MARK, first_fake=FIRST_FAKE)
            for one in (victims(draft), decoy_cells(draft, secret))
            if one
        ]
    )
    overlay = rewrite(draft, replace(deletions(draft), cells=cells.store()))
    return Treated(overlay, replace(draft.base.rows.schema, blocked=MARK), (Section(KIND),))


def check(section: Section, released: Star, patterns: Sequence[Pattern]) -> Finding:
    engine, schema, facts = released.engine, released.rows.schema, released.facts
    blocked = engine.make("disguise/block:blocked", rows=released.rows.table, mark=MARK)
    # An item that was blocked in every row is not in the vocabulary of the file alone.
    labels = sorted({label for pattern in patterns for label in pattern.items})
    vocabulary = released.vocabulary.extended((label, "item") for label in labels)
    columns = engine.put(
        {"item": "INTEGER", "position": "INTEGER"},
        [
            (vocabulary.find(label), schema.position(column))
            for label in labels
            for column in schema.items
            if schema.layout.holds(column, label)
        ],
    )
    possible = engine.view(
        "disguise/block:possible", facts=facts.table, blocked=blocked, columns=columns
    )
    sides = [
        [tuple(sorted(vocabulary.find(x) or 0 for x in side)) for side in (p.items, p.antecedent)]
        for p in patterns
    ]
    wanted = [keys for both in sides for keys in both]
    least = count_itemsets(facts, wanted)
    most = count_itemsets(Facts(possible, facts.baskets), wanted)
    ranges: list[dict[str, Any]] = []
    notes = [f"{counted(blocked.count(), 'cell')} read {MARK}."]
    for pattern, (whole, left) in zip(patterns, sides, strict=True):
        support = [least[whole] / facts.baskets, most[whole] / facts.baskets]
        note = f"{pattern}: support {support[0]:.2%} to {support[1]:.2%}"
        confidence = None
        if pattern.is_rule:
            confidence = [
                least[whole] / (most[left] or 1),
                min(1, most[whole] / (least[left] or 1)),
            ]
            note += f", confidence {confidence[0]:.1%} to {confidence[1]:.1%}"
        ranges.append({"pattern": str(pattern), "support": support, "confidence": confidence})
        notes.append(f"{note}.")
    return Finding((), {"blocked_cells": blocked.count(), "ranges": ranges}, tuple(notes))


TREATMENT = Treatment(
    KIND,
    treat,
    marks_cells=True,
    refuse_unsuitable=refuse_unsuitable,
    check=check,
    decoy_cells=decoy_cells,
)
