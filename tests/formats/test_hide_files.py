"""Files of patterns, as people and miners write them."""

import pytest
from formats.file_helpers import saved

from ppdm_sql.formats.files import read_patterns
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.patterns import Pattern

RULE = Pattern(("tea", "jam"), ("bun",))
ITEMSET = Pattern((), ("tea", "jam"))


@pytest.mark.parametrize(
    ("content", "pattern"),
    [
        ("\ufeff# Secret\r\n\r\n tea, jam => bun \r\n", RULE),
        ("tea, jam => bun\n".encode("utf-16"), RULE),
        ('"# Secret, new",,\n"tea, jam => bun",,\n,,\n', RULE),
        ("tea, jam => bun;;\n", RULE),
        ('"tea, jam"\n', ITEMSET),
        ('antecedent,consequent,count\n"tea, jam",bun,3\n', RULE),
        ("Antecedent;Consequent\ntea, jam;bun\n", RULE),
        ('items,count,support\n"tea, jam",3,0.5\n', ITEMSET),
        ('[{"antecedent": ["tea", "jam"], "consequent": ["bun"], "count": 3}]', RULE),
        ('{"items": ["tea", "jam"]}\n', ITEMSET),
        ('"","rules","support"\n"1","{tea,jam} => {bun}",0.5\n', RULE),
        ('"rules" "support"\n"1" "{tea,jam} => {bun}" 0.5\n', RULE),
        ("    lhs          rhs   support lift\n[1] {tea,jam} => {bun} 0.5     1e-02\n", RULE),
        ("tea jam ==> bun #SUP: 3 #CONF: 0,75\n", RULE),
        ("tea jam #SUP: 3\n", ITEMSET),
        (",antecedents,consequents\n0,\"frozenset({'tea', 'jam'})\",frozenset({'bun'})\n", RULE),
    ],
)
def test_each_way_to_write_a_pattern(tmp_path, content, pattern):
    assert read_patterns(saved(tmp_path / "hide.csv", content)) == [pattern]


@pytest.mark.parametrize("label", ["salt, coarse", "# 1", "#", "a => b", '"5"', "[1]", "a;"])
def test_a_printed_pattern_is_read_back(tmp_path, label):
    patterns = [Pattern((), (label,)), Pattern((label,), ("tea",)), RULE]
    content = "".join(f"{pattern}\n" for pattern in patterns)
    assert read_patterns(saved(tmp_path / "hide.txt", content)) == patterns


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# Nothing yet\n", "no pattern"),
        ("[]", "no pattern"),
        ("antecedent,consequent\n", "no pattern"),
        ("tea => jam\n\ntea =>\n", "hide.txt, line 3"),
        ("antecedent,consequent\ntea,jam,bun\n", "line 2 has 3 fields"),
        ("antecedent,consequent\n,bun\n", "line 2"),
        ('[{"antecedent": ["tea"]}]', "entry 1"),
        ('[{"items": ["tea"]}', "not valid JSON"),
        ("café => tea".encode("cp1252"), "UTF-8"),
    ],
)
def test_no_line_is_dropped_in_silence(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_patterns(saved(tmp_path / "hide.txt", content))
