"""Restoring an original from its released rows and its key, with no workspace."""

import os
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from ppdm_sql.api.options import gather
from ppdm_sql.api.sources import Source
from ppdm_sql.formats import files
from ppdm_sql.formats.destination import Destination
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.options import Delivery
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
    passphrase: str | Callable[[], str] | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    **options: Any,
) -> "DataFrame | None":
    """The original of a released file, frame or table: written to `out` or `into`, or returned."""
    wanted, key_path = Delivery.parse(gather({"out": out, **options}, Delivery)), FILE.parse(key)
    resources = Resources.parse({"memory_limit": memory_limit, "threads": threads})
    with (
        closing(scratch_engine(resources)) as local,
        closing(Source.open(local, released)) as source,
    ):
        opened = Key.read(local, key_path, lambda: ask(passphrase))
        destination = source.outputs(wanted, table, [key_path, default_path()]).destination
        with distrusting(key_path):
            rows = source.reread(opened.released_sheet, table, extract=partial)
            restored = (stages.extract_rows if partial else stages.original_rows)(rows, opened)
            return hand_back(restored, destination)


def ask(passphrase: str | Callable[[], str] | None) -> str | None:
    """The passphrase that opens a key: as given, or else from the environment."""
    given = passphrase() if callable(passphrase) else passphrase
    return given or os.environ.get("PPDM_PASSPHRASE")


def hand_back(restored: Rows, destination: Destination | None) -> "DataFrame | None":
    if destination is None:
        return files.to_frame(restored)
    stages.write(restored, destination)
    return None
