"""Anonymity recounted on a file, from nothing but its cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ppdm_sql.model.feedback import counted
from ppdm_sql.model.findings import Finding
from ppdm_sql.tables.arrays import Bools, Floats, totals
from ppdm_sql.tables.census import Census
from ppdm_sql.tables.demands import Demands
from ppdm_sql.tables.domains import Domain
from ppdm_sql.tables.hierarchies import ANY, Hierarchy


def unit(census: Census) -> str:
    return "basket" if census.rows.schema.layout == "long" else "row"


def smallest_class(census: Census) -> int | None:
    return int(totals(census.classes, census.weights).min()) if census.size else None


def audit(
    census: Census,
    original: Census | None,
    demands: Demands,
    hierarchies: Sequence[Hierarchy | None],
) -> Finding:
    """`fields` are the entries of `anonymity` in the summary."""
    classes, weights = census.classes, census.weights
    profiles, sizes = np.arange(len(weights)), totals(classes, weights)
    suppressed = totals(classes, _suppressed(census, hierarchies)) > 0
    shown = ~suppressed
    losses = _column_losses(census, original, hierarchies)
    fields: dict[str, Any] = {
        "k": demands.k,
        "unit": unit(census),
        "classes": int(shown.sum()),
        "smallest_class": int(sizes[shown].min()) if shown.any() else None,
        "suppressed": int(sizes[suppressed].sum()),
        "class_sizes": np.column_stack(np.unique(sizes[shown], return_counts=True)).tolist(),
        "loss": round(sum(losses.values()) / len(losses), 6) if losses else None,
        "column_loss": losses,
        "risk_before": _risk(original) if original else None,
        "risk_after": _risk(census),
        "sensitive": {},
    }
    failures = [(sizes < demands.k, f"fewer than {counted(demands.k, unit(census))} (--k)")]
    for column in demands.sensitive if shown.any() else ():
        diversity = column.diversity(classes, profiles)
        distance = column.distance(classes, profiles, weights)
        fields["sensitive"][column.name] = {
            "l_diversity": int(diversity[shown].min()),
            "t_closeness": float(distance[shown].max()),
        }
        if (least := demands.l_diversity) is not None:
            lack = f"fewer than {least} values of {column.name!r} (--l-diversity)"
            failures.append((diversity < least, lack))
        if demands.t_closeness is not None:
            most = float(demands.t_closeness)
            lack = f"{column.name!r} further than {most:g} from the table's (--t-closeness)"
            failures.append((distance > most, lack))
    faults = [
        f"{_classes(int((failing & shown).sum()))} {lack}, such as "
        f"{_describe(census, int(np.argmax(failing & shown)))}."
        for failing, lack in failures
        if (failing & shown).any()
    ]
    notes = _notes(fields) + [
        f"The suppressed {unit(census)}s have {lack}: someone who can rule out every class "
        "learns what they hold."
        for failing, lack in failures
        if (failing & suppressed).any()
    ]
    return Finding(tuple(faults), fields, tuple(notes))


def _classes(count: int) -> str:
    return "1 class has" if count == 1 else f"{count:,} classes have"


def _describe(census: Census, which: int) -> str:
    profile = int(np.argmax(census.classes == which))
    return ", ".join(
        f"{domain.name}={(domain.spellings[spelled[profile]] or '').strip() or '(empty)'}"
        for domain, spelled in zip(census.quasi, census.spelled, strict=True)
    )


def _says_nothing(spelling: str | None, hierarchy: Hierarchy | None) -> bool:
    text = (spelling or "").strip()
    return bool(text and not text.strip(ANY)) or (hierarchy is not None and text == hierarchy.root)


def _suppressed(census: Census, hierarchies: Sequence[Hierarchy | None]) -> Bools:
    suppressed = np.ones(len(census.weights), bool)
    for domain, spelled, hierarchy in zip(census.quasi, census.spelled, hierarchies, strict=True):
        suppressed &= np.array([_says_nothing(s, hierarchy) for s in domain.spellings], bool)[
            spelled
        ]
    return suppressed


def _risk(census: Census) -> dict[str, float] | None:
    """The chance of picking the right row for someone who is known to be in the table."""
    if not (smallest := smallest_class(census)):
        return None
    return {"highest": 1 / smallest, "mean": (int(census.classes.max()) + 1) / census.size}


def _column_losses(
    census: Census, original: Census | None, hierarchies: Sequence[Hierarchy | None]
) -> dict[str, float] | None:
    """The mean loss of a cell in each quasi column, if every label's meaning is known."""
    if not census.size:
        return None
    found = {}
    for n, (domain, hierarchy) in enumerate(zip(census.quasi, hierarchies, strict=True)):
        if hierarchy is None or (losses := _label_losses(domain, hierarchy)) is None:
            return None
        loss = float((losses[census.spelled[n]] * census.weights).sum()) / census.size
        if original and domain.missing:
            blank_before = original.quasi[n].missing
            share = blank_before.count / original.size if blank_before else 0
            loss += max(0.0, domain.missing.count / census.size - share)
        found[domain.name] = round(loss, 6)
    return found


def _label_losses(domain: Domain, hierarchy: Hierarchy) -> Floats | None:
    extents = [
        hierarchy.size if _says_nothing(value.text, hierarchy) else hierarchy.extent(value.text)
        for value in domain.values
    ]
    return None if None in extents else hierarchy.loss(np.array([*extents, 1]))[domain.codes]


def _notes(fields: dict[str, Any]) -> list[str]:
    noun, count = fields["unit"], fields["classes"]
    notes = [
        f"Anonymity: {count:,} {'class' if count == 1 else 'classes'}, the smallest of "
        f"{counted(fields['smallest_class'], noun)} (k = {fields['k']})"
        if count
        else "Anonymity: no class is left"
    ]
    notes[0] += f"; {counted(fields['suppressed'], noun)} suppressed"
    notes[0] += "." if fields["loss"] is None else f"; cell loss {fields['loss']:.4f}."
    risks = [
        f"highest {risk['highest']:.1%} and mean {risk['mean']:.1%} {when}"
        for risk, when in ((fields["risk_before"], "before"), (fields["risk_after"], "in the file"))
        if risk
    ]
    notes += [f"Re-identification risk: {'; '.join(risks)}."] if risks else []
    return notes + [
        f"Sensitive column {name!r}: at least {counted(found['l_diversity'], 'value')} in each "
        f"class, at a distance of at most {found['t_closeness']:.3f} from the whole table."
        for name, found in fields["sensitive"].items()
    ]
