"""Sent baskets keep their edits, so that comparing two files shows none.

A move is *split* if the new data has only one of its two baskets, as when extracts overlap in part.
Its line is then removed or added outright, and is written as the recipient already has it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ppdm_sql.editing import overlay
from ppdm_sql.editing.columns import basket_columns
from ppdm_sql.editing.draft import FIRST_FAKE, Draft, Edits
from ppdm_sql.editing.rewrite import rows_of
from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.dimension import value
from ppdm_sql.hiding.totals import Totals
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.series.matching import FAR, Placed
from ppdm_sql.series.notes import names
from ppdm_sql.series.sent import Recorded
from ppdm_sql.store import releases
from ppdm_sql.store.star import SPELLING_COLUMNS, Star
from ppdm_sql.store.vocabulary import Vocabulary, learn

# An overlay numbers its added lines, its moved ones and those that are repeated here from these.
_ADDED, _MOVED, _REPEATED = (multiple * FIRST_FAKE for multiple in (2, 4, 5))


class Repeats:
    def __init__(self, edits: Table, sent: Sequence[tuple[Recorded, Placed | None]]) -> None:
        """`edits` is (basket, item, present, move). A release on a server is not `Placed`."""
        self._local, self._edits, self._sent = edits.engine.local, edits, sent

    @cached_property
    def split(self) -> Table:
        """(basket, item, present, move): the halves of split moves."""
        moves = self._local.view("series/repeating:moves", edits=self._edits, far=FAR)
        return self._local.make("series/repeating:split", edits=self._edits, moves=moves, far=FAR)

    def made_in(self, draft: Draft) -> Draft:
        local, edits = self._local, self._edits
        editable = list(draft.base.vocabulary.with_role("item"))
        if draft.base.rows.schema.layout.one_value_per_column and not self.split.is_empty():
            # Half an exchange is no edit that a table's draft can hold: the rows themselves change.
            rows = self._sent_rows(draft)
            edits = local.view("series/repeating:in_other_rows", edits=edits, rows=rows)
            draft = draft.with_rows(overlay.lay(draft.base.rows, rows, renumber=False))
        kept = local.make("series/repeating:kept", edits=edits, far=FAR, editable=editable)
        moves = local.make("series/repeating:moves", edits=edits, far=FAR)
        if kept.is_empty():
            return draft
        return draft.edited(Edits(kept, moves=None if moves.is_empty() else moves))

    def require_within(self, totals: Totals, draft: Draft) -> None:
        """Refuse if the edits that were sent change an item's lines in a cell."""
        base = draft.base
        for cell, item in base.engine.rows(
            "series/repeating:out_of_cell",
            edits=draft.unmoved_edits,
            moves=draft.moves,
            cells=totals.cells,
            followers=self._local.put({"item": "INTEGER"}, zip(base.vocabulary.followers)),
        ):
            raise PolicyError(
                f"--totals-by cannot keep the lines of {base.vocabulary.label(item)} in {cell}: "
                f"some were removed or moved in {names([one for one, _ in self._sent])}, and sent "
                "baskets keep their edits. Release only the new baskets, or give --treatment move "
                "in place of --totals-by."
            )

    def as_sent(self, draft: Draft, written: Table) -> Table:
        """The overlay with each line of a split move in the place, and with the values, it had."""
        layout = draft.base.rows.schema.layout
        if not layout.cell_is_label or self.split.is_empty():
            return written
        for one, placed in self._sent:
            if not one.record.summary.get("lines_moved"):
                continue
            if layout.row_is_line:
                written = self._with_sent_lines(draft, written, one, placed)
            elif placed:
                slots = {"written": written, "sent": _overlay(one), "places": placed.places}
                written = self._local.make("series/repeating:in_sent_order", **slots)
        return written

    def _sent_rows(self, draft: Draft) -> Table:
        """The overlay of a table's unchanged rows that took part in a move, as last sent."""
        own, local = draft.base.rows, self._local
        found = local.view("series/repeating:no_rows")
        for one, placed in self._sent:
            columns = SourceSchema.from_json(one.record.edited_sheet).columns
            if placed and not one.changes_values and set(own.schema.columns) <= set(columns):
                theirs = placed.star.rows
                rows = local.make(
                    "series/repeating:sent_rows",
                    sent=_overlay(one),
                    sent_positions=[columns.index(name) + 1 for name in own.schema.columns],
                    theirs=theirs.table,
                    their_positions=[theirs.schema.position(name) for name in own.schema.items],
                    own=own.table,
                    own_positions=[own.schema.position(name) for name in own.schema.items],
                    places=placed.places,
                    edits=self._edits,
                )
                found = overlay.stack(found, rows)
        return found

    def _with_sent_lines(
        self, draft: Draft, written: Table, one: Recorded, placed: Placed | None
    ) -> Table:
        local, base = self._local, draft.base
        theirs, schema = SourceSchema.from_json(one.record.edited_sheet), base.rows.schema
        if not (theirs.layout.row_is_line and theirs.basket):
            return written
        edits = one.edits(base.vocabulary)
        moved = local.view("series/repeating:rows_from", rows=_overlay(one), first=_MOVED)
        sent = replace(base.rows, schema=theirs, table=moved)
        located = layouts.locate(sent, local.view("series/repeating:ids", edits=edits)).store()
        of_basket = {*schema.basket, *schema.items, *basket_columns(base)}
        firsts = local.put({"basket": "BIGINT", "first": "BIGINT"}, [])
        if placed:
            star = placed.star
            firsts = local.view(
                "series/repeating:firsts", located=star.located, counted=star.counted
            )
        lines = local.make(
            "series/repeating:with_sent_lines",
            written=written,
            own=rows_of(draft, self.split),
            item=schema.position(schema.items[0]),
            spellings=local.take(base.spellings),
            split=self.split,
            edits=edits,
            sent=_overlay(one),
            mentions=layouts.mentions(sent, located),
            firsts=firsts,
            sources=[
                theirs.columns.index(name) + 1 if name in set(theirs.columns) - of_basket else 0
                for name in schema.columns
            ],
            last=base.rows.table.count(),
            added=_ADDED,
            step=FIRST_FAKE,
            repeated=_REPEATED,
        )
        return local.make(
            "series/repeating:in_sent_turn",
            written=lines,
            sent=moved,
            ids=schema.basket_positions,
            item=schema.position(schema.items[0]),
            sent_ids=theirs.basket_positions,
            sent_item=theirs.position(theirs.items[0]),
            moved=_MOVED,
        )


