"""A series on a server is merged there, from the tables and files that were sent."""

import oracle
import pytest
from series.sending import POLICY, baskets, exposed, merged, part

pytestmark = [pytest.mark.servers, pytest.mark.slow]


@pytest.fixture
def send(workspace, postgres, folder):
    def run(data, into=None, out=None, **options):
        table = postgres.create([(id, item) for id, items in data.items() for item in items])
        sales = workspace.load(
            postgres.source, "shop", table=table, basket="order_id", item="product"
        )
        release = sales.release(into=into, out=out, **POLICY | options)
        rows = postgres.rows(into) if into else oracle.read_baskets(folder / out)[1:]
        return release, merged(*({int(id): {item}} for id, item in rows))

    return run


@pytest.mark.parametrize("first", [{"into": "grown_january"}, {"out": "january.csv"}], ids=str)
def test_a_basket_that_grows_does_not_complete_a_pattern_across_tables(send, first):
    _, january = send({n: ["c", "z"] for n in range(20)} | {20: [*"abdz"]}, **first)
    release, february = send({n: ["d", "z"] for n in range(20)} | {21: [*"abcz"]}, out="2.csv")
    assert exposed(january, february) == 0
    assert "verified alone and merged with shop-release-1" in str(release)


def test_a_table_that_is_replaced_is_merged_with_while_it_lasts(send):
    data = baskets(150)
    sent = [send(part(data, n, n + 90), into="replaced", force=True) for n in (0, 30, 60)]
    files = [file for _, file in sent]
    assert exposed(*files[:2]) == exposed(*files[1:]) == 0
    assert "verified alone and merged with shop-release-2" in str(sent[2][0])
    assert "Not verified merged with shop-release-1" in str(sent[2][0])
