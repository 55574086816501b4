"""The criteria that a policy sets, for planning a release and for checking any file."""

from dataclasses import dataclass

from ppdm_sql.editing.draft import Criterion
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.request import Request
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Policy, flag
from ppdm_sql.store.star import Star
from ppdm_sql.store.vocabulary import Vocabulary
from ppdm_sql.tables import stages as tables


@dataclass(frozen=True)
class Criteria:
    people: tuple[Criterion, ...]
    hiding: Hiding | None
    series: Criterion | None = None

    @classmethod
    def of(
        cls, policy: Policy, known: Vocabulary, secret: bytes = b"", owner: bytes | None = None
    ) -> "Criteria":
        """The owner's secret draws the margins, so that a pattern keeps its own in each release."""
        hiding = None
        if policy.secrets.is_set:
            request = Request.read(policy.secrets, policy.frequency, policy.planning, known, owner)
            hiding = Hiding(request)
        elif idle := policy.planning.given():
            raise InputError(f"{flag(min(idle))} needs something to hide: add --hide.")
        return cls(
            tuple(tables.criteria(policy.anonymity, secret, policy.disguise.treatment or "delete")),
            hiding,
        )

    @property
    def all(self) -> list[Criterion]:
        """People come first: generalising a value may already hide a pattern."""
        return [*self.people, *filter(None, [self.series, self.hiding])]

    def check(self, released: Star, original: Star | None) -> Finding:
        return Finding.merged(criterion.check(released, original) for criterion in self.all)
