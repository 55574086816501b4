"""Some columns of a table as arrays of codes, and how new cells get back into its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats.packed import Packed, pack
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
        if self._is_by_row:
            records = self.local.view("tables/census:row_records", **slots)
        else:
            records = self.local.make("tables/census:person_records", **slots)
        found, spellings = domains(records, schema, names)
        self._keys = self.local.arrays("tables/census:keys", records=records)
        self.owners: Ints = distinct(self._keys["person"])
        """By record: its person."""
        self.repeats: Ints = self._keys.pop("repeats")
        """By record: how many rows have it."""
        self.size = int(self.owners.max(initial=-1)) + 1
        spelled = self._spelled(records, spellings)
        self.columns = list(map(Column, found, spelled))

    def _spelled(self, records: Table, spellings: Table) -> Ints:
        """(column, record)"""
        width, most = len(self._positions), spellings.count()
        cells = self.local.arrays(
            "tables/census:cells", records=records, spellings=spellings, width=width, most=most
        )["cell"]
        cells.sort()
        cells %= most
        spelled = np.empty((width, len(self.owners)), np.int32)
        spelled.T[np.argsort(self._keys["record"], kind="stable")] = cells.reshape(spelled.T.shape)
        return spelled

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
        kinds = distinct_columns([column.spelled for column in columns])
        return signatures(self.owners, kinds)

    def relabelled(
        self, base: Rows, labels: Mapping[str, Labels], choices: Ints | None = None
    ) -> Rows:
        """`base` with new cells. `choices` gives each record's place in the labels' `choice`."""
        local, texts, cells = self.local, list[str | None](), {}
        for n, column in enumerate(labels.values()):
            cells[f"label{n}"] = np.where(column.choice < 0, 0, column.choice + len(texts) + 1)
            texts += column.texts
        classes = np.arange(len(cells["label0"]))
        step = "tables/census:lone_records" if self._is_by_row else "tables/census:shared_records"
        table = local.view(
            "tables/census:relabel",
            rows=local.view(step, members=self.members, positions=self._positions),
            placed=local.put_object(
                {"record": self._keys["record"], "class": classes if choices is None else choices}
            ),
            choices=local.put_object({"class": classes, **cells}),
            labels=Sql(", ".join(cells)),
            texts=local.put({"label": "BIGINT", "text": "VARCHAR"}, enumerate([*texts, None])),
            places=people.places(base.schema, list(labels)),
        )
        if base.table is not self.rows.table:
            slots = {"base": base.table, "old": self.rows.table, "new": table}
            table = local.view("tables/census:carry_over", **slots)
        elif isinstance(base.table, Packed):
            mark = base.table.separator
            table = table if any(t is None or mark in t for t in texts) else pack(table, mark)
        types = {name: column.type for name, column in labels.items()}
        return people.retyped(base, table.store(), types)
