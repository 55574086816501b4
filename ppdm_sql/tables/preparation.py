"""Sampling, filling in and binning, as a data set is loaded."""

from decimal import Decimal
from fractions import Fraction
from math import floor, fsum

import numpy as np

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.options.tables import Assignments
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables import people
from ppdm_sql.tables.bins import Binning, labels
from ppdm_sql.tables.census import Census, Column, Labels

_MEAN_DECIMALS = 4


def sample(rows: Rows, share: Fraction) -> Rows:
    people.require_local(rows, "--sample")
    members = people.members(rows, rows.schema.basket)
    baskets = rows.engine.value("tables/preparation:count_people", members=members)
    if not (wanted := floor(share * baskets + Fraction(1, 2))) and baskets:
        raise InputError(
            f"--sample leaves none of {counted(baskets, 'basket')}. Use a larger share."
        )
    return rows.holding(
        rows.engine.make("tables/preparation:sample", members=members, wanted=wanted)
    )


def impute(rows: Rows) -> Rows:
    people.require_local(rows, "--impute")
    people.require_columns(rows.schema, "--impute")
    if not (names := _value_columns(rows.schema)):
        return rows
    census, fillings = Census(rows, names), {}
    for column in census.columns:
        if column.domain.has_missing and not column.domain.size:
            notice(f"Column {column.name!r} has no values, so --impute leaves it empty.")
        elif column.domain.has_missing:
            text, kind = _filling(column)
            choice = np.where(column.codes == column.domain.size, 0, -1)
            fillings[column.name] = Labels([text], choice, kind)
    return census.relabelled(rows, fillings) if fillings else rows


def bin_numbers(rows: Rows, given: Assignments) -> Rows:
    people.require_local(rows, "--bins")
    people.require_columns(schema := rows.schema, "--bins")
    binnings: dict[str, Binning] = {}
    for name, setting in given:
        binning = Binning.parse(setting, schema)
        named = people.value_columns(schema, [name], "--bins")[0] if name else ""
        if binnings.setdefault(named, binning) != binning:
            raise InputError(f"--bins is given twice for {named or 'all columns'!r}.")
    general = binnings.pop("", None)
    others = [c for c in _value_columns(schema) if general and c not in (*binnings, general.target)]
    census, binned = Census(rows, [*binnings, *others]), {}
    for column in census.columns:
        is_numeric = column.domain.is_mostly_ordered and column.domain.notation.mark
        if chosen := binnings.get(column.name, general if is_numeric else None):
            cuts, numbers = chosen.cuts(rows, column.domain), column.numbers
            if are_dates := bool(column.domain.notation.formats):
                cuts, numbers = sorted({Decimal(floor(cut)) for cut in cuts}), np.floor(numbers)
            choice = np.where(np.isnan(numbers), -1, np.searchsorted([*map(float, cuts)], numbers))
            binned[column.name] = Labels(labels(cuts, are_dates), choice)
    if not binned:
        notice("--bins found no numeric column.")
        return rows
    return census.relabelled(rows, binned)


def _value_columns(schema: SourceSchema) -> list[str]:
    """The columns that hold values, as against basket ids, items and flags."""
    others = {*schema.basket, *schema.items} - set(schema.value_columns)
    return [column for column in schema.columns if column not in others]


def _filling(column: Column) -> tuple[str | None, str]:
    """The mean of numbers or else the commonest value, and the type that the column has with it."""
    domain = column.domain
    kind = domain.type
    counts = domain.counts[:-1]
    if not (domain.is_mostly_ordered and domain.notation.mark):
        tied = np.flatnonzero(counts == counts.max()).tolist()
        return domain.spelling(min(tied, key=domain.values.__getitem__)), kind
    mean = fsum(domain.require_numbers("--impute")[:-1] * counts) / int(counts.sum())
    exact = Decimal(f"{mean:.{domain.decimals + _MEAN_DECIMALS}f}").normalize()
    more = max(0, -int(exact.as_tuple().exponent) - domain.decimals)
    filling = column.labels(np.array([mean]), more)
    return filling.texts[0], filling.type
