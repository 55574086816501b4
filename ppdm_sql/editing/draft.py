"""A release in the making: rows whose cells may have changed, and item edits on top of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from ppdm_sql.editing import fake_ids
from ppdm_sql.editing.attributes import following_lines
from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.findings import Finding
from ppdm_sql.store.star import Facts, Star

EDIT_COLUMNS = {"basket": "BIGINT", "item": "INTEGER", "present": "BOOLEAN"}
COPY_COLUMNS = {"basket": "BIGINT", "model": "BIGINT"}
LINE_COLUMNS = {"basket": "BIGINT", "item": "INTEGER"}
MOVE_COLUMNS = {"item": "INTEGER", "donor": "BIGINT", "receiver": "BIGINT"}

FIRST_FAKE = 2**56
"""Fake baskets, and their rows, are numbered from here: far past any real one."""


@dataclass(frozen=True)
class Edits:
    """What a method decides, as local tables."""

    items: Table
    """(basket, item, present): remove the item, or add it. A later edit overrides an earlier."""
    copies: Table | None = None
    """(basket, model): a fake basket that starts as a copy of a real one. Edits apply to it too."""
    moves: Table | None = None
    """(item, donor, receiver): the donor's lines of a real item go to a basket that lacks it.

    A basket gives an item at most once, and receives it at most once. An exchange is two opposite
    moves. `items` apply after the moves.
    """

    @property
    def is_empty(self) -> bool:
        return all(
            part is None or part.is_empty() for part in (self.items, self.copies, self.moves)
        )


@dataclass(frozen=True)
class Draft:
    base: Star
    """The rows after all changes to cells, keyed."""
    edits: Table
    """(basket, item, present), each a true change to the base or to a copy. A move is two."""
    copies: Table
    moves: Table
    """(item, donor, receiver), from where a line stands in the base to where it stands now."""
    before: Table
    """(basket, item): all lines of the edited real baskets, as the base has them."""
    after: Table
    """(basket, item): all lines of the edited and the fake baskets, as they are now."""

    @classmethod
    def of(cls, base: Star) -> "Draft":
        local = base.engine.local
        no_lines = local.put(LINE_COLUMNS, [])
        edits, copies, moves = (
            local.put(c, []) for c in (EDIT_COLUMNS, COPY_COLUMNS, MOVE_COLUMNS)
        )
        return cls(base, edits, copies, moves, no_lines, no_lines)

    @property
    def local(self) -> LocalEngine:
        return self.base.engine.local

    @cached_property
    def tally(self) -> dict[str, int]:
        """`items_removed`, `items_added`, `lines_moved`, and `baskets_` changed, added, emptied.

        A moved line counts as neither removed nor added.
        """
        return self.local.records(
            "editing/draft:tally",
            edits=self.edits,
            copies=self.copies,
            moves=self.moves,
            before=self.before,
            after=self.after,
            followers=list(self.base.vocabulary.followers),
        )[0]

    @cached_property
    def unmoved_edits(self) -> Table:
        """The `edits` that remove or add an item outright, with no move behind them."""
        if self.moves.is_empty():
            return self.edits
        return self.local.make(
            "editing/draft:unmoved_edits",
            edits=self.edits,
            moves=self.moves,
            followers=list(self.base.vocabulary.followers),
        )

    @cached_property
    def copy_ids(self) -> Table:
        """(basket, id) of the fake baskets."""
        return fake_ids.unused(self.base.rows, self.copies, FIRST_FAKE)

    @property
    def is_edited(self) -> bool:
        return any(self.tally.values())

    @cached_property
    def facts(self) -> Facts:
        """The data as it would be released now, with victims deleted."""
        facts = self.base.facts
        if not self.is_edited:
            return facts
        table = facts.engine.view(
            "editing/draft:current_facts", facts=facts.table, before=self.before, after=self.after
        )
        baskets = facts.baskets + self.tally["baskets_added"]
        if not self.base.rows.schema.layout.keeps_empty_baskets:
            baskets -= self.tally["baskets_emptied"]
        edit_of = facts, Facts(self.before, 0), Facts(self.after, 0)
        return Facts(table, baskets, facts.implies, edit_of=edit_of)

    def edited(self, new: Edits) -> "Draft":
        local, facts = self.local, self.base.facts
        copies = local.union([self.copies, new.copies]).store() if new.copies else self.copies
        wishes, moves = self._with_moves(new.moves)
        wishes = local.make("editing/draft:merge_edits", old=wishes, new=new.items)
        sources = local.make("editing/draft:basket_sources", edits=wishes, copies=copies)
        start = local.take(
            facts.engine.make("editing/draft:start_lines", facts=facts.table, of=sources)
        )
        after = local.make("editing/draft:edited_lines", lines=start, edits=wishes)
        if categories := self.base.vocabulary.with_role("category"):
            members = [(a, b) for a, b in facts.implies if b in categories and a not in categories]
            after = local.make(
                "editing/draft:follow_categories",
                lines=after,
                edits=wishes,
                members=local.put({"item": "INTEGER", "category": "INTEGER"}, members),
            )
        if not moves.is_empty():
            moves = local.make("editing/draft:true_moves", moves=moves, before=start, after=after)
        after = following_lines(self.base, after, sources, moves)
        edits = local.make("editing/draft:line_changes", before=start, after=after)
        before = local.make("editing/draft:real_lines", lines=start, copies=copies)
        return Draft(self.base, edits, copies, moves, before, after)

    def _with_moves(self, new: Table | None) -> tuple[Table, Table]:
        """The edits and the moves so far, once these moves have followed them."""
        local = self.local
        if new is None and self.moves.is_empty():
            return self.edits, self.moves
        new = local.make("editing/draft:joined_moves", moves=new or local.put(MOVE_COLUMNS, []))
        earlier, later = (
            local.view("editing/draft:move_edits", moves=m) for m in (self.moves, new)
        )
        edits = local.view(
            "editing/draft:merge_edits",
            old=local.union(
                [earlier, replace(self, moves=local.union([self.moves, new])).unmoved_edits]
            ),
            new=later,
        )
        return edits, local.make("editing/draft:joined_moves", moves=local.union([self.moves, new]))

    def with_rows(self, rows: Rows) -> "Draft":
        """The draft over changed cells. Rows keep their numbers; new ones follow the last."""
        fresh = Draft.of(self.base.over(rows))
        if not self.is_edited:
            return fresh
        moves = None
        if not self.moves.is_empty():
            # A move whose item the new cells no longer hold has nothing left to move.
            facts = fresh.base.facts
            moves = self.local.take(
                facts.engine.make(
                    "editing/draft:possible_moves", moves=self.moves, facts=facts.table
                )
            )
        return fresh.edited(Edits(self.unmoved_edits, self.copies, moves))


class Criterion(Protocol):
    """Something that must hold of a release. Planning goes round them until all do."""

    def plan(self, draft: Draft) -> Draft:
        """The draft with more edits, or the very same draft if the criterion holds."""

    def check(self, released: Star, original: Star | None) -> Finding:
        """Count again on rows that were read from a file. The two share one vocabulary."""
