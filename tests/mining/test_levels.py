"""Rules that restate a hierarchy are not listed, and all others are."""

import pandas as pd
import pytest

LEVELS = pd.DataFrame(
    {
        "item": ["banana", "mango", "apple", "egg"],
        "category": ["tropical", "tropical", "apples", "eggs"],
        "department": ["produce", "salads", "produce", "dairy"],
    }
)
BASKETS = [["banana", "egg"]] * 18 + [["mango"], ["mango"], ["egg"], ["apple"]]


@pytest.mark.parametrize("is_joined", [False, True])
def test_a_level_that_nearly_follows_from_another_is_not_listed(workspace, is_joined):
    lines = [
        (n, item, "ab"[n < 18], "yes" if (item == "egg") == (n > 0) else "no")
        for n, items in enumerate(BASKETS)
        for item in items
    ]
    sales = pd.DataFrame(lines, columns=["order", "item", "club", "offer"])
    source, options = (sales.merge(LEVELS), {}) if is_joined else (sales, {"dimension": LEVELS})
    mined = "category,department,club,offer"
    data = workspace.load(source, basket="order", item="item", with_=mined, **options)
    rules = data.rules(min_count=5, min_confidence=0.5, max_length=2)
    listed = set(zip(rules.antecedent.str[0], rules.consequent.str[0], strict=True))
    real = ("category=tropical", "department=dairy"), ("banana", "club=b"), ("egg", "offer=yes")
    assert listed >= set(real)
    assert not listed & {("category=tropical", "department=produce"), ("egg", "category=eggs")}
    assert len(workspace.sql("FROM rules")) > len(rules)
