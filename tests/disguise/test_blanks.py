"""The blanks that hiding leaves in a table, or blocking in flags, do not give the secret back."""

import random
from collections import Counter

import pytest
from disguise.shops import read, round_trip, write

pytestmark = pytest.mark.usefixtures("folder")

RULE = "education=Doctorate => class=>50K"
LIMITS = {"min_support": "1%", "min_confidence": "70%", "depth": "thresholds"}
WORDS = ("--hide", RULE, "--min-support", "1%", "--min-confidence", "70%")


def census():
    chance, rows = random.Random(1), []
    for _ in range(1500):
        [education] = chance.choices(["School", "College", "Master", "Doctorate"], [10, 6, 3, 1])
        is_rich = chance.random() < (0.8 if education == "Doctorate" else 0.25)
        rows.append([education, ">50K" if is_rich else "<=50K", chance.choice("MF")])
    return rows


def confidence(rows, left="Doctorate", right=">50K"):
    return sum(row[:2] == [left, right] for row in rows) / sum(row[0] == left for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("treatment", "blank"), [("delete", ""), pytest.param("block", "?", marks=pytest.mark.slow)]
)
def test_neither_dropping_nor_filling_blanks_brings_a_rule_back(workspace, treatment, blank):
    source = write("in.csv", [["education", "class", "sex"], *(before := census())])
    round_trip(workspace, source, {"layout": "table"}, hide=[RULE], treatment=treatment, **LIMITS)
    after = read("out.csv")[1:]
    assert confidence([row for row in after if blank not in row]) < 0.56

    def likeliest(row, at):
        alike = (r[at] for r in after if r[at] != blank and r[1 - at] == row[1 - at])
        return Counter(alike).most_common(1)[0][0]

    filled = [
        [likeliest(row, at) if row[at] == blank else row[at] for at in (0, 1)] for row in after
    ]
    assert confidence(filled) < 0.56
    blanked = [was for was, now in zip(before, after, strict=True) if blank in now]
    assert sum(row[0] == "Doctorate" for row in blanked) <= len(blanked) / 5
    assert 0.3 < sum(row[1] == ">50K" for row in blanked) / len(blanked) < 0.7


@pytest.mark.parametrize("others_blank", [False, True])
def test_verify_finds_a_rule_among_the_complete_rows(ppdm, others_blank):
    """Where every row has a blank, a recipient drops only those that lack the rule's columns."""
    rows = census()
    for row in [row for row in rows if row[:2] == ["Doctorate", ">50K"]][:15]:
        row[1] = ""
    rows = [
        [*row, *(("x", "") if n % 2 else ("", "y"))[: 2 * others_blank]]
        for n, row in enumerate(rows)
    ]
    write("in.csv", [["education", "class", "sex", "a", "b"][: len(rows[0])], *rows])
    found = ppdm("verify", "in.csv", "--layout", "table", *WORDS, "--json", code=1).json
    assert found["faults"] == [f"{RULE} can be mined once the rows with a blank are dropped."]
    assert found["exposed"] == 1


@pytest.mark.slow
def test_blocked_flags_hide_a_rule_among_the_complete_rows(workspace):
    rows = [
        ["FT"[row[0] == "Doctorate"], "FT"[row[1] == ">50K"], "FT"[row[2] == "F"]]
        for row in census()
    ]
    source = write("in.csv", [["tea", "jam", "egg"], *rows])
    round_trip(
        workspace, source, {"layout": "flags"}, hide=["tea => jam"], treatment="block", **LIMITS
    )
    assert confidence([row for row in read("out.csv")[1:] if "?" not in row], "T", "T") < 0.56


def test_items_that_predict_each_other_are_pointed_out(workspace):
    rows = [["a", "x"]] * 40 + [["a", "y"]] * 5 + [["b", "y"]] * 40
    source = write("in.csv", [["one", "two"], *rows])
    release = round_trip(
        workspace,
        source,
        {"layout": "table"},
        hide=["one=a => two=x"],
        treatment="delete",
        **LIMITS,
    )
    assert any("predict each other" in note for note in release.summary["notes"])


@pytest.mark.slow
def test_a_rule_erased_by_deleting_is_not_evident_among_the_complete_rows(workspace):
    source = write("in.csv", [["education", "class", "sex"], *census()])
    round_trip(workspace, source, {"layout": "table"}, hide=[RULE], treatment="delete")
    complete = [row for row in read("out.csv")[1:] if "" not in row]
    rich = sum(row[1] == ">50K" for row in complete) / len(complete)
    assert confidence(complete) < rich + 0.15
