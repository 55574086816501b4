"""Trust the file, not the plan: count again on what was written, and sum up the cost."""

from dataclasses import dataclass, replace
from typing import Any

from ppdm_sql.disguise import stages as disguise
from ppdm_sql.editing.draft import Draft
from ppdm_sql.editing.overlay import replaced_rows, written_rows
from ppdm_sql.formats.rows import ROW_COLUMNS, Rows
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.problem.task import watched_itemsets
from ppdm_sql.mining.itemsets import Itemsets
from ppdm_sql.mining.side_effects import Mined, SideEffects
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Policy
from ppdm_sql.release.criteria import Criteria
from ppdm_sql.release.losses import losses
from ppdm_sql.release.pipeline import Candidate
from ppdm_sql.release.summary import why_unchanged
from ppdm_sql.store.star import Star, uncounted_items

_EXAMPLES = 5
_COSTS = ("lost_rules", "ghost_rules", "rules_before", "lost_itemsets", "ghost_itemsets")
_EDITS = ("items_removed", "items_added", "lines_moved", "baskets_changed", "baskets_added")


@dataclass(frozen=True)
class Verdict:
    summary: dict[str, Any]
    side_effects: SideEffects | None


def verify_release(candidate: Candidate, written: Rows) -> Verdict:
    """Raise PolicyError unless the rows that were read back meet the whole policy."""
    progress("Verifying")
    policy, draft, hiding = candidate.policy, candidate.draft, candidate.hiding
    require_faithful(written.matches(candidate.released))
    if candidate.carried.reshapes or policy.disguise.pseudonymize:
        # The file equals the edited rows in its own columns, but rules may name the others, and
        # views and series go by the true ids.
        written = candidate.edited
    known, dimension = draft.base, draft.base.rows.dimension
    # So, unless they are encoded, only the overlay's rows differ from the base's.
    changed = None
    if not (hiding or policy.disguise.outsource or policy.disguise.pseudonymize):
        changed = draft.local.put(ROW_COLUMNS, [])
    elif candidate.released is candidate.edited or written is candidate.edited:
        changed = written_rows(candidate.overlay)
    as_read = in_clear = known.viewed_over(written.looked_up_in(dimension), changed)
    original = candidate.carried.star
    only_ciphered = policy.disguise.outsource and not candidate.criteria.all
    if only_ciphered:
        in_clear = original
    elif policy.disguise.outsource:
        decoded = disguise.decode(candidate.sections, written)
        in_clear = known.viewed_over(decoded.looked_up_in(dimension))
    finding = candidate.criteria.check(in_clear, original)
    patterns = hiding.patterns if hiding else []
    finding = Finding.merged(
        [finding, disguise.check(candidate.sections, as_read, policy, patterns)]
    )
    if hiding and patterns:
        finding = Finding.merged([finding, _idle_items(hiding)])
    if totals := candidate.terms.means.totals:
        finding = Finding.merged([finding, totals.check(*_edited_parts(candidate))])
    if finding.faults:
        raise PolicyError(f"The release failed its check: {' '.join(finding.faults[:_EXAMPLES])}")
    # Outsourcing is for data that the owner does not want to mine, and changes no true count.
    effects = None
    if not only_ciphered:
        effects = _side_effects(policy, candidate.criteria, original, in_clear, draft)
    dataset = candidate.dataset
    summary = {
        "dataset": dataset.name,
        "version": dataset.version,
        "method": policy.planning.method if hiding else None,
        "treatment": policy.disguise.treatment,
        **_summary(policy, finding, effects, in_clear),
        **_gross_edits(draft, finding),
        "lines_before": dataset.lines,
        "baskets_before": dataset.baskets,
        **_losses(candidate),
        "pseudonymized": list(policy.disguise.pseudonymize),
        **candidate.carried.summary(candidate.overlay),
    }
    summary["notes"] += candidate.terms.notes if draft.tally["items_removed"] else ()
    summary["thresholds_chosen"] = policy.frequency != candidate.terms.policy.frequency
    moved = draft.tally["lines_moved"]
    summary["customers_affected"] = candidate.terms.views.customers_affected(draft) if moved else {}
    is_idle = policy.secrets.is_set and not draft.is_edited
    summary["unchanged"] = why_unchanged(summary) if is_idle else None
    return Verdict(summary, effects)


def _edited_parts(candidate: Candidate) -> tuple[Star, Star]:
    """The rows that edits wrote, and those that they replaced. All others are as they were."""
    base, changed = candidate.draft.base, candidate.overlay
    if base.rows is not candidate.carried.source:
        return base.viewed_over(candidate.edited), candidate.carried.star
    written, replaced = written_rows(changed), replaced_rows(base.rows, changed)
    after, before = (base.rows.holding(table) for table in (base.engine.take(written), replaced))
    return replace(base, rows=after), replace(base, rows=before)


