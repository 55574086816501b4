"""An SPMF file has its baskets sorted, so its key also holds the order that their items had."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.destination import Destination
from ppdm_sql.formats.files import FileDestination, spmf
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.release.keys import Key
from ppdm_sql.release.recording import edited_rows, released_rows
from ppdm_sql.store import datasets, releases
from ppdm_sql.store.releases import ReleaseRecord
from ppdm_sql.store.section import Section

KIND = "item_order"


def _sorts(record: ReleaseRecord, place: Destination | Path | str | None) -> bool:
    schema = SourceSchema.from_json(record.released_sheet)
    with suppress(InputError):
        return (
            place is not None
            and not schema.layout.has_columns
            and FileDestination(Path(str(place))).sorts_items(schema)
        )
    return False


def _section(engine: LocalEngine, record: ReleaseRecord) -> Section | None:
    """The sorted file's digest and the way back from it, unless sorting changes nothing."""
    (dataset,) = datasets.versions(engine, None, record.dataset)
    rows = released_rows(record, edited_rows(record, datasets.read(engine, dataset)))
    if not (order := spmf.order(rows)):
        return None
    places = engine.make("formats/files/spmf:places", source=order)
    return Section(KIND, {"digest": spmf.in_order(rows, order).digest}, {"places": places})


def with_order(
    key: Key, engine: LocalEngine, record: ReleaseRecord, destination: Destination | None
) -> Key:
    """A key that also restores the release's SPMF files, written now or earlier."""
    places = destination, *(export["destination"] for export in releases.exports(engine, record))
    if any(_sorts(record, place) for place in places) and (section := _section(engine, record)):
        return replace(key, sections=(*key.sections, section))
    return key


def written_digest(engine: LocalEngine, record: ReleaseRecord, out: Path | None) -> str:
    """The digest of the release's rows as this file holds them."""
    section = _section(engine, record) if _sorts(record, out) else None
    return str(section.settings["digest"]) if section else record.released_digest


def notice_outdated_keys(record: ReleaseRecord, destination: Destination) -> None:
    if _sorts(record, destination):
        notice(
            f"{destination} has its baskets sorted, which an earlier key may not undo. Write the "
            f"key again: ppdm export {record.name} --key FILE."
        )


def in_planned_order(released: Rows, key: Key) -> tuple[Rows, Key]:
    """The rows as every other file type holds them, and the key that goes with those."""
    for section in key.sections:
        if section.kind == KIND and released.digest == section.settings["digest"]:
            released = spmf.as_before(released, section.tables["places"])
    return released, replace(key, sections=tuple(s for s in key.sections if s.kind != KIND))
