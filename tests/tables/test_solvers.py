"""The solvers and measures, against brute force."""

from itertools import product
from random import Random

import numpy as np
import pytest
from tables.building import rows_of
from tables.oracle import distance

from ppdm_sql.model.options import Anonymity
from ppdm_sql.tables import full_domain, local, microaggregation
from ppdm_sql.tables.automatic import automatic
from ppdm_sql.tables.demands import Demands
from ppdm_sql.tables.lattice import Problem
from ppdm_sql.tables.population import Population
from ppdm_sql.tables.recoding import Recoder


def population_of(table, quasi, **options):
    columns = {f"c{n}": cells for n, cells in enumerate(zip(*table, strict=True))}
    names = tuple(columns)
    return Population(
        rows_of(columns), Anonymity(names[:quasi], sensitive=names[quasi:], **options)
    )


def recoder_of(table, k):
    population = population_of(table, len(table[0]), k=k)
    return Recoder(population, {c.name: automatic(c.domain, k) for c in population.quasi})


def problem_of(table, k):
    recoder = recoder_of(table, k)
    return Problem.of(list(recoder.trees.values()), recoder.leaves, recoder.demands)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("values", [["1", "2", "10", "33", "-4"], ["3", "1", "20", ""], "abcd"])
def test_distance_is_the_earth_movers_to_the_last_digit(seed, values):
    draws = Random(seed)
    table = [[draws.choice("pqrstu"), draws.choice(values)] for _ in range(40)]
    population = population_of(table, 1, k=2)
    (column,) = population.demands.sensitive
    found = column.distance(population.classes, np.arange(40), np.ones(40, int))
    everyone = [value for _, value in table]
    expected = [
        float(distance([value for own, value in table if own == label], everyone))
        for label in population.quasi[0].domain.spellings
    ]
    assert found.tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_global_finds_the_least_loss(seed):
    draws = Random(seed)
    table = [[draws.randint(1, top) for top in (7, 14, 45)] for _ in range(60)]
    k, allowed = draws.randint(2, 5), draws.choice([0, 6, 15])
    problem = problem_of(table, k)
    hierarchies, people = problem.hierarchies, problem.leaves[:, problem.profiles]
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
        h.loss(np.array([len(x) for x in h.covered(column.texts, str)]))[
            column.choice[classes]
        ].sum()
        for h, column in zip(hierarchies, labels, strict=True)
    )
    assert loss <= min(losses) + 1e-9


def cells_of(table, k):
    classes, labels = recoder_of(table, k).by_class()
    return sorted(labels["c0"].texts[n] for n in labels["c0"].choice[classes])


def test_local_takes_the_narrowest_bands():
    assert set(cells_of([[n] for n in range(40)], 5)) == {f"{n}..{n + 4}" for n in range(0, 40, 5)}


def test_local_borrows_no_more_than_it_needs():
    assert cells_of([[30]] * 9 + [[31]], 3) == ["30"] * 7 + ["30..34"] * 3


def test_many_columns_need_no_full_lattice():
    draws = Random(1)
    table = [[draws.randint(1, 9) for _ in range(16)] for _ in range(40)]
    sizes = np.bincount(local.recode(problem_of(table, 4)))
    assert 4 <= sizes.min() <= sizes.max() < 8


@pytest.mark.parametrize("seed", range(4))
def test_microaggregation_finds_the_best_groups_of_three(seed):
    points = np.random.default_rng(seed).normal(size=(9, 2))

    def loss(groups):
        return ((points - microaggregation.means(points, groups)[groups]) ** 2).sum()

    splits = (np.array([0, *rest]) for rest in product(range(3), repeat=8))
    least = min(loss(groups) for groups in splits if np.bincount(groups).tolist() == [3, 3, 3])
    found = microaggregation.group(points, Demands(3), np.zeros(9, int))
    assert np.bincount(found).tolist() == [3, 3, 3] and loss(found) <= 1.2 * least
