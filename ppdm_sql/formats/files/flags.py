"""The `flags` layout: which columns are flags, and how each spells present and absent."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from ppdm_sql.engine import Table
from ppdm_sql.formats.files.grid import step
from ppdm_sql.model.schema import PRESENT, SourceSchema

_OPPOSITE = {"1": "0", "1.0": "0.0", "t": "f", "true": "false", "y": "n", "yes": "no"}
_UNKNOWN = ("", "?", "-", "na", "nan")
_FEWEST_IDS = 10

Marks = tuple[str, str | None]


def _plain(mark: str | None) -> str:
    return (mark or "").strip().lower()


def _opposite(mark: str) -> str | None:
    """The other of a pair of marks, in the same letter case.

    >>> _opposite("Yes"), _opposite("F"), _opposite("x")
    ('No', 'T', None)
    """
    other = (_OPPOSITE | {no: yes for yes, no in _OPPOSITE.items()}).get(_plain(mark))
    if other is None or mark.islower():
        return other
    return other.upper() if mark.isupper() else other.title()


def is_unknown(cell: str | None) -> bool:
    return _plain(cell) in _UNKNOWN


def is_mark(cell: str) -> bool:
    return _plain(cell) in (*PRESENT, *_OPPOSITE.values(), *_UNKNOWN)


@dataclass
class _Column:
    present: list[str] = field(default_factory=list)
    absent: list[str | None] = field(default_factory=list)
    """Commonest first. A victim gets the first, since a rare spelling would point it out."""
    uses: Counter[str] = field(default_factory=Counter)
    """How many cells are a `mark`, a `quantity`, `negative` or `other`."""
    blanks: int = 0
    spellings: int = 0
    support: int = 0

    @property
    def is_pure(self) -> bool:
        return self.uses["mark"] == self.uses.total()

    @property
    def is_numeric(self) -> bool:
        marks = [mark for mark in (*self.present, *self.absent) if not is_unknown(mark)]
        return not self.uses["other"] and not any(_plain(mark).isalpha() for mark in marks)

    @property
    def is_like_an_item(self) -> bool:
        """An item is often absent, or sometimes bought once. An age or an income is neither."""
        return "1" in self.present or self.support <= 0.8 * self.uses.total()

    @property
    def has_zero(self) -> bool:
        return any(re.fullmatch(r"0[0.,]*", _plain(mark)) for mark in self.absent)


def _columns(table: Table, schema: SourceSchema) -> dict[str, _Column]:
    noes = list(_OPPOSITE.values())
    known = [*PRESENT, *noes, *_UNKNOWN, _plain(schema.missing)]
    columns = [_Column() for _ in schema.columns]
    for position, kind, spelling, uses, spellings in step(
        "formats/files/flags:marks", table, width=len(columns), known=known, noes=noes
    ).rows():
        column = columns[position - 1]
        column.uses[kind] += uses
        column.spellings += spellings
        if kind == "quantity" or _plain(spelling) in PRESENT:
            column.present.append(spelling)
            column.support += uses
        elif kind == "mark":
            column.absent.append(spelling)
            column.blanks += uses * is_unknown(spelling)
    return {name: c for name, c in zip(schema.columns, columns, strict=True) if c.uses}


def empty_rows_are_baskets(others: Table, schema: SourceSchema) -> bool:
    """Whether, to judge by the `others`, a basket that lost all its items is an empty row."""
    columns = _columns(others, schema)
    flags = [columns.pop(name) for name in _sorted_out(others, columns, schema)[0]]
    if any("" not in map(_plain, column.absent) for column in columns.values()):
        return False
    used = [list(map(_plain, column.absent)) for column in flags if column.present]
    spelled = any(_plain(mark) for column in flags for mark in column.absent)
    return any(absent[:1] == [""] for absent in used) or (bool(used) and not spelled)


def _sorted_out(
    table: Table, columns: dict[str, _Column], schema: SourceSchema
) -> tuple[list[str], list[str]]:
    """The flag columns, and the other columns of numbers that could as well be quantities."""
    pure = {name: column for name, column in columns.items() if column.is_pure}
    # Ids never repeat. Nor may the quantities of a very short file, whose first column is unclear.
    unique = {name for name, column in columns.items() if column.spellings == column.uses.total()}
    numbers = {
        name: column
        for name, column in columns.items()
        if column.is_numeric and not column.is_pure
        if name not in unique or (column.spellings < _FEWEST_IDS and name != schema.columns[0])
    }
    zeros = any(column.has_zero for column in (pure | numbers).values())
    # Where the flags have zeros, a column that only has blanks, such as an age, has missing values.
    doubtful = {
        name: column
        for name, column in numbers.items()
        if column.has_zero or (column.absent and not zeros and column.is_like_an_item)
    }
    flags = pure | {name: column for name, column in doubtful.items() if column.is_like_an_item}
    if 2 * sum(not column.is_numeric for column in pure.values()) >= len(flags):
        flags = pure
    flags = _without_totals(table, schema, flags)
    if len(flags) > len(pure):
        # An item that is in every basket has no zero to tell it by.
        always = {name: column for name, column in numbers.items() if not column.absent}
        doubtful |= always
        flags |= {name: column for name, column in always.items() if "1" in column.present}
        flags = _without_totals(table, schema, flags) if always else flags
    short = [
        n for n, c in columns.items() if c.is_numeric and c.has_zero and c.spellings < _FEWEST_IDS
    ]
    return [n for n in columns if n in flags], [n for n in (*doubtful, *short) if n not in flags]


def _without_totals(
    table: Table, schema: SourceSchema, flags: dict[str, _Column]
) -> dict[str, _Column]:
    """A quantity that nearly every basket has may be its size or bill, which shows each edit."""
    counts = {name: column for name, column in flags.items() if not column.is_pure}
    if not counts:
        return flags
    is_set = table.engine.compose("formats/files/flags:is_set", present=list(PRESENT))
    slots = {"positions": list(map(schema.position, flags)), "is_set": is_set}
    [baskets] = step("formats/files/flags:baskets_with_items", table, **slots).column()
    common = [name for name, column in counts.items() if column.support >= 0.9 * baskets]
    rarer = [schema.position(name) for name in flags if name not in common]
    if not (common and rarer[1:]):
        return flags
    slots |= {"common": list(map(schema.position, common)), "rarer": rarer}
    totals = step("formats/files/flags:totals", table, **slots).column()
    return {name: column for name, column in flags.items() if schema.position(name) not in totals}


def find_flags(
    table: Table, schema: SourceSchema, reserved: Collection[str] = ()
) -> tuple[dict[str, Marks], list[str], list[str]]:
    """The flag columns with their marks, those of them that hold quantities, and the unread ones.

    An unread column is no flag, yet so much like one that it may hold an item.
    """
    columns = {name: c for name, c in _columns(table, schema).items() if name not in reserved}
    names, doubtful = _sorted_out(table, columns, schema)
    flags = {name: columns.pop(name) for name in names}
    # A column that shows only one of its marks takes the other from the columns that show both.
    pairs = Counter((c.present[0], c.absent[0]) for c in flags.values() if c.present and c.absent)
    usual = [pair for pair, _ in pairs.most_common()]

    def marks(column: _Column) -> Marks:
        if column.present:
            yes = column.present[0]
            alike = [no for mark, no in usual if mark == yes or column.is_numeric]
            return yes, [*column.absent, *alike, _opposite(yes)][0]
        no = column.absent[0]
        return next((a for a, b in usual if b == no), _opposite(no or "") or "1"), no

    def is_flag(column: _Column) -> bool:
        """A column with no values is a flag only beside flags that spell absent the same way."""
        is_unset = column.blanks == column.uses.total()
        return not is_unset or not usual or any(no == column.absent[0] for _, no in usual)

    def may_hold_item(column: _Column) -> bool:
        if column.is_numeric:
            return False
        blank_is_absent = any(is_unknown(no) for _, no in usual)
        alike = column.uses["mark"] - column.blanks * (not blank_is_absent)
        if column.has_zero:
            alike += column.uses["quantity"]
        # A column of F and one other value is most often a sex.
        noes = [_plain(mark) for mark in column.absent if not is_unknown(mark)]
        others = column.spellings - len(column.absent)
        is_sex = not column.present and noes == ["f"] and others == 1
        return 2 * alike >= column.uses.total() and not is_sex

    return (
        {name: marks(column) for name, column in flags.items() if is_flag(column)},
        [name for name, column in flags.items() if not column.is_pure],
        [name for name, column in columns.items() if name in doubtful or may_hold_item(column)],
    )
