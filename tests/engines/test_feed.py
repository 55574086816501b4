"""Pseudonyms, amounts and dimensions give on a server what they give in DuckDB."""

import pandas as pd
import pytest

import ppdm_sql

pytestmark = [pytest.mark.servers, pytest.mark.slow]

COLUMNS = {"order_id": "bigint", "product": "text", "customer": "varchar(3)", "paid": "int"}
KINDS = pd.DataFrame({"product": ["tea", "jam", "bun"], "kind": ["hot", "sweet", "sweet"]})
LOADING = {"basket": "order_id", "item": "product", "dimension": KINDS, "with_": "kind"}
POLICY = {
    **{"hide": "kind=hot, jam", "min_count": 6, "depth": "thresholds", "series": "s"},
    **{"keep": "customer,paid", "pseudonymize": "customer,order_id"},
}


def lines(orders):
    return [
        (n, item, f"c{n % 5}", 1 + (n * n + n * at + at) % 7)
        for n in orders
        for at, item in enumerate(("tea", "jam", "bun"))
    ]


def test_a_pseudonymised_series(workspace, server, folder):
    sent = []
    for name, orders in ("first", range(10)), ("second", range(2, 14)):
        table, (target, _) = server.create(lines(orders), COLUMNS), server.target()
        data = workspace.load(server.source, name, table=table, **LOADING)
        release = data.release(**POLICY, into=target, key=f"{name}.key")
        sent.append(rows := server.rows(target))
        [paid] = release.amounts
        change = sum(row[3] for row in rows) - sum(row[3] for row in lines(orders))
        assert paid["change"] == sum(part["change"] for part in paid["by_category"]) == change < 0
    assert "verified alone and merged with first-release-1" in str(release)
    first, second = ({(row[0], row[2]) for row in rows} for rows in sent)
    assert len(first & second) == 8 and not first & {(n, f"c{n % 5}") for n in range(10)}
    assert (
        len(
            {row[0] for rows in sent for row in rows if row[1] == "jam"}
            & {row[0] for rows in sent for row in rows if row[1] == "tea"}
        )
        < 6
    )
    back = ppdm_sql.restore(server.source, "second.key", table=target)
    assert sorted(back.itertuples(index=False, name=None)) == sorted(lines(orders))
