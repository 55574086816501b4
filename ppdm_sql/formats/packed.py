"""Rows kept as one text each, the way a plain file holds them.

A text is far cheaper to copy, store and write than the list of its cells. To every step a packed
table is (row, cells) like any other, and is split as it is read.
"""

from collections.abc import Callable
from dataclasses import dataclass

from ppdm_sql.engine import Sql, Table


@dataclass(frozen=True, eq=False, kw_only=True)
class Packed(Table):
    texts: Table
    """(row, cells), with the cells joined into one text. No cell holds the separator or is NULL."""
    separator: str
    cells: Sql
    """The expression on `texts` that gives a row's list of cells."""

    @classmethod
    def of(cls, texts: Table, separator: str) -> "Packed":
        engine = texts.engine
        cells = engine.compose("formats/packed:cells", separator=separator)
        split = engine.compose("formats/packed:split", texts=texts, cells=cells)
        return cls(engine, split, texts=texts, separator=separator, cells=cells)

    def store(self) -> "Packed":
        return self if self.texts.stored else Packed.of(self.texts.store(), self.separator)


def pack(rows: Table, separator: str) -> Packed:
    """Rows that are known to hold no NULL and no separator in their cells."""
    texts = rows.engine.view("formats/packed:joined", rows=rows, separator=separator)
    return Packed.of(texts, separator)


def moved(move: Callable[..., Table], rows: Table, *others: Table) -> Table:
    """The result of a `move` that numbers, picks or merges rows, and reads no single cell.

    If the rows are packed, and the few others can be, it works on the texts. There `cells` is a
    text, and its length is the number of characters.
    """
    if not isinstance(rows, Packed):
        return move(rows, *others)
    engine, separator = rows.engine, rows.separator
    if any(engine.rows("formats/packed:misfit", rows=one, separator=separator) for one in others):
        return move(rows, *others)
    texts = (pack(other, separator).texts for other in others)
    return Packed.of(move(rows.texts, *texts), separator)


def are_equal(one: Table, other: Table) -> bool:
    """Whether two tables are packed alike and hold the same rows."""
    if isinstance(one, Packed) and isinstance(other, Packed) and one.separator == other.separator:
        return not one.engine.value("formats/packed:unequal", one=one.texts, other=other.texts)
    return False
