"""Unused ids for fake baskets. On a server they are released, so they must fit their column."""

import re

from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError

_WHOLE = ("BIGINT", "INTEGER", "SMALLINT", "TINYINT")
_FRACTIONAL = ("DECIMAL", "DOUBLE", "FLOAT")
_PREFERRED = (*_WHOLE, "UUID", "VARCHAR", *_FRACTIONAL)

_RANDOM = re.compile(r"(?=.*[a-f])[0-9a-f]{16,64}|[0-9a-f]{8}(-[0-9a-f]{4}){4}[0-9a-f]{8}", re.I)
_LAST_NUMBER = re.compile(r"(.*?)([0-9]{0,30})([^0-9]*)\Z", re.DOTALL)
_WHOLE_PART = re.compile(r"([^0-9]*)([0-9]{0,30})(.*)")


def position(rows: Rows) -> int:
    """The column in which a fake's id differs from its model's, or 0 if baskets have no ids."""
    schema = rows.schema
    positions = schema.basket_positions
    if rows.ordered:
        return positions[0] if positions else 0
    for kind in _PREFERRED:
        # Of a shop's number and an order's, it is the last that counts up.
        for at in reversed(positions):
            if schema.types[at - 1].startswith(kind):
                return at
    raise InputError(
        "On a database server, --method dilute makes up ids that are numbers, text or UUIDs, and "
        f"{schema.basket[0]!r} is a {schema.types[positions[0] - 1]}. Cast it to text in --query."
    )


def unused(rows: Rows, copies: Table, first_fake: int) -> Table:
    """(basket, id), local: for each fake, a value that no row has at `position`."""
    local = copies.engine
    if rows.ordered or copies.is_empty():
        return local.view("editing/fake_ids:named", copies=copies, first_fake=first_fake)
    at = position(rows)
    last = rows.engine.value("editing/fake_ids:last", lines=layouts.unkeyed(rows), position=at)
    if _RANDOM.fullmatch(last):
        return local.make("editing/fake_ids:drawn", copies=copies, sample=last, salt=rows.digest)
    shape = _WHOLE_PART if rows.schema.types[at - 1].startswith(_FRACTIONAL) else _LAST_NUMBER
    [(before, digits, after), *_] = shape.findall(last)
    return local.make(
        "editing/fake_ids:counted",
        copies=copies,
        before=before,
        last=digits or "0",
        width=len(digits),
        after=after,
    )
