"""Sampling, filling in and binning, as a data set is loaded."""

from fractions import Fraction
from math import floor, inf

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.options.tables import Assignments
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables import people
from ppdm_sql.tables.bins import Binning, labels
from ppdm_sql.tables.domains import Domain, domains

_MEAN_DECIMALS = 4


def sample(rows: Rows, share: Fraction) -> Rows:
    people.require_local(rows, "--sample")
    members = people.members(rows)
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
    people.require_columns(schema := rows.schema, "--impute")
    fillings: dict[str, str | None] = {}
    types = {}
    for domain in domains(rows, _value_columns(schema)):
        if not domain.missing:
            continue
        if not domain.values:
            notice(f"Column {domain.name!r} has no values, so --impute leaves it empty.")
        elif domain.is_mostly_numeric and not domain.is_codes:
            domain.numbers("--impute")
            fillings[domain.name], types[domain.name] = _mean(rows, domain)
        else:
            fillings[domain.name] = min(domain.values, key=lambda v: (-v.count, v.text)).spelling
    if not fillings:
        return rows
    table = rows.engine.make(
        "tables/preparation:impute",
        rows=rows.table,
        missing=schema.missing or "",
        fillings=[fillings.get(column) for column in schema.columns],
    )
    return people.retyped(rows, table, types)


def bin_numbers(rows: Rows, given: Assignments) -> Rows:
    people.require_local(rows, "--bins")
    people.require_columns(schema := rows.schema, "--bins")
    binnings: dict[str, Binning] = {}
    for name, setting in given:
        binning = Binning.parse(setting, schema)
        column = people.person_columns(schema, [name], "--bins")[0] if name else ""
        if binnings.setdefault(column, binning) != binning:
            raise InputError(f"--bins is given twice for {column or 'all columns'!r}.")
    general = binnings.pop("", None)
    others = [c for c in _value_columns(schema) if general and c not in (*binnings, general.target)]
    bins, types = [], {}
    for domain in domains(rows, [*binnings, *others]):
        chosen = binnings.get(domain.name)
        if not chosen and domain.is_mostly_numeric and not domain.is_codes:
            chosen = general
        if chosen:
            cuts, position = chosen.cuts(rows, domain), schema.position(domain.name)
            ends = [*map(float, cuts), inf]
            bins += [(position, end, label) for end, label in zip(ends, labels(cuts), strict=True)]
            types[domain.name] = "VARCHAR"
    if not bins:
        notice("--bins found no numeric column.")
        return rows
    table = rows.engine.make(
        "tables/preparation:bin",
        rows=rows.table,
        positions=list(map(schema.position, types)),
        missing=schema.missing or "",
        bins=rows.engine.put(
            {"position": "INTEGER", "upper_end": "DOUBLE", "label": "VARCHAR"}, bins
        ),
    )
    return people.retyped(rows, table, types)


def _value_columns(schema: SourceSchema) -> list[str]:
    """The columns that hold values, as against basket ids, items and flags."""
    others = {*schema.basket, *(() if schema.layout == "table" else schema.items)}
    return [column for column in schema.columns if column not in others]


def _mean(rows: Rows, domain: Domain) -> tuple[str, str]:
    """The mean as a cell, and the type that the column has with it."""
    mean = rows.engine.value(
        "tables/preparation:mean", missing=rows.schema.missing or "", **domain.source
    )
    text = f"{mean:z.{domain.decimals + _MEAN_DECIMALS}f}".rstrip("0").rstrip(".")
    kind = rows.schema.types[rows.schema.position(domain.name) - 1]
    if kind == "DOUBLE":
        return repr(float(text)), kind
    return text, kind if "INT" in kind and "." not in text else "VARCHAR"
