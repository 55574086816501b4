"""Knowing a request that was served before, so that running it again is safe."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import duckdb

from ppdm_sql.api.options import Passphrase, files_named
from ppdm_sql.api.release import Release
from ppdm_sql.api.version import Version
from ppdm_sql.model.draws import derive
from ppdm_sql.model.errors import PpdmError
from ppdm_sql.model.options import Delivery, Policy
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.release import delivery
from ppdm_sql.release.item_order import written_digest
from ppdm_sql.release.keys import Key
from ppdm_sql.store import releases
from ppdm_sql.store.database import workspace_secret
from ppdm_sql.store.releases import ReleaseRecord


def request_hash(dataset: Version, policy: Policy, wanted: Delivery, is_encrypted: bool) -> str:
    """Names the data, the policy with the content of its files, and where the outputs go."""

    def as_text(value: Any) -> str:
        return str(value.absolute() if isinstance(value, Path) else value)

    asked = policy.given()
    named = files_named(asked | {"hierarchy": dict(policy.anonymity.hierarchy)})
    contents = [sha256(file.read_bytes()).hexdigest() for file in named if file.is_file()]
    parts = [dataset.record.id, asked, contents, replace(wanted, force=False).given(), is_encrypted]
    secret = workspace_secret(dataset.workspace.engine)
    return derive(secret, "request", json.dumps(parts, default=as_text)).hex()


def finished(
    dataset: Version,
    request: str,
    wanted: Delivery,
    options: Mapping[str, Any],
    passphrase: Passphrase,
) -> Release | None:
    """The release that this request has made before, with all of its outputs in place."""
    engine = dataset.workspace.engine
    made = [one for one in releases.records(engine) if one.summary.get("request") == request]
    if not made or not (wanted.out or wanted.into):
        return None
    release = Release.recorded(dataset, record := made[-1])
    passphrase = cache(passphrase) if callable(passphrase) else passphrase
    missing = wanted
    if _has_rows(dataset, record, wanted):
        missing = replace(missing, out=None, into=None)
    if wanted.key and _has_key(dataset, record, wanted.key, passphrase):
        missing, passphrase = replace(missing, key=None, slim_key=False), None
    if is_short := bool(missing.out or missing.into or missing.key):
        outputs = dataset.outputs(missing, options, passphrase, record.policy)
        delivery.export(engine, record, release.rows, outputs)
    outcome = "The outputs that it lacked are now written." if is_short else "Nothing was changed."
    places = {"out": wanted.out or wanted.into, "key": wanted.key}
    release.summary |= {name: str(place) for name, place in places.items() if place}
    release.summary["rerun"] = "finished" if is_short else "unchanged"
    release.summary["notes"] = [*release.notes, f"An earlier run made this release. {outcome}"]
    return release


def _has_rows(dataset: Version, record: ReleaseRecord, wanted: Delivery) -> bool:
    if wanted.out and not wanted.out.exists():
        return False
    place = dataset.workspace.open_source(wanted.out) if wanted.out else dataset.source
    try:
        rows = place.reread(SourceSchema.from_json(record.released_sheet), wanted.into)
        digest = written_digest(dataset.workspace.engine, record, wanted.out)
        return replace(rows, ordered=record.ordered).digest == digest
    except (PpdmError, duckdb.Error):
        return False


def _has_key(dataset: Version, record: ReleaseRecord, path: Path, passphrase: Passphrase) -> bool:
    was_asked = []

    def ask() -> str | None:
        was_asked.append(True)
        return passphrase() if callable(passphrase) else passphrase

    try:
        key = Key.read(dataset.workspace.engine, path, ask)
    except PpdmError:
        return False
    digests = key.source_digest, key.released_digest
    is_ours = digests == (record.source_digest, record.released_digest)
    return is_ours and bool(was_asked) == bool(passphrase)
