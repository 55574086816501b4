"""Each classic method on cases that can be worked out on paper. A letter is an item."""

import logging

import pytest
from hiding.planning import PartlyFrozen

from ppdm_sql.editing.draft import Draft
from ppdm_sql.formats.rows import ROW_COLUMNS, Rows
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.request import Request
from ppdm_sql.model import layouts
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.options import Policy
from ppdm_sql.model.schema import Dimension, SourceSchema
from ppdm_sql.store.database import open_workspace
from ppdm_sql.store.star import build_star

# The other methods that remove items are presets of these.
REMOVING = ["dsr", "dsrrc", "fhsar", "minfia", "iga", "maxmin"]
BASKETS = SourceSchema(layouts.BASKETS)


def plan(baskets, method, *hide, frozen=(), schema=BASKETS, dimension=None, **options):
    engine = open_workspace(None)
    table = engine.put(ROW_COLUMNS, enumerate(map(list, baskets.split()), 1))
    star = build_star(Rows(schema, table, dimension))
    policy = Policy.parse(
        {"method": method, "hide": hide, "min_count": 2, "depth": "thresholds", **options}
    )
    request = Request.read(policy.secrets, policy.frequency, policy.planning, star.vocabulary)
    hiding = Hiding(request, whole=PartlyFrozen(frozen))
    return hiding.plan(Draft.of(star)), hiding.notes


def edits(baskets, *arguments, **options):
    """As `abc-b`: the basket as it was, and the item that leaves or joins it."""
    draft, _ = plan(baskets, *arguments, **options)
    label, written = draft.base.vocabulary.label, baskets.split()
    return sorted(
        f"{written[basket - 1]}{'+' if present else '-'}{label(item)}"
        for basket, item, present in draft.edits.rows()
    )


def test_dsr_takes_the_consequent_from_the_shortest_baskets():
    # 4/5 must fall below 60%, which 2/5 is the first to do.
    found = edits("abcd ab abcef abc a", "dsr", "a => b", min_confidence=0.6)
    assert found == ["ab-b", "abc-b"]


def test_dsr_returns_to_a_rule_that_a_later_edit_exposes_again():
    # a => b is hidden at 3/5, until hiding c => a takes a from a basket without b: 3/4.
    found = edits("ab abd abde ac acf", "dsr", "a => b", "c => a", min_confidence=0.7)
    assert found == ["ab-b", "ac-a"]


def test_isl_gives_the_antecedent_to_the_shortest_baskets_with_neither_side():
    # 2/2 must fall below 60%, which 2/4 is the first to do.
    assert edits("ab ab b cde c cd", "isl", "a => b", min_confidence=0.6) == ["c+a", "cd+a"]


def test_isl_adds_only_what_is_missing_and_free():
    found = edits("abc abc d ade", "isl", "a, b => c", min_confidence=0.7, never_edit="a")
    assert found == ["ade+b"]


def test_isl_does_not_complete_a_sensitive_itemset():
    assert edits("ab ab ac c de", "isl", "a => b", "a, c", min_confidence=0.6) == ["de+a"]


def test_isl_hides_again_the_rule_that_its_additions_complete():
    # Giving a and b to two baskets takes a => b from 2/6 to 4/6, and one more a to 4/7.
    baskets = "abc abc a a ad ae fg hij"
    found = edits(baskets, "isl", "a, b => c", "a => b", min_confidence=0.6)
    assert found == ["a+b", "a+b", "fg+a"]


def test_isl_looks_past_many_short_baskets_that_do_not_suit():
    assert edits("ab ab cde " + "b " * 200, "isl", "a => b", min_confidence=0.7) == ["cde+a"]


SHELVES = Dimension(
    ("item", "shelf"),
    ("VARCHAR", "VARCHAR"),
    (("a", "top"), ("b", "low"), ("c", "top"), ("d", "mid")),
    on="item",
    attributes=("shelf",),
)


def test_isl_adds_a_category_only_through_an_item_of_the_antecedent():
    options = {"min_confidence": 0.7, "dimension": SHELVES}
    assert edits("ab ab d", "isl", "a => b", **options) == ["d+a", "d+shelf=top"]
    with pytest.raises(PolicyError, match="no item of the antecedent may be added"):
        edits("ab cb d", "isl", "shelf=top => b", **options)


@pytest.mark.parametrize(
    ("pattern", "options", "why"),
    [
        ("a, b", {}, "cannot make an itemset rare"),
        ("a => b", {"hide_by": "support"}, "cannot lower a support"),
        ("a => b", {"never_edit": "a"}, "no item of the antecedent may be added"),
        ("a => b", {"min_confidence": 0.5}, "runs out of baskets"),
        ("a => b", {"frozen": [3, 4]}, "runs out of baskets"),
        (
            "x=a => y=b",
            {"schema": SourceSchema(layouts.TABLE, ("x", "y"), items=("x", "y"))},
            "one value",
        ),
    ],
)
def test_isl_says_why_it_cannot_and_names_a_method_that_can(pattern, options, why):
    options = {"min_confidence": 0.7, **options}
    with pytest.raises(PolicyError, match=f"{why}.*--method dsr"):
        edits("ab ab cd ce", "isl", pattern, **options)
    assert edits("ab ab cd ce", "dsr", pattern, **options)


