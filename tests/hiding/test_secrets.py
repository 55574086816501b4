"""The ways to say what is secret and what must stay, each checked on the file by brute force."""

from fractions import Fraction
from pathlib import Path

import oracle
import pytest

SHOP = "fixtures/shop.csv"
SUPPORT, CONFIDENCE = "1/20", "1/2"
THRESHOLDS = ("--min-support", SUPPORT, "--min-confidence", CONFIDENCE)
RULE = "curd, yogurt => milk"


@pytest.fixture
def release(ppdm):
    """Releases a file with no margin, and gives its baskets, or the message of a refusal."""

    def run(*options, data=SHOP, thresholds=THRESHOLDS, code=0):
        words = (
            data,
            *thresholds,
            "--margin",
            0,
            "--depth",
            "thresholds",
            *options,
            "--out",
            "out.csv",
        )
        outcome = ppdm("release", *words, code=code)
        assert Path("out.csv").exists() == (code == 0)
        return outcome.err if code else read("out.csv")

    return run


def read(path):
    return [set(basket) for basket in oracle.read_baskets(Path(path))]


def written(baskets):
    Path("small.csv").write_text("".join(",".join(b) + "\n" for b in baskets.split()))
    return "small.csv"


def rules(baskets, support=SUPPORT, confidence=CONFIDENCE):
    return oracle.strong(oracle.frequent(baskets, support), confidence)


def count(baskets, *items):
    return sum(basket >= set(items) for basket in baskets)


@pytest.mark.slow
def test_hide_item_hides_the_rules_with_it_on_either_side(release):
    before = rules(read(SHOP))
    assert any("curd" in left for left, _ in before)
    assert any("curd" in right for _, right in before)
    after = rules(release("--hide-item", "curd"))
    assert after
    assert not any("curd" in left | right for left, right in after)


@pytest.mark.slow
def test_hide_where_picks_from_the_rules_view(release):
    def picked(baskets):
        return [
            (left, right)
            for left, right in rules(baskets)
            if "beer" in right
            and count(baskets, *left, *right) * len(baskets)
            > 3 * count(baskets, *left) * count(baskets, *right)
        ]

    assert picked(read(SHOP))
    released = release("--hide-where", "lift > 3 and list_contains(consequent, 'beer')")
    assert rules(released)
    assert not picked(released)


@pytest.mark.parametrize("condition", ["lif > 3", "lift >", "true; DROP TABLE x", "antecedent"])
def test_a_condition_that_cannot_be_evaluated_is_bad_input(release, condition):
    assert "--hide-where" in release("--hide-where", condition, code=2)


@pytest.mark.slow
def test_hide_all_leaves_no_rule(release):
    data = written("ab ab abc bc cd cd e")
    assert rules(read(data), "2/7")
    assert not rules(
        release("--hide-all", data=data, thresholds=("--min-count", 2, *THRESHOLDS[2:])), "2/7"
    )


@pytest.mark.slow
def test_hide_all_without_a_confidence_leaves_no_itemset(release):
    data = written("ab ab abc cd de ef fg gh hi ij")
    released = release("--hide-all", data=data, thresholds=("--min-support", "30%"))
    assert not oracle.frequent(released, "3/10")


@pytest.mark.parametrize("method", ["guided", "dsr"])
@pytest.mark.parametrize(
    "selector",
    [
        ("--hide-item", "x"),
        ("--hide-all",),
        ("--hide-where", "list_contains(consequent, 'x') or list_contains(antecedent, 'x')"),
    ],
)
@pytest.mark.slow
def test_selectors_hold_for_rules_that_only_appear_after_editing(release, selector, method):
    # Only x can go. Hiding a => x takes it from a basket, which lifts x => b from 3/6 to 3/5.
    data = written("ax ax bx bx bx x b b b b")
    thresholds = ("--min-count", 2, "--min-confidence", "60%")
    assert rules(read(data), "1/5", "3/5") == {oracle.sides("a => x")}
    locks = ("--never-edit", "a", "--never-edit", "b", "--method", method)
    assert not rules(release(*selector, *locks, data=data, thresholds=thresholds), "1/5", "3/5")


@pytest.mark.slow
def test_hide_by_confidence_weakens_a_rule_that_would_be_cheaper_to_make_rare(release):
    options = ("--hide", RULE, "--hide-by", "confidence")
    released = release(*options, thresholds=("--min-support", "10%", "--min-confidence", "30%"))
    confidence = Fraction(
        count(released, "curd", "yogurt", "milk"), count(released, "curd", "yogurt")
    )
    assert confidence < Fraction(3, 10)


