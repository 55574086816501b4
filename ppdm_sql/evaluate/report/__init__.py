"""Pages that open offline: a release's report, the note for its recipient, and a comparison."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ppdm_sql.disguise.treatments import find_treatment
from ppdm_sql.evaluate.report import plots
from ppdm_sql.evaluate.report.evidence import Evidence
from ppdm_sql.mining.evidence import EVIDENT
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import LAYOUTS
from ppdm_sql.model.options import Anonymity, flag
from ppdm_sql.release.summary import amount, edited_lines, percent, units
from ppdm_sql.store.releases import ReleaseRecord

_PAGES = Environment(
    loader=PackageLoader(__name__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_PAGES.filters |= {"percent": percent, "number": "{:,}".format, "score": "{:z.1f}".format}
_PAGES.filters |= {"amount": amount}
_SHARES = "min_support", "min_confidence", "margin", "max_suppressed", "sample"


def release_page(
    record: ReleaseRecord,
    evidence: Evidence,
    exports: Sequence[Mapping[str, Any]],
    loaded_with: Mapping[str, Any],
) -> str:
    summary, options = record.summary, {**loaded_with, **record.policy}
    figures = {
        "secrets": plots.secrets(summary),
        "patterns": plots.patterns(summary),
        "rules": plots.rules(summary, evidence),
        "graph": plots.neighbourhoods(evidence),
        "items": plots.items(summary, evidence),
        "classes": plots.classes(summary),
    }
    return _PAGES.get_template("release.html").render(
        record=record,
        summary=summary,
        evidence=evidence,
        figures=figures,
        evident=EVIDENT,
        units=units(summary),
        exports=exports,
        edited=edited_lines(summary),
        columns=_released_columns(record),
        policy={flag(name): _spelled(name, value) for name, value in options.items()},
    )


def _released_columns(record: ReleaseRecord) -> dict[str, str]:
    """Each column that leaves, and what its reader should know of it."""
    sheet, options = record.released_sheet, Anonymity.recorded(record.policy)
    noise = record.summary.get("noise") or ()
    roles = {
        "the basket's id": sheet["basket"],
        "items": () if LAYOUTS[sheet["layout"]].one_value_per_column else sheet["items"],
        "pseudonyms": record.policy.get("pseudonymize", ()),
        "quasi-identifier": options.quasi,
        "sensitive": options.sensitive,
        "with noise": [column for one in noise for column in one["columns"]],
    }
    return {
        name: ", ".join(role for role, names in roles.items() if fold(name) in map(fold, names))
        for name in sheet["columns"]
    }


def _spelled(option: str, value: Any) -> str:
    """A recorded option's value, much as it is typed."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        parts = ("=".join(one) if isinstance(one, list | tuple) else str(one) for one in value)
        return ("; " if option in ("hide", "protect") else ", ").join(parts)
    return f"{float(100 * Fraction(value)):g}%" if option in _SHARES else str(value)


def public_page(record: ReleaseRecord) -> str:
    """The template is given only what the released file shows anyway, and the kinds of change."""
    summary, options = record.summary, Anonymity.recorded(record.policy)
    treatment = find_treatment(summary["treatment"])
    return _PAGES.get_template("public.html").render(
        made=record.created_at.date(),
        columns=record.released_sheet["columns"],
        edited=bool(summary["patterns"]) or record.policy.get("outsource"),
        only_removes=treatment.only_removes
        and not (summary["items_added"] or summary["baskets_added"])
        and not record.policy.get("outsource"),
        # Exchanges that broke a class are no longer counted as moves.
        moved=summary.get("lines_moved") or (options.k and treatment.moves_lines),
        keeps_totals=not any(summary[n] for n in ("items_removed", "items_added", "baskets_added")),
        totals_by=summary.get("totals_by"),
        is_table=units(summary)[0] == "row",
        options=options,
        people=summary.get("anonymity"),
        noisy=[column for one in summary.get("noise") or () for column in one["columns"]],
        pseudonymized=summary.get("pseudonymized"),
        caps=summary.get("caps", ()),
    )


def comparison_page(records: Sequence[Mapping[str, Any]]) -> str:
    columns = [name for name in records[0] if any(row[name] is not None for row in records)]
    return _PAGES.get_template("comparison.html").render(
        records=records, columns=columns, figure=plots.methods(records)
    )
