"""The `flags` layout: which columns are flags, and how each spells present and absent."""

from collections import Counter
from collections.abc import Collection

from ppdm_sql.engine import Table
from ppdm_sql.formats.files.grid import step
from ppdm_sql.model.sheet import PRESENT, Sheet

_OPPOSITE = {"1": "0", "1.0": "0.0", "t": "f", "true": "false", "y": "n", "yes": "no"}
_UNKNOWN = ("", "?", "-", "na", "nan")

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


def find_flags(table: Table, sheet: Sheet, reserved: Collection[str] = ()) -> dict[str, Marks]:
    """The columns, other than the reserved ones, that hold nothing but marks."""
    known = [*PRESENT, *_OPPOSITE.values(), *_UNKNOWN, _plain(sheet.missing)]
    noes = list(_OPPOSITE.values())
    found: dict[int, list[str]] = dict(
        step("marks", table, width=len(sheet.columns), known=known, noes=noes).rows()
    )
    columns = {
        name: found[position]
        for position, name in enumerate(sheet.columns, 1)
        if name not in reserved and all(_plain(mark) in known for mark in found.get(position, "#"))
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
