"""New basket ids: 1, 2, 3 ... with each basket's rows brought together.

An id of the source would tell a real basket from a fake, or lead back to a person. So would a
basket whose rows lie apart, because a fake's never do.
"""

from ppdm_sql.disguise.parts import Encoding, Job
from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.rows import Rows
from ppdm_sql.store.section import Section

KIND = "renumber"


def plan(rows: Rows, job: Job) -> Section | None:
    schema, anonymity = rows.schema, job.policy.anonymity
    if not (schema.basket and rows.ordered and job.moves_baskets):
        return None
    # A column that anonymity speaks of is data, even if it helps to identify a basket.
    spared = set(map(schema.column, anonymity.described))
    columns = [column for column in schema.basket if column not in spared]
    if not columns and schema.layout.row_is_basket:
        return None
    positions = [schema.position(column) for column in columns or schema.basket]
    runs = rows.engine.make(
        "disguise/renumber:runs",
        rows=rows.table,
        located=layouts.locate(rows, layouts.basket_ids(rows)),
        positions=positions,
    )
    return Section(KIND, {"positions": positions}, {"basket_ids": runs})


def apply(section: Section, rows: Rows) -> Rows:
    return rows.holding(_step("disguise/renumber:apply", section, rows))


def undo(section: Section, rows: Rows) -> Rows:
    return rows.holding(_step("disguise/renumber:undo", section, rows))


def _step(name: str, section: Section, rows: Rows) -> Table:
    return rows.engine.make(
        name,
        rows=rows.table,
        runs=section.tables["basket_ids"],
        positions=section.settings["positions"],
    )


ENCODING = Encoding(KIND, plan, apply, undo)
