"""How well the company that a dummy keeps tells a swap from a decoy, on the public hiding cases.

Each figure is an AUC: the chance that a swap's dummy scores above a decoy's. 0.5 is a coin toss.
"""

import argparse
import csv
import tempfile
from collections import Counter, defaultdict
from math import log
from pathlib import Path
from statistics import mean

from sklearn.metrics import roc_auc_score

import ppdm_sql

TELLS = ("count", "length", "commonness", "top neighbour")


def company(shared, case, folder):
    """For one fresh release: which dummies are swaps, the baskets of each, and item supports."""
    out = folder / "release.csv"
    with ppdm_sql.Workspace(":memory:") as workspace:
        workspace.load(shared / "data" / case["data"]).release(
            hide_file=shared / "bench" / "cases" / f"{case['case']}.txt",
            min_support=case["min_support"],
            min_confidence=case["min_confidence"] or None,
            depth="thresholds",
            treatment="dummy",
            out=out,
            force=True,
        )
        table = workspace.sql("SELECT dummy, item IS NOT NULL AS is_swap FROM vault.dummies")
    is_swap, hosts = dict(zip(table["dummy"], table["is_swap"], strict=True)), defaultdict(list)
    with out.open(newline="", encoding="utf-8") as file:
        baskets = list(csv.reader(file))
    for basket in baskets:
        for dummy in is_swap.keys() & set(basket):
            hosts[dummy].append([item for item in basket if item not in is_swap])
    supports = Counter(item for basket in baskets for item in basket)
    return [is_swap[dummy] for dummy in hosts], list(hosts.values()), supports


def scores(baskets, supports):
    neighbours = Counter(item for basket in baskets for item in basket)
    return {
        "count": len(baskets),
        "length": mean(map(len, baskets)),
        "commonness": mean([log(supports[item]) for item in neighbours.elements()] or [0]),
        "top neighbour": max(neighbours.values(), default=0) / len(baskets),
    }


def measure(shared, case, folder):
    truth, hosts, supports = company(shared, case, folder)
    rows = [scores(baskets, supports) for baskets in hosts]
    return len(truth), {tell: roc_auc_score(truth, [row[tell] for row in rows]) for tell in TELLS}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the cases whose names hold one of these")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    options = parser.parse_args()
    with (options.shared / "bench" / "cases" / "cases.csv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file))
    print("| case | dummies |", " | ".join(TELLS), "|\n|---|" + "--:|" * (1 + len(TELLS)))
    for case in cases:
        if not options.words or any(word in case["case"] for word in options.words):
            with tempfile.TemporaryDirectory() as folder:
                dummies, found = measure(options.shared, case, Path(folder))
            cells = " | ".join(f"{found[tell]:.2f}" for tell in TELLS)
            print(f"| {case['case']} | {dummies} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
