"""The summary's entries for the sensitive patterns, and for the views that were checked."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import Any

from ppdm_sql.hiding.constraints import Constraint, Counted, count_all
from ppdm_sql.hiding.labels import identity
from ppdm_sql.hiding.populations import Population
from ppdm_sql.mining.counts import Keys
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.options.hiding import ASSOCIATION, FULL, THRESHOLDS
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.store.star import Facts, Star

# A longer pattern has too many rules over its items to list; only single consequents are tried.
_ALL_RELATIVES_UP_TO = 8
_MOST_WITH_EVIDENCE = 2_000
_NO_EVIDENCE = {"evidence": None, "lift_by_size": None}
_VIEW_FIELDS = "view", "evidence", "pattern", "slice"


def pattern_entries(
    secrets: Sequence[Counted],
    exposed: Collection[Pattern],
    original: Star | None,
    layout: Layout,
    in_series: bool,
) -> list[dict[str, Any]]:
    """From the whole file's counts. A pattern is described by the first of its constraints."""
    firsts: dict[object, Counted] = {}
    for one in secrets:
        firsts.setdefault(identity(one.pattern), one)
    if not (listed := list(firsts.values())):
        return []
    constraints, vocabulary = [one.constraint for one in listed], listed[0].vocabulary
    before = count_all(constraints, original.facts, vocabulary) if original else []
    erased = {identity(one.pattern) for one in secrets if not one.constraint.is_linear}
    # Evidence takes a pass over the baskets of each pattern's items.
    shown = sorted(listed, key=lambda one: identity(one.pattern) not in erased)[
        :_MOST_WITH_EVIDENCE
    ]
    was = _evidence(shown, original.facts, layout) if original else {}
    now = _evidence(shown, listed[0].facts, layout)
    relatives, failing = _relatives(listed, firsts), set(map(identity, exposed))
    entries = []
    for number, one in enumerate(listed):
        lowered = one.constraint.lowered
        entry = {
            "pattern": str(one.pattern),
            "antecedent": list(one.pattern.antecedent),
            "consequent": list(one.pattern.consequent),
            "exposed": identity(one.pattern) in failing,
            "depth": _depth(identity(one.pattern) in erased, bool(lowered)),
            "before": before[number].measures() | was.get(one.pattern, _NO_EVIDENCE)
            if before
            else None,
            "after": one.measures() | now.get(one.pattern, _NO_EVIDENCE),
            "below_count": lowered.min_count(one.baskets) if lowered else None,
            "below_confidence": float(lowered.confidence or 0) or None if lowered else None,
            "relatives": []
            if identity(one.pattern) in erased and len(one.items) == 2
            else relatives.get(one.items, []),
        }
        entries.append(entry | ({"inherited": one.constraint.inherited} if in_series else {}))
    return entries


def view_entries(counted: Mapping[Population, Sequence[Counted]]) -> list[dict[str, Any]]:
    """Each view that was checked, with the greatest evidence in it and where that is."""
    entries = []
    for population, secrets in counted.items():
        found = [
            (float(evidence), str(one.pattern), value if population.slices else None)
            for one in (secrets if population.name else ())
            for strata in one.strata
            for evidence, value in zip(strata.evidence, strata.values, strict=True)
        ]
        if population.name and secrets:
            worst = max(found, default=(None, None, None))
            entries.append(dict(zip(_VIEW_FIELDS, (population.name, *worst), strict=True)))
    return entries


def _depth(is_erased: bool, has_thresholds: bool) -> str:
    return (FULL if has_thresholds else ASSOCIATION) if is_erased else THRESHOLDS


def _evidence(
    secrets: Sequence[Counted], facts: Facts, layout: Layout
) -> dict[Pattern, dict[str, float | None]]:
    """An itemset's evidence is the greatest of one item against the rest."""
    constraints = [one.constraint for one in secrets if one.items[1:]]
    found: dict[Pattern, dict[str, float | None]] = {}
    for one in count_all(constraints, facts, secrets[0].vocabulary, layout=layout):
        strata = max(one.strata, key=lambda strata: strata.evidence[0])
        lift = float(strata.lift_by_size[0]) if one.antecedent else None
        found[one.pattern] = {"evidence": float(strata.evidence[0]), "lift_by_size": lift}
    return found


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
