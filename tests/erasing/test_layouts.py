"""Random data in each layout, against brute force."""

import random

import oracle
import pytest
from erasing.planted import LOAD, SECRETS, baskets_of, laid_out, people, shop, totals

import ppdm_sql

SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 4))]
THRESHOLDS = {"min_support": "1/10", "min_confidence": "1/2"}


def drawn(layout, seed):
    """(source, its baskets, secrets)"""
    if layout == "table":
        source = people(seed)
        return source, baskets_of(source, layout), ["a=p => b=p", "c=s, d=s"]
    secrets = random.Random(seed).sample(SECRETS, 3)
    baskets = shop(seed, secrets)
    return laid_out(baskets, layout), baskets, secrets


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("thresholds", [{}, THRESHOLDS], ids=["association", "full"])
@pytest.mark.parametrize("layout", LOAD)
def test_secrets_are_erased_and_every_total_is_kept(workspace, tmp_path, layout, thresholds, seed):
    source, before, secrets = drawn(layout, seed)
    data = workspace.load(source, name="data", **LOAD[layout])
    release = data.release(hide=secrets, key=tmp_path / "key", **thresholds)
    after = baskets_of(frame := release.to_frame(), layout)
    assert totals(after) == totals(before) and len(after) == len(before)
    assert all(after) or layout == "flags"
    for secret, entry in zip(secrets, release.patterns, strict=True):
        was, now = (oracle.evidence(x, secret, layout != "table") for x in (before, after))
        assert was > 2 and now < 1 and (thresholds or now > -3)
        assert [entry[x]["evidence"] for x in ("before", "after")] == pytest.approx([was, now])
    if thresholds:
        counted = oracle.score(before, after, secrets, *thresholds.values())
        assert counted["exposed"] == 0 and counted["ghost_rules"] == release.ghost_rules
    restored = ppdm_sql.restore(frame, key=tmp_path / "key")
    assert baskets_of(restored, layout) == list(map(set, before))


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("layout", LOAD)
def test_deleting_erases_too(workspace, layout, seed):
    source, before, secrets = drawn(layout, seed)
    data = workspace.load(source, name="data", **LOAD[layout])
    after = baskets_of(data.release(hide=secrets, treatment="delete").to_frame(), layout)
    assert not totals(after) - totals(before) and totals(before) - totals(after)
    assert all(oracle.evidence(after, secret, layout != "table") < 1 for secret in secrets)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("layout", "treatment"), [("baskets", "dummy"), ("long", "dummy"), ("table", "block")]
)
def test_dummies_and_blocking_leave_nothing_evident(workspace, layout, treatment):
    source, _, secrets = drawn(layout, 0)
    data = workspace.load(source, name="data", **LOAD[layout])
    after = baskets_of(data.release(hide=secrets, treatment=treatment).to_frame(), layout)
    assert all(oracle.evidence(after, secret, layout != "table") < 3 for secret in secrets)


@pytest.mark.slow
def test_baskets_of_one_length_keep_it(workspace):
    before = [sorted(row) for row in baskets_of(people(5), "table")]
    release = workspace.load(before, name="data").release(hide="a=p => b=p")
    after = baskets_of(release.to_frame(), "baskets")
    assert {len(basket) for basket in after} == {5} and totals(after) == totals(before)
    assert oracle.evidence(after, "a=p => b=p") < 1
