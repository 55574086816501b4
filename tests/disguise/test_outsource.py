import json
from collections import Counter
from fractions import Fraction
from pathlib import Path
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
    supports,
    write,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import ppdm_sql
from ppdm_sql import InputError

pytestmark = pytest.mark.usefixtures("folder")

UNTIDY = st.lists(st.lists(st.sampled_from("aAbcdefg"), min_size=1, max_size=6), max_size=20)


def answer(baskets, count):
    """What a server mines, in SPMF's lines."""
    mined = oracle.frequent(baskets, Fraction(count, len(baskets)))
    Path("answer.txt").write_text("".join(f"{' '.join(s)} #SUP: {n}\n" for s, n in mined.items()))
    return "answer.txt"


def decoded(baskets, count):
    frame = ppdm_sql.decode(answer(baskets, count), key="out.key", min_count=count)
    return {frozenset(map(str.lower, items)): n for items, n, _ in frame.itertuples(index=False)}


def require_exact(original, coded, size, count):
    original = [[item.lower() for item in basket] for basket in original]
    assert min(Counter(supports(coded).values()).values()) >= size
    assert all(len(set(basket)) == len(basket) for basket in coded)
    assert decoded(coded, count) == oracle.frequent(original, Fraction(count, len(original)))


@settings(max_examples=4)
@given(UNTIDY, st.integers(2, 4), st.integers(1, 4))
@pytest.mark.slow
def test_any_baskets_are_covered_restored_and_decoded(workspace, baskets, size, count):
    baskets = [*baskets, ["b", "c"], ["d", "e"], ["b", "b"]]
    source = write("in.csv", baskets)
    workspace.load(source, layout="baskets", header=False).release(
        outsource=True, group_size=size, out="out.csv", key="out.key", force=True
    )
    ppdm_sql.restore("out.csv", key="out.key", out="back.csv", force=True)
    assert read("back.csv") == baskets
    require_exact(baskets, read("out.csv"), size, count)


def test_long_rows_are_renumbered_whatever_their_state(workspace):
    header, *lines = read(SALES)
    odd = [["", "tea", "1"], ["R900", "", "1"], ["R101", "milk", "1"], ["R102", " Jam", "1"]]
    round_trip(workspace, write("in.csv", [header, *odd, *lines]), LONG, outsource=True)
    coded = grouped(read("out.csv")[1:])
    assert list(coded) == [str(n + 1) for n in range(len(coded))]
    original = grouped((basket, item.strip()) for basket, item, _ in odd[2:] + lines)
    require_exact(original.values(), list(coded.values()), 5, 4)


def test_flags_become_numbered_columns(workspace):
    header, *rows = read(FLAGS)
    rows = [*rows, ["F"] * 10, ["t", *[""] * 9]]
    write(
        "in.csv", [["card", *header, "unsold"], *([f"k{n}", *r, "F"] for n, r in enumerate(rows))]
    )
    round_trip(workspace, "in.csv", {"layout": "flags", "basket": "card"}, outsource=True)
    codes, *coded = read("out.csv")
    assert codes == ["card", *(f"c{n + 1}" for n in range(10))]
    assert [row[0] for row in coded] == [str(n + 1) for n in range(len(coded))]
    require_exact(
        [[name for name, x in zip(header, r, strict=True) if x in ("T", "t")] for r in rows],
        [[code for code, x in zip(codes[1:], r[1:], strict=True) if x == "1"] for r in coded],
        5,
        6,
    )


@pytest.mark.slow
def test_place_length_and_order_do_not_mark_fakes_and_the_key_stays_small(workspace):
    baskets = numbered_shop()
    round_trip(workspace, write("in.csv", baskets * 4), outsource=True)
    large = Path("out.key").stat().st_size
    release = round_trip(workspace, write("in.csv", baskets), outsource=True)
    assert large < 1.1 * Path("out.key").stat().st_size
    assert release.outsourcing["groups_held_whole"] == 0
    query = "SELECT codes FROM vault.fake_baskets QUALIFY release = max(release) OVER ()"
    fakes = {frozenset(codes) for (codes,) in workspace.engine.connection.sql(query).fetchall()}
    coded = read("out.csv")
    for fake in True, False:
        rows = [(n, row) for n, row in enumerate(coded) if (frozenset(row) in fakes) == fake]
        assert 0.45 < mean(n for n, _ in rows) / len(coded) < 0.55
        assert 0.44 < mean(int(row[0]) < int(row[1]) for _, row in rows if row[1:]) < 0.56


