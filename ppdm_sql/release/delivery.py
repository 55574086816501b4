"""Writing, verifying, recording and naming a release, in the one order that is safe.

The record comes before the key and the key before the output, so that a file that has its name can
always be restored.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from ppdm_sql.disguise import dummy
from ppdm_sql.disguise import stages as disguise
from ppdm_sql.editing import overlay
from ppdm_sql.editing.draft import FIRST_FAKE
from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.destination import Destination, Outputs, Staged, publish, staging
from ppdm_sql.formats.rows import Rows
from ppdm_sql.mining.listing import Listing
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice, progress
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.release.carry import with_only
from ppdm_sql.release.keys import Key
from ppdm_sql.release.pipeline import Candidate
from ppdm_sql.release.verification import Verdict, require_faithful, verify_release
from ppdm_sql.series.sent import Recorded, all_sent, in_series
from ppdm_sql.store import datasets, releases, results
from ppdm_sql.store.releases import ReleaseRecord
from ppdm_sql.store.tables import now


def check_name(engine: LocalEngine, name: str | None, force: bool) -> None:
    if name is None:
        return
    if not name.strip() or datasets.versions(engine, name):
        raise InputError(
            f"A release cannot be called {name!r}. Choose a name that no data set has."
        )
    if releases.records(engine, name) and not force:
        raise InputError(
            f"A release called {name!r} exists. Choose another --name, or add --force."
        )


def rehearse(candidate: Candidate) -> dict[str, Any]:
    """The summary of a release that is neither written nor recorded."""
    summary = verify_release(candidate, candidate.released).summary
    return {"name": None, **summary, "dry_run": True}


def deliver(candidate: Candidate, outputs: Outputs) -> ReleaseRecord:
    engine = candidate.draft.local
    with _staged(candidate.released, outputs.destination) as staged:
        verdict = verify_release(candidate, staged.read_back())
        progress("Recording")
        with _publishing(engine, staged, outputs) as exported:
            record = _record(engine, candidate, verdict)
            exported.append(record)
    return record


def export(
    engine: LocalEngine, record: ReleaseRecord, edited: Rows | None, outputs: Outputs
) -> None:
    """Write a recorded release again. It must read back as the rows that were verified."""
    with ExitStack() as stack:
        staged = None
        if edited and outputs.destination:
            _check_series(engine, record)
            rows = disguise.replay(releases.sections(engine, record), edited)
            staged = stack.enter_context(_staged(rows, outputs.destination))
            require_faithful(staged.read_back().digest == record.released_digest)
        with _publishing(engine, staged, outputs) as exported:
            exported.append(record)


def hand_out(engine: LocalEngine, record: ReleaseRecord, edited: Rows) -> Rows:
    """The rows that `export` writes, for the caller to pass on: the release now counts as sent."""
    _check_series(engine, record)
    rows = disguise.replay(releases.sections(engine, record), edited)
    if not releases.exports(engine, record):
        releases.note_export(engine, record.id, "(frame)", None)
    return rows


def carried_rows(record: ReleaseRecord, content: datasets.Content) -> Rows:
    return with_only(content.source, set(record.source_sheet["columns"]))


def edited_rows(record: ReleaseRecord, content: datasets.Content) -> Rows:
    """A recorded release's rows before any encoding."""
    source = carried_rows(record, content)
    laid = overlay.lay(source, releases.secret_table(source.engine.local, record, "overlays"))
    return replace(laid, schema=SourceSchema.from_json(record.edited_sheet))


def _check_series(engine: LocalEngine, record: ReleaseRecord) -> None:
    release = Recorded.of(engine, record)
    sent = in_series(all_sent(engine), release.dataset, record.policy)
    # Ids only grow, and a name may have passed to a later release.
    planned_with = record.summary.get("sent_before", ())
    if any(one.record.id == record.id for one in sent) or all(
        one.record.id < record.id and one.record.name in planned_with for one in sent
    ):
        return
    from ppdm_sql.series.criterion import require_safe_to_send

    require_safe_to_send(release, sent)


