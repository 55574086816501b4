"""Restoring an original from its released rows and its key, with no workspace."""

from contextlib import closing
from typing import TYPE_CHECKING, Any

from ppdm_sql.api.options import Passphrase, ask, files_named, gather
from ppdm_sql.api.outputs import checked_outputs
from ppdm_sql.api.sources import open_source
from ppdm_sql.formats import files
from ppdm_sql.formats.destination import Destination, claiming
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery
from ppdm_sql.model.options.commands import RESTORE
from ppdm_sql.model.options.kinds import FILE
from ppdm_sql.model.resources import Resources
from ppdm_sql.release import restore as stages
from ppdm_sql.release.keys import Key, distrusting
from ppdm_sql.store.database import default_path, scratch_engine

if TYPE_CHECKING:
    from pandas import DataFrame


def restore(
    released: Any,
    key: Any,
    out: Any = None,
    *,
    table: str | None = None,
    partial: bool = False,
    passphrase: Passphrase = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    **options: Any,
) -> "DataFrame | None":
    """The original of a released file, frame or table: written to `out` or `into`, or returned."""
    given, key_path = gather({"out": out, **options}, RESTORE), FILE.parse(key)
    wanted = place_of_original(given | {"key": None})
    resources = Resources.parse({"memory_limit": memory_limit, "threads": threads})
    with (
        closing(scratch_engine(resources)) as local,
        closing(open_source(local, released)) as source,
        claiming(wanted.out),
    ):
        opened = Key.read(local, key_path, lambda: ask(passphrase))
        inputs = [key_path, default_path(), *files_named(options)]
        destination = checked_outputs(wanted, source, table, inputs).destination
        with distrusting(key_path):
            rows = source.reread(opened.released_sheet, table, extract=partial)
            restored = (stages.extract_rows if partial else stages.original_rows)(rows, opened)
            return hand_back(restored, destination)


def place_of_original(given: dict[str, Any]) -> Delivery:
    wanted = Delivery.parse(given)
    if wanted.force and not (wanted.out or wanted.into):
        raise InputError("--force has nothing to overwrite. Add --out, or leave it out.")
    return wanted


def hand_back(restored: Rows, destination: Destination | None) -> "DataFrame | None":
    if destination is None:
        return files.to_frame(restored)
    stages.write(restored, destination)
    return None
