import random
import sys
from fractions import Fraction
from pathlib import Path
from subprocess import check_output

import oracle
import pytest
from hypothesis import given, settings

import ppdm_sql


def mined(frame):
    return {
        frozenset(items): count for items, count in zip(frame["items"], frame["count"], strict=True)
    }


def pairs(frame):
    sides = zip(frame.antecedent, frame.consequent, strict=True)
    return {(frozenset(left), frozenset(right)) for left, right in sides}


def write(name, baskets):
    Path(name).write_text("".join(" ".join(basket) + "\n" for basket in baskets))
    return name


@settings(max_examples=12)
@given(oracle.BASKETS, oracle.SUPPORTS, oracle.CONFIDENCES)
def test_mining_equals_brute_force(baskets, support, confidence):
    with ppdm_sql.Workspace(":memory:") as workspace:
        data = workspace.load(baskets)
        counts = oracle.frequent(baskets, support)
        assert mined(data.itemsets(min_support=support)) == counts
        rules = data.rules(min_support=support, min_confidence=confidence)
        assert pairs(rules) == oracle.strong(counts, confidence)
        assert len(pairs(rules)) == len(rules)
        closed = {
            s: n for s, n in counts.items() if not any(s < t and counts[t] == n for t in counts)
        }
        assert mined(data.itemsets(min_support=support, closed=True)) == closed
        short = {s: n for s, n in counts.items() if len(s) <= 2}
        assert mined(data.itemsets(min_support=support, max_length=2)) == short


@pytest.mark.parametrize("items", [8, 40, 150])
def test_sparse_and_dense_data_over_many_words_equal_brute_force(workspace, items):
    rng = random.Random(items)
    weights = [1 / (n + 1) for n in range(items)]
    labels = [f"i{n}" for n in range(items)]
    baskets = [rng.choices(labels, weights, k=rng.randint(1, 7)) for _ in range(700)]
    found = workspace.load(baskets).itemsets(min_count=3)
    assert mined(found) == oracle.frequent(baskets, Fraction(3, 700))


def test_the_measures_of_the_worked_example(workspace):
    text = "bread milk;bread diaper beer eggs;milk diaper beer coke;bread milk diaper beer;"
    baskets = [basket.split() for basket in (text + "bread milk diaper coke").split(";")]
    rules = workspace.load(baskets).rules(min_count=2, min_confidence="2/3").to_dict("records")
    (rule,) = [
        r for r in rules if (r["antecedent"], r["consequent"]) == (["diaper", "milk"], ["beer"])
    ]
    measures = [rule[name] for name in ("support", "confidence", "lift", "leverage", "conviction")]
    assert measures == pytest.approx([2 / 5, 2 / 3, 10 / 9, 2 / 5 - 9 / 25, (2 / 5) / (1 / 3)])


def test_selections_of_rules(workspace):
    data = workspace.load([list("abc")] * 3 + [list("ab"), ["d"], ["d"]])
    options = {"min_count": 3, "min_confidence": 0.5}
    assert len(data.rules(**options)) == 12
    assert len(data.rules(**options, max_consequent=1)) == 9
    assert len(data.rules(**options, min_lift=1.5)) == 12
    assert data.rules(**options, min_lift=1.51).empty
    assert list(data.rules(**options, top=2)["count"]) == [4, 4]
    assert {tuple(c) for c in data.rules(**options, target="c").consequent} == {("c",)}


def test_seven_in_a_hundred_reach_a_support_of_seven_percent(ppdm):
    write("b.dat", [["a"]] * 7 + [["b"]] * 93)
    found = ppdm("itemsets", "b.dat", "--min-support", "0.07", "--format", "json").json
    assert found[1] == {"items": ["a"], "count": 7, "support": 0.07}


