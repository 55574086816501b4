"""The small problem that SQL cuts out of a table: its distinct profiles, as arrays of codes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.tables import people
from ppdm_sql.tables.arrays import Ints, distinct_columns
from ppdm_sql.tables.demands import Sensitive
from ppdm_sql.tables.domains import weighted_domains


@dataclass(frozen=True)
class Labels:
    """One column's label for each class: `texts[choice[class]]`."""

    texts: Sequence[str | None]
    choice: Ints


class Census:
    """People who agree, letter for letter, on all quasi and sensitive columns share a profile."""

    def __init__(
        self, rows: Rows, quasi: Sequence[str], sensitive: Sequence[str] = (), by_row: bool = False
    ) -> None:
        """With `by_row` each row counts as a person, also in a long table."""
        self.rows, self.local = rows, rows.engine.local
        schema, columns = rows.schema, [*quasi, *sensitive]
        self.members = people.lone_rows(rows) if by_row else people.members(rows)
        if where := people.variation(schema, self.members, columns):
            raise InputError(
                f"A basket stands for one person, but {where}. Correct the rows, or leave the "
                "column out of --quasi and --sensitive."
            )
        self.profiles = self.local.make(
            "tables/census:profiles",
            members=self.members,
            positions=list(map(schema.position, columns)),
        )
        domains = weighted_domains(self.profiles, schema, columns)
        self.weights: Ints = self.local.arrays(
            "tables/census:profile_weights", profiles=self.profiles
        )["weight"]
        serials = self.local.arrays(
            "tables/census:profile_codes",
            profiles=self.profiles,
            spellings=domains[0].source["spellings"],
        )["serial"].reshape(len(columns), len(self.weights))
        self.quasi = domains[: len(quasi)]
        self.spelled: Ints = serials[: len(quasi)]
        """(column, profile): the place in the domain's `spellings`."""
        self.sensitive = [
            Sensitive.of(domain, spelled, self.weights)
            for domain, spelled in zip(domains[len(quasi) :], serials[len(quasi) :], strict=True)
        ]

    @property
    def size(self) -> int:
        return int(self.weights.sum())

    @cached_property
    def classes(self) -> Ints:
        """Each profile's class as a reader sees it: any difference in spelling tells apart."""
        return distinct_columns(self.spelled)

    def labelled(self, classes: Ints, labels: Sequence[Labels]) -> Table:
        """(person, labels), from the class of each person in the order of the profiles."""
        count = len(labels[0].choice)
        starts = np.cumsum([0, *(len(column.texts) for column in labels)])
        choices = {
            "class": np.tile(np.arange(count), len(labels)),
            "place": np.repeat(np.arange(len(labels)), count),
            "label": np.concatenate([one.choice + starts[n] for n, one in enumerate(labels)]),
        }
        texts = enumerate(text for column in labels for text in column.texts)
        return self.local.view(
            "tables/census:class_labels",
            seats=self.local.view("tables/census:seats", profiles=self.profiles),
            placed=self.local.put_object({"seat": np.arange(len(classes)), "class": classes}),
            choices=self.local.put_object(choices),
            texts=self.local.put({"label": "BIGINT", "text": "VARCHAR"}, texts),
        )
