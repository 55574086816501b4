"""What the release pipeline and restore ask of treatments and encodings."""

from collections.abc import Sequence
from dataclasses import replace

from ppdm_sql.disguise import (
    cipher,
    dummy,
    extract,
    fakes,
    permute_ids,
    pseudonyms,
    renumber,
    shuffle,
    shuffle_items,
)
from ppdm_sql.disguise.parts import Encoding, Job, Treated, Treatment
from ppdm_sql.disguise.treatments import TREATMENTS, find_treatment
from ppdm_sql.editing import overlay
from ppdm_sql.editing.draft import Draft
from ppdm_sql.formats.remote import LOAD_LOCALLY
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.options import Policy
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.store.section import Section
from ppdm_sql.store.star import Star, build_star

ENCODINGS: list[Encoding] = [
    pseudonyms.ENCODING,
    cipher.ENCODING,
    renumber.ENCODING,
    fakes.ENCODING,
    shuffle_items.ENCODING,
    shuffle.ENCODING,
    permute_ids.ENCODING,
]
"""In the order in which they are applied. Append to it to register another."""


def refuse_unsuitable(policy: Policy, rows: Rows) -> None:
    """Before any planning: raise InputError if the disguise does not suit the layout or engine."""
    disguise, treatment = policy.disguise, find_treatment(policy.disguise.treatment)
    if disguise.dummy_items and not treatment.adds_items:
        raise InputError("--dummy-items names the dummies of --treatment dummy. Add that option.")
    if "group_size" in disguise.given() and not disguise.outsource:
        raise InputError("--group-size belongs to --outsource. Add that option.")
    _refuse_layout(treatment, rows.schema.layout)
    only_local = {
        "--outsource": disguise.outsource,
        "--k": policy.anonymity.k,
        f"--treatment {treatment.name}": not treatment.runs_on_servers,
    }
    for option, given in only_local.items():
        if given and not rows.engine.runs_every_step:
            raise InputError(f"{option} does not run on a database server. {LOAD_LOCALLY}")
    for refuse in (treatment.refuse_unsuitable, *(one.refuse_unsuitable for one in ENCODINGS)):
        if refuse:
            refuse(policy, rows)


def _refuse_layout(treatment: Treatment, layout: Layout) -> None:
    if treatment.adds_items and not layout.cell_is_label:
        raise InputError(
            f"--treatment {treatment.name} needs the baskets or long layout: in the {layout} "
            "layout a new item is a new column or value that anyone can spot. Use --treatment "
            "move, block or delete."
        )
    if treatment.marks_cells and not layout.can_withhold_cell:
        raise InputError(
            f"--treatment {treatment.name} needs the flags or table layout: the {layout} layout "
            "has no cell for an absent item. Use --treatment move, dummy or delete."
        )


def treat(draft: Draft, policy: Policy, secret: bytes) -> Treated:
    treated = find_treatment(policy.disguise.treatment).treat(draft, policy, secret)
    if draft.base.rows.ordered or not draft.tally["baskets_added"]:
        return treated
    return replace(treated, overlay=permute_ids.with_even_ids(draft.base.rows, treated.overlay))


def encode(
    edited: Rows, draft: Draft, policy: Policy, secret: bytes, series_secret: bytes
) -> tuple[Rows, tuple[Section, ...]]:
    """Apply the encodings that the policy calls for. Fake baskets are the last rows of `edited`."""
    job, rows = Job(edited, draft, policy, secret, series_secret), edited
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
    encodings, treatment = _encodings(sections), find_treatment(policy.disguise.treatment)
    findings = [one.check(section, released, policy) for one, section in encodings if one.check]
    for section in sections:
        if section.kind == treatment.name and treatment.check:
            is_coded = any(one.replaces_labels for one, _ in encodings)
            in_clear = build_star(decode(sections, released.rows)) if is_coded else released
            findings.append(treatment.check(section, in_clear, patterns))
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
    known = {encoding.kind: encoding for encoding in ENCODINGS}
    for section in sections:
        if section.kind not in (*known, *TREATMENTS, overlay.KIND):
            raise InputError(
                f"The key has a stage called {section.kind!r}, which this version of ppdm-sql "
                "does not know. Upgrade ppdm-sql."
            )
    return [(known[section.kind], section) for section in sections if section.kind in known]
