"""Writing, verifying, recording and naming a release, in the one order that is safe.

The record comes before the key and the key before the output, so that a file that has its name can
be restored, even after a crash. If the output then fails to get its name, both are taken back.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.destination import Destination, Outputs, Staged, publish, staging
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import progress
from ppdm_sql.release.item_order import notice_outdated_keys, with_order
from ppdm_sql.release.keys import Key
from ppdm_sql.release.pipeline import Candidate
from ppdm_sql.release.recording import Recording, released_rows
from ppdm_sql.release.verification import require_faithful, verify_release
from ppdm_sql.series.sent import Recorded, all_sent, in_series
from ppdm_sql.store import datasets, releases
from ppdm_sql.store.releases import ReleaseRecord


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
    with _staged(candidate.released, outputs.destination) as staged:
        verdict = verify_release(candidate, staged.read_back())
        progress("Recording")
        recording = Recording.of(candidate, verdict, outputs.request)
        _publish(recording.engine, recording.record, staged, outputs, recording)
    return recording.record


def export(
    engine: LocalEngine, record: ReleaseRecord, edited: Rows | None, outputs: Outputs
) -> None:
    """Write a recorded release again. It must read back as the rows that were verified."""
    if not (edited and outputs.destination):
        return _publish(engine, record, None, outputs)
    _check_series(engine, record)
    if not outputs.key:
        notice_outdated_keys(record, outputs.destination)
    with _staged(released_rows(record, edited), outputs.destination) as staged:
        require_faithful(staged.read_back().digest == record.released_digest)
        return _publish(engine, record, staged, outputs)


def hand_out(engine: LocalEngine, record: ReleaseRecord, edited: Rows) -> Rows:
    """The rows that `export` writes, for the caller to pass on: the release now counts as sent."""
    _check_series(engine, record)
    rows = released_rows(record, edited)
    if not releases.exports(engine, record):
        releases.note_export(engine, record.id, "(frame)", None)
    return rows


def _check_series(engine: LocalEngine, record: ReleaseRecord) -> None:
    release = Recorded.of(engine, record)
    sent = in_series(everything := all_sent(engine), release.dataset, record.policy)
    if release.changes_values:
        from ppdm_sql.release import earlier

        earlier.require_safe_to_send(release, everything, sent)
    # Ids only grow, and a name may have passed to a later release.
    planned_with = record.summary.get("sent_before", ())
    if any(one.record.id == record.id for one in sent) or all(
        one.record.id < record.id and one.record.name in planned_with for one in sent
    ):
        return
    from ppdm_sql.series.exporting import require_safe_to_send

    require_safe_to_send(release, sent)


@contextmanager
def _staged(rows: Rows, destination: Destination | None) -> Iterator[Staged]:
    if destination is None:
        yield Staged(lambda: rows, lambda: None)
        return
    progress("Writing")
    with destination.stage(rows) as staged:
        yield staged


def _publish(
    engine: LocalEngine,
    record: ReleaseRecord,
    staged: Staged | None,
    outputs: Outputs,
    recording: Recording | None = None,
) -> None:
    """Commit the record, then name the key, then the output: all three, or none."""

    def unrecord() -> None:
        with engine.transaction():
            if recording:
                recording.undo()
            elif outputs.destination:
                releases.forget_last_export(engine, record.id)

    if staged:
        staged.prepare()
    with ExitStack() as stack:
        new_key = stack.enter_context(staging(outputs.key)) if outputs.key else None
        with engine.transaction():
            if recording:
                recording.save()
            if new_key:
                key = Key.of(engine, record, slim=outputs.slim_key)
                key = with_order(key, engine, record, outputs.destination)
                new_key.touch(mode=0o600)
                new_key.write_bytes(key.to_bytes(outputs.passphrase))
            if outputs.destination:
                key_path = str(outputs.key.absolute()) if outputs.key else None
                file = staged.file if staged else None
                releases.note_export(engine, record.id, str(outputs.destination), key_path, file)
        undoing = [unrecord]
        try:
            if new_key and outputs.key:
                undoing.append(_replace(outputs.key, new_key))
            if staged:
                staged.publish()
        except ConnectionError as fault:
            # The output may have its name, as it may after Ctrl-C.
            raise InputError(
                f"{fault}\n{record.name} stays recorded, and its key is written. Run the command "
                "again to finish."
            ) from None
        except Exception:
            for undo in reversed(undoing):
                undo()
            raise


def _replace(path: Path, staged: Path) -> Callable[[], None]:
    """Give a staged file its name. The result puts back what was there."""
    former = shutil.copy2(path, staged.parent / "former") if path.exists() else None
    publish(staged, path)
    return (lambda: publish(Path(former), path)) if former else path.unlink
