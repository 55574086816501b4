"""Turning dummies back in some of a release's rows, such as a partner's extract."""

from ppdm_sql.formats.rows import Rows
from ppdm_sql.store.section import Section


def restore(section: Section, extract: Rows) -> Rows:
    """Each dummy becomes what it stands for, and each decoy goes."""
    local, sheet = extract.engine.local, extract.sheet
    slots = {"rows": local.take(extract.table), **section.tables}
    if sheet.layout == "baskets":
        return extract.holding(local.make("disguise/dummy/extract_baskets", **slots))
    released = {column: at for at, column in enumerate(section.settings["columns"], 1)}
    table = local.make(
        "disguise/dummy/extract_lines",
        position=sheet.position(sheet.items[0]),
        ids=sheet.basket_positions,
        released_ids=[released[column] for column in sheet.basket],
        sources=[released.get(column, 0) for column in sheet.columns],
        **slots,
    )
    return extract.holding(table)
