"""What the criteria about people must know of a data set, and of the releases sent before."""

from collections.abc import Mapping, Sequence
from typing import Any

from ppdm_sql.editing.draft import Criterion
from ppdm_sql.formats.dimension import joined
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.options import Anonymity, Policy
from ppdm_sql.release.carry import counted
from ppdm_sql.series.sent import Recorded, is_open
from ppdm_sql.store import datasets
from ppdm_sql.store.datasets import Content
from ppdm_sql.tables import stages as tables
from ppdm_sql.tables.earlier import Sent


def people_criteria(
    content: Content,
    policy: Policy,
    secret: bytes,
    sent: Sequence[Recorded],
    series: Sequence[Recorded],
) -> tuple[Criterion, ...]:
    """`sent` is all that has left the workspace, and `series` the part tied to this data."""
    source, earlier = _whole(counted(content)), _about_people(policy.given(), sent, series)
    inherits = any(one.record.summary["patterns"] for one in series)
    is_mined = policy.secrets.is_set or policy.frequency.is_set or inherits
    treatment = policy.disguise.treatment
    return tuple(tables.criteria(policy.anonymity, secret, treatment, source, earlier, is_mined))


def require_safe_to_send(
    release: Recorded, sent: Sequence[Recorded], series: Sequence[Recorded]
) -> None:
    """Refuse a recorded release that would undo those sent since it was planned."""
    record = release.record
    checked = (record.summary.get("anonymity") or {}).get("checked_with", ())
    if any(one.record.id == record.id for one in sent):
        return
    sent = [one for one in sent if one.record.id > record.id or one.record.name not in checked]
    earlier = _about_people(record.policy, sent, series)
    for fault in tables.faults_beside(_as_sent(release, True), earlier) if earlier else ():
        raise PolicyError(
            f"{record.name} was not planned with all that has been sent by now. {fault} Release "
            f"{release.dataset.name} again."
        )


def _about_people(
    policy: Mapping[str, Any], sent: Sequence[Recorded], series: Sequence[Recorded]
) -> list[Sent]:
    """Extracts with names of their own count too, if they turn out to hold the same people."""
    tied = {one.record.id for one in series}
    return [
        _as_sent(one, one.record.id in tied)
        for one in (sent if Anonymity.recorded(policy).shuffles else ())
        if Anonymity.recorded(one.record.policy).shuffles
        if one.record.id in tied or (is_open(dict(policy)) and is_open(one.record.policy))
    ]


def _as_sent(one: Recorded, is_in_series: bool) -> Sent:
    from ppdm_sql.release.recording import edited_rows

    record, content = one.record, datasets.read(one.engine, one.dataset)
    source = _whole(counted(content) if record.keying else content)
    released = edited_rows(record, content, renumber=False)
    return Sent(record.name, Anonymity.recorded(record.policy), source, released, is_in_series)


def _whole(content: Content) -> Rows:
    rows = content.star.rows
    return joined(rows) if rows.dimension and rows.dimension.via else rows
