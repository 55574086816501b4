"""Turning dummies back in some of a release's rows, such as a partner's extract."""

from ppdm_sql.formats.rows import Rows
from ppdm_sql.store.section import Section


def restore(section: Section, extract: Rows) -> Rows:
    """Each dummy becomes what it stands for, and each decoy goes."""
    local, schema = extract.engine.local, extract.schema
    slots = {"rows": local.take(extract.table), **section.tables}
    if not schema.layout.has_columns:
        return extract.holding(local.make("disguise/extract:extract_baskets", **slots))
    released = {column: at for at, column in enumerate(section.settings["columns"], 1)}
    table = local.make(
        "disguise/extract:extract_lines",
        position=schema.position(schema.items[0]),
        ids=schema.basket_positions,
        released_ids=[released[column] for column in schema.basket],
        sources=[released.get(column, 0) for column in schema.columns],
        **slots,
    )
    return extract.holding(table)
