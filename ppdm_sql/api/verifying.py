"""Checking data that anyone made against a policy. Nothing is recorded."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ppdm_sql.api.dataset import Dataset
from ppdm_sql.api.loading import Reading
from ppdm_sql.api.options import gather
from ppdm_sql.api.summary import Summary
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import LOAD_GROUPS, POLICY_GROUPS, Policy
from ppdm_sql.release.criteria import Criteria
from ppdm_sql.release.verification import verify_rows
from ppdm_sql.store.datasets import known_items
from ppdm_sql.store.star import Star, key
from ppdm_sql.store.vocabulary import Vocabulary

if TYPE_CHECKING:
    from ppdm_sql.api.workspace import Workspace

# These shaped the original on its way in. The released rows have been through them already.
_ORIGINAL_ONLY = ("where", "sample", "impute", "bins", "ignore")


def verify(
    workspace: "Workspace", data: Sequence[Any], against: Any, options: Mapping[str, Any]
) -> Summary:
    given = gather(options, *LOAD_GROUPS, *POLICY_GROUPS)
    policy = Policy.parse(given)
    if not (policy.secrets.is_set or policy.anonymity.k):
        raise InputError("Say what to check: --hide 'a, b => c', --hide-file, or --quasi with --k.")
    original = None
    if against is not None:
        _, original = _read(workspace, against, given, None)
        given = {name: value for name, value in given.items() if name not in _ORIGINAL_ONLY}
    (one,) = data
    name, released = _read(workspace, one, given, original.vocabulary if original else None)
    criteria = Criteria.of(policy, known_items(released, None))
    return Summary(name=name, **verify_rows(policy, criteria, released, original))


def _read(
    workspace: "Workspace", data: Any, given: Mapping[str, Any], known: Vocabulary | None
) -> tuple[str, Star]:
    found = workspace.find(data)
    if isinstance(found, Dataset) and not found.is_at_hand:
        data, given, found = found.record.source, found.record.options, None
    if found:
        return found.name, key(found.star.rows, known) if known else found.star
    reading = Reading.of(workspace.open_source(data), given)
    name = str(data) if reading.source.path else reading.loading.table or "The data"
    return name, reading.keyed(known, allow_empty=True).star
