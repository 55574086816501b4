"""The labels that a column gets when no file gives them."""

from itertools import combinations
from random import Random

import numpy as np
import pytest
from tables.building import census_of
from tables.oracle import is_true

from ppdm_sql.tables.automatic import automatic

DRAWS = Random(0)


def paths(cells, k=5):
    """Each value's labels from the narrowest up."""
    domain = census_of({"x": cells}).columns[0].domain
    tree = automatic(domain, k)
    return {
        value: list(dict.fromkeys(map(tree.name, tree.names[:, leaf].tolist())))
        for value, leaf in zip(domain.values, tree.leaves, strict=False)
    }


def test_numbers_get_round_bands():
    assert paths(range(17, 91))["43"] == [
        "43",
        "40..44",
        "40..49",
        "40..59",
        "40..79",
        "0..79",
        "*",
    ]
    found = paths([f"{n},50" for n in range(-30, 200, 3)])
    assert found["120,50"][1:3] == ["120,00..124,99", "120,00..129,99"]
    assert found["-3,50"][1] == "-5,00..-0,01"


def test_no_label_is_a_birthday():
    days = [f"{1 + n % 28:02}.{1 + n // 3 % 12:02}.19{50 + n // 36}" for n in range(1500)]
    assert paths(days)["01.01.1950"][:5] == [
        "1950-01",
        "1950-01..1950-03",
        "1950",
        "1950..1954",
        "1950..1959",
    ]


def test_dates_that_fit_both_orders_leave_as_years(caplog):
    assert paths([f"0{n}.03.195{n}" for n in range(1, 10)])["02.03.1952"][:2] == [
        "1952",
        "1950..1954",
    ]
    assert "--date-format" in caplog.text


def test_no_label_lists_rare_values():
    names = [f"{a}{b}ski" for a in "ABCDE" for b in "aeiou"] + ["Smith", "Jones"] * 20
    assert {label for path in paths(names).values() for label in path[1:]} == {"*"}
    assert paths([*"abcd"] * 5)["a"] == ["a", "a|b", "*"]


@pytest.mark.parametrize(
    "cells",
    [
        [str(DRAWS.randint(-40, 900)) for _ in range(60)],
        [f"{DRAWS.lognormvariate(0, 3):.3f}" for _ in range(60)],
        [f"19{DRAWS.randint(10, 99)}-0{DRAWS.randint(1, 9)}-15" for _ in range(60)],
        [f"0{DRAWS.randint(1000, 1400)}" for _ in range(60)],
        [*"abcdefghijklmnopqrs"] * 5,
    ],
    ids=["whole", "decimal", "dates", "codes", "words"],
)
def test_labels_are_true_nest_and_are_few(cells):
    (column,) = census_of({"x": cells}).columns
    tree = automatic(column.domain, 5)
    ends = np.array(list(combinations(range(tree.size), 2)) + [(n, n) for n in range(tree.size)])
    labels = tree.labels(np.arange(ends.size) // 2, ends.ravel())
    covers = {text: {v for v in cells if is_true(text, v)} for text in labels.texts}
    values = np.array(column.domain.values)[np.argsort(tree.leaves)]
    for pair, choice in zip(ends, labels.choice, strict=True):
        assert set(values[pair]) <= covers[labels.texts[choice]]
    assert all(a <= b or b <= a or not a & b for a, b in combinations(covers.values(), 2))
    assert len(covers) <= 2 * len(set(cells))
