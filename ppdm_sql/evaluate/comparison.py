"""Methods side by side on one policy. Each makes a release that is checked and then dropped."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product
from time import perf_counter
from typing import Any

from ppdm_sql.hiding.methods import METHODS, Method, find_method
from ppdm_sql.hiding.request import Request
from ppdm_sql.mining.itemsets import mine
from ppdm_sql.model.errors import InputError, PpdmError
from ppdm_sql.model.feedback import progress
from ppdm_sql.model.options import Policy, flag
from ppdm_sql.model.options.hiding import THRESHOLDS
from ppdm_sql.release import delivery, pipeline
from ppdm_sql.store.datasets import Content, DatasetRecord, known_items

COLUMNS = {
    "method": "VARCHAR",
    "min_support": "DOUBLE",
    "min_count": "BIGINT",
    "min_confidence": "DOUBLE",
    "exposed": "BIGINT",
    "exposed_percent": "DOUBLE",
    "lost": "BIGINT",
    "lost_percent": "DOUBLE",
    "ghost": "BIGINT",
    "ghost_percent": "DOUBLE",
    "items_changed": "BIGINT",
    "baskets_added": "BIGINT",
    "seconds": "DOUBLE",
    "reason": "VARCHAR",
}
_SWEPT = ("min_support", "min_count", "min_confidence")
_UNRECORDED = {"name": None, "series": None, "independent": True, "dry_run": True}

Record = dict[str, Any]


def sweep(given: Mapping[str, Any]) -> tuple[list[Policy], list[Method]]:
    """A policy for each combination of the listed thresholds, and the methods that are named."""
    fixed = {"margin": 0, "depth": THRESHOLDS, **given, **_UNRECORDED, "method": None}
    lists = [_listed(given, name) or [None] for name in _SWEPT]
    policies = [Policy.parse(fixed | dict(zip(_SWEPT, v, strict=True))) for v in product(*lists)]
    if not policies[0].secrets.is_set:
        raise InputError(
            "Say what the methods are to hide: --hide 'a, b => c', --hide-file, --hide-item, "
            "--hide-where or --hide-all."
        )
    policies[0].frequency.thresholds()
    methods = dict.fromkeys(find_method(str(name)) for name in _listed(given, "method"))
    if policies[0].planning.time_limit and not any(method.takes_time_limit for method in methods):
        timed = " or ".join(name for name, method in METHODS.items() if method.takes_time_limit)
        raise InputError(f"--time-limit limits {timed}. Add that to --method, or leave it out.")
    return list({policy.frequency: policy for policy in policies}.values()), list(methods)


def compare(dataset: DatasetRecord, content: Content, given: Mapping[str, Any]) -> list[Record]:
    """A record with the keys of `COLUMNS` for each setting of the thresholds and each method."""
    policies, named = sweep(given)
    known = known_items(content.star, dataset.name)
    records = []
    for policy in policies:
        request = Request.read(
            policy.secrets, policy.frequency, replace(policy.planning, time_limit=None), known
        )
        methods = named or _suitable(request, content)
        records += _contest(dataset, content, policy, request, methods)
    return records


def _listed(given: Mapping[str, Any], name: str) -> list[Any]:
    """The values of an option that takes one, a list, or text with commas."""
    if (value := given.get(name)) is None:
        return []
    parts = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    values = [v for part in parts for v in (part.split(",") if isinstance(part, str) else [part])]
    if not values:
        raise InputError(f"{flag(name)} needs at least one value.")
    return values


def _suitable(request: Request, content: Content) -> list[Method]:
    """All but the slow ones, and those that only add items where that cannot help."""
    can_add = (
        request.thresholds.confidence is not None
        and all(pattern.is_rule for pattern in request.named)
        and request.planning.hide_by != "support"
        and content.source.schema.layout.can_add_items
    )
    return [
        m for m in METHODS.values() if not m.takes_time_limit and (can_add or not m.only_adds_items)
    ]


def _contest(
    dataset: DatasetRecord,
    content: Content,
    policy: Policy,
    request: Request,
    methods: list[Method],
) -> list[Record]:
    """The records for one setting of the thresholds."""
    facts, frequency = content.star.facts, policy.frequency
    # Mining that every method needs is done before any clock runs. What one method mines beyond
    # it is forgotten, so that the next pays for its own.
    request.select(facts, content.star.vocabulary, content.star.rows.schema.layout)
    if policy.scope.side_effects:
        min_count = request.thresholds.min_count(facts.baskets)
        _ = mine(facts, min_count, frequency.max_itemsets, frequency.max_length).subsets
    shared = dict(facts.mined)
    stated = {name: getattr(frequency, name) for name in _SWEPT}
    blank = dict.fromkeys(COLUMNS) | {
        name: float(value) if isinstance(value, Fraction) else value
        for name, value in stated.items()
    }
    records, faults = [], []
    for done, method in enumerate(methods):
        progress(f"Trying {method.name}", done, len(methods))
        try:
            limit = policy.planning.time_limit if method.takes_time_limit else None
            planning = replace(policy.planning, method=method.name, time_limit=limit)
            figures = _try(dataset, content, replace(policy, planning=planning))
        except PpdmError as fault:
            faults.append(fault)
            figures = {"reason": str(fault)}
        records.append(blank | {"method": method.name} | figures)
        facts.mined.clear()
        facts.mined.update(shared)
    # Input that no method can use is at fault itself.
    if len(faults) == len(methods) and all(isinstance(fault, InputError) for fault in faults):
        raise faults[0]
    return records


def _try(dataset: DatasetRecord, content: Content, policy: Policy) -> Record:
    """The clock covers planning and editing: not imports, nor the check that all methods get."""
    find_method(policy.planning.method).load()
    start = perf_counter()
    candidate = pipeline.plan(dataset, content, policy)
    seconds = perf_counter() - start
    summary = delivery.rehearse(candidate)
    kind = "itemsets" if policy.frequency.min_confidence is None else "rules"
    lost, ghost, before = (summary[n] for n in (f"lost_{kind}", f"ghost_{kind}", f"{kind}_before"))
    return {
        "exposed": summary["exposed"],
        "exposed_percent": _percent(summary["exposed"], len(summary["patterns"])),
        "lost": lost,
        "lost_percent": _percent(lost, before),
        "ghost": ghost,
        "ghost_percent": _percent(ghost, before),
        "items_changed": sum(summary[n] for n in ("items_removed", "items_added", "lines_moved")),
        "baskets_added": summary["baskets_added"],
        "seconds": round(seconds, 2),
    }


def _percent(part: int | None, whole: int) -> float | None:
    if part is None or (part and not whole):
        return None
    return round(100 * part / (whole or 1), 2)
