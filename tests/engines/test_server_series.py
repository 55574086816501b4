import pytest

pytestmark = pytest.mark.servers

POLICY = ("--basket", "order_id", "--item", "product", "--hide", "tea, jam", "--min-count", 4)


def test_baskets_on_a_server_keep_their_edits(ppdm, postgres):
    lacking = []
    for orders, method in (range(10), "minfia"), (range(2, 14), "maxfia"):
        lines = {(n, item) for n in orders for item in ("tea", "jam", "bun")} | {(99, "tea")}
        target, writing = postgres.target()
        data = postgres.data(postgres.create(sorted(lines)))
        options = "--series", "partner", "--method", method, "--depth", "thresholds"
        shown = ppdm("release", *data, *POLICY, *options, *writing).out
        lacking.append(lines - set(postgres.rows(target)))
    assert {line for line in lacking[0] if line[0] >= 2} <= lacking[1]
    assert "verified alone and merged" in shown
