"""A method that is registered from outside works, and gets the safeguards that it calls for."""

from fractions import Fraction

import pytest
from hiding.planning import Case

from ppdm_sql import InputError
from ppdm_sql.editing.draft import EDIT_COLUMNS, Edits
from ppdm_sql.hiding import constraints
from ppdm_sql.hiding.bounds import Support, threshold_bounds
from ppdm_sql.hiding.methods import METHODS, Method, register
from ppdm_sql.model.thresholds import Thresholds

POLICY = {"hide": "tea => jam", "min_count": 2, "min_confidence": "1/2", "depth": "thresholds"}


def flood(problem):
    """Gives the antecedent to every basket that lacks the consequent."""
    (secret,) = problem.secrets
    lines = problem.facts.table.rows()
    others = {basket for basket, _ in lines} - {b for b, item in lines if item in secret.items}
    edits = [(basket, item, True) for basket in others for item in secret.antecedent]
    return Edits(problem.local.put(EDIT_COLUMNS, edits))


@pytest.fixture
def toy():
    register(Method("flood", flood, removes_items=False, adds_items=True))
    yield "flood"
    del METHODS["flood"]


@pytest.fixture
def sales(workspace, tmp_path):
    baskets = [("tea", "jam")] * 10 + [("bun", "egg"), ("rye", "egg"), ("bun", "rye")] * 10
    rows = [f"{n},{item},shelf of {item}\n" for n, items in enumerate(baskets) for item in items]
    (path := tmp_path / "sales.csv").write_text("".join(["id,item,shelf\n", *rows]))
    return workspace.load(path, basket="id", item="item")


def test_a_column_that_would_show_its_additions_stays_behind(toy, sales):
    made = sales.release(method=toy, dry_run=True, **POLICY)
    assert (made.items_added, made.exposed) == (30, 0)
    with pytest.raises(InputError, match="'shelf' would give the edits away"):
        sales.release(method=toy, keep="shelf", dry_run=True, **POLICY)
    assert sales.release(method="dsr", keep="shelf", dry_run=True, **POLICY).items_removed


def test_a_name_is_registered_once(toy):
    with pytest.raises(ValueError, match="new name"):
        register(Method(toy, flood))


@pytest.mark.parametrize("method", ["guided", "exact", "dsr"])
def test_planners_take_a_third_bound(monkeypatch, method):
    """The count must fall under 3, or the confidence under 10%, or else the count under 9."""

    def three(*given, **named):
        return *threshold_bounds(*given, **named), Support(Thresholds(count=Fraction(9)))

    monkeypatch.setattr(constraints, "threshold_bounds", three)
    released, _ = Case(["ab"] * 10, [("a", "ab")], 3, Fraction(1, 10)).release(method=method)
    assert released.count("ab") == 8
