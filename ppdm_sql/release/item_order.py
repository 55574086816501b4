"""An SPMF file has its baskets sorted, so its key also holds the order that their items had."""

from dataclasses import replace

from ppdm_sql.formats.destination import Destination, Staged
from ppdm_sql.formats.files import FileDestination, spmf
from ppdm_sql.formats.rows import Rows
from ppdm_sql.release.keys import Key
from ppdm_sql.store.section import Section

KIND = "item_order"


def with_order(key: Key, destination: Destination | None, staged: Staged | None) -> Key:
    if not (staged and isinstance(destination, FileDestination)):
        return key
    if not destination.sorts_items(key.released_sheet):
        return key
    if not (order := spmf.order(rows := staged.read_back())):
        return key
    places = rows.engine.make("formats/files/spmf:places", source=order)
    section = Section(KIND, {"digest": spmf.in_order(rows, order).digest}, {"places": places})
    return replace(key, sections=(*key.sections, section))


def in_planned_order(released: Rows, key: Key) -> tuple[Rows, Key]:
    """The rows as every other file type holds them, and the key that goes with those."""
    for section in key.sections:
        if section.kind == KIND and released.digest == section.settings["digest"]:
            released = spmf.as_before(released, section.tables["places"])
    return released, replace(key, sections=tuple(s for s in key.sections if s.kind != KIND))
