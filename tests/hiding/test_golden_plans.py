"""The exact edits of every method on the fixtures, so that no plan changes by accident.

After a change that is meant to alter plans, run this file with PPDM_REWRITE_PLANS=1.
"""

import json
import os
from pathlib import Path

import pytest

import ppdm_sql
from ppdm_sql.editing.draft import FIRST_FAKE, Draft
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.methods import METHODS
from ppdm_sql.hiding.request import Request
from ppdm_sql.model.options import Policy
from ppdm_sql.release import pipeline

FIXTURES = Path(__file__).parents[2] / "fixtures"
PLANS = Path(__file__).with_name("golden_plans.json")
RULES = {
    "hide": ["nappies => beer", "curd, yogurt => milk", "beer => crisps"],
    "min_support": "5%",
    "min_confidence": "50%",
}
PRODUCTS = {"dimension": FIXTURES / "star/products.csv", "label": "name", "with_": "category"}
SOME = ["guided", "dsr", "isl", "fhsfi", "dilute"]
# By name: the file, how it is loaded, the policy and the methods.
CASES = {
    "rules": ("shop.csv", {}, RULES | {"margin": "20%"}, list(METHODS)),
    "itemsets": (
        "orders.csv",
        {"basket": "order_id", "item": "product"},
        {"hide": ["pasta, tomatoes", "beer, nappies"], "min_count": 25, "protect": "beer, crisps"},
        ["guided", "exact", "dsrrc", "fhsfi", "iga", "maxmin"],
    ),
    "confidence": ("shop.csv", {}, RULES | {"hide_by": "confidence"}, SOME),
    "support": ("shop.csv", {}, RULES | {"hide_by": "support", "never_edit": "beer"}, SOME),
    "picked": ("shop.csv", {}, RULES | {"hide": [], "hide_item": "pasta"}, ["guided", "hybrid"]),
    "categories": (
        "star/sales.csv",
        {"basket": "order_id", "item": "product_id", **PRODUCTS},
        {
            "hide": ["category=drinks => category=snacks", "bread => category=dairy"],
            "min_support": "10%",
            "min_confidence": "50%",
        },
        ["guided", "dsr", "isl"],
    ),
    "table": (
        "people/patients.csv",
        {"layout": "table"},
        {"hide": "sex=F => smoker=no", "min_count": 5, "min_confidence": "30%"},
        ["guided", "fhsar"],
    ),
}


def written(draft):
    """As `7-beer`, `7+beer` and, for a fake basket that copies basket 7, `f0=7`."""

    def name(basket):
        return f"f{basket - FIRST_FAKE}" if basket >= FIRST_FAKE else basket

    label = draft.base.vocabulary.label
    edits = [f"{name(b)}{'-+'[added]}{label(i)}" for b, i, added in sorted(draft.edits.rows())]
    return " ".join([*edits, *(f"{name(b)}={model}" for b, model in sorted(draft.copies.rows()))])


def require_as_recorded(name, plan):
    recorded = json.loads(PLANS.read_text())
    if os.environ.get("PPDM_REWRITE_PLANS"):
        recorded[name] = plan
        PLANS.write_text(json.dumps(recorded, indent=0, sort_keys=True) + "\n")
    assert plan and plan.split() == recorded[name].split(), name


@pytest.fixture(scope="module")
def loaded():
    with ppdm_sql.Workspace(":memory:") as workspace:
        yield lambda file, loading: workspace.load(FIXTURES / file, **loading).star


@pytest.mark.parametrize(
    "case",
    [name if name == "support" else pytest.param(name, marks=pytest.mark.slow) for name in CASES],
)
def test_one_file(loaded, case):
    file, loading, options, methods = CASES[case]
    star = loaded(file, loading)
    for method in methods:
        policy = Policy.parse({"method": method, "depth": "thresholds", **options})
        request = Request.read(policy.secrets, policy.frequency, policy.planning, star.vocabulary)
        try:
            plan = written(Hiding(request).plan(Draft.of(star)))
        except ppdm_sql.PolicyError:
            plan = "refused"
        require_as_recorded(f"{case} {method}", plan)


@pytest.mark.slow
def test_a_series(workspace, tmp_path, monkeypatch):
    rows = [line.split(",") for line in (FIXTURES / "shop.csv").read_text().splitlines()]
    policy = RULES | {"depth": "thresholds", "margin": 0, "side_effects": False}
    workspace.load(rows[:250], "shop").release(out=tmp_path / "first.csv", **policy)
    drafts, satisfy = [], pipeline.satisfy
    monkeypatch.setattr(pipeline, "satisfy", lambda *a: drafts.append(satisfy(*a)) or drafts[-1])
    later = workspace.load(rows[100:], "shop")
    for method, more in ("guided", {"hide_item": "pasta"}), ("fhsar", {}), ("dilute", {}):
        later.release(method=method, dry_run=True, **policy, **more)
        require_as_recorded(f"series {method}", written(drafts[-1]))
