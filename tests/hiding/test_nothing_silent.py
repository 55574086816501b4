"""A request that does nothing, or a part of one, says so."""

import logging
from types import SimpleNamespace

import pytest

from ppdm_sql import InputError, PolicyError
from ppdm_sql.release.pipeline import satisfy

BASKETS = list(map(list, ["ab", "ab", "ab", "ac", "cd", "de"]))
POLICY = {"min_count": 3, "min_confidence": "50%", "margin": 0, "depth": "thresholds"}


@pytest.fixture
def release(workspace):
    def run(data=BASKETS, **options):
        return workspace.load(data, "shop").release(dry_run=True, **POLICY | options)

    return run


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"hide": "a => c"}, "a => c is in 1 of 6 baskets, with a confidence of 25%."),
        ({"hide": ["a, e", "c, d"]}, "The commonest, c, d, is in 1 of 6 baskets."),
        ({"hide_item": "e"}, "can be mined from the 6 baskets at support 3 baskets"),
        ({"hide_all": True, "data": [["a b"], ["a c"], ["b"]]}, "hold one item each"),
    ],
)
def test_the_first_line_says_why_nothing_changed(release, options, reason):
    made = release(**options)
    first = str(made).splitlines()[0]
    assert first.startswith("Hiding changed nothing: ") and reason in first
    assert made.summary["unchanged"] == first


def test_an_item_that_picks_no_rule_is_named_beside_those_that_do(release):
    made = release(hide_item=["b", "e"])
    assert made.summary["unchanged"] is None and str(made).startswith("Dry run")
    assert [note.partition(":")[0] for note in made.notes] == ["--hide-item e hid nothing"]


@pytest.mark.slow
def test_the_summary_lists_the_columns_that_leave_and_stay(workspace, folder):
    orders = workspace.load("fixtures/orders.csv", basket="order_id", item="product")
    made = orders.release(hide="beer, nappies", keep="till", side_effects=False, **POLICY)
    assert made.summary["columns"] == ["order_id", "product", "till"]
    assert "Columns released: order_id, product, till.\nColumns left behind: quantity." in str(made)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time_limit": 5}, "guided does not take --time-limit.*--method exact"),
        ({"method": "dsr", "depth": "full"}, "dsr does not take --depth full.*--method guided"),
    ],
)
def test_an_option_that_the_method_does_not_take_is_refused(release, options, message):
    with pytest.raises(InputError, match=message):
        release(hide="a => b", **options)


def test_an_option_with_nothing_to_act_on_is_pointed_out(release, caplog):
    with caplog.at_level(logging.INFO):
        release(hide="a, b", hide_by="confidence")
    assert "--hide-by confidence applies to rules" in caplog.text


def test_verify_fails_on_rows_that_it_could_not_count(workspace, tmp_path):
    rows = [f"{n},{item}" for n in range(30) for item in ("a", "c")] + ["30,b", ",b"]
    (path := tmp_path / "till.csv").write_text("\n".join(["id,item", *rows, ""]))
    options = {"basket": "id", "item": "item", "min_count": 3, "depth": "thresholds"}
    (fault,) = workspace.verify(path, hide="a, b", **options).faults
    assert "could not be counted, and may hold a, b" in fault


def test_criteria_that_undo_each_other_end_in_an_error():
    def setting(value):
        return SimpleNamespace(plan=lambda draft: draft if draft == [value] else [value])

    assert satisfy([0], [setting(1), setting(1)]) == [1]
    with pytest.raises(PolicyError, match="keep undoing each other"):
        satisfy([0], [setting(1), setting(2)])
