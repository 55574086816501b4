import duckdb
import pytest

from ppdm_sql.editing import overlay
from ppdm_sql.formats.rows import ROW_COLUMNS, Rows
from ppdm_sql.model.layouts import LONG
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.store.database import scratch_engine

pytestmark = pytest.mark.usefixtures("folder")

SOURCE = """COPY (
    SELECT n // 2 AS id, ['tea', 'jam', 'tea', 'rye'][n % 4 + 1] AS item,
        if(n % 5 = 0, NULL, 'x') AS nulls, if(n % 5 = 0, '', 'x') AS empties,
        [NULL, NULL, '', 'x', NULL][n % 5 + 1] AS mixed, ['', NULL, ''][n % 3 + 1] AS blank,
        if(n % 7 = 0, NULL, 5) AS number
    FROM range(60) AS numbers(n)
) TO 'source.parquet'"""


@pytest.mark.parametrize(("out", "method"), [("o.csv", "dilute"), ("o.xlsx", "dsr")])
@pytest.mark.slow
def test_nulls_and_empty_texts_come_back_from_a_text_release(ppdm, out, method):
    duckdb.sql(SOURCE)
    words = [
        "--basket",
        "id",
        "--item",
        "item",
        "--min-support",
        "40%",
        "--min-confidence",
        "50%",
        "--keep",
        "all",
    ]
    outputs = ("--method", method, "--out", out, "--key", "o.key")
    ppdm("release", "source.parquet", "--hide", "jam => tea", *words, *outputs)
    ppdm("restore", out, "--key", "o.key", "--out", "back.parquet")
    back, source = (duckdb.read_parquet(f"{name}.parquet") for name in ("back", "source"))
    assert (back.types, back.fetchall()) == (source.types, source.fetchall())


def test_rows_without_order_get_their_nulls_back():
    engine = scratch_engine()

    def rows(*cells):
        schema = SourceSchema(LONG, ("id", "note"), ("VARCHAR", "VARCHAR"))
        return Rows(schema, engine.put(ROW_COLUMNS, enumerate(cells, 1)), ordered=False)

    source = [["1", None], ["1", None], ["1", ""], ["2", None]]
    edit = engine.put({"anchor": "BIGINT", **ROW_COLUMNS}, [(4, 4, ["3", None])])
    section = overlay.record(rows(*source), edit)
    back = overlay.undo(section, rows(["3", ""], *[["1", ""]] * 3))
    assert sorted(str(cells) for _, cells in back.table.rows()) == sorted(map(str, source))
