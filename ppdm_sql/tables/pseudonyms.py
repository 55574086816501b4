"""The step that gives each person a new number in place of their id."""

from dataclasses import replace

import numpy as np

from ppdm_sql.editing.draft import Draft
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Anonymity
from ppdm_sql.store.star import Star
from ppdm_sql.tables import people
from ppdm_sql.tables.census import Census, Labels
from ppdm_sql.tables.draws import uniforms


class Pseudonyms:
    def __init__(self, options: Anonymity, secret: bytes) -> None:
        self.options, self.secret = options, secret
        self._rows = 0
        """How many rows have been numbered. Padding adds more."""

    def plan(self, draft: Draft) -> Draft:
        rows = draft.base.rows
        if (count := rows.table.count()) == self._rows:
            return draft
        self._rows, schema = count, rows.schema
        people.require_local(rows, "--person")
        ids = people.id_columns(self.options, schema)
        census = Census(rows, ids, people.members(rows, ids))
        numbers = np.argsort(uniforms(self.secret, "order", census.size))[census.owners]
        texts = [str(number + 1) for number in range(census.size)]
        kinds = [schema.types[schema.position(name) - 1] for name in ids]
        labels = {
            name: Labels(texts, numbers, "BIGINT" if "INT" in kind else "VARCHAR")
            for name, kind in zip(ids, kinds, strict=True)
        }
        rows = census.relabelled(rows, labels)
        if schema.layout.row_is_basket:
            # The number is no item to hide, and no row's id for the shuffle to replace.
            basket, items = (
                tuple(c for c in part if c not in ids) for part in (schema.basket, schema.items)
            )
            rows = replace(rows, schema=replace(rows.schema, basket=basket, items=items))
        return draft.with_rows(rows)

    def check(self, released: Star, original: Star | None) -> Finding:
        names = " and ".join(map(repr, people.id_columns(self.options, released.rows.schema)))
        return Finding(notes=(f"Each person has a new number in {names}.",) if self._rows else ())
