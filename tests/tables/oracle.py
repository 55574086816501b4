"""Anonymity by brute force on the text of a file, with none of the product's code."""

import csv
import re
from collections import defaultdict
from fractions import Fraction
from itertools import accumulate

ADULT = {
    "layout": "table",
    "missing": "?",
    "columns": "age,workclass,fnlwgt,education,education-num,marital-status,occupation,"
    "relationship,race,sex,capital-gain,capital-loss,hours-per-week,native-country,class",
}
"""How to load adult.data."""


def read(path, delimiter=","):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return path


def classes(rows, quasi):
    found = defaultdict(list)
    for row in rows:
        found[tuple(row[column] for column in quasi)].append(row)
    return list(found.values())


def distance(own, everyone):
    values = set(everyone)
    numeric = all(value.lstrip("-").isdigit() for value in values - {""})
    order = sorted(values, key=lambda value: float(value or "-inf")) if numeric else values
    gaps = [
        Fraction(own.count(value), len(own)) - Fraction(everyone.count(value), len(everyone))
        for value in order
    ]
    if numeric:
        return sum(map(abs, accumulate(gaps))) / max(1, len(values) - 1)
    return sum(map(abs, gaps)) / 2


def is_true(label, value):
    """Whether an automatic label covers a number, an ISO date or a text."""
    if label in (value, "*"):
        return True
    if label.endswith("*"):
        return value.startswith(label.rstrip("*"))
    low, _, high = label.partition("..")
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return low <= value[: len(low)] <= (high or low)
    if high:
        return float(low) <= float(value) <= float(high)
    return value in next(csv.reader([label], delimiter="|"))
