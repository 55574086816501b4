"""Releases in the workspace: how each differs from its data set, and all that undoes it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.store import datasets, results
from ppdm_sql.store.section import Section
from ppdm_sql.store.tables import append, forget, now, owned


@dataclass(frozen=True)
class ReleaseRecord:
    id: int
    name: str
    dataset: int
    series: str | None
    created_at: datetime
    source_sheet: dict[str, Any]
    """Of the rows and columns that leave, as they came."""
    edited_sheet: dict[str, Any]
    """Of the edited rows, with the columns that were only mined."""
    released_sheet: dict[str, Any]
    source_digest: str
    released_digest: str
    ordered: bool
    policy: dict[str, Any]
    summary: dict[str, Any]
    keying: int | None = None
    """As for a data set. One without carries its uncounted rows and all its mined columns."""


def records(engine: LocalEngine, name: str | None = None) -> list[ReleaseRecord]:
    rows = engine.records("store/releases:release_records", name=name)
    return [datasets.from_row(ReleaseRecord, row) for row in rows]


def fresh_name(engine: LocalEngine, stem: str) -> str:
    taken = {row[0] for row in engine.rows("store/releases:overview")}
    return next(name for n in count(1) if (name := f"{stem}-release-{n}") not in taken)


def save(
    engine: LocalEngine,
    record: ReleaseRecord,
    sections: Sequence[Section],
    tables: Mapping[str, Table],
) -> None:
    """`tables` go into `vault` under their names. Call it inside a transaction."""
    row = dict(vars(record))
    secrets = {name: row.pop(name) for name in ("policy", "summary")}
    append(engine, "store.releases", **row)
    append(engine, "vault.policies", release=record.id, **secrets)
    for name, table in tables.items():
        append(engine, f"vault.{name}", table, release=record.id)
    for stage, section in enumerate(sections):
        owner = {"release": record.id, "stage": stage}
        details = {"settings": dict(section.settings), "tables": list(section.tables)}
        append(engine, "vault.sections", kind=section.kind, **details, **owner)
        for name, table in {**section.tables, **section.logs}.items():
            append(engine, f"vault.{name}", table, **owner)


def secret_table(engine: LocalEngine, record: ReleaseRecord, name: str) -> Table:
    return owned(engine, f"vault.{name}", release=record.id)


def sections(engine: LocalEngine, record: ReleaseRecord) -> tuple[Section, ...]:
    def table(name: str, stage: int) -> Table:
        return engine.make(
            "store/releases:stage_rows", source=secret_table(engine, record, name), stage=stage
        )

    return tuple(
        Section(kind, json.loads(settings), {name: table(name, stage) for name in names})
        for stage, kind, settings, names in sorted(secret_table(engine, record, "sections").rows())
    )


def note_export(
    engine: LocalEngine, release: int, destination: str, key: str | None, file: Path | None = None
) -> None:
    """`file` has the bytes that go to the destination."""
    sha256 = None
    if file:
        with file.open("rb") as content:
            sha256 = hashlib.file_digest(content, "sha256").hexdigest()
    append(
        engine,
        "store.exports",
        release=release,
        destination=destination,
        exported_at=now(),
        key=key,
        sha256=sha256,
    )


def forget_last_export(engine: LocalEngine, release: int) -> None:
    engine.run("store/releases:forget_last_export", release=release)


def exports(engine: LocalEngine, record: ReleaseRecord) -> list[dict[str, Any]]:
    return engine.records(
        "engine/base:everything", source=owned(engine, "store.exports", release=record.id)
    )


def rename(engine: LocalEngine, record: ReleaseRecord, name: str) -> None:
    engine.run("store/releases:rename_release", id=record.id, name=name)
    results.forget_mining(engine, record.name)


def remove(engine: LocalEngine, record: ReleaseRecord) -> None:
    """Call it inside a transaction."""
    forget(engine, release=record.id)
    forget(engine, "store.releases", id=record.id)
    results.forget_mining(engine, record.name)


def drop(engine: LocalEngine, record: ReleaseRecord) -> None:
    with engine.transaction():
        remove(engine, record)
