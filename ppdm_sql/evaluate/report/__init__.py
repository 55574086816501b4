"""Pages that open offline: a release's report, the note for its recipient, and a comparison."""

from collections.abc import Mapping, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ppdm_sql.evaluate.report import plots
from ppdm_sql.evaluate.report.evidence import Evidence
from ppdm_sql.release.summary import percent
from ppdm_sql.store.releases import ReleaseRecord

_PAGES = Environment(
    loader=PackageLoader(__name__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_PAGES.filters |= {"percent": percent, "number": "{:,}".format}


def release_page(record: ReleaseRecord, evidence: Evidence) -> str:
    summary = record.summary
    figures = {
        "patterns": plots.patterns(summary),
        "rules": plots.rules(summary, evidence),
        "graph": plots.neighbourhoods(evidence),
        "items": plots.items(evidence),
        "classes": plots.classes(summary),
    }
    return _PAGES.get_template("release.html").render(
        record=record, summary=summary, evidence=evidence, figures=figures
    )


def public_page(record: ReleaseRecord) -> str:
    """The template is given only what the released file shows anyway, and the kinds of change."""
    summary = record.summary
    return _PAGES.get_template("public.html").render(
        made=record.created_at.date(),
        columns=record.released_sheet["columns"],
        edited=bool(summary["patterns"]) or record.policy.get("outsource"),
        only_removes=summary["treatment"] == "delete"
        and not (summary["items_added"] or summary["baskets_added"])
        and not record.policy.get("outsource"),
        k=(summary.get("anonymity") or {}).get("k"),
        noisy=bool(summary.get("noise")),
    )


def comparison_page(records: Sequence[Mapping[str, Any]]) -> str:
    columns = [name for name in records[0] if any(row[name] is not None for row in records)]
    return _PAGES.get_template("comparison.html").render(
        records=records, columns=columns, figure=plots.methods(records)
    )
