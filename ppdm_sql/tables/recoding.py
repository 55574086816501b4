"""From a population to the new cells of its classes: labels from hierarchies, or group means."""

from collections.abc import Mapping
from dataclasses import replace
from math import floor

import numpy as np

from ppdm_sql.model.feedback import notice
from ppdm_sql.tables import full_domain, local
from ppdm_sql.tables.arrays import Floats, Ints, distinct_columns, totals
from ppdm_sql.tables.census import Column, Labels
from ppdm_sql.tables.cohorts import History
from ppdm_sql.tables.hierarchies import Hierarchy
from ppdm_sql.tables.lattice import Problem
from ppdm_sql.tables.population import Population

_MEAN_DECIMALS = 2
# In standard deviations: how far a missing number lies from every known one.
_MISSING_APART = 10

Recoded = tuple[Ints, dict[str, Labels]]
"""The class of each person, and each quasi column's cells by class."""


class Recoder:
    """A quasi column with no hierarchy is averaged."""

    def __init__(self, population: Population, hierarchies: Mapping[str, Hierarchy]) -> None:
        self.population, self.demands, census = population, population.demands, population.census
        self.averaged = [column for column in population.quasi if column.name not in hierarchies]
        spans = {n: h.spanning(census.owners, census[n].codes) for n, h in hierarchies.items()}
        self.trees = {name: tree for name, (tree, _) in spans.items()}
        leaves = np.array([own for _, own in spans.values()], np.int32)
        self.leaves = leaves.reshape(-1, census.size)

    def by_class(self) -> Recoded:
        return self._labelled(self._classes(np.arange(self.population.size)))

    def by_level(self) -> Recoded:
        allowed = floor((self.population.options.max_suppressed or 0) * self.population.size)
        problem = Problem.of(list(self.trees.values()), self.leaves, self.demands)
        classes, labels = full_domain.recode(problem, allowed)
        return classes, dict(zip(self.trees, labels, strict=True))

    def after(self, history: History, guides: Mapping[str, Hierarchy]) -> Recoded:
        """Classes that hold beside earlier ones. `guides` say who is near, in all quasi columns."""
        if self.population.options.anonymize == "global":
            classes, labels = self.by_level()
            if not any(history.exposed(classes)):
                return classes, labels
            notice("One level for each column would undo an earlier release, so classes differ.")
        near = Recoder(self.population, guides) if self.averaged else self
        trees = list(near.trees.values())
        return self._labelled(history.classes(trees, near.leaves, self._classes))

    def _classes(self, people: Ints) -> Ints:
        demands, trees = self.demands.among(people), list(self.trees.values())
        leaves, classes = self.leaves[:, people], np.zeros(len(people), np.int64)
        if trees:
            classes = local.recode(Problem.of(trees, leaves, demands))
        if not self.averaged:
            return classes
        from ppdm_sql.tables import microaggregation

        if trees:
            # Classes with equal labels are one to a reader, and leave more room for good groups.
            labels = [tree.labels(classes, own) for tree, own in zip(trees, leaves, strict=True)]
            classes = distinct_columns(np.array([column.choice for column in labels]))[classes]
        points = np.column_stack([axis for c in self.averaged for axis in self._axes(c)])
        return microaggregation.group(points[people], demands, classes)

    def _axes(self, column: Column) -> list[Floats]:
        """People's standardised numbers, and an axis that keeps the missing ones apart."""
        numbers = _means(column.numbers, self.population.census.owners)
        scale = self.population.request.importance.get(column.name, 1) ** 0.5
        scores = (numbers - np.nanmean(numbers)) / (np.nanstd(numbers) or 1) * scale
        missing = np.isnan(scores)
        return [
            np.nan_to_num(scores),
            *([missing * float(_MISSING_APART)] if missing.any() else []),
        ]

    def _labelled(self, classes: Ints) -> Recoded:
        labels = {
            name: tree.labels(classes, leaves)
            for (name, tree), leaves in zip(self.trees.items(), self.leaves, strict=True)
        }
        for column in self.averaged:
            means = _means(_means(column.numbers, self.population.census.owners), classes)
            domain = column.domain
            # Three decimals, as in 81,125, could be taken for thousands.
            found = column.labels(means, _MEAN_DECIMALS + (domain.decimals == 1))
            if domain.has_missing:
                # Two spellings of "missing" would split a group that has no number.
                texts = [*found.texts, domain.spelling(domain.size)]
                found = replace(found, texts=texts, choice=found.choice % len(texts))
            labels[column.name] = found
        return classes, labels


def _means(numbers: Floats, groups: Ints) -> Floats:
    """Of the numbers that are there, or NaN."""
    counts = totals(groups, ~np.isnan(numbers))
    return np.asarray(
        np.bincount(groups, np.nan_to_num(numbers)) / np.where(counts, counts, np.nan)
    )
