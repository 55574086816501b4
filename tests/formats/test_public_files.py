"""The public data sets load with their known counts, and read back after writing."""

import pytest
from formats.file_helpers import read, written

pytestmark = pytest.mark.slow

BREAD = {"basket": "Transaction", "item": "Item"}


@pytest.mark.parametrize(
    ("name", "baskets", "items"),
    [
        ("groceries.csv", 9835, 169),
        ("groceries_kaggle_padded.csv", 9835, 169),
        ("Market_Basket_Optimisation.csv", 7501, 119),
        ("mushroom.dat", 8124, 119),
        ("spmf_contextPasquierWithNames.txt", 5, 5),
    ],
)
def test_basket_files_need_no_options(shared, tmp_path, name, baskets, items):
    rows = read(source := shared / "data" / name)
    labels = {cell.strip() for _, cells in rows.table.rows() for cell in cells}
    assert (rows.table.count(), len(labels)) == (baskets, items)
    assert written(rows, tmp_path / name).read_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "layout", "count", "columns"),
    [
        ("BreadBasket_DMS.csv", BREAD, "long", 21293, 1),
        ("BASKETS1n.csv", {"layout": "flags"}, "flags", 1000, 12),
        ("supermarket.arff", {}, "flags", 4627, 216),
        ("vote.arff", {}, "table", 435, 17),
        ("adult.test", {"layout": "table"}, "table", 16281, 15),
    ],
)
def test_files_with_columns(shared, tmp_path, name, options, layout, count, columns):
    rows = read(shared / "data" / name, **options)
    assert (rows.schema.layout.name, rows.table.count(), len(rows.schema.items)) == (
        layout,
        count,
        columns,
    )
    written(rows, tmp_path / name)
