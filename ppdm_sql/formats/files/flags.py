"""The `flags` layout: which columns are flags, and how each spells present and absent."""

from collections import Counter
from collections.abc import Collection

from ppdm_sql.engine import Table
from ppdm_sql.formats.files.grid import step
from ppdm_sql.model.schema import PRESENT, SourceSchema

_OPPOSITE = {"1": "0", "1.0": "0.0", "t": "f", "true": "false", "y": "n", "yes": "no"}
_UNKNOWN = ("", "?", "-", "na", "nan")
_OTHER = "\x1fother"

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


def amount_of(mark: str) -> int | None:
    """1 for a mark that says present, 0 for one that says absent, and None for other text."""
    return 1 if _plain(mark) in PRESENT else 0 if _plain(mark) in _OPPOSITE.values() else None


def _marks(table: Table, schema: SourceSchema) -> dict[str, list[str]]:
    """Each column's marks, commonest first. `_OTHER` stands for any value that is no mark."""
    known = [*PRESENT, *_OPPOSITE.values(), *_UNKNOWN, _plain(schema.missing)]
    noes = list(_OPPOSITE.values())
    found: dict[int, list[str]] = dict(
        step(
            "formats/files/flags:marks",
            table,
            width=len(schema.columns),
            known=known,
            noes=noes,
            other=_OTHER,
        ).rows()
    )
    return {name: found.get(at, [_OTHER]) for at, name in enumerate(schema.columns, 1)}


def empty_rows_are_baskets(others: Table, schema: SourceSchema) -> bool:
    """Whether, to judge by the `others`, a basket that lost all its items is an empty row."""
    blank = spelled = flagged = False
    for marks in _marks(others, schema).values():
        absent = [mark for mark in map(_plain, marks) if mark not in PRESENT]
        if _OTHER in marks:
            if "" not in absent:
                return False
            continue
        is_used = len(absent) < len(marks)
        flagged |= is_used
        blank |= is_used and absent[:1] == [""]
        spelled |= any(absent)
    return blank or (flagged and not spelled)


def find_flags(
    table: Table, schema: SourceSchema, reserved: Collection[str] = ()
) -> dict[str, Marks]:
    """The columns, other than the reserved ones, that hold nothing but marks."""
    noes = _OPPOSITE.values()
    columns = {
        name: marks
        for name, marks in _marks(table, schema).items()
        if name not in reserved and _OTHER not in marks
    }
    present = {n: [m for m in marks if _plain(m) in PRESENT] for n, marks in columns.items()}
    # A victim gets the commonest of these: a rare one would point it out.
    absent = {n: [m for m in marks if _plain(m) not in PRESENT] for n, marks in columns.items()}
    # A column that shows only one of its marks takes the other from the columns that show both.
    pairs = Counter((present[n][0], absent[n][0]) for n in columns if present[n] and absent[n])
    usual = [pair for pair, _ in pairs.most_common()]

    def marks(name: str) -> Marks:
        if present[name]:
            yes = present[name][0]
            return yes, [*absent[name], *(b for a, b in usual if a == yes), _opposite(yes)][0]
        no = absent[name][0]
        return next((a for a, b in usual if b == no), _opposite(no or "") or "1"), no

    def is_flag(name: str) -> bool:
        """A column with no values is a flag only beside flags that spell absent the same way."""
        unset = not present[name] and not any(_plain(mark) in noes for mark in absent[name])
        return not unset or not usual or any(no == absent[name][0] for _, no in usual)

    return {name: marks(name) for name in columns if is_flag(name)}
