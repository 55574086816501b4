"""What a report shows beyond the summary, counted from the release and its data set."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ppdm_sql.engine import LocalEngine
from ppdm_sql.mining.itemsets import mine
from ppdm_sql.mining.listing import Listing
from ppdm_sql.mining.rules import derive_rules
from ppdm_sql.model.options import Frequency
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.release.losses import severity
from ppdm_sql.store import releases, results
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
    engine: LocalEngine,
    record: releases.ReleaseRecord,
    original: Star | None,
    released: Callable[[], Star],
) -> Evidence:
    """There is no `original` if its rows stayed on a server."""
    summary = record.summary
    harm = releases.secret_table(engine, record, "side_effects")
    by_rules = summary["rules_before"] is not None
    listed = engine.rows(
        "evaluate/report/evidence:harmed", harm=harm, rules=by_rules, most=MOST_LISTED
    )
    harmed = [_found(*row) for row in listed]
    if original is None:
        return Evidence(harmed)
    items = _items(original, record) if summary["patterns"] else []
    if not by_rules:
        return Evidence(harmed, items=items)
    mined = results.rules_made_by(engine, record.name, record.id) or _mined(released(), record)
    itemsets = mined.itemsets.store()
    kept = engine.make(
        "evaluate/report/evidence:kept", harm=harm, itemsets=itemsets, rules=mined.rules
    )
    rules = {"harm": harm, "kept": kept, "itemsets": itemsets}
    points: dict[str, list[tuple[float, float]]] = {}
    for fate, count, confidence in engine.rows("evaluate/report/evidence:points", **rules):
        baskets = summary["baskets_before" if fate == "lost" else "baskets"]
        points.setdefault(fate, []).append((count / baskets, confidence))
    hidden = [pattern for pattern in summary["patterns"] if pattern["antecedent"]]
    hidden.sort(key=lambda pattern: -pattern["before"]["count"])
    neighbourhoods = []
    for one in hidden[:_PANELS]:
        sides, before = (one["antecedent"], one["consequent"]), one["before"]
        near = engine.rows(
            "evaluate/report/evidence:neighbours",
            items=sides[0] + sides[1],
            most=_NEIGHBOURS,
            **rules,
        )
        centre = _found(*sides, "hidden", before["count"], before["confidence"])
        neighbourhoods.append([centre, *(_found(*row) for row in near)])
    return Evidence(harmed, points, neighbourhoods, items)


def _found(left: list[str], right: list[str], fate: str, count: int, confidence: float) -> Found:
    return Found(Pattern(tuple(left), tuple(right)), fate, count, confidence)


def _mined(released: Star, record: releases.ReleaseRecord) -> results.Mining:
    frequency = Frequency.parse(record.policy)
    thresholds, facts = frequency.thresholds(), released.facts
    itemsets = mine(
        facts, thresholds.min_count(facts.baskets), frequency.max_itemsets, frequency.max_length
    )
    rules = derive_rules(itemsets, thresholds, frequency.max_rules)
    return Listing(itemsets, released.vocabulary).numbered(rules)


def _items(original: Star, record: releases.ReleaseRecord) -> list[tuple[str, int, int]]:
    engine, local = original.engine, original.engine.local
    before = engine.mapping("mining/itemsets:item_counts", lines=original.facts.table, min_count=1)
    edits = releases.secret_table(local, record, "edits")
    changed = [
        (label, lines, lines + change)
        for label, change in local.rows("evaluate/report/evidence:item_changes", edits=edits)
        if (lines := before.get(original.vocabulary.find(label)))
    ]
    changed.sort()
    return sorted(changed, key=lambda row: severity(row[2] - row[1], row[1]), reverse=True)[:_ITEMS]
