"""`verify` on evidence, on the views of merged files, and on totals."""

import random

import pandas as pd
import pytest

from ppdm_sql import InputError

LONG = {"basket": "id", "item": "item", "hide": "a => b", "side_effects": False}
FAR_ABOVE = {"min_support": "90%", "min_confidence": "90%"}


def frame(baskets, start=0, **columns):
    """Each further column is a function of the basket's number."""
    rows = [
        {"id": start + n, "item": item} | {name: value(n) for name, value in columns.items()}
        for n, basket in enumerate(baskets)
        for item in basket
    ]
    return pd.DataFrame(rows)


@pytest.mark.parametrize(
    ("options", "passes"),
    [
        ({}, False),
        (FAR_ABOVE, True),
        (FAR_ABOVE | {"depth": "thresholds"}, True),
        (FAR_ABOVE | {"depth": "full"}, False),
        (FAR_ABOVE | {"depth": "association"}, False),
    ],
)
def test_evidence_is_always_shown_and_fails_at_a_depth_or_without_thresholds(
    workspace, options, passes
):
    found = workspace.verify(frame(["abx", "x", "y", "xy"] * 20), **LONG, **options)
    assert found.passed == passes and found.patterns[0]["after"]["evidence"] > 3


@pytest.mark.parametrize("spell", [str, "{:05}".format], ids=["alike", "padded"])
def test_a_customer_who_buys_each_side_in_another_month_shows_in_the_merge(workspace, spell):
    draw = random.Random(1)
    january, february = (
        [draw.choice("xyz") + item * (n % 3 == 0) for n in range(90)] for item in "ab"
    )
    files = frame(january, member=spell), frame(february, 100, member=str)
    # The last file lacks the column, and the others still have it.
    found = workspace.verify(*files, frame(["ax", "by", "z"], 200), **LONG)
    assert found.faults == ["a => b is evident in the baskets merged by member."]


SALES = frame(["ax", "bx", "xy", "xy"] * 3, store=lambda n: "ns"[n // 6])


@pytest.mark.slow
def test_totals_are_checked_against_the_original_and_the_cell_is_named(workspace):
    def faults(released):
        return workspace.verify(released, against=SALES, totals_by="store", **LONG).faults

    within, across, relabelled = SALES.copy(), SALES.copy(), SALES.copy()
    within.loc[0, "id"] = 2
    across.loc[0, ["id", "store"]] = 6, "s"
    relabelled.loc[:1, "store"] = "s"
    expected = ["a has 1 line in store=n, and had 2.", "a has 2 lines in store=s, and had 1."]
    assert faults(within) == []
    assert faults(across) == faults(across.drop(columns="store")) == expected
    assert expected[0] in faults(relabelled)


def test_totals_that_cannot_be_checked_are_not_passed_over(workspace, tmp_path):
    with pytest.raises(InputError, match="--against"):
        workspace.verify(SALES, totals_by="store", **LONG)
    (policy := tmp_path / "p.toml").write_text("totals-by = 'store'")
    assert "Totals were not checked" in str(workspace.verify(SALES, policy=policy, **LONG))
