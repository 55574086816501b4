"""Keyed noise: other values in a nominal column, or correlated Gaussian noise on numbers.

Whoever was in an earlier release keeps the noise that they had there, so none can be averaged away.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import floor
from typing import Any

import numpy as np

from ppdm_sql.editing.draft import Draft
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.draws import derive
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Anonymity
from ppdm_sql.store.star import Star
from ppdm_sql.tables import people
from ppdm_sql.tables.arrays import Bools, Floats, Ints
from ppdm_sql.tables.automatic import middle
from ppdm_sql.tables.census import Census, Column, Labels
from ppdm_sql.tables.draws import normals, uniforms
from ppdm_sql.tables.earlier import Background, column_in
from ppdm_sql.tables.request import Perturbation, Request


class Noise:
    def __init__(self, options: Anonymity, secret: bytes, background: Background | None) -> None:
        self.options, self.secret, self.background = options, secret, background
        self._applied: list[tuple[dict[str, Any], str]] = []
        """What was done for each `--noise`: its JSON and its sentence."""
        self._settled: Rows | None = None

    def plan(self, draft: Draft) -> Draft:
        rows = draft.base.rows
        if not self._applied:
            people.require_local(rows, "--noise")
            progress("Adding noise")
            for one in Request.of(self.options, rows.schema).noise:
                rows = self._perturbed(rows, one)
            draft = draft.with_rows(rows)
        self._settled = rows
        return draft

    def check(self, released: Star, original: Star | None) -> Finding:
        Request.of(self.options, released.rows.schema)
        if not self._settled:
            note = "A file does not show whether it has noise, so --noise was not checked."
            return Finding(fields={"noise": None}, notes=(note,))
        fields, notes = zip(*self._applied, strict=True)
        return Finding(self.faults(self._settled), {"noise": list(fields)}, notes)

    def faults(self, rows: Rows) -> tuple[str, ...]:
        """Of noisy rows that are numbered as the data set's: where someone has two noises."""
        request, faults = Request.of(self.options, rows.schema), []
        for one in request.noise if self.background and self.background.overlaps else ():
            census = Census(rows, one.columns)
            for column in (c for c in census.columns if c.name not in request.quasi):
                differs = self._differs(census, column, one.gaussian)
                if count := int((differs & (column.codes < column.domain.size)).sum()):
                    faults.append(
                        f"Beside the files sent before, the noise in {column.name!r} could be "
                        f"averaged away in {counted(count, 'row')}."
                    )
        return tuple(faults)

    def _differs(self, census: Census, column: Column, gaussian: bool) -> Bools:
        if not gaussian:
            kept = self._earlier_values(census, column).choice
            return np.asarray((kept >= 0) & (kept != column.codes))
        numbers = column.numbers
        expected = self._earlier_numbers(census, column).clip(
            np.nanmin(numbers), np.nanmax(numbers)
        )
        return np.asarray(np.abs(numbers - expected) > 10.0**-column.domain.decimals)

    def _perturbed(self, rows: Rows, one: Perturbation) -> Rows:
        # What is the same in all of a person's rows stays so: averaging them would undo the noise.
        for ids in people.id_columns(self.options, rows.schema), rows.schema.basket, ():
            census = Census(rows, one.columns, people.members(rows, ids))
            if all(
                (c.codes == c.codes[census.leaders[census.owners]]).all() for c in census.columns
            ):
                break
        # Two amounts of the same draws could be solved for the original, so each has its own.
        secret = derive(self.secret, str(one.amount), *one.columns, rows.digest)
        add = self._shaken if one.gaussian else self._swapped
        labels, fields, note = add(census, one.amount, secret)
        fields = {"columns": list(one.columns), "amount": float(one.amount), **fields}
        if fields["repeated"]:
            note += f" {counted(fields['repeated'], 'value')} kept the noise of an earlier release."
        self._applied.append((fields, note))
        return census.relabelled(rows, labels, census.owners)

    def _swapped(
        self, census: Census, share: Fraction, secret: bytes
    ) -> tuple[dict[str, Labels], dict[str, Any], str]:
        column = census.columns[0].at(census.leaders)
        domain, codes = column.domain, column.codes
        if domain.size < 2:
            raise InputError(f"--noise needs two values or more to swap in column {domain.name!r}.")
        labels, is_filled = self._earlier_values(census, column), codes < domain.size
        choice = labels.choice
        filled = np.flatnonzero(is_filled & (choice < 0))
        wanted = max(int((choice < 0).all()), floor(share * len(filled) + Fraction(1, 2)))
        drawn = filled[np.argsort(uniforms(secret, "who", len(filled)))[:wanted]]
        steps = 1 + (uniforms(secret, "step", wanted) * (domain.size - 1)).astype(int)
        choice[drawn], choice[~is_filled] = (codes[drawn] + steps) % domain.size, -1
        changed, total = int(((choice >= 0) & (choice != codes)).sum()), int(is_filled.sum())
        fields = {"kind": "swap", "changed": changed, "repeated": total - len(filled)}
        note = f"Noise changed {changed:,} of {counted(total, 'value')} in column {domain.name!r}."
        return {domain.name: labels}, fields, note

    def _shaken(
        self, census: Census, share: Fraction, secret: bytes
    ) -> tuple[dict[str, Labels], dict[str, Any], str]:
        columns = [column.at(census.leaders) for column in census.columns]
        for column in columns:
            if len(np.unique(column.domain.require_numbers("--noise gaussian")[:-1])) < 2:
                raise InputError(f"--noise has no spread to follow in column {column.name!r}.")
        data = np.array([column.numbers for column in columns])
        factor = _covariance_factor(data) * float(share) ** 0.5
        noise = factor @ normals(secret, data.size).reshape(data.shape)
        labels, repeated = {}, 0
        for column, numbers, added in zip(columns, data, noise, strict=True):
            earlier = self._earlier_numbers(census, column)
            repeated += int((~np.isnan(earlier)).sum())
            noisy = np.where(np.isnan(earlier), numbers + added + _shift(numbers, added), earlier)
            labels[column.name] = column.labels(noisy.clip(np.nanmin(numbers), np.nanmax(numbers)))
        spread = dict(zip(labels, np.linalg.norm(factor, axis=1).tolist(), strict=True))
        listed = ", ".join(f"{deviation:.4g} to {name!r}" for name, deviation in spread.items())
        fields = {"kind": "gaussian", "deviation": spread, "repeated": repeated}
        return labels, fields, f"Gaussian noise added a standard deviation of {listed}."

    def _earlier(self, census: Census, name: str) -> Iterator[tuple[Ints, Column, Column, Column]]:
        """For each earlier release with noise in the column: the people who were in it, with
        their true cells now and then, and the cells that it showed."""
        background = self.background
        for overlap in background.overlaps if background else ():
            sent = overlap.sent
            noised = (
                Request.of(sent.options, sent.released.schema).noise if sent.options.noise else []
            )
            old = column_in(sent.released.schema, name)
            if background and old and any(old in one.columns for one in noised):
                sides = [
                    Census(rows, [name]) for rows in (background.source, sent.source, sent.released)
                ]
                rows = overlap.now, overlap.then, overlap.then
                now, then, shown = (s.people_of(at) for s, at in zip(sides, rows, strict=True))
                who = census.people_of(overlap.now)
                both = (who >= 0) & (shown >= 0)
                first, second, third = (
                    s.columns[0].at(at[both])
                    for s, at in zip(sides, (now, then, shown), strict=True)
                )
                yield who[both], first, second, third

    def _earlier_numbers(self, census: Census, column: Column) -> Floats:
        """By person: today's number with the noise that it had before, or NaN."""
        found = np.full(census.size, np.nan)
        for who, now, then, shown in self._earlier(census, column.name):
            numbers = shown.domain.numbers.copy()
            if now.domain.notation.formats and not shown.domain.notation.formats:
                continue
            for code in np.flatnonzero(np.isnan(numbers[:-1])).tolist():
                # The middle of a range adds nothing to what the range told.
                numbers[code] = middle(shown.domain.values[code])
            noisy = numbers[shown.codes] + (now.numbers - then.numbers)
            found[who[~np.isnan(noisy)]] = noisy[~np.isnan(noisy)]
        return found

    def _earlier_values(self, census: Census, column: Column) -> Labels:
        """By person: what was shown before, if the true value is the same. Texts start by code."""
        domain, choice = column.domain, np.full(census.size, -1)
        texts = list(map(domain.spelling, range(domain.size)))
        places = {domain.fold(text): code for code, text in enumerate(domain.values)}
        for who, *sides in self._earlier(census, column.name):
            for text in (text for side in sides[:2] for text in side.domain.values):
                if places.setdefault(domain.fold(text), len(texts)) == len(texts):
                    texts.append(text)
            now, then, shown = (
                np.array([places.get(domain.fold(t), -1) for t in side.domain.texts])[side.spelled]
                for side in sides
            )
            is_kept = (now == then) & (shown >= 0)
            choice[who[is_kept]] = shown[is_kept]
        return Labels(texts, choice, domain.type)


def _shift(numbers: Floats, added: Floats) -> float:
    """What to add to all noise so that cutting it off at the column's range keeps the mean."""
    low, high, mean = np.nanmin(numbers), np.nanmax(numbers), np.nanmean(numbers)
    noisy, shift, step = numbers + added, 0.0, float(np.abs(added).max())
    for _ in range(20):
        step /= 2
        shift += step if np.nanmean((noisy + shift).clip(low, high)) < mean else -step
    return shift


def _covariance_factor(data: Floats) -> Floats:
    """F such that F F' is the covariance of the rows of `data`, even if that is singular."""
    spread = np.nanstd(data, axis=1, keepdims=True)
    scores = np.nan_to_num((data - np.nanmean(data, axis=1, keepdims=True)) / spread)
    scores /= np.linalg.norm(scores, axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(scores @ scores.T)
    # Rounding removes what differs between linear algebra libraries.
    root = (vectors * np.sqrt(values.round(12).clip(0))) @ vectors.T
    return np.asarray(spread * root.round(9))
