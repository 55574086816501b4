"""Baskets in a keyed order, with no table of positions.

Each place in the output has a Gaussian score: the inverse normal of a keyed hash of its number.
The hashes rank as the scores do, so only they are computed. Fake baskets come last in the input
and take the places that score highest. The real ones fill the rest, by score or in their order.
"""

from ppdm_sql.disguise import renumber
from ppdm_sql.disguise.parts import Encoding, Job, salt
from ppdm_sql.engine import Table
from ppdm_sql.formats.packed import moved
from ppdm_sql.formats.rows import Rows
from ppdm_sql.store.section import Section

KIND = "shuffle"


def plan(rows: Rows, job: Job) -> Section | None:
    if not (rows.ordered and job.moves_baskets):
        return None
    schema, ids = rows.schema, job.planned.get(renumber.KIND)
    # Rows may be sorted by a date or a class, and then a fake would be out of place among them.
    bare = not schema.layout.one_value_per_column and set(schema.columns) <= {
        *schema.basket,
        *schema.items,
    }
    settings = {
        "secret": salt(job.secret, KIND),
        "moved": job.draft.tally["baskets_added"] if bare and not job.shuffles else None,
        "positions": ids.settings["positions"] if ids else [],
    }
    return Section(KIND, settings)


def apply(section: Section, rows: Rows) -> Rows:
    return _move(section, rows, backwards=False)


def undo(section: Section, rows: Rows) -> Rows:
    return _move(section, rows, backwards=True)


def places(section: Section, baskets: Table, *, backwards: bool = False) -> Table:
    """(origin, target): where each of the baskets goes, both counted from 1."""
    total, moved = baskets.count(), section.settings["moved"]
    return baskets.engine.view(
        "disguise/shuffle:places",
        total=total,
        staying=0 if moved is None else total - moved,
        secret=section.settings["secret"],
        backwards=backwards,
    )


def _move(section: Section, rows: Rows, *, backwards: bool) -> Rows:
    engine, positions = rows.engine, section.settings["positions"]

    def move(table: Table) -> Table:
        source = table.store()
        if rows.schema.layout.row_is_line:
            lines = engine.view("disguise/shuffle:lines", rows=source, position=positions[0])
            spans = engine.make("disguise/shuffle:spans", lines=lines)
            moves = places(section, spans, backwards=backwards)
            done = engine.view("disguise/shuffle:move_lines", lines=lines, spans=spans, moves=moves)
        else:
            moves = places(section, source, backwards=backwards)
            done = engine.view("disguise/shuffle:move_rows", rows=source, moves=moves)
        step = "disguise/shuffle:numbered" if positions else "disguise/shuffle:unnumbered"
        return engine.make(step, moved=done, positions=positions)

    # Only rows with ids have cells to look into.
    return rows.holding(move(rows.table) if positions else moved(move, rows.table))


ENCODING = Encoding(KIND, plan, apply, undo)
