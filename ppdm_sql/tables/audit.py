"""Anonymity recounted on a file, from nothing but its cells."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ppdm_sql.model.feedback import counted
from ppdm_sql.model.findings import Finding
from ppdm_sql.tables import risk
from ppdm_sql.tables.accuracy import Basis, Reading, is_starred, record_weights, table_errors
from ppdm_sql.tables.arrays import Bools, totals
from ppdm_sql.tables.population import Population


def audit(now: Population, before: Population | None, bases: Mapping[str, Basis]) -> Finding:
    """`fields` are the entries of `anonymity` in the summary."""
    classes, demands, everyone = now.classes, now.demands, np.arange(now.size)
    sizes, suppressed = np.bincount(classes), _suppressed(now, bases)
    shown = ~suppressed
    fields: dict[str, Any] = {
        "k": demands.k,
        "unit": now.unit,
        "rows": now.rows.table.count(),
        "people": now.size,
        "method": now.options.anonymize,
        "classes": int(shown.sum()),
        "smallest_class": int(sizes[shown].min()) if shown.any() else None,
        "suppressed": int(sizes[suppressed].sum()),
        "class_sizes": np.column_stack(np.unique(sizes[shown], return_counts=True)).tolist(),
        **_accuracy(now, before, bases),
        "risk_before": risk.in_sample(before) if before else None,
        "risk_after": risk.in_sample(now),
        "sensitive": {
            column.name: {
                "l_diversity": int(column.diversity(classes, everyone)[shown].min()),
                "t_closeness": float(
                    column.distance(classes, everyone, np.ones_like(classes))[shown].max()
                ),
            }
            for column in (demands.sensitive if shown.any() else ())
        },
    }
    failures = risk.failures(now)
    faults = [
        f"{_classes(int((failing & shown).sum()))} {lack}, such as "
        f"{_describe(now, int(np.argmax(failing & shown)))}."
        for lack, failing in failures.items()
        if (failing & shown).any()
    ]
    notes = _notes(now, fields) + [
        f"Those who are suppressed have {lack}: someone who can rule out every class learns what "
        "they hold."
        for lack, failing in failures.items()
        if (failing & suppressed).any()
    ]
    return Finding(tuple(faults), fields, tuple(notes))


def _classes(count: int) -> str:
    return "1 class has" if count == 1 else f"{count:,} classes have"


def _describe(now: Population, which: int) -> str:
    record = int(now.census.leaders[np.argmax(now.classes == which)])
    return ", ".join(f"{column.name}={column.text(record) or '(empty)'}" for column in now.quasi)


def _suppressed(now: Population, bases: Mapping[str, Basis]) -> Bools:
    """By class: whether none of its quasi cells says anything."""
    silent = np.ones(len(now.census.owners), bool)
    for column in now.quasi:
        if silent.any():
            root = bases[column.name].hierarchy.root if column.name in bases else None
            texts = column.domain.texts
            silent &= np.array([is_starred(text) or text == root for text in texts], bool)[
                column.spelled
            ]
    return totals(now.classes[now.census.owners], ~silent) < 1


def _accuracy(
    now: Population, before: Population | None, bases: Mapping[str, Basis]
) -> dict[str, Any]:
    fields = dict.fromkeys(("loss", "column_loss", "distribution_error", "worst_table"))
    if not now.size:
        return fields
    before = before if before and before.size else None
    originals = before.census.columns if before else [None] * len(now.census.columns)
    readings = [
        Reading(column, bases.get(column.name), original)
        for column, original in zip(now.census.columns, originals, strict=True)
    ]
    weights, old_weights = (
        record_weights(now.census),
        record_weights(before.census) if before else None,
    )
    is_averaged = now.options.anonymize == "microaggregate"
    losses = {
        one.column.name: round(loss, 6)
        for one in readings[: len(now.quasi)]
        if (one.basis or is_averaged) and (loss := one.loss(weights, old_weights)) is not None
    }
    if len(losses) == len(now.quasi):
        fields |= {"loss": round(sum(losses.values()) / len(losses), 6), "column_loss": losses}
    if old_weights is not None and (fields["loss"] is not None or now.options.anonymize == "pad"):
        fields |= table_errors(readings, weights, old_weights)
    return fields


def _notes(now: Population, fields: dict[str, Any]) -> list[str]:
    count, who = fields["classes"], now.counted(now.size)
    if now.unit != "row":
        who += f" in {counted(fields['rows'], 'row')}"
    sizes = "no class is left"
    if count:
        sizes = f"{count:,} {'class' if count == 1 else 'classes'}, the smallest of "
        sizes += f"{now.counted(fields['smallest_class'])} (k = {fields['k']})"
    measure = "information" if fields["method"] == "microaggregate" else "cell"
    loss = "" if fields["loss"] is None else f"; {measure} loss {fields['loss']:.4f}"
    notes = [f"Anonymity of {who}: {sizes}; {fields['suppressed']:,} suppressed{loss}."]
    if errors := fields["distribution_error"]:
        listed = ", ".join(f"{name} {error:.1%}" for name, error in errors.items())
        notes.append(f"Error of each column's distribution: {listed}.")
    if worst := fields["worst_table"]:
        notes.append(
            f"Error of the worst two-way table, {' by '.join(worst['columns'])}: "
            f"{worst['error']:.1%}."
        )
    notes += risk.sentence("Re-identification risk", fields["risk_before"], fields["risk_after"])
    return notes + [
        f"Sensitive column {name!r}: at least {counted(found['l_diversity'], 'value')} in each "
        f"class, at a distance of at most {found['t_closeness']:.3f} from the whole table."
        for name, found in fields["sensitive"].items()
    ]
