"""Running a release's stages backwards. The result is exact, or there is none."""

from dataclasses import replace

from ppdm_sql.disguise import stages as disguise
from ppdm_sql.editing import overlay
from ppdm_sql.formats.destination import Destination
from ppdm_sql.formats.lookups import as_loaded
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice, progress
from ppdm_sql.model.style import without
from ppdm_sql.release.keys import Key
from ppdm_sql.release.remainder import filters_of, notice_filters
from ppdm_sql.store.datasets import Content, DatasetRecord

_MOST_NAMED = 20


def original_rows(released: Rows, key: Key) -> Rows:
    progress("Restoring")
    released = replace(released, ordered=key.ordered)
    if released.digest != key.released_digest:
        raise InputError(
            "These rows are not the release that the key belongs to: either it is another "
            "release's key, or rows were changed, added, removed or reordered since. Restore from "
            "the file as it was written."
        )
    edited = disguise.decode(key.sections, released)
    edits = next(section for section in key.sections if section.kind == overlay.KIND)
    restored = replace(overlay.undo(edits, edited), schema=key.source_sheet)
    rest = key.remainder
    if rest and rest.cells:
        restored = checked(rest.completed(restored), rest.digest)
    else:
        if rest and rest.rows:
            # Which cells were blank is recorded by row number, and some rows are not here.
            style = without(restored.schema.style, "filled_down")
            restored = replace(restored, schema=replace(restored.schema, style=style))
        restored = checked(restored, key.source_digest)
        if rest:
            rest.notice_lacking(restored.schema)
        elif restored.schema.layout.has_columns:
            notice(
                "This key is of version 1, and holds only the columns that were released "
                f"({', '.join(restored.schema.columns[:_MOST_NAMED])}). For any others, restore by "
                "name from the workspace, or write a new key with ppdm export."
            )
    notice_filters(rest.filters if rest else {})
    return restored


def from_workspace(dataset: DatasetRecord, content: Content) -> Rows:
    """All that was loaded, whichever part of it a release carries."""
    restored = checked(content.source, dataset.digest)
    notice_filters(filters_of(dataset.options))
    return restored


def extract_rows(extract: Rows, key: Key) -> Rows:
    restored = disguise.restore_extract(key.sections, extract)
    notice("No digest was checked: an extract cannot be told from an altered one.")
    return restored


def checked(restored: Rows, digest: str) -> Rows:
    if restored.fresh_digest() != digest:
        raise InputError(
            "The restored rows do not match the original's digest. Nothing is written."
        )
    restored = as_loaded(restored)
    style = restored.schema.style | {"restored": True}
    return replace(restored, schema=replace(restored.schema, style=style))


def write(restored: Rows, destination: Destination) -> None:
    progress("Writing")
    with destination.stage(restored) as staged:
        staged.publish()