@contextmanager
def _staged(rows: Rows, destination: Destination | None) -> Iterator[Staged]:
    if destination is None:
        yield Staged(lambda: rows, lambda: None)
        return
    progress("Writing")
    with destination.stage(rows) as staged:
        yield staged


@contextmanager
def _publishing(
    engine: LocalEngine, staged: Staged | None, outputs: Outputs
) -> Iterator[list[ReleaseRecord]]:
    """A transaction whose body hands over the record. After it, key and output get their names."""
    exported: list[ReleaseRecord] = []
    with ExitStack() as stack:
        key = stack.enter_context(staging(outputs.key)) if outputs.key else None
        with engine.transaction():
            yield exported
            (record,) = exported
            if key:
                key.touch(mode=0o600)
                key.write_bytes(Key.of(engine, record).to_bytes(outputs.passphrase))
            if outputs.destination:
                key_path = str(outputs.key.absolute()) if outputs.key else None
                releases.note_export(engine, record.id, str(outputs.destination), key_path)
        if key and outputs.key:
            publish(key, outputs.key)
        if staged:
            staged.publish()


def _record(engine: LocalEngine, candidate: Candidate, verdict: Verdict) -> ReleaseRecord:
    policy, dataset = candidate.policy, candidate.dataset
    fresh = releases.fresh_name(engine, dataset.name)
    name = policy.scope.name or fresh
    for earlier in releases.records(engine, name):
        # It may be the only means of restoring a file that was sent.
        releases.rename(engine, earlier, fresh)
        notice(f"The earlier release called {name} is now called {fresh}.")
    record = ReleaseRecord(
        id=engine.value("store/datasets:next_id"),
        name=name,
        dataset=dataset.id,
        series=policy.scope.series,
        created_at=now(),
        source_sheet=candidate.carried.source.schema.to_json(),
        edited_sheet=candidate.edited.schema.to_json(),
        released_sheet=candidate.released.schema.to_json(),
        source_digest=candidate.carried.source.digest,
        released_digest=candidate.released.digest,
        ordered=candidate.released.ordered,
        policy=policy.given(),
        summary={"name": name, **verdict.summary},
    )
    edits = _with_dummies(_labelled_edits(candidate), candidate)
    tables = {"overlays": candidate.overlay, "edits": edits}
    if effects := verdict.side_effects:
        tables["side_effects"] = effects.harm
        thresholds = policy.frequency.thresholds()
        for owner, mined in (dataset.name, effects.before), (name, effects.after):
            listing = Listing(mined.itemsets, effects.vocabulary)
            for kind, listed in listing.everything(mined.rules).items():
                results.save_mining(owner, kind, listed, thresholds, mined.itemsets.baskets)
    releases.save(engine, record, candidate.sections, tables)
    return record


def _with_dummies(edits: Table, candidate: Candidate) -> Table:
    """The `lines` view is made of the edits, and shows what the file holds."""
    base = candidate.draft.base
    section = next((one for one in candidate.sections if one.kind == dummy.KIND), None)
    if section is None or base.engine is not base.engine.local:
        return edits
    written = base.rows.holding(candidate.overlay)
    return base.engine.view(
        "release/delivery:dummy_edits",
        edits=edits,
        mentions=layouts.mentions(written, layouts.locate(written, base.ids)),
        dummies=section.tables["dummies"],
        ids=base.ids,
    )


def _labelled_edits(candidate: Candidate) -> Table:
    """The lines that the release lacks or adds, set against its data set."""
    draft, whole = candidate.draft, candidate.content.star
    local, before, after = draft.local, draft.before, draft.after
    if draft.base.facts is not whole.facts:
        before, after = local.take(whole.facts.table), local.take(draft.facts.table)
    edits = local.make("editing/draft:line_changes", before=before, after=after)
    ids = draft.base.ids if draft.base.rows.schema.basket == whole.rows.schema.basket else whole.ids
    return local.view(
        "release/delivery:recorded_edits",
        chosen=draft.edits,
        edits=edits,
        ids=local.take(ids.engine.make("release/delivery:ids_of", ids=ids, baskets=edits)),
        items=draft.base.vocabulary.table(local),
        first_fake=FIRST_FAKE,
    )
