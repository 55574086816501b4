"""What a release carries, and where it goes."""

from dataclasses import dataclass
from pathlib import Path

from ppdm_sql.model.options.group import Group, option
from ppdm_sql.model.options.kinds import COLUMNS, FILE, SWITCH, text


@dataclass(frozen=True)
class Scope(Group):
    name: str | None = option(text("NAME"), "The release's name.")
    keep: tuple[str, ...] = option(
        COLUMNS, "Further columns to release, of the data or a dimension, or 'all'.", ()
    )
    series: str | None = option(text("NAME"), "Plan together with all releases of this series.")
    independent: bool = option(
        SWITCH, "Stand outside the series, for a recipient who meets no other.", False
    )
    side_effects: bool = option(SWITCH, "Count the lost and ghost patterns.", True)
    dry_run: bool = option(SWITCH, "Plan and check, but record and write nothing.", False)


@dataclass(frozen=True)
class Delivery(Group):
    out: Path | None = option(FILE, "The file to write; its extension picks the type.")
    into: str | None = option(
        text("TABLE"),
        "The new table to write beside the source table. On Spark, a path names a Parquet folder.",
    )
    key: Path | None = option(FILE, "The secret key that restores the original.")
    slim_key: bool = option(
        SWITCH, "Leave the columns and rows that stay behind out of the key.", False
    )
    force: bool = option(SWITCH, "Overwrite what exists, except the source.", False)
