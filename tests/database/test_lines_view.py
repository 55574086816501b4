"""A release's rows in the `lines` view are those of its file."""

import duckdb
import pytest

LONG = ("fixtures/star/sales.csv", "--basket", "order_id", "--item", "product_id")
SALES = (*LONG, "--hide", "101 => 103")
SHALLOW = ("--depth", "thresholds")
LINES = (
    "SELECT list_sort(list(item)) AS b FROM lines WHERE dataset = '{}' GROUP BY basket ORDER BY b"
)


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["long", "baskets"])
def test_a_releases_lines_hold_its_dummies(ppdm, folder, layout):
    (folder / "b.csv").write_text("tea, jam\nbun, egg, oil\ntea, jam, egg\negg\nbun, oil\n" * 20)
    source, read = (SALES, LONG[1:]) if layout == "long" else (("b.csv", "--hide", "tea, jam"), ())
    how = ("--min-support", "10%", "--min-confidence", "50%", "--treatment", "dummy")
    summary = ppdm(
        "release", *source, *how, *SHALLOW, "--name", "r", "--out", "o.csv", "--json"
    ).json
    assert summary["items_added"]
    ppdm("load", "o.csv", *read)
    release, file = (ppdm("sql", LINES.format(name), "--format", "json").json for name in "ro")
    assert release == file


def test_a_release_of_data_on_a_server_has_no_lines(ppdm):
    how = ("--min-support", "10%", "--min-confidence", "50%", "--method", "dilute")
    ppdm("release", *SALES, *how, *SHALLOW)
    added = "SELECT count(*) FROM vault.edits WHERE present"
    with duckdb.connect("ppdm.duckdb") as workspace:
        workspace.execute("UPDATE store.datasets SET remote = true; DELETE FROM store.facts")
        assert workspace.execute(added).fetchall() != [(0,)]
        assert workspace.execute("FROM lines").fetchall() == []
