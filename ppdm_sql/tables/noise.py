"""Keyed noise: other values in a nominal column, or correlated Gaussian noise on numbers."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor
from typing import Any

import numpy as np

from ppdm_sql.editing.draft import Draft
from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.draws import derive
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Anonymity
from ppdm_sql.store.star import Star
from ppdm_sql.tables import people
from ppdm_sql.tables.arrays import Floats
from ppdm_sql.tables.domains import Domain, weighted_domains
from ppdm_sql.tables.request import Perturbation, perturbations


class Noise:
    def __init__(self, options: Anonymity, secret: bytes) -> None:
        self.options, self.secret = options, secret
        self._applied: list[tuple[dict[str, Any], str]] = []
        """What was done for each `--noise`: its JSON and its sentence."""

    def plan(self, draft: Draft) -> Draft:
        if self._applied:
            return draft
        rows = draft.base.rows
        people.require_local(rows, "--noise")
        progress("Adding noise")
        for one in perturbations(self.options, rows.schema):
            rows = self._perturbed(rows, one)
        return draft.with_rows(rows)

    def check(self, released: Star, original: Star | None) -> Finding:
        perturbations(self.options, released.rows.schema)
        if not self._applied:
            note = "A file does not show whether it has noise, so --noise was not checked."
            return Finding(fields={"noise": None}, notes=(note,))
        fields, notes = zip(*self._applied, strict=True)
        return Finding(fields={"noise": list(fields)}, notes=notes)

    def _perturbed(self, rows: Rows, one: Perturbation) -> Rows:
        # What is the same throughout each basket stays so; averaging its rows would undo the noise.
        members = people.members(rows)
        if people.variation(rows.schema, members, one.columns):
            members = people.lone_rows(rows)
        positions = list(map(rows.schema.position, one.columns))
        profiles = rows.engine.view("tables/census:profiles", members=members, positions=positions)
        found = weighted_domains(profiles, rows.schema, one.columns)
        # Two amounts of the same draws could be solved for the original, so each has its own.
        secret = derive(self.secret, str(one.amount), *one.columns, rows.digest).hex()
        if one.gaussian:
            return self._shaken(rows, members, found, one.amount, secret)
        return self._swapped(rows, members, found[0], one.amount, secret)

    def _swapped(
        self, rows: Rows, members: Table, domain: Domain, share: Fraction, secret: str
    ) -> Rows:
        name, choices = domain.name, len(domain.values)
        if choices < 2:
            raise InputError(f"--noise needs two values or more to swap in column {name!r}.")
        filled = sum(value.count for value in domain.values)
        wanted = max(1, floor(share * filled + Fraction(1, 2)))
        codes = [
            (spelling, code, spelling == domain.values[code].spelling)
            for spelling, code in zip(domain.spellings, domain.codes, strict=True)
            if code < choices
        ]
        position = rows.schema.position(name)
        labels = rows.engine.view(
            "tables/noise:swap_values",
            members=members,
            codes=rows.engine.put(
                {"spelling": "VARCHAR", "code": "BIGINT", "commonest": "BOOLEAN"}, codes
            ),
            position=position,
            secret=secret,
            wanted=wanted,
            choices=choices,
        )
        fields = {"columns": [name], "kind": "swap", "amount": float(share), "changed": wanted}
        note = f"Noise changed {wanted:,} of {counted(filled, 'value')} in column {name!r}."
        self._applied.append((fields, note))
        return people.relabel(rows, members, labels, {name: rows.schema.types[position - 1]})

    def _shaken(
        self, rows: Rows, members: Table, found: Sequence[Domain], share: Fraction, secret: str
    ) -> Rows:
        local, schema, names = rows.engine.local, rows.schema, [domain.name for domain in found]
        for domain in found:
            if len(set(domain.numbers("--noise gaussian"))) < 2:
                raise InputError(f"--noise has no spread to follow in column {domain.name!r}.")
        positions = list(map(schema.position, names))
        numbers = local.make(
            "tables/noise:person_numbers",
            members=members,
            positions=positions,
            missing=schema.missing or "",
        )
        data = [
            local.arrays("tables/noise:number_column", numbers=numbers, place=place)["number"]
            for place in range(1, len(names) + 1)
        ]
        factor = _covariance_factor(np.array(data)) * float(share) ** 0.5
        decimals = [domain.decimals for domain in found]
        # Noise may carry a number out of a narrow type's range.
        types = {
            name: "VARCHAR"
            if schema.types[at - 1] == "VARCHAR"
            else "DOUBLE"
            if places
            else "BIGINT"
            for name, at, places in zip(names, positions, decimals, strict=True)
        }
        labels = local.view(
            "tables/noise:add_noise",
            numbers=numbers,
            factor=factor.tolist(),
            decimals=decimals,
            formats=[
                "" if types[name] == "DOUBLE" else f"%.{places}f"
                for name, places in zip(names, decimals, strict=True)
            ],
            secret=secret,
        )
        spread = dict(zip(names, np.linalg.norm(factor, axis=1).tolist(), strict=True))
        fields = {"columns": names, "kind": "gaussian", "amount": float(share), "deviation": spread}
        listed = ", ".join(f"{deviation:.4g} to {name!r}" for name, deviation in spread.items())
        self._applied.append((fields, f"Gaussian noise added a standard deviation of {listed}."))
        return people.relabel(rows, members, labels, types)


def _covariance_factor(data: Floats) -> Floats:
    """F such that F F' is the covariance of the rows of `data`, even if that is singular."""
    spread = np.nanstd(data, axis=1, keepdims=True)
    scores = np.nan_to_num((data - np.nanmean(data, axis=1, keepdims=True)) / spread)
    scores /= np.linalg.norm(scores, axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(scores @ scores.T)
    # Rounding removes what differs between linear algebra libraries.
    root = (vectors * np.sqrt(values.round(12).clip(0))) @ vectors.T
    return np.asarray(spread * root.round(9))
