"""Sentences about the releases that were sent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ppdm_sql.hiding.bounds import Evidence
from ppdm_sql.hiding.constraints import Constraint, count_all
from ppdm_sql.mining.evidence import EVIDENT
from ppdm_sql.model.feedback import counted
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.options.hiding import THRESHOLDS
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.series.sent import Recorded
from ppdm_sql.series.sent_files import SentFiles

MOST_NAMED = 3


def given_away(
    files: SentFiles,
    secrets: Sequence[Constraint],
    layout: Layout,
    in_views: Mapping[str, Sequence[Pattern]] | None = None,
) -> dict[Pattern, str]:
    """The secrets that what was sent gives away, each with the first place that does."""
    checks = {
        "can be mined from": [
            Constraint.below(one.population, one.pattern, one.stated, one.stated)
            for one in secrets
            if one.stated
        ],
        "is evident in": [
            replace(one, bounds=(Evidence(EVIDENT),)) for one in secrets if one.bound(Evidence)
        ],
    }
    merged = {"the sent files merged": files.sent} if len(files.each) > 1 else {}
    shown: dict[str, Sequence[Pattern]] = {}
    for name, facts in (files.each | merged).items():
        for symptom, constraints in checks.items():
            counts = count_all(constraints, facts, files.vocabulary, layout=layout)
            shown[f"{symptom} {name}"] = [one.pattern for one in counts if not one.holds]
    for view, patterns in (in_views or {}).items():
        shown[f"is evident in one view of the sent files ({view})"] = patterns
    first: dict[Pattern, str] = {}
    for place, patterns in shown.items():
        first |= {pattern: place for pattern in patterns if pattern not in first}
    return first


def beyond_recall(shown: Mapping[Pattern, str]) -> Iterator[str]:
    for place in dict.fromkeys(shown.values()):
        patterns = [str(pattern) for pattern in shown if shown[pattern] == place]
        yield f"Already sent, and cannot be taken back: {_few(patterns, 'pattern', '; ')} {place}."


def lowered(patterns: Sequence[str], depth: str) -> str:
    lost = "erased" if depth == THRESHOLDS else "held under the earlier thresholds"
    return (
        f"Named again at --depth {depth}, and no longer {lost} in new baskets: "
        f"{_few(patterns, 'pattern', '; ')}."
    )


def names(sent: Sequence[Recorded]) -> str:
    return _few([one.record.name for one in sent], "release", ", ")


def _few(names: Sequence[str], noun: str, separator: str) -> str:
    more = (
        f" and {counted(len(names) - MOST_NAMED, f'more {noun}')}"
        if len(names) > MOST_NAMED
        else ""
    )
    return separator.join(names[:MOST_NAMED]) + more
