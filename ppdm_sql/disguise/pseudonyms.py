"""`--pseudonymize`: ids are replaced by pseudonyms that depend only on the id and the series.

It comes after all planning, so views and series see the true ids. The key holds this release's
pseudonyms and not the series' secret, so it says nothing about ids that only other releases have.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final

from ppdm_sql.disguise.parts import Encoding, Job, salt
from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.draws import derive
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Policy
from ppdm_sql.store import releases
from ppdm_sql.store.section import Section

KIND = "pseudonyms"

_BITS = {
    **{"TINYINT": 7, "SMALLINT": 15, "INTEGER": 31, "BIGINT": 63, "HUGEINT": 64},
    **{"UTINYINT": 8, "USMALLINT": 16, "UINTEGER": 32, "UBIGINT": 64, "UHUGEINT": 64},
    **{"FLOAT": 24, "DOUBLE": 53},
}
"""Each type holds the whole numbers of so many bits."""
_TEXT_TYPES = "VARCHAR", "UUID", "ENUM"
_ON_POSTGRES: Final = "postgres_types"
_BOUNDED_TEXT = re.compile(r"^character( varying)?\(\d+\)")
_NEW_BASKET_IDS = "the baskets get new ids anyway, which match no other file"


def refuse_unsuitable(policy: Policy, rows: Rows) -> None:
    """`rows` may have columns that are only mined."""
    schema, anonymity = rows.schema, policy.anonymity
    for name in policy.disguise.pseudonymize:
        if policy.disguise.outsource:
            raise _refusal(name, "--outsource sends only codes and new basket ids")
        if fold(name) in map(fold, anonymity.described):
            raise _refusal(name, "it is named in --quasi, --sensitive or --person too")
        if fold(name) not in map(fold, schema.columns):
            raise _not_leaving(name, schema.columns)
        column = schema.column(name)
        if column in schema.items and column not in schema.value_columns:
            raise _refusal(name, "it holds items, which --outsource ciphers")
        if column in schema.basket and anonymity.shuffles:
            raise _refusal(name, _NEW_BASKET_IDS)
        kind = schema.types[schema.position(column) - 1]
        if not (_limit(kind) or kind.startswith(_TEXT_TYPES)):
            raise _refusal(name, f"it is a {kind}, and an id is a whole number or a text")


def plan(rows: Rows, job: Job) -> Section | None:
    schema, columns = rows.schema, []
    for name in job.policy.disguise.pseudonymize:
        if fold(name) not in map(fold, schema.columns):
            raise _not_leaving(name, schema.columns)
        if schema.column(name) in schema.basket and job.moves_baskets:
            raise _refusal(name, _NEW_BASKET_IDS)
        columns.append(schema.column(name))
    if not (columns := list(dict.fromkeys(columns))):
        return None
    tables = [_draw(rows, name, derive(job.series_secret, KIND, fold(name))) for name in columns]
    return Section(KIND, {"columns": columns}, {KIND: rows.engine.local.union(tables).store()})


def apply(section: Section, rows: Rows) -> Rows:
    rows = _replace(section, rows, backwards=False)
    if own := rows.schema.style.get(_ON_POSTGRES):
        # A cast to varchar(8) would cut a pseudonym short.
        wide = {
            name: _BOUNDED_TEXT.sub("text", own[name])
            for name in section.settings["columns"]
            if name in own
        }
        style: Any = {**rows.schema.style, _ON_POSTGRES: own | wide}
        rows = replace(rows, schema=replace(rows.schema, style=style))
    # An exported dimension would hold the true ids.
    if rows.dimension and rows.dimension.via in section.settings["columns"]:
        return rows.looked_up_in(None)
    return rows


def undo(section: Section, rows: Rows) -> Rows:
    return _replace(section, rows, backwards=True)


def with_true_ids(engine: LocalEngine, record: releases.ReleaseRecord, rows: Rows) -> Rows:
    """A recorded release's rows, or some of them, with any pseudonyms turned back."""
    if not record.policy.get("pseudonymize"):
        return rows
    return undo(next(one for one in releases.sections(engine, record) if one.kind == KIND), rows)


def _replace(section: Section, rows: Rows, *, backwards: bool) -> Rows:
    engine, table = rows.engine, rows.table
    for column in filter(rows.schema.columns.__contains__, section.settings["columns"]):
        slots = {"pseudonyms": section.tables[KIND], "column": column, "backwards": backwards}
        table = engine.make(
            "disguise/pseudonyms:replaced",
            rows=table,
            position=rows.schema.position(column),
            replacements=engine.local.make("disguise/pseudonyms:replacements", **slots),
        )
    return rows.holding(table)


def _draw(rows: Rows, column: str, secret: bytes) -> Table:
    """(column_name, id, pseudonym), local."""
    import numpy as np

    from ppdm_sql.disguise.permutation import permuted

    schema, local = rows.schema, rows.engine.local
    position = schema.position(column)
    number_limit = _limit(schema.types[position - 1])
    limit, missing = number_limit or 2**64, [schema.missing or "", *schema.missing_codes(column)]
    spellings = rows.engine.make("formats/dimension:keys", rows=rows.table, position=position)
    slots = {"spellings": local.take(spellings), "missing": ["", *missing], "limit": limit}
    ids = local.make("disguise/pseudonyms:ids", **slots)
    if number_limit and (text := local.value("disguise/pseudonyms:first_text", ids=ids)):
        raise _refusal(column, f"{text} is no whole number that can serve as an id")
    codes = [int(found[1]) for code in missing if (found := re.fullmatch(r"(-?\d+)(\.0+)?", code))]
    # A DECIMAL, unlike an INTEGER, reaches no further below zero than above.
    codes += [-limit] * schema.types[position - 1].startswith("DECIMAL")
    images = []
    for is_negative in False, True:
        places = local.arrays("disguise/pseudonyms:places", ids=ids, is_negative=is_negative)
        reserved = [max(code, -1 - code) for code in codes if (code < 0) == is_negative]
        image = permuted(places["place"], derive(secret, str(is_negative)), limit, reserved)
        signs = np.full(image.size, is_negative)
        images.append(local.put_object(places | {"is_negative": signs, "image": image}))
    slots = {"ids": ids, "images": local.union(images), "secret": salt(secret, "text")}
    return local.make("disguise/pseudonyms:pseudonyms", column=column, **slots)


def _limit(kind: str) -> int | None:
    """A numeric type holds all whole numbers below this."""
    if found := re.fullmatch(r"DECIMAL\((\d+), ?(\d+)\)", kind):
        return int(min(10 ** (int(found[1]) - int(found[2])), 2**64))
    return int(2 ** _BITS[kind]) if kind in _BITS else None


def _not_leaving(name: str, columns: Sequence[str]) -> InputError:
    hint = "Check its spelling, or add it to --keep." if columns else "A basket file has none."
    return InputError(f"--pseudonymize takes columns that leave, and {name!r} is not one. {hint}")


def _refusal(name: str, reason: str) -> InputError:
    return InputError(f"Leave {name!r} out of --pseudonymize: {reason}.")


ENCODING = Encoding(KIND, plan, apply, undo, refuse_unsuitable=refuse_unsuitable)
