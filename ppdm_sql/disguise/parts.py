"""What a treatment and an encoding state about themselves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ppdm_sql.editing.draft import Draft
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
    """Decides how a victim looks in the output. Safeguards go by its properties, not its name."""

    name: str
    """As `--treatment` takes it. It is also the kind of the treatment's section in the key."""
    treat: Callable[[Draft, Policy, bytes], Treated]
    moves_lines: bool = False
    """The planner may give a victim's line to another basket."""
    adds_items: bool = False
    """It writes labels that the data lacks, so it needs the baskets or long layout."""
    marks_cells: bool = False
    """It writes a mark in the victim's cell, so it needs the flags or table layout."""
    runs_on_servers: bool = False
    """All its passes over the data are portable."""
    refuse_unsuitable: Callable[[Policy, Rows], None] | None = None
    """Raises InputError for a reason that the properties do not cover."""
    check: Callable[[Section, Star, Sequence[Pattern]], Finding] | None = None
    """Verifies the treatment's section against the written file."""
    decoy_cells: Callable[[Draft, bytes], Table | None] | None = None
    """(basket, position): the cells that it marks beside those of the victims."""

    @property
    def only_removes(self) -> bool:
        """Whether a victim is left out, and nothing is written in its place or elsewhere."""
        return not (self.moves_lines or self.adds_items or self.marks_cells)


@dataclass(frozen=True)
class Job:
    """What the encodings are planned from."""

    edited: Rows
    draft: Draft
    policy: Policy
    secret: bytes
    series_secret: bytes
    """The same for every release of a series."""
    planned: dict[str, Section] = field(default_factory=dict)
    """The sections of the encodings that came before, by kind."""

    @cached_property
    def star(self) -> Star:
        base = self.draft.base
        return build_star(self.edited, base.vocabulary) if self.draft.is_edited else base

    @property
    def shuffles(self) -> bool:
        """Whether no row may keep its place."""
        return self.policy.disguise.outsource or self.policy.anonymity.shuffles

    @property
    def moves_baskets(self) -> bool:
        return self.shuffles or bool(self.draft.tally["baskets_added"])


@dataclass(frozen=True)
class Encoding:
    """An invertible pass over all rows. `apply` and `undo` know only the section."""

    kind: str
    """The kind of its section, as keys and workspaces store it."""
    plan: Callable[[Rows, Job], Section | None]
    """Gives None if the policy does not call for this encoding."""
    apply: Callable[[Section, Rows], Rows]
    undo: Callable[[Section, Rows], Rows]
    replaces_labels: bool = False
    """The file must be decoded before its items can be counted under their own names."""
    refuse_unsuitable: Callable[[Policy, Rows], None] | None = None
    """Called before any planning, whether or not the policy calls for the encoding."""
    check: Callable[[Section, Star, Policy], Finding] | None = None
    """Verifies the encoding's section against the written file."""


def salt(secret: bytes, purpose: str) -> str:
    """A 256-bit secret of its own, as text to hash in SQL or to keep in a section."""
    return derive(secret, purpose).hex()
