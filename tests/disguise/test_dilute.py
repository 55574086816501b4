from collections import Counter
from statistics import mean

import oracle
import pytest
from disguise.shops import (
    FLAGS,
    LONG,
    SALES,
    SHOP,
    TEA,
    grouped,
    numbered_shop,
    read,
    round_trip,
    write,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from ppdm_sql import PolicyError

pytestmark = pytest.mark.usefixtures("folder")

DILUTE = {**TEA, "method": "dilute"}


def added(original, released):
    """The places of the rows that remain once the original's are found in their order."""
    waiting, places = original[::-1], []
    for place, row in enumerate(released):
        if waiting and row == waiting[-1]:
            waiting.pop()
        else:
            places.append(place)
    assert not waiting
    return places


def test_the_fewest_fakes_are_scattered_among_untouched_baskets(workspace):
    baskets = numbered_shop()
    policy = {"hide": ["7, 12 => 25"], "min_count": 10, "min_confidence": "1/4", "margin": 0}
    release = round_trip(workspace, write("in.csv", baskets), **policy, method="dilute")
    released = read("out.csv")
    places = added(baskets, released)
    held = [sum(items <= set(b) for b in baskets) for items in ({"7", "12", "25"}, {"7", "12"})]
    assert len(places) == release.baskets_added == 4 * held[0] + 1 - held[1]
    assert release.items_removed == release.items_added == release.baskets_changed == 0
    assert 0.45 < mean(places) / len(released) < 0.55
    assert all({"7", "12", "25"} & set(released[n]) == {"7", "12"} for n in places)


@settings(max_examples=3)
@given(st.data(), oracle.BASKETS, oracle.SUPPORTS, oracle.CONFIDENCES)
@pytest.mark.slow
def test_any_patterns_are_hidden(workspace, data, baskets, support, confidence):
    patterns = data.draw(oracle.patterns_in(baskets))
    baskets = [*baskets, ["y", "z"]]
    thresholds = {"min_support": support, "min_confidence": confidence, "margin": 0}
    release = workspace.load(baskets, "drawn").release(
        hide=patterns, **thresholds, method="dilute", out="out.csv", force=True, independent=True
    )
    added(baskets, read("out.csv"))
    score = oracle.score(baskets, read("out.csv"), patterns, support, confidence)
    assert score == {name: release.summary[name] for name in score} and not score["exposed"]


def test_a_certain_rule_is_diluted_by_copies_that_lack_its_consequent(workspace):
    source = write("in.csv", [["tea", "jam", "milk"], ["bread"]] * 5)
    round_trip(
        workspace, source, hide=["tea => jam"], min_count=2, min_confidence=0.6, method="dilute"
    )
    assert {tuple(row) for row in read("out.csv")} - {*map(tuple, read(source))} == {
        ("tea", "milk")
    }


def test_ids_and_places_do_not_mark_fakes_in_a_long_table(workspace):
    header, *lines = read(SALES)
    lines = sorted(lines, key=lambda line: line[1])
    source = write("in.csv", [header, *lines])
    release = round_trip(workspace, source, LONG, **DILUTE, keep="quantity")
    ids = [int(line[0]) for line in read("out.csv")[1:] if line[0]]
    assert ids == sorted(ids) and len(set(ids)) == 40 + release.baskets_added
    before, after = (
        Counter(map(tuple, grouped(rows).values())) for rows in (lines, read("out.csv")[1:])
    )
    assert before <= after


def test_flags_are_diluted(workspace):
    release = round_trip(workspace, FLAGS, {"layout": "flags"}, **DILUTE)
    assert len(added(read(FLAGS), read("out.csv"))) == release.baskets_added > 0


def test_what_fakes_cannot_hide_is_refused(workspace):
    with pytest.raises(PolicyError, match=r"--min-count stays the same.*--method guided"):
        workspace.load(SHOP).release(hide=["tea, jam"], min_count=5, method="dilute")
    with pytest.raises(PolicyError, match="more than 50 fakes"):
        workspace.load(SHOP).release(hide=["tea, jam"], min_support="0.1%", method="dilute")


def test_anonymity_shuffles_and_renumbers_the_rows(workspace):
    rows = [[f"p{n}", "FM"[n % 2], str(n)] for n in range(60)]
    source = write("in.csv", [["card", "sex", "spent"], *rows])
    round_trip(
        workspace,
        source,
        {"layout": "table", "basket": "card"},
        quasi="sex",
        k=2,
        keep="card,spent",
    )
    cards, _, spent = zip(*read("out.csv")[1:], strict=True)
    assert cards == tuple(str(n + 1) for n in range(60))
    assert sum(int(value) == n for n, value in enumerate(spent)) < 6
