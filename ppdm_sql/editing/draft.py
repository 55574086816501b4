"""A release in the making: rows whose cells may have changed, and item edits on top of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from ppdm_sql.editing import fake_ids
from ppdm_sql.editing.attributes import following_lines
from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.findings import Finding
from ppdm_sql.store.star import Facts, Star, build_star

EDIT_COLUMNS = {"basket": "BIGINT", "item": "INTEGER", "present": "BOOLEAN"}
COPY_COLUMNS = {"basket": "BIGINT", "model": "BIGINT"}
LINE_COLUMNS = {"basket": "BIGINT", "item": "INTEGER"}

FIRST_FAKE = 2**56
"""Fake baskets, and their rows, are numbered from here: far past any real one."""


@dataclass(frozen=True)
class Edits:
    """What a method decides, as local tables."""

    items: Table
    """(basket, item, present): remove the item, or add it. A later edit overrides an earlier."""
    copies: Table | None = None
    """(basket, model): a fake basket that starts as a copy of a real one. Edits apply to it too."""


@dataclass(frozen=True)
class Draft:
    base: Star
    """The rows after all changes to cells, keyed."""
    edits: Table
    """(basket, item, present), each a true change to the base or to a copy."""
    copies: Table
    before: Table
    """(basket, item): all lines of the edited real baskets, as the base has them."""
    after: Table
    """(basket, item): all lines of the edited and the fake baskets, as they are now."""

    @classmethod
    def of(cls, base: Star) -> "Draft":
        local = base.engine.local
        no_lines = local.put(LINE_COLUMNS, [])
        return cls(
            base, local.put(EDIT_COLUMNS, []), local.put(COPY_COLUMNS, []), no_lines, no_lines
        )

    @property
    def local(self) -> LocalEngine:
        return self.base.engine.local

    @cached_property
    def tally(self) -> dict[str, int]:
        """The gross counts of items and baskets that were edited, and of `baskets_emptied`."""
        return self.local.records(
            "editing/draft:tally",
            edits=self.edits,
            copies=self.copies,
            before=self.before,
            after=self.after,
            followers=list(self.base.vocabulary.followers),
        )[0]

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
        if not self.base.rows.schema.keeps_empty_baskets:
            baskets -= self.tally["baskets_emptied"]
        edit_of = facts, Facts(self.before, 0), Facts(self.after, 0)
        return Facts(table, baskets, facts.implies, edit_of=edit_of)

    def edited(self, new: Edits) -> "Draft":
        local, facts = self.local, self.base.facts
        copies = local.union([self.copies, new.copies]).store() if new.copies else self.copies
        wishes = local.make("editing/draft:merge_edits", old=self.edits, new=new.items)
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
        after = following_lines(self.base, after, sources)
        edits = local.make("editing/draft:line_changes", before=start, after=after)
        before = local.make("editing/draft:real_lines", lines=start, copies=copies)
        return Draft(self.base, edits, copies, before, after)

    def with_rows(self, rows: Rows) -> "Draft":
        """The draft over changed cells. Rows keep their numbers; new ones follow the last."""
        fresh = Draft.of(build_star(rows, self.base))
        return fresh.edited(Edits(self.edits, self.copies)) if self.is_edited else fresh


class Criterion(Protocol):
    """Something that must hold of a release. Planning goes round them until all do."""

    def plan(self, draft: Draft) -> Draft:
        """The draft with more edits, or the very same draft if the criterion holds."""

    def check(self, released: Star, original: Star | None) -> Finding:
        """Count again on rows that were read from a file. The two share one vocabulary."""
