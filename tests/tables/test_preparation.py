from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from tables.oracle import ADULT, read

from ppdm_sql.model.patterns import Pattern

PATIENTS = Path("fixtures/people/patients.csv")


def prepared(workspace, columns, **options):
    rows = workspace.load(pd.DataFrame(columns), layout="table", **options).star.rows
    cells = [cells for _, cells in sorted(rows.table.rows())]
    return dict(zip(columns, map(list, zip(*cells, strict=True)), strict=True))


def test_impute_takes_the_mean_of_numbers_and_the_mode_of_the_rest(workspace):
    given = {"n": ["1", "2", "?", "2"], "t": ["b", None, "a", "b"], "zip": ["10", "10", "40", ""]}
    assert prepared(workspace, given, impute=True, missing="?") == {
        "n": ["1", "2", "1.6667", "2"],
        "t": ["b", "b", "a", "b"],
        "zip": ["10", "10", "40", "10"],
    }


def test_a_bin_includes_its_upper_end_exactly(workspace):
    found = prepared(workspace, {"x": ["0", "0.1", "0.2", "0.3", None], "t": [*"abcde"]}, bins=3)
    assert found["x"] == ["(-inf..0.1]", "(-inf..0.1]", "(0.1..0.2]", "(0.2..inf)", None]
    pattern = Pattern((f"x={found['x'][0]}",), (f"x={found['x'][3]}",))
    assert str(pattern) == "x=(-inf..0.1] => x=(0.2..inf)"
    assert Pattern.parse(str(pattern)) == pattern


def test_equal_frequency_keeps_equal_numbers_together(workspace):
    given = {"x": [n**2 for n in range(12)], "y": [0] * 10 + [5, 6], "z": [7] * 12}
    found = prepared(workspace, given, bins="frequency:3")
    assert Counter(found["x"]) == {"(-inf..9]": 4, "(9..49]": 4, "(49..inf)": 4}
    assert Counter(found["y"]) == {"(-inf..0]": 10, "(0..inf)": 2}
    assert set(found["z"]) == {"(-inf..inf)"}


def test_mdl_cuts_only_where_the_class_changes(workspace):
    given = {"x": range(60), "noise": [0, 1, 2, 3] * 15, "c": [*"a" * 20, *"b" * 20, *"a" * 20]}
    found = prepared(workspace, given, bins="mdl:c")
    assert Counter(found["x"]) == {"(-inf..19.5]": 20, "(19.5..39.5]": 20, "(39.5..inf)": 20}
    assert set(found["noise"]) == {"(-inf..inf)"}


def test_a_sample_is_fixed_and_takes_whole_baskets(workspace):
    assert prepared(workspace, {"n": range(1, 11)}, sample="30%") == {"n": ["6", "7", "9"]}
    lines = pd.DataFrame({"order": list(range(10)) * 2, "item": ["tea"] * 10 + ["jam"] * 10})
    sampled = workspace.load(lines, basket="order", item="item", sample="50%")
    assert (sampled.baskets, sampled.lines) == (5, 10)


@pytest.mark.slow
def test_a_release_has_prepared_rows_and_restores_to_raw_ones(ppdm):
    options = "--layout", "table", "--impute", "--bins", 3, "--quasi", "sex", "--k", 2
    ppdm("release", PATIENTS, *options, "--keep", "all", "--out", "out.csv", "--key", "k")
    assert len({row["income"] for row in read(Path("out.csv"))}) == 3
    ppdm("restore", "out.csv", "--key", "k", "--out", "back.csv")
    assert read(Path("back.csv")) == read(PATIENTS)


@pytest.mark.slow
def test_the_figures_of_the_adult_study(workspace, shared):
    adult = workspace.load(shared / "data/adult.data", **ADULT, bins=10, impute=True)
    rows = [set(cells) for _, cells in adult.star.rows.table.rows()]
    labels = adult.star.vocabulary.labels
    for label in ("age=(-inf..24.3]", "capital-gain=(-inf..9999.9]", "capital-loss=(-inf..435.6]"):
        assert label in labels
    for other, counts in (("(-inf..24.3]", (4872, 4894)), ("Own-child", (4451, 4485))):
        among = [row for row in rows if {other, "Never-married"} <= row]
        assert (sum("<=50K" in row for row in among), len(among)) == counts
