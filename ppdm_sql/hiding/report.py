"""The summary's entry for each sensitive pattern."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any

from ppdm_sql.hiding.constraints import Constraint, Counted, count_all
from ppdm_sql.hiding.labels import identity
from ppdm_sql.mining.counts import Keys
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.store.star import Star

# A longer pattern has too many rules over its items to list; only single consequents are tried.
_ALL_RELATIVES_UP_TO = 8


def pattern_entries(
    secrets: Sequence[Counted], exposed: Collection[Pattern], original: Star | None, in_series: bool
) -> list[dict[str, Any]]:
    """From the whole file's counts. A pattern is described by the first of its constraints."""
    firsts: dict[object, Counted] = {}
    for one in secrets:
        firsts.setdefault(identity(one.pattern), one)
    if not (listed := list(firsts.values())):
        return []
    constraints, vocabulary = [one.constraint for one in listed], listed[0].vocabulary
    before = count_all(constraints, original.facts, vocabulary) if original else []
    relatives, failing = _relatives(listed, firsts), set(map(identity, exposed))
    entries = []
    for number, one in enumerate(listed):
        lowered = one.constraint.lowered
        entry = {
            "pattern": str(one.pattern),
            "antecedent": list(one.pattern.antecedent),
            "consequent": list(one.pattern.consequent),
            "exposed": identity(one.pattern) in failing,
            "before": before[number].measures() if before else None,
            "after": one.measures(),
            "below_count": lowered.min_count(one.baskets) if lowered else None,
            "below_confidence": float(lowered.confidence or 0) or None if lowered else None,
            "relatives": relatives.get(one.items, []),
        }
        entries.append(entry | ({"inherited": one.constraint.inherited} if in_series else {}))
    return entries


def _relatives(secrets: Sequence[Counted], hidden: Collection[object]) -> dict[Keys, list[str]]:
    """The other rules over a rule's items that can be mined at the stated thresholds."""
    rules: dict[Pattern, Constraint] = {}
    for one in secrets:
        labels, stated = sorted(one.pattern.items), one.constraint.stated
        if one.antecedent and stated and one.count >= stated.min_count(one.baskets):
            sizes = range(1, len(labels)) if len(labels) <= _ALL_RELATIVES_UP_TO else [1]
            for right in (side for size in sizes for side in combinations(labels, size)):
                rule = Pattern(tuple(x for x in labels if x not in right), right)
                if identity(rule) not in hidden and rule not in rules:
                    rules[rule] = Constraint.minable(one.constraint.population, rule, stated)
    found: dict[Keys, list[str]] = {}
    for relative in count_all(rules.values(), secrets[0].facts, secrets[0].vocabulary):
        if relative.holds:
            found.setdefault(relative.items, []).append(str(relative.pattern))
    return found
