"""What the release pipeline and restore ask of treatments and encodings."""

from collections.abc import Sequence
from dataclasses import dataclass

from ppdm_sql.editing.draft import Draft
from ppdm_sql.editing.rewrite import Changes, deletions
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Policy
from ppdm_sql.model.sheet import Sheet
from ppdm_sql.store.section import Section
from ppdm_sql.store.star import Star


@dataclass(frozen=True)
class Treated:
    changes: Changes
    sheet: Sheet
    """How the written rows are to be read."""
    sections: tuple[Section, ...] = ()


def refuse_unsuitable(policy: Policy, rows: Rows) -> None:
    """Before any planning: raise InputError if the disguise does not suit the layout or engine."""


def treat(draft: Draft, policy: Policy, secret: bytes) -> Treated:
    return Treated(deletions(draft), draft.base.rows.sheet)


def encode(
    edited: Rows, draft: Draft, policy: Policy, secret: bytes
) -> tuple[Rows, tuple[Section, ...]]:
    """Apply the encodings that the policy calls for. Fake baskets are the last rows of `edited`."""
    return edited, ()


def replay(sections: Sequence[Section], edited: Rows) -> Rows:
    """The rows that `encode` gave, again. Sections of other stages are passed over."""
    return edited


def decode(sections: Sequence[Section], released: Rows) -> Rows:
    """The rows that `encode` was given. Sections of other stages are passed over."""
    return released


def check(sections: Sequence[Section], released: Star, policy: Policy) -> Finding:
    """Verify, on the file as it was read back, what each treatment and encoding promises."""
    return Finding()


def restore_extract(sections: Sequence[Section], extract: Rows) -> Rows:
    """Turn back any subset of a release's rows, in any order, passing added columns through."""
    raise NotImplementedError
