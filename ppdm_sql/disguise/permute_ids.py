"""On a server, the ids of real and fake baskets are permuted among them all.

Renumbering would bring every id to the client, for the key. Here the release itself holds the ids,
and the key only the secret that says who had which. Rows are written in the order of their ids, so
a basket's place tells no more than its id does.
"""

from ppdm_sql.disguise.parts import Encoding, Job, salt
from ppdm_sql.editing import overlay
from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.feedback import notice
from ppdm_sql.store.section import Section

KIND = "deal"
"""The name that keys and workspaces store."""

# One worker sorts each ring.
_BASKETS_IN_A_RING = 100_000
_ONE_SPELLING = ("INT", "INTEGER", "UUID", "DATE")
"""The endings of the types whose equal values are always written alike."""


def with_even_ids(source: Rows, changes: Table) -> Table:
    """The overlay, also giving all rows of a basket one spelling of its id."""
    rows, positions = overlay.lay(source, changes, renumber=False), source.schema.basket_positions
    if all(rows.schema.types[at - 1].endswith(_ONE_SPELLING) for at in positions):
        return changes
    engine, local = rows.engine, rows.engine.local
    located = layouts.locate(rows, layouts.basket_ids(rows))
    variants = engine.make("disguise/permute_ids:variants", located=located, positions=positions)
    evened = local.view(
        "disguise/permute_ids:with_ids", rows=local.take(variants), positions=positions
    )
    return overlay.stack(changes, local.view("editing/nulls:repeated", rows=evened))


def plan(rows: Rows, job: Job) -> Section | None:
    if rows.ordered or not job.moves_baskets:
        return None
    notice(
        "The basket ids are dealt out again, so that none marks a fake. Tell the recipient not to "
        "match them with other data."
    )
    rings = job.draft.facts.baskets // _BASKETS_IN_A_RING + 1
    return Section(KIND, {"secret": salt(job.secret, KIND), "rings": rings})


def apply(section: Section, rows: Rows) -> Rows:
    return _move(section, rows, backwards=False)


def undo(section: Section, rows: Rows) -> Rows:
    return _move(section, rows, backwards=True)


def _move(section: Section, rows: Rows, *, backwards: bool) -> Rows:
    engine, positions = rows.engine, rows.schema.basket_positions
    moved = engine.view(
        "disguise/permute_ids:move",
        rows=rows.table,
        lines=layouts.unkeyed(rows),
        positions=positions,
        secret=str(section.settings["secret"]),
        rings=int(section.settings["rings"]),
        backwards=backwards,
    )
    return rows.holding(
        engine.make("disguise/permute_ids:with_ids", rows=moved, positions=positions)
    )


ENCODING = Encoding(KIND, plan, apply, undo)