def with_arrivals(base: Star, earlier: Sequence[tuple[Table, Vocabulary]]) -> Star:
    """The star with keys for the items that its baskets hold only by a split move, or itself."""
    engine, schema, dimension = base.engine, base.rows.schema, base.rows.dimension
    slots = {"far": FAR, "known": len(base.vocabulary.labels)}
    labels = [
        vocabulary.label(item)
        for edits, vocabulary in earlier
        for item in engine.local.view("series/repeating:arriving", edits=edits, **slots).column()
    ]
    if not (labels and schema.layout.cell_is_label):
        return base
    if dimension and dimension.label:
        named = {value(dimension, row, dimension.label, schema): row for row in dimension.rows}
        labels = [
            value(dimension, named[x], dimension.on, schema) if x in named else x for x in labels
        ]
    seen = [(spelling, "item", 1) for spelling in set(labels)]
    vocabulary, meanings = learn(seen, schema, dimension, base.vocabulary)
    if vocabulary.labels == base.vocabulary.labels:
        return base
    spellings = engine.union([engine.put(SPELLING_COLUMNS, meanings), base.spellings]).store()
    facts = replace(base.facts, implies=vocabulary.implies)
    return replace(base, vocabulary=vocabulary, spellings=spellings, facts=facts)


def _overlay(one: Recorded) -> Table:
    return releases.secret_table(one.engine, one.record, "overlays")
