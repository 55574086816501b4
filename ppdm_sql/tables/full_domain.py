"""Full-domain recoding: one level for each column, and the people who still stand out suppressed.

A branch-and-bound search. Suppression only adds loss, so no choice whose own loss is above the
best total can win; and where a choice suppresses too many, so do all finer ones.
"""

from dataclasses import replace

import numpy as np

from ppdm_sql.model.feedback import notice, progress
from ppdm_sql.tables.arrays import Bools, Ints, distinct, firsts, totals
from ppdm_sql.tables.census import Labels
from ppdm_sql.tables.hierarchies import ANY
from ppdm_sql.tables.lattice import Lattice, Problem

_MOST_CHOICES = 200_000
_VISITS = 200_000_000


def recode(problem: Problem, most_suppressed: int) -> tuple[Ints, list[Labels]]:
    """The class of each person, and each column's labels by class."""
    lattice = Lattice(problem, _MOST_CHOICES)
    choice, suppressed = _search(problem, lattice, most_suppressed)
    classes = distinct(np.where(suppressed, -1, lattice.cells(choice, problem.leaves)))
    models, labels = firsts(classes), []
    for hierarchy, leaves, level in zip(
        problem.hierarchies, problem.leaves, lattice.levels[choice], strict=True
    ):
        named = hierarchy.labels_at(int(level), leaves[models])
        own = np.where(suppressed[models], len(named.texts), named.choice)
        labels.append(Labels([*named.texts, ANY], own))
    return classes[problem.profiles], labels


def _search(problem: Problem, lattice: Lattice, most_suppressed: int) -> tuple[int, Bools]:
    weights, everyone = problem.weights, np.arange(len(problem.weights))
    # Merging a class with one that is far from the table can spoil it, so t prunes only if
    # nobody may be suppressed.
    monotone = replace(problem.demands, t_closeness=None) if most_suppressed else problem.demands
    untried = np.arange(len(lattice.loss))
    coarsest = int(np.argmin(lattice.entropy))
    best, least, pruned = (coarsest, np.ones(len(weights), bool)), np.inf, False
    for _ in range(max(100, _VISITS // len(weights))):
        if not len(untried):
            break
        progress("Searching levels", len(lattice.loss) - len(untried), len(lattice.loss))
        # A failure prunes most from the top of what is left, and a success from the middle.
        choice = int(untried[-1 if pruned else len(untried) // 2])
        untried = untried[untried != choice]
        cells = lattice.cells(choice, problem.leaves)
        failing = ~monotone.met(cells, everyone, weights)[cells]
        if pruned := bool(weights[failing].sum() > most_suppressed):
            untried = untried[(lattice.levels[untried] > lattice.levels[choice]).any(axis=1)]
            continue
        suppressed = _suppressed(problem, cells)
        if weights[suppressed].sum() <= most_suppressed:
            loss = lattice.loss[choice] + _loss_of_suppressing(problem, lattice, choice, suppressed)
            if loss < least:
                best, least = (choice, suppressed), loss
                untried = untried[lattice.loss[untried] < least]
    if len(untried) or not lattice.complete:
        notice("There are too many combinations of levels to try all; the best one found is used.")
    return best


def _suppressed(problem: Problem, cells: Ints) -> Bools:
    """The failing classes, and enough of the smallest others that they are safe as a group."""
    demands, weights = problem.demands, problem.weights
    met = demands.met(cells, np.arange(len(cells)), weights)
    smallest = np.argsort(totals(cells, weights), kind="stable")
    return demands.complete(~met[cells], cells, smallest[met[smallest]], weights)


def _loss_of_suppressing(problem: Problem, lattice: Lattice, choice: int, who: Bools) -> float:
    added = 0.0
    for hierarchy, leaves, level in zip(
        problem.hierarchies, problem.leaves, lattice.levels[choice], strict=True
    ):
        kept = hierarchy.importance - hierarchy.cost(hierarchy.under[level, leaves[who]])
        added += float((kept * problem.weights[who]).sum())
    return added / int(problem.weights.sum())
