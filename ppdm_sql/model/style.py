"""How a source looked, so that a release looks like it and a restore equals it.

A style is stored as JSON in workspaces and keys. Every key is optional, so the styles that earlier
versions stored are still valid, and no key may change its name or meaning.
"""

from typing import Any, Literal, NotRequired, TypedDict, cast

Quoting = Literal["needed", "text", "all"]


class Categories(TypedDict):
    values: list[Any]
    ordered: bool


class SkippedRow(TypedDict):
    """A title, a comment, totals or any other row of the source that is not data."""

    after: int
    """The number of data rows above it, or -1 if it stands above the header."""
    cells: list[str]
    columns: NotRequired[list[str]]
    """The column of each cell, for a row below a table's header."""
    text: NotRequired[str]
    """Its lines in a text file, with the empty lines beside it."""
    hidden: NotRequired[bool]
    """Whether a workbook hid it."""


class FilledDown(TypedDict):
    """The cells that --fill-down filled. As a rule they were blank below a basket's first line."""

    columns: list[str]
    blank: str | None
    exceptions: list[tuple[int, list[str | None]]]
    """The rows that broke the rule, each with what it had in those columns."""


class Objects(TypedDict):
    """What a pandas column of Python objects held."""

    kinds: list[str]
    texts: list[str]
    """The strings that would pass for one of the other kinds."""


class Variable(TypedDict):
    """What an SPSS or Stata file says of a column. Values are spelled as its cells are."""

    label: str | None
    is_text: bool
    format: str
    measure: str
    value_labels: dict[str, str]
    counts: dict[str, int]
    """The number of rows that hold each labelled number."""
    all_labelled: bool
    """Whether every value in the column, other than a missing one, has a label."""
    missing_ranges: list[list[Any]]
    """The lowest and highest value of each range that SPSS declares missing."""
    missing: list[str]
    """The cells of the column that are declared missing."""


class Style(TypedDict, total=False):
    type: str
    """The reader, such as `text`, `xlsx`, `parquet`, `frame` or `table`."""
    extension: str
    restored: bool
    """Set on the rows that restore gives back. Only they are written with the private parts."""

    # Private: only a restore may show these.
    skipped: list[SkippedRow]
    filled_down: FilledDown
    categories: dict[str, Categories]
    """The categories of a pandas frame's columns."""

    added: list[str]
    """The columns that loading looked up in a dimension or combined. The source lacks them."""
    unloaded: list[str]
    """The columns beside baskets that were not loaded, since that layout has no columns."""
    counts: list[str]
    """The few columns of quantities among flags of 0 and 1. They may not be items."""

    # Text files.
    encoding: str
    newline: str
    ending: int
    """The number of line ends after the last line."""
    separator: str
    spaced: bool
    """Whether a space follows each separator."""
    trailing: bool
    """Whether each line ends in a separator."""
    quoting: Quoting
    header_quoting: Quoting

    # Text files and workbooks.
    header: bool | list[str]
    """Whether the columns' names are written. Baskets have no columns, so this lists the names."""
    header_guessed: bool
    """Whether the first row was taken for a header only because its values never come again."""
    spelled: dict[str, str]
    """The header's cells, where they differ from the columns' names."""
    padded: bool
    """Whether baskets are padded to one width."""
    pad: str
    counted: bool
    """Whether each basket opens with its number of items."""
    wrapped: list[str]
    """Where a basket is one cell: the texts before, between and after its items."""

    # Workbooks.
    sheet: str
    positions: dict[str, int]
    """Each column's position in the sheet, from 1."""
    hidden: list[str]
    """The columns that the workbook hid."""
    typed: bool
    """Whether any cell was a number, a date or a truth value."""

    # ARFF and SPMF.
    relation: str
    sparse: bool
    declared: dict[str, str | list[str]]
    """Each attribute's type, or its nominal values."""
    numbers: dict[str, int]
    """Each named item's number."""

    # SPSS and Stata.
    variables: dict[str, Variable]
    notes: list[str]
    """The file's label, then its notes. Only a restore shows them."""

    # Databases and servers.
    reads: list[str]
    """The tables that were read, so that no output replaces one."""
    files: list[str]
    """The same for files: a folder's parts, attached databases, and those that a view reads."""
    postgres_types: dict[str, str]
    spark_types: dict[str, str]

    # Frames, JSON and Parquet.
    arrow: dict[str, list[Any]]
    """The Arrow types that DuckDB would not give back, each as its name and arguments."""
    objects: dict[str, Objects]
    mixed: dict[str, list[str]]
    """The columns of a JSON file, or positions in a workbook, that hold other values than strings.

    Each lists the strings in it that would pass for such a value.
    """
    optional: list[str]
    """The keys that a JSON record leaves out when they have no value."""
    bare: bool
    """Whether a JSON record is a list of items, and not an object."""
    list_type: str
    list: str
    """The column that holds each basket as a list."""


def without(style: Style, *keys: str) -> Style:
    return cast(Style, {key: part for key, part in style.items() if key not in keys})


def public(style: Style) -> Style:
    """The style of a release. A source's totals, for one, would show what was edited."""
    return without(style, "skipped", "filled_down", "categories", "restored")
