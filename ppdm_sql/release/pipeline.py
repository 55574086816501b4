"""From a data set and a policy to the rows of a release."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ppdm_sql.disguise import stages as disguise
from ppdm_sql.disguise.plain import DELETE
from ppdm_sql.editing import fake_ids, overlay
from ppdm_sql.editing.draft import Criterion, Draft
from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.labels import identity
from ppdm_sql.hiding.methods import find_method
from ppdm_sql.model.draws import derive
from ppdm_sql.model.errors import InputError, PolicyError
from ppdm_sql.model.feedback import notice, progress
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Policy
from ppdm_sql.model.options.hiding import THRESHOLDS
from ppdm_sql.release.carry import Carried
from ppdm_sql.release.criteria import Criteria, read_request
from ppdm_sql.release.terms import Terms, settle
from ppdm_sql.series.sent import Recorded, all_sent, in_series, is_open
from ppdm_sql.store.database import workspace_secret
from ppdm_sql.store.datasets import Content, DatasetRecord, known_items
from ppdm_sql.store.releases import fresh_name
from ppdm_sql.store.section import Section

_MOST_ROUNDS = 25


@dataclass(frozen=True)
class Candidate:
    """A planned release that is not yet written or verified. A dry run makes the same one."""

    dataset: DatasetRecord
    content: Content
    policy: Policy
    terms: Terms
    criteria: Criteria
    draft: Draft
    overlay: Table
    """From the carried source to `edited`."""
    edited: Rows
    released: Rows
    """`edited`, encoded."""
    sections: tuple[Section, ...]

    @property
    def carried(self) -> Carried:
        return self.terms.carried

    @property
    def hiding(self) -> Hiding | None:
        return self.criteria.hiding


def plan(dataset: DatasetRecord, content: Content, asked: Policy) -> Candidate:
    progress("Planning")
    sent = [_as_it_will_be(one, dataset, asked) for one in all_sent(content.star.engine.local)]
    series = in_series(sent, dataset, asked.given())
    terms = settle(content, asked, inherits=any(one.secrets for one in series))
    policy, carried = terms.policy, terms.carried
    _refuse_true_ids(policy, carried, series)
    owner = workspace_secret(content.star.engine.local)
    secret = _request_secret(owner, dataset, policy)
    disguise.refuse_unsuitable(policy, carried.star.rows)
    if find_method(policy.planning.method).adds_baskets:
        fake_ids.position(carried.star.rows)
    request = read_request(policy, known_items(content.star, dataset.name), owner)
    if request and not policy.frequency.is_set:
        from ppdm_sql.hiding.erasing.watching import choose_thresholds

        policy = replace(policy, frequency=choose_thresholds(carried.star.facts, policy.frequency))
        request = replace(request, frequency=policy.frequency)
    criteria = Criteria.of(policy, request, secret)
    if policy.anonymity.given():
        from ppdm_sql.release.earlier import people_criteria

        criteria = replace(criteria, people=people_criteria(content, policy, secret, sent, series))
    if series:
        criteria = _with_series(criteria, dataset, content, terms, policy, series, asked)
    if hiding := criteria.hiding:
        hiding.views, hiding.means = terms.views.populations, replace(terms.means, secret=secret)
    draft = satisfy(Draft.of(carried.star), criteria.all)
    if sent and criteria.hiding and is_open(policy.given()):
        _point_out_others(criteria.hiding, [one for one in sent if one not in series])
    progress("Applying the edits")
    treated = disguise.treat(draft, policy, secret)
    changed = (
        criteria.series.as_sent(draft, treated.overlay) if criteria.series else treated.overlay
    )
    edited = replace(overlay.lay(draft.base.rows, changed), schema=treated.schema)
    if draft.base.rows is not carried.source:
        changed = overlay.stack(overlay.difference(carried.source, draft.base.rows), changed)
    shared = _series_secret(owner, secret, dataset, policy, series)
    released, encodings = disguise.encode(carried.leaving(edited), draft, policy, secret, shared)
    sections = (carried.way_back(changed), *treated.sections, *encodings)
    return Candidate(
        dataset, content, policy, terms, criteria, draft, changed, edited, released, sections
    )


def satisfy(draft: Draft, criteria: Sequence[Criterion]) -> Draft:
    """Go round the criteria until all hold of the same draft: one's edits may undo another's."""
    holding = 0
    for criterion in list(criteria) * _MOST_ROUNDS:
        planned = criterion.plan(draft)
        holding, draft = (holding + 1 if planned is draft else 1), planned
        if holding == len(criteria):
            return draft
    if criteria:
        raise PolicyError(
            "Hiding the patterns and protecting the people keep undoing each other. Hide patterns "
            "over other columns than those in --quasi and --sensitive, or ask for less of either."
        )
    return draft


def _as_it_will_be(one: Recorded, dataset: DatasetRecord, policy: Policy) -> Recorded:
    """A release whose name the new one takes, under the name that recording will give it."""
    if policy.scope.dry_run or one.record.name != policy.scope.name:
        return one
    return replace(one, record=replace(one.record, name=fresh_name(one.engine, dataset.name)))


def _with_series(
    criteria: Criteria,
    dataset: DatasetRecord,
    content: Content,
    terms: Terms,
    policy: Policy,
    sent: Sequence[Recorded],
    asked: Policy,
) -> Criteria:
    from ppdm_sql.series.criterion import Series

    request = criteria.hiding.request if criteria.hiding else None
    columns = terms.carried.source.schema.columns
    series = Series(
        dataset,
        content.star,
        columns,
        terms.views,
        policy.given(),
        request,
        sent,
        is_depth_given=bool(asked.secrets.depth),
    )
    return replace(criteria, hiding=series.hiding, series=series)


def _point_out_others(hiding: Hiding, others: Sequence[Recorded]) -> None:
    """Extracts with names of their own may overlap, and only their owner knows."""
    hidden = set(map(identity, hiding.patterns))
    shared = [
        (one, secret.pattern)
        for one in reversed(others)
        if is_open(one.record.policy)
        for secret in one.secrets
        if identity(secret.pattern) in hidden
    ]
    for one, pattern in shared[:1]:
        notice(
            f"{one.record.name} also hid {pattern} and is not in this series. If the two share "
            "baskets, the merged files can show it: drop this release unsent, and release again "
            f"with --series {one.dataset.name}."
        )


def _refuse_true_ids(policy: Policy, carried: Carried, sent: Sequence[Recorded]) -> None:
    """One file with true ids would undo the pseudonyms of the others."""
    in_clear = set(map(fold, carried.columns)) - set(map(fold, policy.disguise.pseudonymize))
    for one in sent:
        for column in one.record.policy.get("pseudonymize", ()):
            if fold(column) in in_clear:
                raise InputError(
                    f"{one.record.name} of this series has pseudonyms in {column}, and this "
                    f"release would give its true values. Add --pseudonymize {column}, or "
                    "--independent if it is for someone else."
                )


def _series_secret(
    owner: bytes, own: bytes, dataset: DatasetRecord, policy: Policy, sent: Sequence[Recorded]
) -> bytes:
    """It goes by the series' name: that of --series, or else of its first data set."""
    if policy.scope.independent and not policy.scope.series:
        return derive(own, "independent", policy.scope.name or "")
    unnamed = (
        one.dataset
        for one in sent
        if one.record.policy.get("pseudonymize") and not one.record.policy.get("series")
    )
    return derive(owner, "series", policy.scope.series or next(unnamed, dataset).name)


def _request_secret(owner: bytes, dataset: DatasetRecord, policy: Policy) -> bytes:
    """The same for the same request, so that asking twice gives the same release."""
    incidental = ("name", "dry_run", "side_effects", "hide_file", "series", "independent")
    # What an option left out meant when it was introduced draws the same, spelled out or not.
    implied = ("treatment", DELETE.name), ("depth", THRESHOLDS)
    given = policy.given().items()
    asked = {n: value for n, value in given if n not in incidental and (n, value) not in implied}
    return derive(owner, "release", dataset.fingerprint, json.dumps(asked, default=str))