def test_a_rule_at_the_confidence_threshold_is_mined_and_not_hidden(ppdm):
    write("b.dat", [["a", "b"]] * 3 + [["a"]])
    thresholds = "--min-count", "1", "--min-confidence", "0.75"
    found = ppdm("rules", "b.dat", *thresholds, "--format", "json").json
    assert [(r["antecedent"], r["conviction"]) for r in found] == [(["b"], None), (["a"], 1.0)]
    assert ppdm("verify", "b.dat", "--hide", "a => b", *thresholds, "--json", code=1).json[
        "exposed"
    ]


def test_maximal_itemsets_keep_their_own_counts(workspace):
    data = workspace.load([list(basket) for basket in ("xy", "xy", "xz", "z", "z")])
    assert mined(data.itemsets(min_count=2, maximal=True)) == {
        frozenset("xy"): 2,
        frozenset("z"): 3,
    }


@pytest.mark.parametrize("support", ["0", "5"])
def test_an_impossible_support_offers_both_readings(ppdm, support):
    error = ppdm("itemsets", "fixtures/shop.csv", "--min-support", support, code=2).err
    assert "5%" in error
    assert "--min-count 5" in error
    assert not Path("ppdm.duckdb").exists()


@pytest.mark.slow
def test_thresholds_that_nothing_reaches_give_a_header(ppdm):
    words = "rules", "fixtures/shop.csv", "--min-support", "100%", "--min-confidence", "1"
    assert ppdm(*words, "--format", "csv").out.startswith("antecedent,consequent,count,")
    assert ppdm(*words).out.count("\n") == 1
    assert ppdm(*words, "--format", "json").json == []


def test_one_long_basket_is_refused_unless_the_length_is_bounded(ppdm):
    write("b.dat", [[f"i{n}" for n in range(40)]])
    assert "--max-length" in ppdm("itemsets", "b.dat", "--min-count", "1", code=2).err
    found = ppdm("itemsets", "b.dat", "--min-count", "1", "--max-length", "2", "--format", "json")
    assert len(found.json) == 820


@pytest.mark.slow
def test_a_hundred_thousand_items_in_short_baskets(ppdm):
    write("b.dat", [[f"i{n}", f"i{n + 1}"] for n in range(0, 100_000, 2)])
    found = ppdm(
        "itemsets", "b.dat", "--min-count", "1", "--format", "csv", "--memory-limit", "300MB"
    )
    assert found.out.count("\n") == 1 + 150_000


def test_labels_are_text_and_fold_by_case_and_form(ppdm):
    write("b.dat", [["007", "7"], ["Caf\u00e9", "F"], ["CAFE\u0301"], ["Caf\u00e9"]])
    outcome = ppdm("itemsets", "b.dat", "--min-count", "1", "--max-length", "1", "--format", "json")
    assert {r["items"][0]: r["count"] for r in outcome.json} == {
        "Caf\u00e9": 3,
        "007": 1,
        "7": 1,
        "F": 1,
    }
    assert "letter case" in outcome.err
    assert ppdm("load", "b.dat", "--case-sensitive", "--json").json["items"] == 5


def test_rows_without_an_item_or_a_basket_are_not_counted(ppdm):
    Path("l.csv").write_text("order,product\n1,tea\n1,\n,jam\n,tea\n2,tea\n")
    words = "--basket", "order", "--item", "product", "--no-fill-down", "--json"
    outcome = ppdm("load", "l.csv", *words)
    assert [outcome.json[name] for name in ("baskets", "items", "lines")] == [2, 1, 2]
    assert "3 rows" in outcome.err


def test_a_label_is_no_formula_in_a_spreadsheet(ppdm):
    write("b.dat", [["=1+1"]])
    line = ppdm("itemsets", "b.dat", "--min-count", "1", "--format", "csv").out.splitlines()[1]
    assert line == '"""=1+1""",1,1.0'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "support", "itemsets", "rules"),
    [("retail.dat", "0.1%", 7589, 9556), ("groceries.csv", "0.5%", 1001, 893)],
)
def test_the_public_data_gives_its_known_counts(workspace, shared, file, support, itemsets, rules):
    data = workspace.load(shared / "data" / file)
    assert len(data.itemsets(min_support=support)) == itemsets
    assert len(data.rules(min_support=support, min_confidence="20%")) == rules


