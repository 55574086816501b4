"""Files and frames, in and out.

Each file type turns its file into a `Grid` of text cells and writes `Rows` back. `layout` gives
any grid its meaning, so that every type accepts the same layouts and options.
"""

from ppdm_sql.formats.files.description import describe
from ppdm_sql.formats.files.frames import to_arrow, to_frame, to_polars
from ppdm_sql.formats.files.hide_file import read_patterns
from ppdm_sql.formats.files.label_file import read_labels
from ppdm_sql.formats.files.parts import name_of
from ppdm_sql.formats.files.reading import (
    foreign_options,
    from_table,
    read,
    read_table,
    reread,
    restored,
)
from ppdm_sql.formats.files.text import read_text
from ppdm_sql.formats.files.typed import to_table
from ppdm_sql.formats.files.writing import FileDestination

__all__ = [
    "FileDestination",
    "describe",
    "foreign_options",
    "from_table",
    "name_of",
    "read",
    "read_labels",
    "read_patterns",
    "read_table",
    "read_text",
    "reread",
    "restored",
    "to_arrow",
    "to_frame",
    "to_polars",
    "to_table",
]
