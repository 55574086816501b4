"""What a treatment and an encoding must offer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from ppdm_sql.editing.draft import Criterion, Draft
from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.draws import derive
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Policy
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.store.section import Section
from ppdm_sql.store.star import Star, build_star


@dataclass(frozen=True)
class Treated:
    overlay: Table
    """The draft's edits and fake baskets as an overlay on its base's rows."""
    schema: SourceSchema
    """How the written rows are to be read."""
    sections: tuple[Section, ...] = ()


@dataclass(frozen=True)
class Treatment:
    """Decides how a victim looks in the output. Its section's kind is its name."""

    treat: Callable[[Draft, Policy, bytes], Treated]
    refuse_unsuitable: Callable[[Policy, Rows], None] | None = None
    criterion: Callable[[Policy, bytes], Criterion] | None = None
    """Makes edits of the treatment's own, which the other criteria must see."""
    check: Callable[[Section, Star, Sequence[Pattern]], Finding] | None = None


@dataclass(frozen=True)
class Job:
    """What the encodings are planned from."""

    edited: Rows
    draft: Draft
    policy: Policy
    secret: bytes
    planned: dict[str, Section] = field(default_factory=dict)
    """The sections of the encodings that came before, by kind."""

    @cached_property
    def star(self) -> Star:
        base = self.draft.base
        return build_star(self.edited, base.vocabulary) if self.draft.is_edited else base

    @property
    def shuffles(self) -> bool:
        """Whether no row may keep its place."""
        return self.policy.disguise.outsource or self.policy.anonymity.k is not None

    @property
    def moves_baskets(self) -> bool:
        return self.shuffles or bool(self.draft.tally["baskets_added"])


class Encoding(Protocol):
    """A module with an invertible pass over all rows. `apply` and `undo` know only the section."""

    KIND: str

    def plan(self, rows: Rows, job: Job) -> Section | None:
        """None if the policy does not call for this encoding."""

    def apply(self, section: Section, rows: Rows) -> Rows: ...

    def undo(self, section: Section, rows: Rows) -> Rows: ...


def salt(secret: bytes, purpose: str) -> str:
    """A 256-bit secret of its own, as text to hash in SQL or to keep in a section."""
    return derive(secret, purpose).hex()
