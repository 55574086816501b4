"""The releases that have left the workspace: which form a series, and what each hid."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.hiding.constraints import Constraint
from ppdm_sql.hiding.labels import identity
from ppdm_sql.hiding.request import Request
from ppdm_sql.model.options import Anonymity, Frequency, Planning, Secrets
from ppdm_sql.model.options.hiding import ASSOCIATION, THRESHOLDS
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.series.overlap import Overlaps
from ppdm_sql.store import datasets, releases
from ppdm_sql.store.database import workspace_secret
from ppdm_sql.store.datasets import DatasetRecord
from ppdm_sql.store.releases import ReleaseRecord
from ppdm_sql.store.vocabulary import Vocabulary


@dataclass(frozen=True)
class Recorded:
    """A release as the workspace remembers it."""

    engine: LocalEngine
    record: ReleaseRecord
    dataset: DatasetRecord

    @classmethod
    def of(cls, engine: LocalEngine, record: ReleaseRecord) -> "Recorded":
        return cls(engine, record, datasets.versions(engine, None, record.dataset)[0])

    @property
    def ties(self) -> set[str]:
        return ties(self.dataset, self.record.policy)

    @property
    def changes_values(self) -> bool:
        return changes_values(self.record.policy)

    @cached_property
    def request(self) -> Request:
        """Its thresholds, margin and depth, without the patterns."""
        policy = self.record.policy
        margin = Secrets.parse({"margin": policy.get("margin")}).margin or Fraction(0)
        secret = workspace_secret(self.engine)
        depth = policy.get("depth") or THRESHOLDS
        return Request(
            Frequency.parse(policy), Planning(), (), margin=margin, secret=secret, depth=depth
        )

    @cached_property
    def secrets(self) -> list[Constraint]:
        """The constraints on the patterns that it was asked to hide, and did not inherit."""
        patterns = [
            Pattern(tuple(entry["antecedent"]), tuple(entry["consequent"]))
            for entry in self.record.summary["patterns"]
            if not entry.get("inherited")
        ]
        return [one for pattern in patterns for one in self.request.constraints(pattern)]

    @cached_property
    def edit_labels(self) -> list[str]:
        return self.engine.view("series/criterion:edit_labels", edits=self._edits).column()

    def edits(self, vocabulary: Vocabulary) -> Table:
        """(basket, id, item, present, chosen, move), for the items that the vocabulary has."""
        keys = self.engine.put(
            {"label": "VARCHAR", "item": "INTEGER"},
            [(label, key) for label in self.edit_labels if (key := vocabulary.find(label))],
        )
        # A workspace that was never migrated has no table of moves, and no release with any.
        moves = self.engine.put(dict.fromkeys(("item", "donor", "receiver"), "VARCHAR"), [])
        if self.record.summary.get("lines_moved"):
            moves = releases.secret_table(self.engine, self.record, "moves")
        return self.engine.make(
            "series/sent:keyed_edits", edits=self._edits, keys=keys, moves=moves
        )

    @property
    def _edits(self) -> Table:
        return releases.secret_table(self.engine, self.record, "edits")


def standing(sent: Sequence[Recorded]) -> list[Constraint]:
    """What these releases promised, but for what a later one gave up with a new `--depth`."""
    kept: list[Constraint] = []
    for one in sent:
        eased = one.record.summary.get("depth_lowered", ())
        named = [secret.pattern for secret in one.secrets if str(secret.pattern) in eased]
        gone = given_up(kept, named, one.request.depth)
        kept = [secret for secret in kept if secret not in gone] + one.secrets
    return list(dict.fromkeys(kept))


def given_up(
    earlier: Sequence[Constraint], named: Sequence[Pattern], depth: str
) -> dict[Constraint, Pattern]:
    """The constraints that a depth lacks, each with the pattern as it is named again."""
    again = {identity(pattern): pattern for pattern in named if pattern.items[1:]}
    return {
        one: again[identity(one.pattern)]
        for one in earlier
        if identity(one.pattern) in again
        and depth == (ASSOCIATION if one.is_linear else THRESHOLDS)
    }


def changes_values(policy: dict[str, object]) -> bool:
    return bool(policy.keys() & vars(Anonymity()).keys())


def ties(dataset: DatasetRecord, policy: dict[str, object]) -> set[str]:
    """Releases that share one of these are in one series. A ciphered one merges with nothing."""
    if policy.get("outsource"):
        return set()
    named = {f"name {policy['series']}"} if policy.get("series") else set()
    if policy.get("independent"):
        return named
    return named | {f"name {dataset.name}", f"digest {dataset.digest}"}


def all_sent(engine: LocalEngine) -> list[Recorded]:
    """In the order of sending."""
    if not (ids := engine.view("series/sent:sent").column()):
        return []
    records = {record.id: record for record in releases.records(engine)}
    versions = {record.id: record for record in datasets.versions(engine, None)}
    return [Recorded(engine, records[id], versions[records[id].dataset]) for id in ids]


def in_series(
    sent: Sequence[Recorded], dataset: DatasetRecord, policy: dict[str, object]
) -> list[Recorded]:
    """Those that are tied to a release of this data set, directly or not."""
    if not sent:
        return []
    overlaps, members = Overlaps(sent[0].engine), [(dataset, policy)]
    outside = {one.record.id: one for one in sent}
    while members:
        data, asked = members.pop()
        own = ties(data, asked)
        for one in list(outside.values()):
            by_content = is_open(asked) and is_open(one.record.policy)
            if own & one.ties or (by_content and overlaps.between(data, one.dataset).is_found):
                members.append((one.dataset, one.record.policy))
                del outside[one.record.id]
    return [one for one in sent if one.record.id not in outside]


def is_open(policy: dict[str, object]) -> bool:
    """Whether a release joins any series that shares baskets with it."""
    return not (policy.get("outsource") or policy.get("independent"))
