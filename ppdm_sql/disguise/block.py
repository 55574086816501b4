"""Blocking: a victim's cell reads `?`, and so does a cell in the same column of its basket's twin,
which does not hold the victim. So `?` does not mean present, and counts become ranges."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ppdm_sql.disguise.decoy_baskets import find_decoy_baskets
from ppdm_sql.disguise.parts import Treated, Treatment
from ppdm_sql.editing.draft import FIRST_FAKE, Draft, Edits
from ppdm_sql.editing.rewrite import deletions, rewrite, rows_of, victims
from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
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


class Decoys:
    """In a table, a blocked cell withholds whatever value it had. So the decoys are edits, which
    count as side effects, and hiding is checked again after them."""

    def __init__(self, policy: Policy, secret: bytes) -> None:
        planning = policy.planning
        self.spared = [*planning.never_edit, *(item for p in planning.protect for item in p.items)]
        self.secret = secret
        self.placed = False

    def plan(self, draft: Draft) -> Draft:
        if (
            self.placed
            or not draft.base.rows.schema.layout.one_value_per_column
            or not draft.tally["items_removed"]
        ):
            return draft
        self.placed = True
        local, base = draft.local, draft.base
        cells = _decoy_cells(draft, victims(draft), self.secret)
        edits = local.make(
            "disguise/block:withheld",
            cells=cells,
            mentions=layouts.mentions(base.rows, rows_of(draft, cells)),
            spellings=base.spellings,
            spared=[base.vocabulary.find(label) or 0 for label in self.spared],
        )
        return draft if edits.is_empty() else draft.edited(Edits(edits))

    def check(self, released: Star, original: Star | None) -> Finding:
        return Finding()


def _decoy_cells(draft: Draft, lost: Table, secret: bytes) -> Table:
    """(basket, position): the victims' columns in their twins, where these lack the victim."""
    twins = find_decoy_baskets(draft, secret)
    return draft.local.make(
        "disguise/block:decoy_cells",
        victims=lost,
        decoy_baskets=twins,
        facts=draft.base.facts.table,
    )


def treat(draft: Draft, policy: Policy, secret: bytes) -> Treated:
    local, schema = draft.local, draft.base.rows.schema
    lost = victims(draft)
    cells = local.view("disguise/block:cells", cells=lost, mark=MARK, first_fake=FIRST_FAKE)
    if schema.layout.column_is_item:
        decoys = _decoy_cells(draft, lost, secret)
        marked = local.view("disguise/block:cells", cells=decoys, mark=MARK, first_fake=FIRST_FAKE)
        cells = local.union([cells, marked])
    overlay = rewrite(draft, replace(deletions(draft), cells=cells.store()))
    return Treated(overlay, replace(schema, blocked=MARK), (Section(KIND),))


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
    criterion=Decoys,
)
