"""What a recipient learns by comparing two or more releases about the same people."""

from collections import Counter
from functools import reduce
from operator import and_
from random import Random

import pytest
from tables.building import loaded, sent
from tables.oracle import classes

from ppdm_sql import PolicyError

slow = pytest.mark.slow
OPTIONS = {"quasi": "age,zip", "k": 4, "sensitive": "job", "l_diversity": 3, "keep": "id"}


def staff(first, last, older=0):
    return [
        {
            "id": f"p{n}",
            "age": draws.randint(20, 60) + older,
            "zip": f"0{draws.randint(1000, 1020)}",
            "job": draws.choice("aabbcdef"),
            "pay": draws.randint(100, 900),
        }
        for n in range(first, last)
        for draws in [Random(n)]
    ]


def narrowed(*files, k=4, least=3):
    """The people for whom the values that all their classes share are too few."""
    seen = {}
    for rows in files:
        for members in classes(rows, ["age", "zip"]):
            for row in members:
                seen.setdefault(row["id"], []).append(Counter(other["job"] for other in members))
    shared = {who: reduce(and_, values) for who, values in seen.items()}
    return [who for who, values in shared.items() if values.total() < k or len(values) < least]


@pytest.mark.parametrize(
    "method", ["local", *(pytest.param(m, marks=slow) for m in ("global", "microaggregate"))]
)
def test_yearly_extracts_hold_when_intersected(workspace, method):
    files = []
    for year in range(3):
        data = loaded(workspace, staff(40 * year, 160 + 40 * year, year), name=f"y{year}")
        files.append(sent(made := data.release(**OPTIONS, anonymize=method)))
    assert narrowed(*files) == [] and made.anonymity["withheld"] == 0
    assert made.anonymity["returning"] == 120 and len(made.anonymity["checked_with"]) == 2
    assert any("other columns match across the files" in note for note in made.summary["notes"])
    if method == "local":
        assert made.anonymity["classes"] > 12
        assert narrowed(files[1], sent(data.release(**OPTIONS, independent=True)))


@pytest.mark.slow
def test_people_are_found_by_their_cells_where_they_have_no_id(workspace):
    options, found = OPTIONS | {"keep": "pay"}, []
    for first in 0, 30:
        table = [{**row, "id": n} for n, row in enumerate(staff(first, first + 120))]
        made = loaded(workspace, table, name=f"from{first}").release(**options)
        found.append(made.anonymity.get("returning"))
        made.to_frame()
    assert found == [None, 90]


@slow
def test_strangers_are_no_series(workspace):
    loaded(workspace, staff(0, 80), name="ours").release(**OPTIONS).to_frame()
    theirs = [row | {"id": f"p{n}"} for n, row in enumerate(staff(500, 580))]
    assert "returning" not in loaded(workspace, theirs, name="theirs").release(**OPTIONS).anonymity


@pytest.mark.slow
def test_the_value_of_a_lone_newcomer_is_withheld(workspace):
    loaded(workspace, staff(0, 60), name="staff").release(**OPTIONS).to_frame()
    made = loaded(workspace, staff(0, 61), name="staff").release(**OPTIONS)
    assert [row["id"] for row in sent(made) if not row["job"]] == ["p60"]
    assert made.anonymity["withheld"] == 1 and made.anonymity["smallest_class"] >= 4


@pytest.mark.slow
def test_a_blank_stands_in_for_a_value_that_left(workspace):
    first = [
        {"id": n, "age": 30 + n // 4, "zip": 1, "job": job} for n, job in enumerate("abczabcd")
    ]
    loaded(workspace, first, name="staff").release(**OPTIONS).to_frame()
    joined = [{"id": 10 + n, "age": 30, "zip": 1, "job": job} for n, job in enumerate("aabcd")]
    made = loaded(workspace, first[:3] + first[4:] + joined, name="staff").release(**OPTIONS)
    (stayed,) = (rows for rows in classes(sent(made), ["age"]) if any(r["id"] == "0" for r in rows))
    assert {"a", "b", "c", ""} <= {row["job"] for row in stayed} and made.anonymity["withheld"] == 1


@slow
def test_what_cannot_hold_is_refused(workspace):
    options = OPTIONS | {"sensitive": "pay"}
    loaded(workspace, staff(0, 80), name="staff").release(**options).to_frame()
    with pytest.raises(PolicyError, match="would stand out in any class"):
        loaded(workspace, staff(30, 110), name="staff").release(**options)


@pytest.mark.slow
def test_a_release_that_was_planned_alone_is_checked_before_it_leaves(workspace):
    one, other = (
        loaded(workspace, staff(n, n + 80), name="staff").release(**OPTIONS) for n in (0, 20)
    )
    other.to_frame()
    with pytest.raises(PolicyError, match="was not planned with all that has been sent"):
        one.to_frame()


@pytest.mark.slow
def test_noise_cannot_be_averaged_away(workspace):
    files = []
    for year, amount in enumerate(["0.1", "0.2"]):
        table = staff(20 * year, 80 + 20 * year, year)
        data = loaded(workspace, table, name="staff")
        made = data.release(noise=[f"pay,age=gaussian:{amount}", "job=50%"], keep="id")
        files.append({row["id"]: row for row in sent(made)})
    ages, pays = ([row[name] for row in table] for name in ("age", "pay"))
    for who in files[0].keys() & files[1].keys():
        then, now = files[0][who], files[1][who]
        assert now["job"] == then["job"]
        assert int(now["pay"]) == min(max(int(then["pay"]), min(pays)), max(pays))
        assert int(now["age"]) == min(max(int(then["age"]) + 1, min(ages)), max(ages))
    assert [entry["repeated"] for entry in made.noise] == [120, 60]


@slow
def test_blanks_that_hiding_left_before_do_not_refuse_the_next_release(workspace):
    hiding = {"hide": "team=x => job=a", "treatment": "delete", "never_edit": "team=x"}
    options, files = OPTIONS | {"keep": "id,team", "l_diversity": 2} | hiding, []
    for first in 0, 30:
        table = [
            row | {"team": "xy"[row["pay"] > (500 if row["job"] == "a" else 200)]}
            for row in staff(first, first + 150)
        ]
        files.append(sent(made := loaded(workspace, table, name="staff").release(**options)))
    blank, shown = ({r["id"] for r in f if bool(r["job"]) == n} for n, f in enumerate(files))
    assert made.anonymity["withheld"] > 30 and blank and not blank & shown
