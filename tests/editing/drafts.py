"""Drafts on small data, edited by label."""

from ppdm_sql.editing.draft import EDIT_COLUMNS, MOVE_COLUMNS, Draft, Edits
from ppdm_sql.formats.rows import ROW_COLUMNS, Rows
from ppdm_sql.model.layouts import BASKETS, LONG
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.store.star import build_star

BASKET_FILE = SourceSchema(BASKETS)


def long_table(*others, attributes=()):
    columns = ("id", "item", *others)
    return SourceSchema(LONG, columns, ("VARCHAR",) * len(columns), ("id",), ("item",), attributes)


def draft_of(engine, rows, schema=BASKET_FILE, dimension=None):
    table = engine.put(ROW_COLUMNS, [(n, list(map(str, row))) for n, row in enumerate(rows, 1)])
    return Draft.of(build_star(Rows(schema, table, dimension)))


def edited(draft, *moves, removed=()):
    """A move is (label, donor, receiver), and a removal (basket, label)."""
    local, find = draft.local, draft.base.vocabulary.find
    items = local.put(EDIT_COLUMNS, [(basket, find(label), False) for basket, label in removed])
    keyed = [(find(label), *ends) for label, *ends in moves]
    return draft.edited(Edits(items, moves=local.put(MOVE_COLUMNS, keyed) if moves else None))


def baskets_of(facts, vocabulary):
    baskets = {}
    for basket, item in facts.table.rows():
        baskets.setdefault(basket, set()).add(vocabulary.label(item))
    return [baskets[basket] for basket in sorted(baskets)]
