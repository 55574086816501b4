"""What a report shows beyond the summary, counted from the release and its data set."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.mining.itemsets import mine
from ppdm_sql.mining.listing import Listing
from ppdm_sql.mining.rules import derive_rules
from ppdm_sql.model.options import Frequency
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.release.losses import severity
from ppdm_sql.store import releases
from ppdm_sql.store.star import Star

MOST_LISTED = 20_000
_PANELS, _NEIGHBOURS, _ITEMS = 6, 9, 15


class Found(NamedTuple):
    pattern: Pattern
    fate: str
    baskets: int
    confidence: float | None


@dataclass(frozen=True)
class Evidence:
    harmed: list[Found]
    """The commonest lost and ghost patterns."""
    points: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    """The distinct (support, confidence) of the kept, lost and ghost rules."""
    neighbourhoods: list[list[Found]] = field(default_factory=list)
    """A hidden rule, and then the rules that share most items with it."""
    items: list[tuple[str, int, int]] = field(default_factory=list)
    """(label, count before, count after) of the items that changed most."""


def gather(
    engine: LocalEngine, record: releases.ReleaseRecord, stars: tuple[Star, Star] | None
) -> Evidence:
    """`stars` are the data set and the release, unless their rows stayed on a server."""
    summary = record.summary
    harm = releases.secret_table(engine, record, "side_effects")
    by_rules = summary["rules_before"] is not None
    listed = engine.rows(
        "evaluate/report/evidence:harmed", harm=harm, rules=by_rules, most=MOST_LISTED
    )
    harmed = [_found(*row) for row in listed]
    if stars is None:
        return Evidence(harmed)
    items = _items(*stars) if summary["patterns"] else []
    if not by_rules:
        return Evidence(harmed, items=items)
    rules = engine.make("evaluate/report/evidence:fates", harm=harm, mined=_rules(stars[1], record))
    points: dict[str, list[tuple[float, float]]] = {}
    for fate, count, confidence in engine.rows("evaluate/report/evidence:points", rules=rules):
        baskets = summary["baskets_before" if fate == "lost" else "baskets"]
        points.setdefault(fate, []).append((count / baskets, confidence))
    hidden = [pattern for pattern in summary["patterns"] if pattern["antecedent"]]
    hidden.sort(key=lambda pattern: -pattern["before"]["count"])
    neighbourhoods = []
    for one in hidden[:_PANELS]:
        sides, before = (one["antecedent"], one["consequent"]), one["before"]
        near = engine.rows(
            "evaluate/report/evidence:neighbours",
            rules=rules,
            items=sides[0] + sides[1],
            most=_NEIGHBOURS,
        )
        centre = _found(*sides, "hidden", before["count"], before["confidence"])
        neighbourhoods.append([centre, *(_found(*row) for row in near)])
    return Evidence(harmed, points, neighbourhoods, items)


def _found(left: list[str], right: list[str], fate: str, count: int, confidence: float) -> Found:
    return Found(Pattern(tuple(left), tuple(right)), fate, count, confidence)


def _rules(released: Star, record: releases.ReleaseRecord) -> Table:
    frequency = Frequency.parse(record.policy)
    thresholds, facts = frequency.thresholds(), released.facts
    itemsets = mine(
        facts, thresholds.min_count(facts.baskets), frequency.max_itemsets, frequency.max_length
    )
    rules = derive_rules(itemsets, thresholds, frequency.max_rules)
    return Listing(itemsets, released.vocabulary).measured(rules)


def _items(original: Star, released: Star) -> list[tuple[str, int, int]]:
    before, after = (
        star.engine.mapping("mining/itemsets:item_counts", lines=star.facts.table, min_count=1)
        for star in (original, released)
    )
    counts = [(original.vocabulary.label(k), n, after.get(k, 0)) for k, n in before.items()]
    changed = [row for row in counts if row[1] != row[2]]
    changed.sort()
    return sorted(changed, key=lambda row: severity(row[2] - row[1], row[1]), reverse=True)[:_ITEMS]
