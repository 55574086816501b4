"""The kept columns that would undo the rest: ids, and what gives a changed column back."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.options import Anonymity
from ppdm_sql.tables import people
from ppdm_sql.tables.arrays import Floats, Ints, distinct, pairs
from ppdm_sql.tables.census import Census, Column
from ppdm_sql.tables.request import Request

_SAMPLE = 20_000
_MANY_VALUES = 20
_FEWEST_REPEATS = 10
_AGREEMENT, _CORRELATION = 0.9, 0.98
_PERSONAL = re.compile(
    r"(?i)^((first|last|sur|given|family|full|middle|maiden|user).?)?name$|e.?mail|phone|address|"
    r"^ssn$|passport|iban|(customer|member|patient|user|person|household|client|employee).?(id|n[ou])"
)
_NUMBERING = re.compile(r"(?i)((?<!pa)id|n[or]|num(ber)?|code|key|ref|card|account)\W*$")
_BIRTH = re.compile(r"(?i)birth|born|dob")
_POSITION = re.compile(r"(?i)latitude|longitude|(^|[^a-z])(lat|lon|lng)$")


def harmless(
    rows: Rows, options: Anonymity, kept: Sequence[str], named: Collection[str]
) -> list[str]:
    """The kept columns that may leave. Those that the owner `named` do, or else are refused."""
    request, schema = Request.of(options, rows.schema), rows.schema
    members = people.members(rows, request.ids)
    sample = rows.engine.view(
        "tables/kept:sample", members=members, every=rows.table.count() // _SAMPLE + 1
    )
    census = Census(rows.holding(sample), [*kept, *request.changed])
    slots = {
        "members": members,
        "positions": list(map(schema.position, kept)),
        "missing": schema.missing or "",
    }
    counts = {at: rest for at, *rest in rows.engine.rows("tables/kept:value_counts", **slots)}
    leaving = []
    for place, name in enumerate(kept, 1):
        column = census[name]
        identifies = _identifies(column, *counts.get(place, (0, 0, 0)))
        given_back = next((c for c in request.changed if _gives_back(column, census[c])), None)
        if name in named and given_back:
            raise InputError(
                f"The column {name!r} would give back {given_back!r}. Add it to --quasi, so that "
                "the two are generalised together, or leave it out of --keep."
                + " If it is a person's id, use --person."
                * bool(identifies)
            )
        if name not in named and (given_back or identifies):
            reason = f"would give back {given_back!r}" if given_back else identifies
            option = "--quasi" if given_back else "--keep"
            notice(
                f"The column {name!r} stays behind: it {reason}. To send it, name it in {option}."
            )
            continue
        leaving.append(name)
        if identifies:
            notice(
                f"Column {name!r} {identifies} and is released as it is. Whoever knows its values "
                "can identify people."
            )
    return leaving


def _identifies(column: Column, values: int, holders: int, held: int) -> str | None:
    """Why it does, if it does. `held` counts the pairs of a person and a value."""
    domain = column.domain
    is_number = bool(domain.notation.mark) and not domain.is_codes
    has_many = values >= _MANY_VALUES
    # A measurement with decimals is known to nobody, unless it is a place.
    if is_number and (domain.numbers[:-1] % 1).any():
        return "says where people are" if has_many and _POSITION.search(domain.name) else None
    named = "names people" if has_many and _PERSONAL.search(domain.name) else None
    # What varies within a person is no id.
    if held > 1.1 * holders:
        return named
    if values == holders > 2:
        return "is unique to each person"
    if not has_many:
        return None
    if domain.notation.formats and _BIRTH.search(domain.name):
        return "holds birthdays"
    is_rare = 2 * values >= holders
    if is_number and not _NUMBERING.search(domain.name):
        # Unlike amounts, numbers that are ids run on or are all of one great length.
        low, high = domain.numbers[[0, -2]] if domain.size else (0, 0)
        is_id = high - low < 2 * values or (
            low >= 10**5 and len(f"{low:.0f}") == len(f"{high:.0f}")
        )
        is_rare = is_id and values >= 0.9 * holders
    return f"has {values:,} values for {holders:,} people" if is_rare else named


def _gives_back(kept: Column, changed: Column) -> bool:
    """Whether either tells the other, as a town does a postcode's start, or both rise together."""
    known = (kept.codes < kept.domain.size) & (changed.codes < changed.domain.size)
    one, other = distinct(kept.codes[known]), distinct(changed.codes[known])
    if len(one) < _MANY_VALUES or not (one.any() and other.any()):
        return False
    if _tells(one, other) or _tells(other, one):
        return True
    # A running number rises with whatever the file is sorted by.
    is_serial = (
        one.max() + 1 == len(one) and abs(_correlation(one, np.arange(len(one)))) > _CORRELATION
    )
    ordered = kept.domain.is_ordered and changed.domain.is_ordered and not is_serial
    return ordered and abs(_correlation(one, other)) > _CORRELATION


def _tells(one: Ints, other: Ints) -> bool:
    """Whether people who share a value of one share the other's, beyond what chance gives."""
    sizes = np.bincount(one)
    chance = float(((np.bincount(other) / len(other)) ** 2).sum())
    # Values that are mostly one person's are no code list that a recipient could know or learn.
    if 2 * len(sizes) > len(one) or (len(one) - len(sizes)) * (1 - chance) < _FEWEST_REPEATS:
        return False
    group, _, pair = pairs(one, other)
    alike = np.bincount(pair)
    agreement = (alike * (alike - 1) / (sizes[group] - 1).clip(1)).sum() / sizes[sizes > 1].sum()
    return bool(agreement - chance > _AGREEMENT * (1 - chance))


def _correlation(one: Ints, other: Ints) -> float:
    """Spearman's."""
    return float(np.corrcoef(_ranks(one), _ranks(other))[0, 1])


def _ranks(codes: Ints) -> Floats:
    sizes = np.bincount(codes)
    return np.asarray((np.cumsum(sizes) - sizes / 2)[codes])
