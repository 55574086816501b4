"""The items of each basket in a keyed order. A sorted file would give away the codes' order."""

from ppdm_sql.disguise.parts import Encoding, Job, salt
from ppdm_sql.formats.packed import pack
from ppdm_sql.formats.rows import Rows
from ppdm_sql.store.section import Section

KIND = "jumble"
"""The name that keys and workspaces store."""


def plan(rows: Rows, job: Job) -> Section | None:
    if job.policy.disguise.outsource and not rows.schema.layout.column_is_item:
        return Section(KIND, {"secret": salt(job.secret, KIND)})
    return None


def apply(section: Section, rows: Rows) -> Rows:
    return _reorder(section, rows, backwards=False)


def undo(section: Section, rows: Rows) -> Rows:
    return _reorder(section, rows, backwards=True)


def _reorder(section: Section, rows: Rows, *, backwards: bool) -> Rows:
    schema = rows.schema
    slots = {"rows": rows.table, "secret": section.settings["secret"], "backwards": backwards}
    if not schema.layout.has_columns:
        table = rows.engine.view("disguise/shuffle_items:cells", **slots)
        separator = schema.style.get("separator")
        # The cells are codes, which hold nothing but digits.
        if separator and not (backwards or separator.isdigit()):
            table = pack(table, separator)
        return rows.holding(table.store())
    position = schema.position(schema.basket[0])
    return rows.holding(
        rows.engine.make("disguise/shuffle_items:lines", position=position, **slots)
    )


ENCODING = Encoding(KIND, plan, apply, undo)
