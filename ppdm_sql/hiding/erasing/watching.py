"""Which patterns a plan watches: those over the edited items that are near the thresholds."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor, isqrt, log10

import numpy as np

from ppdm_sql.editing.draft import Draft
from ppdm_sql.hiding.erasing.harm import Rules, Watched
from ppdm_sql.hiding.problem.task import watched_itemsets
from ppdm_sql.mining.counts import Keys
from ppdm_sql.mining.itemsets import Itemsets, mine
from ppdm_sql.mining.rules import derive_rules
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Frequency
from ppdm_sql.store.star import Facts

# A pattern could become a ghost from this share of a threshold, or this many deviations below it.
_NEAR, _DEVIATIONS = Fraction(7, 10), 2
_MOST_NEAR_ITEMSETS = 300_000
_MOST_ITEMSETS, _MOST_RULES = 20_000, 60_000
_MOST_RULES_TO_DERIVE = 3_000_000
# Where rules are what counts, an itemset only tips the balance.
_ITEMSET_WEIGHT = 1 / 64

_LEAST_COUNT, _LEAST_SUPPORT, _CHOSEN_CONFIDENCE = 5, 0.001, Fraction(1, 5)
_MOST_CHOSEN_ITEMSETS, _MOST_CHOSEN_RULES = 50_000, 150_000


def choose_thresholds(facts: Facts, frequency: Frequency) -> Frequency:
    """What to watch if the owner has not said: the lowest support that gives a modest number of
    patterns. The search starts where two typical items would be frequent together by chance."""
    local, baskets = facts.engine.local, max(facts.baskets, 1)
    counts = facts.engine.view("mining/itemsets:item_counts", lines=facts.table, min_count=1)
    typical = facts.engine.value("hiding/erasing/watching:typical_count", counts=counts) / baskets
    support = min(1, max(_LEAST_SUPPORT, typical**2, _LEAST_COUNT / baskets))
    while True:
        # Rounded up to one digit, or two in dense data.
        unit = Fraction(10) ** floor(log10(support)) / (10 if support > 0.5 else 1)
        rounded = min(Fraction(1), ceil(round(support / unit, 6)) * unit)
        chosen = replace(
            frequency,
            min_support=rounded,
            min_confidence=frequency.min_confidence or _CHOSEN_CONFIDENCE,
        )
        with suppress(InputError):
            itemsets = watched_itemsets(facts, chosen, _MOST_CHOSEN_ITEMSETS).table
            if (
                local.value("hiding/erasing/watching:splits", itemsets=itemsets)
                <= _MOST_CHOSEN_RULES
            ):
                return chosen
        if rounded < 1:
            support = float(min(2 * rounded, (2 * rounded + 1) / 3))
        else:
            # Very many items are in every basket, and all their combinations are frequent.
            return replace(chosen, max_length=2)


def watch(
    draft: Draft,
    frequency: Frequency,
    keys: Collection[int],
    secrets: Sequence[Keys],
    *,
    adds: bool,
) -> Watched:
    """`keys` are the items whose counts may change. Unless a plan `adds`, none can rise."""
    local, thresholds = draft.local, frequency.thresholds()
    min_count = thresholds.min_count(draft.base.facts.baskets)
    original = _near_itemsets(draft, min_count, frequency, adds)
    present = original
    if draft.is_edited:
        present = original.recounted(draft.before, draft.after, draft.facts.baskets)
    near = local.make(
        "hiding/erasing/watching:near",
        itemsets=original.table,
        keys=local.put({"item": "INTEGER"}, zip(keys)),
        secrets=local.put({"items": "INTEGER[]"}, [(list(items),) for items in secrets]),
        min_count=min_count,
        most=_MOST_ITEMSETS,
    )
    has_rules = thresholds.confidence is not None
    weight = _ITEMSET_WEIGHT if has_rules else 1.0
    parts = [
        local.view(
            "hiding/erasing/watching:itemsets_as_rules",
            near=near,
            min_count=min_count,
            weight=weight,
        )
    ]
    if thresholds.confidence is not None:
        is_vast = (
            local.value("hiding/erasing/watching:splits", itemsets=original.table)
            > _MOST_RULES_TO_DERIVE
        )
        lowered = replace(thresholds, confidence=thresholds.confidence * _NEAR)
        top, bottom = thresholds.confidence_ratio()
        parts.append(
            local.view(
                "hiding/erasing/watching:near_rules",
                rules=derive_rules(original, lowered, 2**62, 1 if is_vast else None),
                near=near,
                min_count=min_count,
                top=top,
                bottom=bottom,
                most=_MOST_RULES,
            )
        )
    rules = local.make("hiding/erasing/watching:in_order", rules=local.union(parts))
    found = local.arrays(
        "hiding/erasing/watching:members",
        rules=rules,
        near=near,
        original=original.table,
        present=present.table,
    )
    is_first = found["position"] == 0
    numbers = found["itemset"][is_first]
    items = np.zeros((len(numbers), original.depth), np.int64)
    items[np.cumsum(is_first) - 1, found["position"]] = found["item"]
    listed = local.arrays("engine/base:everything", source=rules)
    whole, antecedent = (np.searchsorted(numbers, listed[side]) for side in ("whole", "antecedent"))
    return Watched(
        items,
        found["original"][is_first],
        found["present"][is_first],
        found["is_innocent"][is_first],
        Rules(whole, antecedent, listed["confidence"], listed["weight"]),
        min_count,
    )


def _near_itemsets(draft: Draft, min_count: int, frequency: Frequency, adds: bool) -> Itemsets:
    lowest = max(ceil(_NEAR * min_count), min_count - _DEVIATIONS * isqrt(min_count))
    if adds:
        with suppress(InputError):
            return mine(draft.base.facts, lowest, _MOST_NEAR_ITEMSETS, frequency.max_length)
    return watched_itemsets(draft.base.facts, frequency)
