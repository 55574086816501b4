"""What the release pipeline and restore ask of treatments and encodings."""

from collections.abc import Sequence
from dataclasses import replace

from ppdm_sql.disguise import (
    block,
    cipher,
    deal,
    delete,
    dummy,
    extract,
    fakes,
    jumble,
    renumber,
    shuffle,
)
from ppdm_sql.disguise.parts import Encoding, Job, Treated
from ppdm_sql.editing import fake_ids, overlay
from ppdm_sql.editing.draft import Criterion, Draft
from ppdm_sql.formats.remote import LOAD_LOCALLY
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Policy
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.store.section import Section
from ppdm_sql.store.star import Star, build_star

TREATMENTS = {
    "delete": delete.TREATMENT,
    dummy.KIND: dummy.TREATMENT,
    block.KIND: block.TREATMENT,
}

ENCODINGS: tuple[Encoding, ...] = (cipher, renumber, fakes, jumble, shuffle, deal)
"""In the order in which they are applied."""


def refuse_unsuitable(policy: Policy, rows: Rows) -> None:
    """Before any planning: raise InputError if the disguise does not suit the layout or engine."""
    disguise = policy.disguise
    if disguise.dummy_items and disguise.treatment != dummy.KIND:
        raise InputError("--dummy-items names the dummies of --treatment dummy. Add that option.")
    if "group_size" in disguise.given() and not disguise.outsource:
        raise InputError("--group-size belongs to --outsource. Add that option.")
    if policy.planning.method.strip().lower() == "dilute":
        fake_ids.position(rows)
    for option, given in ("--outsource", disguise.outsource), ("--k", policy.anonymity.k):
        if given and not rows.ordered:
            raise InputError(f"{option} does not run on a database server. {LOAD_LOCALLY}")
    if refuse := TREATMENTS[disguise.treatment].refuse_unsuitable:
        refuse(policy, rows)
    if disguise.outsource:
        cipher.refuse_unsuitable(policy, rows)


def criteria(policy: Policy, secret: bytes) -> list[Criterion]:
    """What the treatment adds to the planning loop, after hiding."""
    criterion = TREATMENTS[policy.disguise.treatment].criterion
    return [criterion(policy, secret)] if criterion else []


def treat(draft: Draft, policy: Policy, secret: bytes) -> Treated:
    treated = TREATMENTS[policy.disguise.treatment].treat(draft, policy, secret)
    if draft.base.rows.ordered or not draft.tally["baskets_added"]:
        return treated
    return replace(treated, overlay=deal.with_even_ids(draft.base.rows, treated.overlay))


def encode(
    edited: Rows, draft: Draft, policy: Policy, secret: bytes
) -> tuple[Rows, tuple[Section, ...]]:
    """Apply the encodings that the policy calls for. Fake baskets are the last rows of `edited`."""
    job, rows = Job(edited, draft, policy, secret), edited
    for encoding in ENCODINGS:
        if section := encoding.plan(rows, job):
            job.planned[section.kind] = section
            rows = encoding.apply(section, rows)
    return rows, tuple(job.planned.values())


def replay(sections: Sequence[Section], edited: Rows) -> Rows:
    """The rows that `encode` gave, again. Sections of other stages are passed over."""
    for encoding, section in _encodings(sections):
        edited = encoding.apply(section, edited)
    return edited


def decode(sections: Sequence[Section], released: Rows) -> Rows:
    """The rows that `encode` was given. Sections of other stages are passed over."""
    for encoding, section in reversed(_encodings(sections)):
        released = encoding.undo(section, released)
    return released


def check(
    sections: Sequence[Section], released: Star, policy: Policy, patterns: Sequence[Pattern] = ()
) -> Finding:
    """Verify, on the file as it was read back, what each treatment and encoding promises."""
    by_kind = {section.kind: section for section in sections}
    findings = []
    if padding := by_kind.get(fakes.KIND):
        findings.append(fakes.check(padding, released, policy))
    name = policy.disguise.treatment
    if (section := by_kind.get(name)) and (verify := TREATMENTS[name].check):
        in_clear = build_star(decode(sections, released.rows)) if padding else released
        findings.append(verify(section, in_clear, patterns))
    return Finding.merged(findings)


def restore_extract(sections: Sequence[Section], rows: Rows) -> Rows:
    """Turn back any subset of a release's rows, in any order, passing added columns through."""
    dummies = next((section for section in sections if section.kind == dummy.KIND), None)
    if dummies is None:
        raise InputError(
            "--partial needs a release made with --treatment dummy: only its rows show what they "
            "have lost. Restore the whole file, without --partial."
        )
    if _encodings(sections) or not dummies.settings["only_swaps"]:
        raise InputError(
            "--partial turns dummies back, but this release was also changed in other ways, which "
            "only the whole file can undo. Restore the whole file, without --partial."
        )
    return extract.restore(dummies, rows)


def _encodings(sections: Sequence[Section]) -> list[tuple[Encoding, Section]]:
    known = {encoding.KIND: encoding for encoding in ENCODINGS}
    for section in sections:
        if section.kind not in (*known, *TREATMENTS, overlay.KIND):
            raise InputError(
                f"The key has a stage called {section.kind!r}, which this version of ppdm-sql "
                "does not know. Upgrade ppdm-sql."
            )
    return [(known[section.kind], section) for section in sections if section.kind in known]
