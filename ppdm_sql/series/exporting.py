"""Whether a release that was planned earlier is still safe to send."""

from collections.abc import Sequence
from dataclasses import replace

from ppdm_sql.hiding.bounds import Evidence
from ppdm_sql.hiding.constraints import Constraint, count_all
from ppdm_sql.hiding.populations import Population
from ppdm_sql.hiding.views import Views
from ppdm_sql.mining.evidence import EVIDENT
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import notice, progress
from ppdm_sql.series.erasing import Concessions, columns_across, views_over
from ppdm_sql.series.keying import Keying, require_keyed_alike
from ppdm_sql.series.matching import Placed
from ppdm_sql.series.merged import MergedReleases
from ppdm_sql.series.notes import MOST_NAMED, beyond_recall, given_away, names
from ppdm_sql.series.sent import Recorded, standing
from ppdm_sql.series.sent_files import sent_files
from ppdm_sql.store import datasets
from ppdm_sql.store.star import Facts


def require_safe_to_send(release: Recorded, sent: Sequence[Recorded]) -> None:
    """Refuse a recorded release that would undo those sent since it was planned."""
    record = release.record
    # What the release gave up of its forerunners' depth is no fault of it.
    own = set(release.secrets).difference(standing(sent))
    inherited = [_unplanned(secret) for secret in standing([*sent, release]) if secret not in own]
    if not (secrets := [*map(_unplanned, release.secrets), *inherited]):
        return
    require_keyed_alike(Keying.of(release), sent, [secret.pattern for secret in secrets])
    if any(one.dataset.remote for one in (release, *sent)):
        raise _stale(release, sent, "Rows on a server are not kept, so it cannot be checked now.")
    progress("Checking against what was sent")
    star = datasets.read(release.engine, release.dataset).star
    layout = star.rows.schema.layout
    vocabulary = star.vocabulary.extended((label, "item") for label in release.edit_labels)
    found = sent_files(release.dataset, star, vocabulary, sent)
    lines = release.engine.make(
        "editing/draft:edited_lines", lines=star.facts.table, edits=release.edits(vocabulary)
    )
    counted = count_all(
        inherited, Facts(lines, record.summary["baskets"]), vocabulary, layout=layout
    )
    per, totals_by = (record.policy.get(name, ()) for name in ("per", "totals_by"))
    views, concessions = (
        Views.of(star, record.source_sheet["columns"], per, totals_by),
        Concessions(layout),
    )
    concessions.is_strict = True
    for files in found:
        merged, facts = MergedReleases(files), files.merged_with(lines)
        concessions.sent_parts[merged] = files.sent
        populations: list[Population] = [merged]
        if files.is_likeliest and not all(secret.is_linear for secret in secrets):
            sources = [Placed.own(star, views.names), *files.sources]
            populations += views_over(columns_across(views), sources, merged, star.engine)
        for population in populations:
            constraints = population.constraints(secrets)
            counted += count_all(constraints, facts, files.vocabulary, layout=layout)
    faults = dict.fromkeys(
        one.constraint.fault for one in concessions.owed(counted) if not one.holds
    )
    if faults:
        raise _stale(release, sent, " ".join(list(faults)[:MOST_NAMED]))
    notice(f"Verified merged with {names(sent)}, sent before.")
    for line in beyond_recall(given_away(found[0], secrets, layout)):
        notice(line)


def _unplanned(secret: Constraint) -> Constraint:
    """Files that were not planned together need only not be evident, as for `verify`."""
    return replace(secret, bounds=(Evidence(EVIDENT),)) if secret.bound(Evidence) else secret


def _stale(release: Recorded, sent: Sequence[Recorded], reason: str) -> PolicyError:
    return PolicyError(
        f"{release.record.name} was not planned with all that has been sent by now: "
        f"{names(sent)}. {reason} Release {release.dataset.name} again."
    )
