"""A series is never said to be verified merged under keys that do not match."""

from pathlib import Path

import pytest

from ppdm_sql import PolicyError

pytestmark = pytest.mark.usefixtures("folder")

LIMITS = {"min_support": "3%", "min_confidence": "30%", "margin": 0, "depth": "thresholds"}
SALES = {"basket": "order_id", "item": "product_id"}
NAMED = SALES | {"dimension": "fixtures/star/products.csv", "label": "name"}
GROUPED = NAMED | {"with_": "category"}
DRINKS = "category=drinks => crisps"


def sales(workspace, options):
    return workspace.load("fixtures/star/sales.csv", **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "secret", "second", "other", "reason"),
    [
        (NAMED, "bread => butter", SALES, "106 => 108", "was 'bread' there and is '101' here"),
        (SALES, "101 => 103", NAMED, "bread => butter", "was '101' there and is 'bread' here"),
        (GROUPED, DRINKS, NAMED, "bread => butter", "category is not mined here"),
        (NAMED, "bread => butter", GROUPED, DRINKS, "category is not mined there"),
        (SALES, "101, 103", SALES | {"basket": "order_id,customer"}, "101, 103", "had --basket"),
        (SALES, "101, 103", SALES | {"item": "quantity"}, "1, 2", "had --item product_id"),
    ],
)
def test_another_keying_is_refused(workspace, first, secret, second, other, reason):
    unsent = sales(workspace, second).release(hide=other, **LIMITS)
    sales(workspace, first).release(hide=secret, out="a.csv", **LIMITS)
    with pytest.raises(PolicyError, match=reason):
        sales(workspace, second).release(hide=other, out="b.csv", **LIMITS)
    with pytest.raises(PolicyError, match=reason):
        unsent.export("b.csv")
    assert not Path("b.csv").exists()


@pytest.mark.slow
def test_a_dimension_may_grow_but_not_rename(workspace):
    products = Path(NAMED["dimension"]).read_text()
    policy = {"hide": "bread => butter", **LIMITS}
    sales(workspace, GROUPED).release(out="a.csv", **policy)
    Path("more.csv").write_text(products + "999,kelp,sea,1\n")
    assert sales(workspace, NAMED | {"dimension": "more.csv"}).release(**policy).sent_before
    Path("renamed.csv").write_text(products.replace("bagels", "rolls"))
    with pytest.raises(PolicyError, match="was 'bagels' there and is 'rolls' here"):
        sales(workspace, NAMED | {"dimension": "renamed.csv"}).release(**policy)


@pytest.mark.slow
def test_a_binned_column_of_a_pattern_must_stay_binned(workspace):
    people = workspace.load("fixtures/people/patients.csv", layout="table", bins="age=3")
    young = next(x for x in people.star.vocabulary.labels if x.startswith("age="))
    people.release(hide=f"{young}, sex=F", min_count=5, out="a.csv")
    with pytest.raises(PolicyError, match="--bins divides age differently"):
        workspace.load("fixtures/people/patients.csv", layout="table").release(
            hide="sex=F, smoker=no", min_count=5
        )


@pytest.mark.parametrize("header", ["order_id,product", "receipt,article"])
@pytest.mark.slow
def test_the_same_baskets_in_another_file_are_one_series(workspace, header):
    policy = {"hide": "nappies => beer", **LIMITS}
    orders = {"basket": "order_id", "item": "product"}
    workspace.load("fixtures/orders.csv", **orders).release(out="a.csv", **policy)
    _, *rows = Path("fixtures/orders.csv").read_text().splitlines()
    lines = sorted((",".join(row.upper().split(",")[:2]) for row in rows), reverse=True)
    Path("two.csv").write_text("\n".join([header, *lines]) + "\n")
    two = workspace.load("two.csv", **dict(zip(orders, header.split(","), strict=True)))
    assert not two.release(independent=True, **policy).notes
    assert two.release(out="b.csv", method="dsr", **policy).sent_before == ["orders-release-1"]
    Path("b.csv").write_text(Path("b.csv").read_text().replace(header, "order_id,product"))
    assert workspace.verify("a.csv", "b.csv", **orders, **policy).passed


@pytest.mark.slow
def test_a_first_release_compares_no_baskets(workspace, monkeypatch):
    monkeypatch.delattr("ppdm_sql.series.overlap.Overlaps.between")
    assert sales(workspace, SALES).release(hide="101, 103", out="a.csv", **LIMITS).passed
