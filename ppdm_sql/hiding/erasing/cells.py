"""The cells within which lines may move."""

from ppdm_sql.editing.columns import line_columns
from ppdm_sql.engine import Table
from ppdm_sql.hiding.erasing.task import Task


def cells_of(task: Task) -> Table:
    """(basket, id, cell): those of `--totals-by`, with the baskets of returns apart.

    A line with a negative amount would stand out among sales, and a sale among returns.
    """
    base, means = task.draft.base, task.means
    engine, schema = base.engine, base.rows.schema
    if means.totals:
        cells = means.totals.cells
    else:
        cells = engine.view("hiding/totals:no_cell", ids=base.ids)
    if not (means.moves and schema.layout.row_is_line):
        return cells
    if not (of_lines := line_columns(base)):
        return cells
    positions = engine.put({"position": "INTEGER"}, zip(map(schema.position, of_lines)))
    return engine.view(
        "hiding/erasing/cells:returns_apart", cells=cells, located=base.located, positions=positions
    )
