import csv
from pathlib import Path

import pytest

from ppdm_sql.evaluate.comparison import COLUMNS
from ppdm_sql.hiding.methods import METHODS

SHOP = "small.csv"
POLICY = ("--hide", "tea => jam", "--min-support", "1/3", "--min-confidence", "60%")
SMALL = list(map(list, ["ab", "abc", "ac", "d", "de", "ef"]))


@pytest.fixture(autouse=True)
def shop(folder):
    Path(SHOP).write_text("tea,jam\ntea,jam,curd\ntea,curd\nmilk\nmilk,rice\nmilk,rice,curd\n")


@pytest.mark.slow
def test_a_row_has_the_figures_of_a_release_with_no_margin(ppdm):
    (row,) = ppdm("compare", SHOP, *POLICY, "--method", "fhsar", "--format", "json").json
    assert ppdm("sql", "FROM releases", "--format", "json").json == []
    made = ppdm("release", SHOP, *POLICY, "--method", "fhsar", "--margin", 0, "--json").json
    assert list(row) == list(COLUMNS)
    assert (row["exposed"], row["lost"], row["ghost"]) == (
        0,
        made["lost_rules"],
        made["ghost_rules"],
    )
    assert row["lost_percent"] == round(100 * made["lost_rules"] / made["rules_before"], 2) > 0
    assert row["items_changed"] == made["items_removed"]


@pytest.mark.slow
def test_earlier_releases_are_ignored_and_a_margin_is_used_when_given(ppdm):
    def changed(*more):
        words = ("compare", SHOP, *POLICY, "--method", "dsr", "--format", "json", *more)
        return ppdm(*words).json[0]["items_changed"]

    first = changed()
    ppdm("release", SHOP, *POLICY[2:], "--hide", "tea, curd", "--method", "dsr", "--out", "a.csv")
    assert changed() == first < changed("--margin", "50%")


@pytest.mark.slow
def test_by_default_all_methods_but_exact_run(workspace):
    found = workspace.load(SMALL).compare(hide="a => b", min_support="1/3", min_confidence=0.6)
    assert list(found.method) == [name for name in METHODS if name != "exact"]
    assert list(found.exposed) == [0] * len(found)


@pytest.mark.slow
def test_by_default_isl_is_left_out_for_an_itemset(workspace):
    found = workspace.load(SMALL).compare(hide="a, b", min_count=3, side_effects=False)
    assert METHODS.keys() - set(found.method) == {"exact", "isl"}


@pytest.mark.slow
def test_thresholds_are_swept_and_itemsets_counted_without_a_confidence(workspace):
    options = {"hide": "a, b", "method": ["dsr", "MaxFIA", "dsr"], "min_count": ["1, 3"]}
    found = workspace.load(SMALL).compare(**options)
    assert list(found.method) == ["dsr", "maxfia"] * 2
    assert list(found.min_count) == [1, 1, 3, 3]
    assert list(found.items_changed) == [2, 2, 0, 0]
    assert list(found.lost) == [0] * 4


@pytest.mark.slow
def test_a_method_that_cannot_meet_the_policy_is_a_row_with_the_reason(ppdm):
    methods = ("--method", "isl,dsr", "--method", "iga")
    ppdm("compare", SHOP, *POLICY, *methods, "--hide-by", "support", "--out", "methods.csv")
    isl, dsr, _ = csv.DictReader(Path("methods.csv").read_text().splitlines())
    assert "cannot lower a support" in isl["reason"]
    assert (isl["lost"], dsr["exposed"], dsr["reason"]) == ("", "0", "")


def test_the_table_leaves_out_empty_columns(ppdm):
    table = ppdm("compare", SHOP, *POLICY, "--method", "dsr", "--no-side-effects").out
    assert table.split()[:5] == [
        "method",
        "min_support",
        "min_confidence",
        "exposed",
        "exposed_percent",
    ]
    assert not {"lost", "reason"} & set(table.split())


def test_a_policy_file_may_list_methods_and_thresholds(ppdm):
    Path("policy.toml").write_text(
        'hide = "tea, jam"\nmin-count = [2, 3]\nmethod = ["iga"]\nout = "release.csv"\n'
    )
    rows = ppdm("compare", SHOP, "--policy", "policy.toml", "--format", "json").json
    assert [(row["method"], row["min_count"]) for row in rows] == [("iga", 2), ("iga", 3)]
    assert not Path("release.csv").exists()


@pytest.mark.slow
def test_html_is_a_page(ppdm):
    ppdm("compare", SHOP, *POLICY, "--method", "dsrrc", "--out", "methods.html")
    page = Path("methods.html").read_text()
    assert "<html" in page
    assert "dsrrc" in page


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((*POLICY, "--method", "dsr,fshar"), "Did you mean 'fhsar'"),
        ((*POLICY, "--min-support", "1%,7"), "--min-support"),
        ((*POLICY, "--hide", "curds, milk"), "Did you mean 'curd'"),
        ((*POLICY, "--treatment", "block"), "block"),
        ((*POLICY, "--out", SHOP, "--force"), SHOP),
        (POLICY[2:], "--hide"),
        (POLICY[:2], "--min-support"),
    ],
)
def test_bad_input_is_refused_and_not_made_a_row(ppdm, words, message):
    assert message in ppdm("compare", SHOP, *words, code=2).err