@pytest.mark.slow
def test_hide_by_support_makes_a_rule_rare_that_would_be_cheaper_to_weaken(release):
    options = ("--hide", RULE, "--hide-by", "support")
    released = release(*options, thresholds=("--min-count", 5, "--min-confidence", "70%"))
    assert count(released, "curd", "yogurt", "milk") < 5


@pytest.mark.parametrize("kept", ["a => c", "b => c"])
@pytest.mark.slow
def test_a_protected_rule_survives(release, kept):
    data, thresholds = written("abc abc d"), ("--min-count", 2, "--min-confidence", "100%")
    released = release("--hide", "a, b", "--protect", kept, data=data, thresholds=thresholds)
    assert oracle.sides(kept) in rules(released, "2/3", "1")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (("--hide", RULE, "--protect", RULE), ["--protect", RULE]),
        (("--hide", "curd, yogurt", "--protect", RULE), ["--protect", RULE]),
        (("--hide-item", "curd", "--protect", RULE), ["--protect", RULE]),
        (("--hide", RULE, "--protect", "soap => rice"), ["soap => rice", "original"]),
        (
            ("--hide", "curd, milk", "--never-edit", "curd", "--never-edit", "milk"),
            ["--never-edit"],
        ),
    ],
)
def test_a_conflict_is_named_and_leaves_no_file(release, options, named):
    message = release(*options, code=1)
    assert all(words in message for words in named)


@pytest.mark.slow
def test_items_that_are_never_edited_stay_whole(release):
    released = release("--hide", RULE, "--never-edit", "milk", "--never-edit", "curd")
    assert oracle.sides(RULE) not in rules(released)
    assert [b - {"yogurt"} for b in released] == [b - {"yogurt"} for b in read(SHOP)]


@pytest.mark.parametrize("option", ["--hide-item", "--never-edit", "--protect"])
def test_a_typo_is_refused_with_the_nearest_label(release, option):
    assert "'yogurt'" in release("--hide", RULE, option, "yoghurt", code=2)


@pytest.mark.slow
def test_patterns_are_read_as_other_tools_print_them(ppdm):
    spellings = [
        "{curd,yogurt} => {milk}",
        "curd yogurt ==> milk #SUP: 3 #CONF: 0.7",
        "yogurt, curd -> milk",
        '"curd", \'yogurt\' => "milk"',
    ]
    for spelling in spellings:
        found = ppdm(
            "verify",
            SHOP,
            *THRESHOLDS,
            "--depth",
            "thresholds",
            "--hide",
            spelling,
            "--json",
            code=1,
        ).json
        sides = [(set(p["antecedent"]), set(p["consequent"])) for p in found["patterns"]]
        assert sides == [oracle.sides(RULE)]


@pytest.mark.parametrize("file", ["rules.csv", "rules.json"])
@pytest.mark.slow
def test_the_output_of_ppdm_rules_is_a_hide_file(ppdm, release, file):
    top = ("rules", SHOP, *THRESHOLDS, "--top", 3)
    ppdm(*top, "--out", file)
    listed = ppdm(*top, "--format", "json").json
    secrets = {(frozenset(r["antecedent"]), frozenset(r["consequent"])) for r in listed}
    assert len(secrets & rules(read(SHOP))) == 3
    assert not secrets & rules(release("--hide-file", file))


@pytest.mark.slow
def test_a_policy_file_holds_a_whole_request(ppdm, release):
    Path("policy.toml").write_text(
        f'hide = ["{RULE}"]\nmin-support = "5%"\nmin_confidence = 0.5\nmargin = 0\n'
        'depth = "thresholds"\n'
        'hide-by = "support"\nnever-edit = ["milk"]\nindependent = true\nout = "filed.csv"\n'
    )
    typed = release("--hide", RULE, "--hide-by", "support", "--never-edit", "milk")
    ppdm("release", SHOP, "--policy", "policy.toml")
    assert read("filed.csv") == typed != read(SHOP)


def test_an_unknown_key_in_a_policy_file_is_an_error(release):
    Path("policy.toml").write_text(f'hide = ["{RULE}"]\nhide_items = ["curd"]\n')
    message = release("--policy", "policy.toml", code=2)
    assert "'hide_items' in policy.toml" in message
    assert "'hide_item'" in message


@pytest.mark.slow
def test_a_classic_method_releases_what_is_too_dense_to_mine(release):
    data = written("abcdefghijklmnopqrstuvwxyzABCDEF0123456789 " * 3 + "a")
    options = ("--hide", "a, b", "--method", "fhsar", "--layout", "baskets", "--no-header")
    thresholds = ("--min-count", 2)
    assert "Too many" in release(*options, data=data, thresholds=thresholds, code=2)
    released = release(*options, "--no-side-effects", data=data, thresholds=thresholds)
    assert count(released, "a", "b") == 1
