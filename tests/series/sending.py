"""Merging is done here by the true identity of each basket, which the product is not told."""

import random
from collections import defaultdict

import oracle

HIDE = ["a => b", "c, d"]
LIMITS = {"min_support": "1/10", "min_confidence": "1/4"}
POLICY = {"hide": HIDE, "margin": 0, "depth": "thresholds", **LIMITS}
FLAGS = ["--depth", "thresholds", "--min-support", "1/10", "--min-confidence", "1/4"]


def baskets(count=240, seed=1):
    """By id. Each holds `z`, which no pattern names, so that none is emptied."""
    draw = random.Random(seed)
    return {n: [*draw.sample("abcdefg", draw.randint(2, 4)), "z"] for n in range(count)}


def part(data, start, stop):
    return {id: items for id, items in data.items() if start <= id < stop}


def load(workspace, folder, data, with_ids=False, name="shop", spell=str):
    lines = [",".join(items) for items in data.values()]
    if with_ids:
        lines = [
            "id,item",
            *(f"{spell(id)},{item}" for id, items in data.items() for item in items),
        ]
    (folder / "in.csv").write_text("\n".join(lines) + "\n")
    layout = {"basket": "id", "item": "item"} if with_ids else {"layout": "baskets"}
    return workspace.load(folder / "in.csv", name, **layout)


def merged(*files):
    pool = defaultdict(set)
    for file in files:
        for id, items in file.items():
            pool[id] |= items
    return dict(pool)


def exposed(*files, patterns=HIDE):
    pool = list(merged(*files).values())
    return oracle.score(pool, pool, patterns, "1/10", "1/4")["exposed"]
