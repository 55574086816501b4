"""Small data for the tests of disguises, and the way through files and back."""

import csv
import random
from collections import Counter, defaultdict
from pathlib import Path

import ppdm_sql

SHOP, FLAGS, SALES = (f"fixtures/golden/{name}.csv" for name in ("shop", "flags", "sales"))
LONG = {"basket": "receipt", "item": "item"}
TEA = {"hide": ["tea => jam"], "min_support": "15%", "min_confidence": "60%", "depth": "thresholds"}
TEA_WORDS = (
    "--hide",
    "tea => jam",
    "--min-support",
    "15%",
    "--min-confidence",
    "60%",
    "--depth",
    "thresholds",
)


def read(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def write(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    return path


def grouped(lines):
    """The baskets of (id, item, ...) lines, by id."""
    baskets = defaultdict(list)
    for basket, item, *_ in lines:
        baskets[basket].append(item)
    return baskets


def supports(baskets):
    return Counter(item for basket in baskets for item in set(basket))


def numbered_shop(size=1500, label=str, order=int):
    """Sorted baskets of 40 numbered items, in which 7, 12 and 25 often come in twos or threes."""
    chance, baskets = random.Random(1), []
    for _ in range(size):
        items = set(chance.sample(range(1, 41), chance.randint(1, 6)))
        if chance.random() < 0.6:
            items |= chance.choice([{7, 12, 25}] * 2 + [{7, 12}, {7, 25}, {12, 25}] * 3)
        baskets.append(sorted(map(label, items), key=order))
    return baskets


def round_trip(workspace, source, load=None, **policy):
    """Release to out.csv and out.key, and require that they restore the source."""
    outputs = {"out": "out.csv", "key": "out.key", "force": True, "independent": True}
    release = workspace.load(source, **(load or {})).release(**policy, **outputs)
    ppdm_sql.restore("out.csv", key="out.key", out="back.csv", force=True)
    original, back = read(source), read("back.csv")
    if load:
        kept = [original[0].index(column) for column in back[0]]
        original = [[row[at] for at in kept] for row in original]
    assert back == original
    return release