def test_hybrid_removes_a_hidden_item_on_the_right_and_adds_it_on_the_left():
    # a => x falls with one removal. That leaves x => b at 5/6, and it needs 5/9.
    baskets = "ax acx bx bx bx bx bx b b b b e fg hij klmn"
    found = edits(baskets, "hybrid", hide_item="x", min_confidence=0.6)
    assert found == ["ax-x", "e+x", "fg+x", "hij+x"]


def test_hybrid_removes_where_it_cannot_add_and_says_so():
    draft, notes = plan("bx bcx b b b", "hybrid", hide_item="x", min_confidence=0.6)
    assert (draft.tally["items_removed"], draft.tally["items_added"]) == (1, 0)
    assert "as dsr does" in notes[0]


def test_hybrid_on_a_named_rule_is_dsr():
    assert edits("ab abc d e f", "hybrid", "a => b", min_confidence=0.6) == ["ab-b"]


def test_dsrrc_starts_with_the_most_sensitive_basket():
    # d counts 2, c and e 1 each: cde has 4, and the others 3.
    found = edits("cd de cde", "dsrrc", "c => d", "e => d", min_confidence=0.1)
    assert found == ["cde-d"]


def test_dsrrc_serves_the_more_sensitive_group_first():
    # The group of c weighs 5 + 4 and goes first. Its removal hides c => a too, which keeps its a.
    found = edits("abc ac bc", "dsrrc", "c => a", "a => c", "b => c", min_confidence=0.1)
    assert found == ["abc-c"]


@pytest.mark.parametrize(
    ("baskets", "expected"),
    [
        ("abd abc acde", ["abc-a"]),  # 1/4, 2/4, 1/8
        ("ab abcde acf", ["ab-a", "acf-a"]),  # 1/2, 2/16, 1/4
    ],
)
def test_fhsar_takes_the_busiest_item_from_the_heaviest_basket(baskets, expected):
    assert edits(baskets, "fhsar", "a => b", "a => c", min_confidence=0.1) == expected


def test_fhsar_needs_no_more_than_spmf_on_its_example():
    # SPMF removes 5 items: it takes 1 from a second basket after both rules with 1 are hidden.
    options = {"min_count": None, "min_support": "50%", "min_confidence": "60%"}
    baskets, rules = "1245 235 1245 1235 12345 234", ("4 => 1", "1, 2 => 4, 5", "5 => 2")
    assert edits(baskets, "fhsar", *rules, **options) == ["1235-2", "1245-1", "1245-2", "235-2"]


def test_fhsfi_hides_a_rule_by_its_support_from_the_longest_baskets():
    case = {"min_confidence": 0.5}
    assert edits("abcd abc ab b b", "fhsar", "b => a", **case) == ["ab-a"]
    assert [edit[:-2] for edit in edits("abcd abc ab b b", "fhsfi", "b => a", **case)] == [
        "abc",
        "abcd",
    ]


def test_fhsfi_draws_each_baskets_victim_anew():
    assert {edit[-1] for edit in edits("abcx " * 20, "fhsfi", "a, b, c")} == set("abc")


@pytest.mark.parametrize(
    ("method", "expected"),
    [("minfia", ["abd-b", "acd-c"]), ("maxfia", ["abd-a", "acd-a"]), ("iga", ["abc-a"])],
)
def test_victims_by_item_counts_and_baskets_by_conflicts(method, expected):
    assert edits("abc abd acd a", method, "a, b", "a, c") == expected


def test_maxmin_spares_the_weakest_itemset_on_the_border():
    # The border is ac (2) and bd (3), so b goes, and from the basket that lacks bd.
    assert edits("abd abce ac bd bd a a a", "maxmin", "a, b") == ["abce-b"]


def test_maxmin_watches_the_patterns_subsets_where_it_cannot_mine():
    draft, notes = plan("abd abce ac bd bd a a a", "maxmin", "a, b", max_itemsets=1)
    assert [item for _, item, _ in draft.edits.rows()] == [1]
    assert "too dense" in notes[0]


@pytest.mark.parametrize("method", REMOVING)
class TestEveryRemovingMethod:
    def test_leaves_locked_items_and_frozen_baskets_alone(self, method):
        options = {"min_confidence": 0.1, "never_edit": "b", "frozen": [1]}
        assert edits("ab abc", method, "a => b", **options) == ["abc-a"]

    def test_hides_by_the_threshold_that_it_is_told(self, method):
        baskets, options = "ab ab ab ab a a", {"min_confidence": 0.6, "min_count": 2}
        assert edits(baskets, method, "a => b", hide_by="confidence", **options) == ["ab-b"]
        assert len(edits(baskets, method, "a => b", hide_by="support", **options)) == 3

    def test_empties_a_basket_last(self, method):
        assert edits("a ab acd", method, "a") == ["ab-a", "acd-a"]

    def test_spares_a_protected_pattern(self, method):
        found = edits("abc abde ac bc", method, "a, b", protect=["a, c", "b, c"])
        assert found in (["abde-a"], ["abde-b"])


@pytest.mark.parametrize("method", ["isl", "dsrrc", "fhsar", "iga", "maxmin"])
@pytest.mark.slow
def test_a_large_need_is_met_exactly_in_few_statements_and_without_mining(method, caplog):
    options = {"min_confidence": 0.5, "hide_by": "confidence", "max_itemsets": 1}
    with caplog.at_level(logging.DEBUG, "ppdm_sql.sql"):
        draft, _ = plan("abc " * 2000 + "d " * 3000, method, "a => b", **options)
    assert draft.edits.count() == (2001 if method == "isl" else 1001)
    assert len(caplog.records) < 400
