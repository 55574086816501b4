"""Running a release's stages backwards. The result is exact, or there is none."""

from dataclasses import replace

from ppdm_sql.disguise import stages as disguise
from ppdm_sql.editing import overlay
from ppdm_sql.formats import files
from ppdm_sql.formats.destination import Destination
from ppdm_sql.formats.lookups import as_loaded
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice, progress
from ppdm_sql.release.item_order import in_planned_order
from ppdm_sql.release.keys import Key
from ppdm_sql.release.remainder import filters_of, notice_filters
from ppdm_sql.store.datasets import Content, DatasetRecord

_MOST_NAMED = 20


def original_rows(released: Rows, key: Key) -> Rows:
    progress("Restoring")
    released, key = in_planned_order(replace(released, ordered=key.ordered), key)
    if released.digest != key.released_digest:
        raise InputError(
            "These rows are not the release that the key belongs to: either it is another "
            "release's key, or rows were changed, added, removed or reordered since. Restore from "
            "the file as it was written."
        )
    edited = disguise.decode(key.sections, released)
    edits = next(section for section in key.sections if section.kind == overlay.KIND)
    restored = replace(overlay.undo(edits, edited), schema=key.source_sheet)
    if not (rest := key.remainder):
        restored = _checked(restored, key.source_digest)
        if columns := restored.schema.columns:
            notice(
                "This key is of version 1, and holds only the columns that were released "
                f"({', '.join(columns[:_MOST_NAMED])}). For any others, restore by name from the "
                "workspace, or write a new key with ppdm export."
            )
        return restored
    if rest.cells:
        restored = _checked(rest.completed(restored), rest.digest)
    else:
        restored = _checked(rest.without_cells(restored), key.source_digest)
        rest.notice_lacking(restored.schema)
    notice_filters(rest.filters)
    return restored


def from_workspace(dataset: DatasetRecord, content: Content) -> Rows:
    """All that was loaded, whichever part of it a release carries."""
    restored = _checked(content.source, dataset.digest)
    notice_filters(filters_of(dataset.options))
    return restored


def extract_rows(extract: Rows, key: Key) -> Rows:
    extract, key = in_planned_order(extract, key)
    restored = disguise.restore_extract(key.sections, extract)
    notice("No digest was checked: an extract cannot be told from an altered one.")
    return restored


def _checked(restored: Rows, digest: str) -> Rows:
    if restored.fresh_digest() != digest:
        raise InputError(
            "The restored rows do not match the original's digest. Nothing is written."
        )
    if unloaded := restored.schema.style.get("unloaded"):
        notice(
            f"Not restored, since baskets are loaded without columns: {', '.join(unloaded)}. To "
            "keep such columns, give the data one row for each item, with --basket and --item."
        )
    return files.restored(as_loaded(restored))


def write(restored: Rows, destination: Destination) -> None:
    progress("Writing")
    with destination.stage(restored) as staged:
        try:
            staged.publish()
        except ConnectionError as fault:
            raise InputError(str(fault)) from None