@pytest.mark.slow
def test_where_noise_is_plenty_fakes_are_as_long_as_real_baskets(workspace):
    baskets = [[f"i{(n * n + 7 * k) % (20 + n % 90)}" for k in range(3)] for n in range(3000)]
    baskets = [basket for basket in baskets if len(set(basket)) == 3]
    release = workspace.load(baskets, "three").release(outsource=True, group_size=10, out="out.csv")
    odd = sum(len(row) != 3 for row in read("out.csv"))
    assert odd < 0.02 * release.outsourcing["fake_baskets"]


@pytest.mark.parametrize("more", [{}, {"treatment": "dummy"}, {"method": "dilute"}])
@pytest.mark.slow
def test_hiding_comes_first(workspace, more):
    release = round_trip(workspace, SHOP, **TEA, **more, outsource=True)
    mined = answer(read("out.csv"), release.outsourcing["min_count"])
    rules = ppdm_sql.decode(mined, key="out.key", min_support="15%", min_confidence="30%")
    assert rules.equals(release.rules(min_support="15%", min_confidence="30%"))
    release.export("again.csv")
    assert read("again.csv") == read("out.csv")


@pytest.mark.slow
def test_decode_prints_what_mining_the_original_prints(ppdm):
    release = ("release", SHOP, "--outsource", "--min-support", "10%", "--json")
    ask = ppdm(*release, "--out", "out.csv", "--key", "out.key").json["outsourcing"]["min_count"]
    ppdm("itemsets", "out.csv", "--min-count", ask - 2, "--out", "answer.json")
    for command, more in [
        ("itemsets", ()),
        ("itemsets", ("--maximal", "--max-length", 2)),
        ("rules", ("--min-confidence", "40%", "--format", "json")),
    ]:
        options = ("--min-support", "10%", *more)
        ours = ppdm("decode", "answer.json", "--key", "out.key", *options)
        assert ours.out == ppdm(command, SHOP, *options).out


@pytest.mark.slow
def test_a_wrong_answer_is_refused(workspace):
    round_trip(workspace, SHOP, outsource=True)
    frame = workspace.load("out.csv").itemsets(min_count=4)
    assert len(ppdm_sql.decode(frame, key="out.key", min_count=4)) > 30
    whole = frame[["items", "count"]].to_dict("records")
    for text, complaint in [
        (json.dumps([row for row in whole if row["count"] > 25]), "too high.*--min-count 4"),
        ("[]", "too high"),
        (json.dumps([row for row in whole if len(row["items"]) != 2]), "closed or maximal"),
        (json.dumps([{**row, "count": row["count"] + 1} for row in whole]), "a count that"),
        (json.dumps([*whole, {"items": ["tea"], "count": 9}]), "no code of this key"),
        (json.dumps([*whole, {"items": [11], "count": 9}]), "no code of this key"),
        (json.dumps(whole)[:-20], "not a list of itemsets"),
        ('[{"antecedent": ["1"], "count": 3}]', "no itemset with a count"),
        ("1 ==> 2 #SUP: 5 #CONF: 0.5", "no itemset with a count"),
        ("1 2 #SUP: 0.25", "no itemset with a count"),
    ]:
        Path("bad").write_text(text)
        with pytest.raises(InputError, match=complaint):
            ppdm_sql.decode("bad", key="out.key", min_count=4)


@pytest.mark.slow
def test_what_would_leave_in_the_clear_is_refused(workspace):
    with pytest.raises(InputError, match="cannot carry --keep"):
        workspace.load(SALES, **LONG).release(outsource=True, keep="quantity")
    with pytest.raises(InputError, match="baskets, long or flags"):
        workspace.load(SALES, layout="table").release(outsource=True)
    with pytest.raises(InputError, match="the data has 10"):
        workspace.load(SHOP).release(outsource=True, group_size=11)
    round_trip(workspace, SHOP, **TEA)
    with pytest.raises(InputError, match="without --outsource"):
        ppdm_sql.decode(answer(read("out.csv"), 9), key="out.key", min_count=9)
