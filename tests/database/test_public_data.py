"""Every public file goes through a release in its own layout, and comes back."""

import gzip

import duckdb
import pandas as pd
import pytest
from database.asking import ask

import ppdm_sql
from ppdm_sql.model.options import Policy
from ppdm_sql.release.carry import carry

LONG = {"layout": "long"}
TABLE = {"layout": "table"}
ADULT = {"layout": "table", "header": False, "missing": "?"}
FILES = {
    "groceries.csv": ({}, 9835, 169),
    "groceries_kaggle_padded.csv": ({}, 9835, 169),
    "retail.dat": ({}, 88162, 16470),
    "bms1.csv": ({}, 59602, 497),
    "bms2.dat": ({}, 77512, 3340),
    "kosarak_partial.dat": ({}, 36683, None),
    "accidents_partial.dat": ({}, 10000, None),
    "mushroom.dat": ({}, 8124, 119),
    "chess.dat": ({}, 3196, 75),
    "connect.dat.gz": ({}, 67557, 129),
    "T10I4D100K.dat": ({}, 100000, 870),
    "Market_Basket_Optimisation.csv": ({}, 7501, 119),
    "spmf_contextPasquierWithNames.txt": ({}, 5, 5),
    "Groceries_dataset.csv": ({"basket": "Member_number,Date", **LONG}, 14963, 167),
    "BreadBasket_DMS.csv": ({"basket": "Transaction", "item": "Item"}, 9531, 95),
    "BASKETS1n.csv": ({"layout": "flags"}, 1000, 12),
    "supermarket.arff": ({}, 4627, 122),
    "vote.arff": ({}, 435, None),
    "credit-g.arff": ({}, 1000, None),
    "weather.nominal.arff": ({}, 14, None),
    "weather.numeric.arff": ({}, 14, None),
    "Corel5k-sparse.arff": ({}, 5000, None),
    "adult.data": (ADULT, 32561, None),
    "adult.test": (ADULT, 16281, None),
    "adult_arx.csv": (TABLE, 30162, None),
}
RETAIL = {"basket": "InvoiceNo", "item": "StockCode"}
SECRET = {"hide": ["22697 => 22699", "22386 => 85099B"], "min_support": "2%", "min_confidence": 0.5}
SHALLOW = {"depth": "thresholds"}
SECRET |= SHALLOW


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_a_file_is_released_and_restored(shared, folder, workspace, name):
    options, baskets, items = FILES[name]
    data = workspace.load(shared / "data" / name, **options)
    assert (data.baskets, data.items) == (baskets, items or data.items)
    (count,) = data.itemsets(min_count=1, max_length=1, top=1)["count"]
    (commonest,) = workspace.sql("FROM itemsets ORDER BY count DESC, itemset LIMIT 1")["itemset"]
    keep = {"keep": "all"} if data.summary["columns"] else {}
    secret = {"hide": [commonest], "min_count": count - count // 50, "margin": 0, **SHALLOW}
    release = data.release(**secret, **keep, side_effects=False, out=name, key="k")
    assert release.items_removed and not release.left_behind
    released = workspace.load(folder / name, "released", **options)
    assert released.summary["layout"] == data.summary["layout"]
    assert released.lines == data.lines - release.items_removed
    ppdm_sql.restore(name, "k", f"again-{name}")
    again = workspace.load(folder / f"again-{name}", "again", **options)
    assert again.record.digest == data.record.digest


@pytest.mark.slow
def test_online_retail_comes_back_whole_from_two_columns(shared, folder, workspace):
    source = shared / "data" / "online_retail.csv.gz"
    retail = workspace.load(source, basket="InvoiceNo", item="Description")
    secret = SECRET | {"hide": ["LUNCH BAG SUKI DESIGN => LUNCH BAG RED RETROSPOT"]}
    release = retail.release(**secret, side_effects=False, out="partner.csv", key="k")
    # 0.3.0 counted the bag under two labels, one with a second space.
    assert release.patterns[0]["before"]["count"] == 662
    assert (len(release.left_behind), release.rows_left_behind) == (6, 1454)
    assert (folder / "k").stat().st_size < 3_000_000
    ppdm_sql.restore("partner.csv", "k", "again.csv")
    assert (folder / "again.csv").read_bytes() == gzip.decompress(source.read_bytes())
    dummies = carry(retail.content, Policy.parse(secret | {"keep": "all", "treatment": "dummy"}))
    assert set(retail.summary["columns"]) - set(dummies.columns) == {"StockCode"}


@pytest.mark.slow
def test_online_retail_in_a_database(shared, folder, workspace):
    with duckdb.connect("retail.duckdb") as connection:
        source = str(shared / "data" / "online_retail.csv.gz")
        connection.execute("CREATE TABLE sales AS FROM read_csv(?)", [source])
    sales = workspace.load("retail.duckdb", table="sales", **RETAIL)
    sales.release(**SECRET, keep="all", into="partner", key="k")
    assert workspace.verify("retail.duckdb", table="partner", **RETAIL, **SECRET)["passed"]
    ppdm_sql.restore("retail.duckdb", "k", table="partner", into="again")
    assert ask("retail.duckdb", "DESCRIBE partner") == ask("retail.duckdb", "DESCRIBE sales")
    same = "SELECT count(*) FILTER (sales IS NOT DISTINCT FROM again), count(*)"
    assert ask("retail.duckdb", f"{same} FROM sales POSITIONAL JOIN again") == [(541_909, 541_909)]


@pytest.mark.slow
def test_categories_and_attributes_are_hidden(shared, folder, workspace):
    hierarchy = shared / "data" / "hierarchies" / "groceries_item_hierarchy.csv"
    lookup = {"dimension": hierarchy, "on": "labels", "with_": "level2"}
    groceries = workspace.load(shared / "data" / "groceries.csv", **lookup)
    secret = {"hide": ["level2=sausage => whole milk"], "min_support": "3%", "min_confidence": 0.3}
    assert groceries.release(**secret, **SHALLOW, keep="level2", out="star.duckdb").items_removed
    assert workspace.verify("star.duckdb", **secret, **SHALLOW)["passed"]
    cards = workspace.load(shared / "data" / "BASKETS1n.csv", layout="flags", with_="sex")
    secret = {"hide": ["sex=M, frozenmeal => beer"], "min_support": "10%", "min_confidence": 0.5}
    cards.release(**secret, **SHALLOW, keep="all", out="cards.csv")
    assert pd.read_csv("cards.csv").sex.equals(pd.read_csv(shared / "data" / "BASKETS1n.csv").sex)