def verify_rows(
    policy: Policy, criteria: Criteria, released: Star, original: Star | None
) -> dict[str, Any]:
    """The summary of any data, whoever made it. `passed` says whether the policy holds."""
    progress("Verifying")
    finding = criteria.check(released, original)
    if criteria.hiding and released.strays:
        finding = Finding.merged([finding, _uncounted(criteria.hiding, released)])
    effects = _side_effects(policy, criteria, original, released) if original else None
    return _summary(policy, finding, effects, released)


def _idle_items(hiding: Hiding) -> Finding:
    hidden = {label for pattern in hiding.patterns for label in pattern.items}
    notes = (
        f"--hide-item {label} hid nothing: no rule with it can be mined at these thresholds."
        for label in hiding.request.items
        if label not in hidden
    )
    return Finding(notes=tuple(notes))


def _uncounted(hiding: Hiding, star: Star) -> Finding:
    """A recipient can give the rows that have no basket id to the baskets around them."""
    loose, request = uncounted_items(star), hiding.request
    at_risk = [str(p) for p in hiding.patterns if any(map(loose.find, p.items))]
    if loose.labels and (request.items or request.where or request.everything):
        at_risk.append("a sensitive pattern")
    faults = (
        f"Rows without a basket id could not be counted, and may hold {pattern}. Fill in the ids "
        "or remove the rows."
        for pattern in at_risk[:1]
    )
    return Finding(tuple(faults))


def require_faithful(reads_back: bool) -> None:
    if not reads_back:
        raise PolicyError(
            "The output does not read back as it was written, so it could not be restored. "
            "Choose a type that holds any text, such as .csv or .parquet."
        )


def _side_effects(
    policy: Policy, criteria: Criteria, original: Star, released: Star, draft: Draft | None = None
) -> SideEffects | None:
    frequency = policy.frequency
    if not (frequency.is_set and policy.scope.side_effects):
        return None
    thresholds = frequency.thresholds()
    before = watched_itemsets(original.facts, frequency)
    baskets = released.facts.baskets
    min_count = thresholds.min_count(baskets)
    progress("Counting side effects")
    if draft and draft.base is original and _can_only_shrink(draft, before, min_count):
        after = before.recounted(draft.before, draft.after, baskets, min_count)
    else:
        after = watched_itemsets(released.facts, frequency)
    return SideEffects(
        Mined.of(before, thresholds, frequency.max_rules),
        Mined.of(after, thresholds, frequency.max_rules),
        criteria.hiding.sensitive(released.vocabulary) if criteria.hiding else (),
        released.vocabulary,
        criteria.hiding.request.covered(released.vocabulary) if criteria.hiding else (),
    )


def _can_only_shrink(draft: Draft, before: Itemsets, min_count: int) -> bool:
    """Whether no new itemset can be frequent, so that the old ones need only be recounted."""
    grew = any(draft.tally[name] for name in ("items_added", "lines_moved", "baskets_added"))
    return not grew and min_count >= before.min_count


def _summary(
    policy: Policy, finding: Finding, effects: SideEffects | None, released: Star
) -> dict[str, Any]:
    frequency, baskets = policy.frequency, released.facts.baskets
    summary: dict[str, Any] = {
        "passed": not finding.faults,
        "exposed": 0,
        **dict.fromkeys((*_COSTS, "itemsets_before")),
        "layout": released.rows.schema.layout.name,
        "baskets": baskets,
        "min_support": _decimal(frequency.min_support),
        "min_count": frequency.thresholds().min_count(baskets) if frequency.is_set else None,
        "min_confidence": _decimal(frequency.min_confidence),
        "margin": _decimal(policy.secrets.margin or 0),
        "depth": None,
        "patterns": [],
        "views": [],
        **finding.fields,
        "faults": list(finding.faults),
        "notes": list(finding.notes),
    }
    if effects:
        summary |= effects.counts()
        summary |= effects.examples(_EXAMPLES)
    return summary


def _gross_edits(draft: Draft, finding: Finding) -> dict[str, int]:
    """The draft's edits, and the dummies that were written with them."""
    edits = {name: draft.tally[name] for name in _EDITS}
    if dummies := finding.fields.get("dummies"):
        edits["items_added"] += dummies["swaps"] + dummies["decoys"]
        edits["baskets_changed"] += dummies["decoy_baskets"]
    return edits


def _losses(candidate: Candidate) -> dict[str, Any]:
    """Where a row is a basket, only hiding costs lines."""
    draft, overlay = candidate.draft, candidate.overlay
    if draft.base.rows.schema.layout.row_is_basket and not draft.is_edited:
        overlay = draft.local.put(ROW_COLUMNS, [])
    return losses(draft.base, candidate.carried.source, overlay, _unrecoded(candidate))


def _unrecoded(candidate: Candidate) -> set[str]:
    """The columns that leave with values of their own kind, and so can be added up."""
    policy, carried = candidate.policy, candidate.carried
    recoded = set(map(fold, (*policy.anonymity.described, *policy.disguise.pseudonymize)))
    return {name for name in carried.columns if fold(name) not in recoded}


def _decimal(value: Any) -> float | None:
    return None if value is None else float(value)
