"""The summary's amounts and hardest hit equal what the source and the file differ by."""

import hashlib
import random
from pathlib import Path

import pandas as pd
import pytest

from ppdm_sql.release.summary import amount

KINDS = {"tea": "hot", "cocoa": "hot", "jam": "sweet", "rice": "dry", "rare": "hot"}
HIDE = {"hide": "kind=hot, jam", "min_support": "10%", "depth": "thresholds"}
LONG = {"basket": "order", "item": "item"}


@pytest.fixture
def sales():
    """Some baskets have an item on two rows."""
    draw, rows = random.Random(3), [(0, "rare", 1, 9.0, 1), (0, "jam", 1, 2.0, 1)]
    for order in range(1, 150):
        for item in draw.choices(list(KINDS)[:4], k=3):
            rows.append((order, item, draw.randint(1, 4), draw.randint(100, 900) / 100, order % 3))
    return pd.DataFrame(rows, columns=["order", "item", "quantity", "paid", "store"])


def products(kinds=KINDS):
    return pd.DataFrame(kinds.items(), columns=["item", "kind"])


@pytest.mark.parametrize("source", ["dimension", "column", "commas"])
def test_changes_are_those_of_the_file(workspace, sales, source):
    loaded, options = sales, {"dimension": products()}
    if source == "column":
        loaded, options = sales.assign(kind=sales.item.map(KINDS)), {}
    if source == "commas":
        loaded = sales.assign(paid=sales.paid.map("{:.2f}".format).str.replace(".", ","))
    data = workspace.load(loaded, with_="kind", **options, **LONG)
    release = data.release(**HIDE, keep="quantity,paid,store")
    sent = release.to_frame()
    sent["paid"] = sent.paid.astype(str).str.replace(",", ".").astype(float)
    assert [one["column"] for one in release.amounts] == ["quantity", "paid"]
    for one in release.amounts:
        before, after = (
            frame[one["column"]].groupby("kind=" + frame.item.map(KINDS)).sum()
            for frame in (sales, sent)
        )
        assert one["before"] == pytest.approx(before.sum())
        assert one["change"] == pytest.approx(after.sum() - before.sum()) and one["change"] < 0
        changes = {part["item"]: part["change"] for part in one["by_category"]}
        assert changes == pytest.approx((after - before)[after != before].to_dict())
        assert f"{one['column']}: {amount(one['change'])} of " in str(release)
    hit = release.hardest_hit
    was, now = (
        (frame.item.eq(hit["item"]) | ("kind=" + frame.item.map(KINDS)).eq(hit["item"])).sum()
        for frame in (sales, sent)
    )
    assert (hit["lines"], hit["removed"]) == (was, was - now) and was >= 20
    assert f"Removed {len(sales) - len(sent)} of {len(sales)} lines" in str(release)


def test_an_item_that_loses_its_one_line_is_not_the_hardest_hit(workspace, sales):
    data = workspace.load(sales, with_="kind", dimension=products(), **LONG)
    release = data.release(**HIDE | {"min_support": None}, min_count=1, never_edit="jam")
    assert "rare" not in set(release.to_frame().item)
    assert release.hardest_hit["item"] == "kind=hot"


@pytest.mark.slow
def test_moved_lines_change_no_amount_and_the_report_can_be_signed(workspace, sales, folder):
    pairs = [(n, item, 1 + n % 3, 1 + n % 7 / 3, 0) for n in range(200, 240) for item in "xxyy"]
    sales = pd.concat([sales, pd.DataFrame(pairs, columns=sales.columns)], ignore_index=True)
    release = workspace.load(sales, **LONG).release(hide="x => y", keep="paid", out="out.csv")
    assert release.lines_moved and release.hardest_hit is None
    assert [(one["change"], one["by_category"]) for one in release.amounts] == [(0, [])]
    sent = pd.read_csv("out.csv").groupby(["order", "item"]).size()
    moved = sales.groupby(["order", "item"]).size().sub(sent, fill_value=0).clip(lower=0).sum()
    assert f"Moved {moved:.0f} of {len(sales)} lines" in str(release)
    sha256 = hashlib.sha256(Path("out.csv").read_bytes()).hexdigest()
    Path("out.csv").unlink()
    release.report("r.html")
    page = Path("r.html").read_text()
    assert all(text in page for text in (sha256, "<b>paid</b>", "--margin", "20%", "Signature"))
