"""The solvers and measures, against brute force."""

from fractions import Fraction
from itertools import product
from random import Random

import duckdb
import numpy as np
import pytest
from tables.oracle import distance

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.rows import ROW_COLUMNS, Rows
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables import full_domain, local
from ppdm_sql.tables.census import Census
from ppdm_sql.tables.demands import Demands
from ppdm_sql.tables.hierarchy_choice import automatic
from ppdm_sql.tables.lattice import Problem

ENGINE = LocalEngine(duckdb.connect())


def census_of(table, quasi):
    names = tuple(f"c{n}" for n in range(len(table[0])))
    schema = SourceSchema("table", names, ("VARCHAR",) * len(names), items=names)
    rows = Rows(schema, ENGINE.put(ROW_COLUMNS, enumerate(table, 1)))
    return Census(rows, names[:quasi], names[quasi:])


def problem_of(census, k):
    hierarchies = list(map(automatic, census.quasi))
    leaves = np.array([h.leaves[own] for h, own in zip(hierarchies, census.spelled, strict=True)])
    return Problem(hierarchies, leaves, census.weights, Demands(k, None, None, ()))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("values", [["1", "2", "10", "33", "-4"], ["3", "1", "20", ""], "abcd"])
def test_distance_is_the_earth_movers_to_the_last_digit(seed, values):
    draws = Random(seed)
    table = [[draws.choice("pqrstu"), draws.choice(values)] for _ in range(40)]
    census = census_of(table, 1)
    profiles = np.arange(len(census.weights))
    found = census.sensitive[0].distance(census.classes, profiles, census.weights)
    everyone = [value for _, value in table]
    expected = [
        float(distance([value for own, value in table if own == label], everyone))
        for label in census.quasi[0].spellings
    ]
    assert found.tolist() == expected


@pytest.mark.parametrize("seed", range(8))
def test_global_finds_the_least_loss(seed):
    draws = Random(seed)
    table = [[str(draws.randint(1, top)) for top in (3, 7, 12)] for _ in range(60)]
    k, allowed = draws.randint(2, 5), draws.choice([0, 6, 15])
    problem = problem_of(census_of(table, 3), k)
    hierarchies, people = problem.hierarchies, np.repeat(problem.leaves, problem.weights, axis=1)
    losses = []
    for levels in product(*(range(len(h.nodes)) for h in hierarchies)):
        columns = list(zip(hierarchies, levels, people, strict=True))
        cells = list(zip(*(h.nodes[at, own] for h, at, own in columns), strict=True))
        out = np.array([cells.count(cell) < k for cell in cells])
        if not out.any() or k <= out.sum() <= allowed:
            kept = sum(h.loss(h.under[at, own]) for h, at, own in columns)
            losses.append(np.where(out, 3, kept).sum())
    classes, labels = full_domain.recode(problem, allowed)
    loss = sum(
        Fraction((h.extent(column.texts[n]) or h.size) - 1, h.size - 1)
        for h, column in zip(hierarchies, labels, strict=True)
        for n in column.choice[classes]
    )
    assert loss <= min(losses) + 1e-9


def test_local_cuts_one_column_into_runs_of_k():
    classes, [labels] = local.recode(problem_of(census_of([[str(n)] for n in range(1, 41)], 1), 5))
    found = {labels.texts[n] for n in labels.choice[classes]}
    assert found == {f"{n}..{n + 4}" for n in range(1, 41, 5)}


def test_local_borrows_no_more_than_it_needs():
    table = [["30", "a"]] * 9 + [["31", "a"]]
    classes, labels = local.recode(problem_of(census_of(table, 2), 3))
    ages = [labels[0].texts[n] for n in labels[0].choice[classes]]
    assert sorted(ages) == ["30"] * 7 + ["30..31"] * 3


def test_many_columns_need_no_full_lattice():
    draws = Random(1)
    table = [[str(draws.randint(1, 9)) for _ in range(30)] for _ in range(40)]
    classes, _ = local.recode(problem_of(census_of(table, 30), 4))
    assert 4 <= np.bincount(classes).min() <= np.bincount(classes).max() < 8
