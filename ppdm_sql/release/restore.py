"""Running a release's stages backwards. The result is exact, or there is none."""

from dataclasses import replace

from ppdm_sql.disguise import stages as disguise
from ppdm_sql.editing import overlay
from ppdm_sql.formats.destination import Destination
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice, progress
from ppdm_sql.release.keys import Key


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
    return checked(restored, key.source_digest)


def extract_rows(extract: Rows, key: Key) -> Rows:
    restored = disguise.restore_extract(key.sections, extract)
    notice("No digest was checked: an extract cannot be told from an altered one.")
    return restored


def checked(restored: Rows, digest: str) -> Rows:
    if restored.fresh_digest() != digest:
        raise InputError(
            "The restored rows do not match the original's digest. Nothing is written."
        )
    style = {**restored.schema.style, "restored": True}
    return replace(restored, schema=replace(restored.schema, style=style))


def write(restored: Rows, destination: Destination) -> None:
    progress("Writing")
    with destination.stage(restored) as staged:
        staged.publish()