@pytest.mark.slow
def test_chess_at_a_tenth_is_refused_with_advice_that_works(workspace, shared):
    data = workspace.load(shared / "data" / "chess.dat")
    asked = {"hide": "58, 52, 29", "min_support": "10%", "depth": "thresholds"}
    with pytest.raises(ppdm_sql.InputError, match="--max-length"):
        data.release(**asked)
    assert data.release(**asked, max_length=2).itemsets_before < 75 * 75


@pytest.mark.parametrize("repeating", [range(60), [0, 31, 59], []], ids=["all", "few", "none"])
def test_repeats_count_once_when_the_facts_are_made_in_ranges(workspace, monkeypatch, repeating):
    monkeypatch.setattr("ppdm_sql.store.repeats._LINES_AT_A_TIME", 7)
    rng = random.Random(1)
    baskets = [rng.sample("abcdefg", rng.randint(1, 6)) for _ in range(60)]
    for at in repeating:
        baskets[at].append(baskets[at][0])
    data = workspace.load(baskets)
    assert data.lines == sum(len(set(basket)) for basket in baskets)
    assert mined(data.itemsets(min_support=0.05)) == oracle.frequent(baskets, "1/20")


@pytest.mark.slow
def test_labels_are_not_copied_into_every_rule(folder):
    """A copy of all labels for each of 2,048 rows would take a gigabyte."""
    common = [f"i{n}" for n in range(8)]
    write("b.dat", [[*common, *(f"rare{n}-{k}" for k in range(150))] for n in range(200)])
    script = (
        "import ppdm_sql, resource\n"
        "data = ppdm_sql.Workspace().load('b.dat')\n"
        "peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss\n"
        "before, asked = peak(), {'min_support': 0.5, 'min_confidence': 0.5}\n"
        "found = [data.mine('rules', **asked, **more) for more in ({}, {'closed': True})]\n"
        "print(*(rules.count() for rules in found), peak() < 2 * before)"
    )
    assert check_output([sys.executable, "-c", script]).split() == [b"6050", b"254", b"True"]


@pytest.mark.parametrize("bands", [2, 4, 500])
def test_pairs_counted_in_bands_equal_brute_force(workspace, monkeypatch, bands):
    monkeypatch.setattr("ppdm_sql.mining.counting._BANDED_FROM", 0)
    monkeypatch.setattr("ppdm_sql.mining.counting._BANDS", bands)
    rng, labels = random.Random(bands), [f"i{n}" for n in range(80)]
    baskets = [{*rng.sample(labels, 2), rng.choice(labels[:5])} for _ in range(300)]
    baskets += [{"rare", "rarer"}] * 2 + [{"rare"}]
    found = mined(workspace.load(baskets).itemsets(min_count=2))
    assert found == oracle.frequent(baskets, "2/303")


@pytest.mark.parametrize("items", [62, 63, 65, 200])
def test_anchored_and_plain_bitmaps_in_one_mining_equal_brute_force(workspace, items):
    """Triples of rare items need plain bitmaps. One rare item with common ones is an anchor."""
    rng = random.Random(items)
    labels = [f"i{n}" for n in range(items)]
    common, rare = labels[:60], labels[60:]
    baskets = [rng.sample(common, 3) for _ in range(400)] + [common[:4]] * 130
    for at, label in enumerate(rare):
        baskets += [[label, *rng.sample(common, 2)]] * rng.randint(3, 4)
        baskets += [[*rare[at : at + 3], rng.choice(common)]] * 3
    found = workspace.load(baskets).itemsets(min_count=3)
    assert mined(found) == oracle.frequent(baskets, Fraction(3, len(baskets)))
