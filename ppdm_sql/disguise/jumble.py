"""The items of each basket in a keyed order. A sorted file would give away the codes' order."""

from ppdm_sql.disguise.parts import Job, salt
from ppdm_sql.formats.rows import Rows
from ppdm_sql.store.section import Section

KIND = "jumble"


def plan(rows: Rows, job: Job) -> Section | None:
    if job.policy.disguise.outsource and rows.sheet.layout != "flags":
        return Section(KIND, {"secret": salt(job.secret, KIND)})
    return None


def apply(section: Section, rows: Rows) -> Rows:
    return _reorder(section, rows, backwards=False)


def undo(section: Section, rows: Rows) -> Rows:
    return _reorder(section, rows, backwards=True)


def _reorder(section: Section, rows: Rows, *, backwards: bool) -> Rows:
    sheet = rows.sheet
    slots = {"rows": rows.table, "secret": section.settings["secret"], "backwards": backwards}
    if sheet.layout == "baskets":
        return rows.holding(rows.engine.make("disguise/jumble/cells", **slots))
    position = sheet.position(sheet.basket[0])
    return rows.holding(rows.engine.make("disguise/jumble/lines", position=position, **slots))
