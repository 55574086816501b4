"""What a table is still good for: a linear SVM, k-means, and each column's information gain."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import cohen_kappa_score, confusion_matrix, precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from ppdm_sql.evaluate.features import Nominal, Numeric, encoder, matrix
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice, progress
from ppdm_sql.tables import mdl, people
from ppdm_sql.tables.arrays import Floats, Ints, crosstab, distinct
from ppdm_sql.tables.census import Census, Column
from ppdm_sql.tables.domains import Domain

_FOLDS = 10
_MOST_CLASSES = 100
_MOST_NUMBERS = 20


def explore(
    original: Rows, target: str, release: Rows | None = None, test: Rows | None = None
) -> dict[str, Any]:
    """The figures of `original` and, over the same columns, those of `release`."""
    schema = (release or original).schema
    people.require_local(original, "explore")
    if not (schema.layout.has_columns and schema.layout.row_is_basket):
        raise InputError(
            f"explore needs one row for each case, not the {schema.layout} layout. "
            "Read the data with --layout table or --layout flags."
        )
    target = original.schema.column(target)
    if target not in schema.columns:
        raise InputError(f"The release lacks {target!r}. Release it with --keep or --sensitive.")
    names = [name for name in schema.columns if name != target and name not in schema.basket]
    label, *columns = Census(original, [target, *names]).columns
    if ids := [column.name for column in columns if _is_id(column)]:
        notice(f"Left out, because each row has a text of its own: {', '.join(ids)}.")
    columns = [column for column in columns if column.name not in ids]
    if not columns:
        raise InputError(f"explore needs another column to predict {target!r} from.")
    names = [target, *(column.name for column in columns)]
    held_out = _held_out(test, names) if test else None
    return {
        "target": target,
        "original": _measure([label, *columns], held_out),
        "release": _measure(Census(release, names).columns, held_out) if release else None,
    }


def _is_id(column: Column) -> bool:
    return column.domain.size == len(column.codes) > 2 and not Numeric.suits(column)


def _held_out(test: Rows, names: Sequence[str]) -> list[Column]:
    try:
        return Census(test, list(map(test.schema.column, names))).columns
    except InputError as fault:
        raise InputError(f"The --test file does not fit the data. {fault}") from None


def _classes(domain: Domain) -> list[str]:
    if domain.size > (limit := _MOST_NUMBERS if domain.is_ordered else _MOST_CLASSES):
        raise InputError(
            f"--target {domain.name} has {domain.size:,} values; the limit is "
            f"{limit}. Cut numbers into classes with --bins {domain.name}=5."
        )
    if (domain.counts[:-1] > 1).sum() < 2:
        raise InputError(f"--target {domain.name} needs two values that each occur at least twice.")
    return sorted(domain.values)


def _labelled(table: Sequence[Column], classes: Sequence[str]) -> tuple[Ints, list[Column]]:
    """The class and the other columns of each row that has a class."""
    target, *columns = table
    domain = target.domain
    known = {domain.fold(name): n for n, name in enumerate(classes)}
    folded = list(map(domain.fold, domain.values))
    # C4.5's format, which the UCI test files keep, ends each line with a full stop.
    codes = [known.get(text, known.get(text.removesuffix("."), -1)) for text in folded]
    truth = np.array([*codes, -1])[target.codes]
    if not (usable := truth >= 0).any():
        raise InputError(
            f"No row of the --test file has one of the classes of {domain.name!r}: "
            f"{', '.join(classes[:5])}."
        )
    if left_out := int((~usable).sum()):
        notice(f"Left out {counted(left_out, 'row')} with no known value of {domain.name!r}.")
    return truth[usable], [column.at(np.flatnonzero(usable)) for column in columns]


def _measure(table: Sequence[Column], held_out: Sequence[Column] | None) -> dict[str, Any]:
    progress("Training models")
    classes = _classes(table[0].domain)
    labels, columns = _labelled(table, classes)
    encoders = list(map(encoder, columns))
    features = matrix(encoders, columns)
    svm, folds = LinearSVC(dual=False, tol=1e-3), None
    with warnings.catch_warnings():
        # Rare classes and repeated rows are ordinary here, and the figures show their effect.
        warnings.filterwarnings("ignore", "The least populated class")
        warnings.filterwarnings("ignore", "The number of unique classes")
        warnings.filterwarnings("ignore", "Number of distinct clusters", ConvergenceWarning)
        means = KMeans(len(classes), n_init=3, random_state=0).fit(features)
        svm.fit(features, labels)
        if held_out:
            truth, test_columns = _labelled(held_out, classes)
            tests = matrix(encoders, test_columns)
            predicted, clusters = svm.predict(tests), means.predict(tests)
        else:
            folds = min(_FOLDS, int(np.bincount(labels).max()))
            splits = StratifiedKFold(folds, shuffle=True, random_state=0)
            truth, clusters = labels, means.labels_
            predicted = cross_val_predict(svm, features, labels, cv=splits)
    every = np.arange(len(classes))
    overlap = confusion_matrix(means.labels_, labels, labels=every)
    class_of_cluster = linear_sum_assignment(overlap, maximize=True)[1]
    gains = {column.name: _information_gain(column, labels) for column in columns}
    precision, recall, _, _ = precision_recall_fscore_support(
        truth, predicted, labels=every, zero_division=0
    )
    names = [name for one in encoders for name in one.names]
    # Two classes have one set of weights, which speak for the second.
    weights = zip(svm.classes_[-len(svm.coef_) :], svm.coef_, strict=True)
    return {
        "rows": len(labels),
        "folds": folds,
        "tested": len(truth),
        "classes": classes,
        "accuracy": float((predicted == truth).mean()),
        "kappa": _kappa(truth, predicted),
        "precision": dict(zip(classes, precision.tolist(), strict=True)),
        "recall": dict(zip(classes, recall.tolist(), strict=True)),
        "weights": {
            classes[n]: _largest_first(dict(zip(names, row.round(6).tolist(), strict=True)))
            for n, row in weights
        },
        "baseline": float((truth == np.bincount(labels).argmax()).mean()),
        "confusion": confusion_matrix(truth, predicted, labels=every).tolist(),
        "cluster_error": float((class_of_cluster[clusters] != truth).mean()),
        "centroids": [
            {
                "class": classes[class_of_cluster[n]],
                "rows": int((means.labels_ == n).sum()),
                "centre": _typical(encoders, columns, centre),
            }
            for n, centre in enumerate(means.cluster_centers_)
        ],
        "information_gain": _largest_first(gains),
    }


def _kappa(truth: Ints, predicted: Ints) -> float | None:
    """It is undefined where only one class occurs."""
    return float(cohen_kappa_score(truth, predicted)) if len({*truth, *predicted}) > 1 else None


def _largest_first(figures: dict[str, float]) -> dict[str, float]:
    return dict(sorted(figures.items(), key=lambda entry: -abs(entry[1])))


def _typical(
    encoders: Sequence[Numeric | Nominal], columns: Sequence[Column], centre: Floats
) -> dict[str, float | str]:
    """A cluster's centre in the columns' own terms: a mean, or the commonest value."""
    parts = np.split(centre, np.cumsum([len(one.names) for one in encoders])[:-1])
    return {
        c.name: one.typical(part) for c, one, part in zip(columns, encoders, parts, strict=True)
    }


def _information_gain(column: Column, labels: Ints) -> float:
    """In bits. Numbers are cut by MDL first, and no value counts as a value."""
    groups = column.codes
    if Numeric.suits(column):
        numbers = Numeric.numbers(column)
        known, groups = ~np.isnan(numbers), np.full(len(labels), -1)
        ranks = np.unique(numbers[known], return_inverse=True)[1]
        groups[known] = np.searchsorted(mdl.cuts(crosstab(ranks, labels[known])), ranks, "right")
    counts = crosstab(distinct(groups), labels)
    return round(
        max(0.0, float(mdl.bits(counts.sum(axis=0)) - mdl.bits(counts).sum())) / len(labels), 6
    )
