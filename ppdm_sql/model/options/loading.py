"""How a source is read."""

import codecs
from dataclasses import dataclass
from typing import Any

from ppdm_sql.model.layouts import LAYOUTS
from ppdm_sql.model.options.group import option
from ppdm_sql.model.options.kinds import COLUMNS, SOURCE, SWITCH, Kind, choice, text, whole
from ppdm_sql.model.options.tables import Writing


def _codec(value: Any) -> str:
    try:
        "a".encode(str(value))
    except (LookupError, ValueError):
        raise ValueError(f"takes a name such as cp1252 or utf-16, not {value!r}.") from None
    return codecs.lookup(str(value)).name


def _one_or_more(kind: Kind) -> Kind:
    """A single value stays bare, as workspaces have recorded it. Several are a tuple."""

    def parse(value: Any) -> Any:
        values = tuple(map(kind.parse, value if isinstance(value, list | tuple) else [value]))
        return values if values[1:] else next(iter(values), None)

    return Kind(kind.metavar, parse, repeatable=True)


@dataclass(frozen=True)
class Loading(Writing):
    layout: str | None = option(choice(*LAYOUTS), "How the rows hold the baskets.")
    basket: tuple[str, ...] = option(COLUMNS, "The columns that identify a basket.", ())
    item: str | None = option(text("COL"), "The column that holds the item (long layout).")
    separator: str | None = option(text("CHAR"), "What separates fields; also 'tab' or 'space'.")
    encoding: str | None = option(Kind("NAME", _codec), "A text file's encoding, if not UTF-8.")
    sheet: str | None = option(text("NAME"), "The sheet to read from a workbook.")
    include_hidden: bool = option(SWITCH, "Read a workbook's hidden rows and columns too.", False)
    header: bool | None = option(SWITCH, "Whether the first line names the columns.")
    columns: tuple[str, ...] = option(COLUMNS, "Column names for a file that has none.", ())
    skip_first: int | None = option(whole(0), "Opening rows that are no data, such as units.")
    skip_last: int | None = option(whole(0), "Closing rows that are no data, such as totals.")
    fill_down: bool | None = option(SWITCH, "Give a line without a basket id the id above it.")
    ignore: tuple[str, ...] = option(COLUMNS, "Columns to leave out.", ())
    missing: str | None = option(text("TEXT"), "The text that stands for no value.")
    case_sensitive: bool = option(SWITCH, "Keep labels apart that differ in letter case.", False)
    table: str | None = option(text("TABLE"), "The table to read from a database.")
    query: str | None = option(text("SQL"), "A SELECT to read from a database.")
    where: str | None = option(text("SQL"), "Read only the rows that meet this condition.")
    dimension: Any = option(_one_or_more(SOURCE), "A lookup table of items or customers.")
    on: Any = option(_one_or_more(text("COL")), "The key column of each dimension, in order.")
    label: str | None = option(text("COL"), "The dimension's column of item names.")
    with_: tuple[str, ...] = option(
        COLUMNS, "Attributes to mine as column=value; a+b is two as one. See --keep.", ()
    )
