"""From the options that say where rows go to outputs that were found free to write."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ppdm_sql.api.options import Passphrase
from ppdm_sql.api.sources import Source
from ppdm_sql.formats import database, files
from ppdm_sql.formats.destination import Destination, Outputs, check_writable
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery
from ppdm_sql.release.star_file import StarFile


def checked_outputs(
    wanted: Delivery,
    source: Source,
    table: str | None,
    inputs: Iterable[Path | None],
    passphrase: Passphrase = None,
    policy: Mapping[str, Any] | None = None,
) -> Outputs:
    """Refuses, before any work, what could not be written. `inputs` are never overwritten."""
    if wanted.into and wanted.out:
        raise InputError("Give --into or --out, not both.")
    if passphrase and not wanted.key:
        raise InputError("A passphrase encrypts the key. Add --key to say where that goes.")
    if wanted.slim_key and not wanted.key:
        raise InputError("--slim-key shapes the key. Add --key to say where that goes.")
    # A source that was lost may be restored in its place.
    lost = wanted.out.absolute() if wanted.out and not wanted.out.exists() else None
    precious = [*(file for file in source.files if file.absolute() != lost), *inputs]
    if wanted.key:
        check_writable(wanted.key, wanted.force, wanted.out, *precious)
    if wanted.out:
        check_writable(wanted.out, wanted.force, *precious)
    if wanted.out and wanted.out.suffix.lower() in database.SUFFIXES:
        destination: Destination | None = StarFile(wanted.out, policy or {})
    else:
        destination = source.destination(wanted, table)
    if wanted.out and not destination:
        destination = files.FileDestination(wanted.out)
    passphrase = passphrase() if callable(passphrase) else passphrase
    return Outputs(destination, wanted.key, passphrase, wanted.slim_key)
