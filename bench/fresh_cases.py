#!/usr/bin/env python3
"""Draw random hiding cases, so that the planner is measured on patterns that nobody tuned it to.

    fresh_cases.py DATA_FOLDER OUT_FOLDER [--seed N] [--only TEXT] [--peer METHOD]

Writes a pattern file for each case, and a `cases.csv` with the thresholds and with what the peer
method breaks and removes. Prints the default planner's figures beside the peer's.
"""

import argparse
import csv
import random
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import Any

import ppdm_sql
from ppdm_sql.model.patterns import Pattern

# Each basket file with the supports and the confidences to draw from.
SETTINGS = {
    "groceries.csv": (("0.003", "0.005", "0.01"), ("0.1", "0.2", "0.3")),
    "retail.dat": (("0.001", "0.002"), ("0.2", "0.4")),
    "bms1.csv": (("0.0015", "0.002"), ("0.2", "0.3")),
    "bms2.dat": (("0.003", "0.004"), ("0.3", "0.4")),
    "kosarak_partial.dat": (("0.004", "0.006"), ("0.3", "0.5")),
    "T10I4D100K.dat": (("0.003", "0.005"), ("0.4", "0.6")),
    "mushroom.dat": (("0.35", "0.45"), ("0.7", "0.8")),
    "chess.dat": (("0.88", "0.92"), ("0.9", "0.95")),
    "accidents_partial.dat": (("0.65", "0.75"), ("0.8", "0.9")),
    "connect.dat.gz": (("0.97", "0.98"), ("0.98", "0.99")),
}
SIZES = (5, 10, 20, 40)


def draw_patterns(data: Any, thresholds: dict[str, str], rng: random.Random) -> list[str]:
    if "min_confidence" in thresholds:
        rules = data.rules(**thresholds)
        sides = list(zip(rules["antecedent"], rules["consequent"], strict=True))
    else:
        sides = [((), items) for items in data.itemsets(**thresholds)["items"] if len(items) > 1]
    pool = sorted(str(Pattern(tuple(left), tuple(right))) for left, right in sides)
    return sorted(rng.sample(pool, min(rng.choice(SIZES), 1 + len(pool) // 20)))


def cost(data: Any, kind: str, **options: Any) -> tuple[int, int]:
    """Side effects and items removed."""
    summary = data.release(margin=0, depth="thresholds", dry_run=True, **options).summary
    return summary[f"lost_{kind}"] + summary[f"ghost_{kind}"], summary["items_removed"]


def play(data: Any, source: Path, kind: str, args: argparse.Namespace) -> dict[str, Any]:
    rng = random.Random(f"{args.seed} {source.name} {kind}")
    supports, confidences = SETTINGS[source.name]
    thresholds = {"min_support": rng.choice(supports)}
    if kind == "rules":
        thresholds["min_confidence"] = rng.choice(confidences)
    patterns = draw_patterns(data, thresholds, rng)
    name = f"{source.name.partition('.')[0]}-{len(patterns)}-{kind}"
    (args.out / f"{name}.txt").write_text("\n".join(patterns) + "\n", encoding="utf-8")
    ours, removed = cost(data, kind, hide=patterns, **thresholds)
    theirs, peer_removed = cost(data, kind, hide=patterns, method=args.peer, **thresholds)
    lead = (theirs + 1) / (ours + 1)
    print(f"{name:32}{ours:8}{theirs:8}{lead:7.1f}{removed:9}{peer_removed:9}", flush=True)
    return {
        "case": name,
        "data": source.resolve(),
        "min_support": thresholds["min_support"],
        "min_confidence": thresholds.get("min_confidence", ""),
        "peer": args.peer,
        "peer_side_effects": theirs,
        "peer_fewest_removed": peer_removed,
        "lead": lead,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="")
    parser.add_argument("--peer", default="fhsar")
    args = parser.parse_args()
    sources = [args.data / name for name in SETTINGS if args.only in name]
    if not (sources := [source for source in sources if source.exists()]):
        parser.error(f"{args.data} has none of the files to draw from: {', '.join(SETTINGS)}")
    args.out.mkdir(parents=True, exist_ok=True)

    print(f"{'case':32}{'ours':>8}{'peer':>8}{'lead':>7}{'removed':>9}{'by peer':>9}")
    cases = []
    for source in sources:
        with TemporaryDirectory() as scratch, ppdm_sql.Workspace(Path(scratch, "w.duckdb")) as w:
            data = w.load(source, layout="baskets")
            cases += [play(data, source, kind, args) for kind in ("rules", "itemsets")]
    with (args.out / "cases.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(cases[0]))
        writer.writeheader()
        writer.writerows(cases)
    for kind in ("rules", "itemsets"):
        leads = [case["lead"] for case in cases if case["case"].endswith(kind)]
        print(f"{kind}: mean lead {geometric_mean(leads):.2f}, least {min(leads):.2f}")


if __name__ == "__main__":
    main()
