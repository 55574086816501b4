"""Small tables for the tests: as the product's arrays, as data sets, and as released rows."""

from pathlib import Path

import duckdb
import pandas as pd

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.rows import ROW_COLUMNS, Rows
from ppdm_sql.model.layouts import TABLE
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables.census import Census

ENGINE = LocalEngine(duckdb.connect())
PEOPLE = Path(__file__).parents[2] / "fixtures/people"


def rows_of(columns, **schema):
    names = tuple(columns)
    cells = ([str(cell) for cell in row] for row in zip(*columns.values(), strict=True))
    table = ENGINE.put(ROW_COLUMNS, enumerate(cells, 1))
    return Rows(SourceSchema(TABLE, names, ("VARCHAR",) * len(names), items=names, **schema), table)


def census_of(columns, **schema):
    return Census(rows_of(columns, **schema), list(columns))


def frame(data):
    """Text cells, from rows or from columns."""
    return pd.DataFrame(data).astype(str)


def loaded(workspace, data, **options):
    source = data if isinstance(data, Path) else frame(data)
    return workspace.load(source, **{"layout": "table", **options})


def sent(release):
    """The rows that the recipient gets."""
    return release.to_frame().astype("string").fillna("").to_dict("records")
