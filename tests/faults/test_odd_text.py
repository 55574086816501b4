import csv
import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ppdm_sql import InputError
from ppdm_sql.engine.conditions import condition
from ppdm_sql.model.patterns import Pattern

ODD = [
    "x'); DROP TABLE store.rows; --",
    'say "hi", {a} => b',
    "\x1b[2J[red]<b>$labels",
    "a\nb\u202e",
]
PIECES = [*"ab ,{}\"'\n\u201c\u201d\u2192", " => ", "->", "=>", " #SUP: 1", "#", "\t"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
SIDES = st.lists((TEXTS | st.text()).map(str.strip).filter(bool), max_size=3).map(tuple)


@settings(max_examples=80)
@given(SIDES, SIDES.filter(bool))
def test_a_printed_pattern_parses_back(antecedent, consequent):
    pattern = Pattern(antecedent, consequent)
    assert Pattern.parse(str(pattern)) == pattern


@settings(max_examples=80)
@given(TEXTS)
def test_any_text_is_a_pattern_or_is_refused(text):
    with suppress(InputError):
        pattern = Pattern.parse(text)
        assert all(pattern.items) and Pattern.parse(str(pattern)) == pattern


@pytest.mark.slow
def test_labels_columns_and_paths_stay_text(ppdm, folder):
    (place := folder / "it's [a]; *$dir").mkdir()
    source, out, key, back = (place / f"{n} '\";--{{x}}.csv" for n in ("in", "out", "key", "back"))
    header = ['id"; --', "it'em $x"]
    rows = [header, *([str(n), label] for n in range(6) for label in ODD)]
    with source.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    shown = ppdm("load", source, "--basket", header[0], "--item", header[1], "--name", ODD[2]).out
    policy = ["--hide", Pattern(tuple(ODD[:2]), tuple(ODD[2:])), "--min-count", 3]
    policy += ["--min-confidence", 0.5, "--depth", "thresholds"]
    shown += ppdm("release", ODD[2], *policy, "--out", out, "--key", key).out
    shown += ppdm("release", ODD[2], *policy, "--series", ODD[0]).err
    shown += ppdm("itemsets", ODD[2], "--min-count", 3).out + ppdm("list").out
    shown += ppdm("show", ODD[2] + "x", code=2).err
    assert not re.search("[\x1b\u202e]", shown)
    ppdm("restore", out, "--key", key, "--out", back)
    assert back.read_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        "true; COPY vault.secret TO 'leak.csv'",
        "true) OR (true",
        "EXISTS (SELECT * FROM vault.secret)",
        "count IN (FROM 'fixtures/shop.csv')",
        "list_contains([x FOR x IN (SELECT [1])], 1)",
        "getenv('HOME') = ''",
        "'HOME'.getenv() = ''",
        "nextval('store.ids') > 0",
        "read_csv('fixtures/shop.csv') IS NULL",
        'CAST(1 AS "x) y") = 1',
        "$secret = 1",
        "",
        "(" * 5000,
    ],
    ids=lambda text: text[:20],
)
def test_a_condition_sees_only_its_row(text):
    with pytest.raises(InputError):
        condition(text, "--where")


def test_a_policy_file_runs_no_sql_of_its_own(workspace, folder):
    statement = json.dumps("true; COPY (SELECT 1) TO 'leak.csv'")
    for option in "hide_where", "where", "query", "into":
        text = f"min_count = 5\nmin_confidence = 0.5\nhide_all = true\n{option} = {statement}"
        (folder / "policy.toml").write_text(text)
        with pytest.raises(InputError):
            workspace.load("fixtures/shop.csv", policy="policy.toml").release(policy="policy.toml")
    assert not (folder / "leak.csv").exists()
