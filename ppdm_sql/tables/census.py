"""Some columns of a table as arrays of codes, and how new cells get back into its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.tables import people
from ppdm_sql.tables.arrays import Floats, Ints, distinct, distinct_columns, firsts, signatures
from ppdm_sql.tables.domains import Domain, domains


@dataclass(frozen=True)
class Labels:
    """New cells for one column: `texts[choice[n]]`. A choice of -1 leaves the cell as it is."""

    texts: Sequence[str | None]
    choice: Ints
    type: str = "VARCHAR"

    def at(self, places: Ints) -> "Labels":
        return replace(self, choice=self.choice[places])


@dataclass(frozen=True)
class Column:
    domain: Domain
    spelled: Ints
    """By record: its place among the domain's spellings."""

    @property
    def name(self) -> str:
        return self.domain.name

    @property
    def codes(self) -> Ints:
        return self.domain.codes[self.spelled]

    @property
    def numbers(self) -> Floats:
        return self.domain.numbers[self.codes]

    def text(self, record: int) -> str:
        return self.domain.texts[int(self.spelled[record])]

    def at(self, records: Ints) -> "Column":
        return Column(self.domain, self.spelled[records])

    def labels(self, numbers: Floats, more_decimals: int = 0) -> Labels:
        """Numbers as cells of this column, in a type that holds them. NaN changes nothing."""
        domain, known = self.domain, ~np.isnan(numbers)
        choice = np.full(len(numbers), -1)
        texts, choice[known] = domain.written(numbers[known], more_decimals)
        kind = domain.type
        if kind != "VARCHAR" and domain.notation.mark and domain.decimals + more_decimals:
            return Labels([repr(float(text)) for text in texts], choice, "DOUBLE")
        return Labels(texts, choice, kind)


class Census:
    """A record is one person's cells in the chosen columns, however many rows repeat them.

    People are numbered from 0 by their first rows, and records by their person and first row.
    """

    def __init__(self, rows: Rows, names: Sequence[str], members: Table | None = None) -> None:
        """`members` says which rows are about one person. Without it each row is."""
        self.rows, self.local, schema = rows, rows.engine.local, rows.schema
        self.members = members or people.members(rows, ())
        self._positions = list(map(schema.position, names))
        slots = {"members": self.members, "positions": self._positions}
        self._is_by_row = not self.members.stored
        step = "tables/census:row_records" if self._is_by_row else "tables/census:person_records"
        self._records = self.local.make(step, **slots)
        found, spellings = domains(self._records, schema, names)
        self._keys = self.local.arrays("tables/census:keys", records=self._records)
        self.owners: Ints = distinct(self._keys["person"])
        """By record: its person."""
        self.repeats: Ints = self._keys.pop("repeats")
        """By record: how many rows have it."""
        self.size = int(self.owners.max(initial=-1)) + 1
        cells = self.local.arrays("tables/census:cells", records=self._records, spellings=spellings)
        order = np.argsort(self._keys["record"], kind="stable")
        places = order[np.searchsorted(self._keys["record"][order], cells["record"])]
        spelled = np.zeros((len(names), len(self.owners)), np.int32)
        spelled[cells["place"] - 1, places] = cells["serial"]
        self.columns = list(map(Column, found, spelled))

    def __getitem__(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    @cached_property
    def leaders(self) -> Ints:
        """By person: their first record."""
        return firsts(self.owners)

    @property
    def first_rows(self) -> Ints:
        """By person: the number of their first row."""
        return np.asarray(self._keys["person"][self.leaders])

    @cached_property
    def row_people(self) -> tuple[Ints, Ints]:
        """The numbers of all rows in rising order, and the person of each."""
        found = self.local.arrays("tables/census:row_people", members=self.members)
        return found["row"], distinct(found["person"])

    def people_of(self, rows: Ints) -> Ints:
        """The person of each row number, or -1 if there is no such row."""
        known, owners = self.row_people
        places = np.searchsorted(known, rows).clip(max=len(known) - 1)
        return np.where(known[places] == rows, owners[places], -1)

    def classes(self, columns: Sequence[Column]) -> Ints:
        """Each person's class as a reader sees it: any difference in spelling tells apart."""
        kinds = distinct_columns(np.array([column.spelled for column in columns]))
        return signatures(self.owners, kinds)

    def relabelled(
        self, base: Rows, labels: Mapping[str, Labels], choices: Ints | None = None
    ) -> Rows:
        """`base` with new cells. `choices` gives each record's place in the labels' `choice`."""
        local, columns = self.local, list(labels.values())
        count = len(columns[0].choice)
        starts = np.cumsum([0, *(len(column.texts) for column in columns)])
        cells = {
            "class": np.tile(np.arange(count), len(columns)),
            "place": np.repeat(np.arange(len(columns), dtype=np.int32), count),
            "label": np.concatenate(
                [np.where(c.choice < 0, -1, c.choice + starts[n]) for n, c in enumerate(columns)]
            ),
        }
        texts = [text for column in columns for text in column.texts]
        placed = {**self._keys, "class": np.arange(count) if choices is None else choices}
        table = local.make(
            "tables/census:relabel",
            rows=base.table,
            members=self.members,
            positions=[] if self._is_by_row else self._positions,
            placed=local.put_object(placed),
            cells=local.put_object(cells),
            texts=local.put({"label": "BIGINT", "text": "VARCHAR"}, enumerate(texts)),
            places=people.places(base.schema, list(labels)),
        )
        return people.retyped(base, table, {name: column.type for name, column in labels.items()})
