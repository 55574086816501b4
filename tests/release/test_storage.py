"""What the workspace stores once, and gives back whole."""

import pandas as pd
import pytest

RULES = {"min_support": "10%", "min_confidence": "50%"}


def stored_rows(workspace):
    counts = "SELECT (FROM store.rows SELECT count(*)) + (FROM store.packed SELECT count(*)) AS n"
    return workspace.sql(counts).n[0]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_growing_extract_adds_only_its_new_rows(workspace, folder, suffix):
    orders, path = pd.read_csv("fixtures/orders.csv"), f"orders.{suffix}"

    def load(frame):
        getattr(frame, f"to_{suffix}")(path, index=False)
        return workspace.load(path, basket="order_id", item="product")

    for last in 300, 700, 900:
        data = load(orders[:last])
        assert stored_rows(workspace) == last
    release = data.release(hide="nappies => beer", depth="thresholds", **RULES)
    assert release.restore().astype(str).equals(orders[:900].astype(str))
    load(orders[1:1000])
    assert stored_rows(workspace) == 900 + 999


def test_the_rules_view_outlasts_a_later_mining_of_itemsets(workspace, folder):
    shop = workspace.load("fixtures/shop.csv")
    rules, itemsets = shop.rules(**RULES), shop.itemsets(min_support="30%")
    for view, mined in ("rules", rules), ("itemsets", itemsets):
        shown = workspace.sql(f"SELECT {', '.join(mined.columns)} FROM {view}")
        assert len(mined) and sorted(shown.values.tolist()) == sorted(mined.values.tolist())


@pytest.mark.slow
def test_the_report_is_the_same_after_other_rules_were_mined(workspace, folder):
    shop = workspace.load("fixtures/shop.csv")
    release = shop.release(hide="nappies => beer", min_support="5%", min_confidence="50%")
    release.report("first.html")
    release.rules(**RULES)
    release.report("second.html")
    assert (folder / "first.html").read_text() == (folder / "second.html").read_text()
