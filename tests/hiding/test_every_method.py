"""What every method in the registry must do, whatever the data."""

import csv
import tempfile
from itertools import cycle
from pathlib import Path

import oracle
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import ppdm_sql
from ppdm_sql.hiding.methods import METHODS

ITEMS = "abcdef"
QUICK = "guided", "dsr", "dilute"
LOAD_OPTIONS = {
    "baskets": {"layout": "baskets", "header": False},
    "long": {"basket": "order", "item": "product"},
    "flags": {"layout": "flags", "header": True},
}


def write(path, layout, baskets):
    rows = {
        "baskets": baskets,
        "long": [["order", "product"], *([n, item] for n, b in enumerate(baskets) for item in b)],
        "flags": [list(ITEMS), *([int(item in b) for item in ITEMS] for b in baskets)],
    }[layout]
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def read(path, layout):
    rows = oracle.read_baskets(path)
    if layout == "flags":
        return [
            [item for item, cell in zip(ITEMS, row, strict=True) if cell == "1"] for row in rows[1:]
        ]
    if layout == "long":
        orders = dict.fromkeys(order for order, _ in rows[1:])
        return [[item for own, item in rows[1:] if own == order] for order in orders]
    return rows


def lines(baskets):
    return sum(len(set(basket)) for basket in baskets)


@st.composite
def cases(draw, rules_only):
    # Few random cases have anything to hide, unless the patterns come from what can be mined.
    baskets = [*draw(oracle.BASKETS), *map(list, ["ab", "ab", "abc", "d", "e", "f"])]
    support = draw(st.sampled_from(["1/12", "1/6", "1/4"]))
    confidence = draw(oracle.CONFIDENCES if rules_only else st.none() | oracle.CONFIDENCES)
    counts = oracle.frequent(baskets, support)
    minable = list(oracle.strong(counts, confidence)) if confidence else []
    minable += [] if rules_only else [((), itemset) for itemset in counts]
    written = [" => ".join(", ".join(sorted(side)) for side in sides if side) for sides in minable]
    fallback = "a => b" if confidence else "a, b"
    patterns = st.lists(st.sampled_from(sorted(written) or [fallback]), min_size=1, max_size=4)
    return baskets, draw(patterns), support, confidence


def check(method, layout, case):
    """Whether the method met the policy. If it did, all that it claims must be true."""
    (baskets, patterns, support, confidence), can = case, METHODS[method]
    with tempfile.TemporaryDirectory() as folder, ppdm_sql.Workspace(":memory:") as workspace:
        source, out, key, back = (Path(folder, n) for n in ("a.csv", "b.csv", "b.key", "c.csv"))
        write(source, layout, baskets)
        policy = {"hide": patterns, "min_support": support, "min_confidence": confidence}
        dataset = workspace.load(source, **LOAD_OPTIONS[layout])
        try:
            release = dataset.release(
                method=method, depth="thresholds", margin=0, out=out, key=key, **policy
            )
        except ppdm_sql.PolicyError as refusal:
            assert not can.removes_items
            assert "--method guided" in str(refusal)
            assert not out.exists()
            return False
        released = read(out, layout)
        recount = oracle.score(baskets, released, patterns, support, confidence)
        assert recount["exposed"] == 0
        assert {name: release.summary[name] for name in recount} == recount
        if not release.baskets_added:
            assert lines(released) == lines(baskets) + release.items_added - release.items_removed
            assert can.removes_items or not release.items_removed
        assert can.adds_items or not release.items_added
        assert can.adds_baskets or not release.baskets_added
        ppdm_sql.restore(out, key=key, out=back)
        assert back.read_text() == source.read_text()
        return True


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=3, phases=[Phase.generate])
@given(data=st.data(), layout=st.sampled_from(list(LOAD_OPTIONS)))
def test_nothing_survives_the_summary_is_true_and_restore_undoes_all(method, data, layout):
    check(method, layout, data.draw(cases(rules_only=METHODS[method].only_adds_items)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "layout"),
    [
        pytest.param(method, layout, marks=() if method in QUICK else pytest.mark.slow)
        for method, layout in [
            *zip(METHODS, cycle(LOAD_OPTIONS)),
            ("isl", "long"),
            ("isl", "flags"),
        ]
    ],
)
def test_a_case_that_every_method_can_meet_is_met(method, layout):
    baskets = list(map(list, ["ba", "aba", "abc", "d", "ee", "fc", "cd", "def", "a"]))
    assert check(method, layout, (baskets, ["a => b", "a, c => b"], "1/9", "2/3"))
