"""The criteria that a policy sets, for planning a release and for checking any file."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ppdm_sql.disguise.treatments import find_treatment
from ppdm_sql.editing.draft import Criterion
from ppdm_sql.hiding.complete_rows import CompleteRows
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.request import Request
from ppdm_sql.hiding.views import View, Views
from ppdm_sql.mining.evidence import EVIDENT
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Policy, flag
from ppdm_sql.store.star import Star
from ppdm_sql.store.vocabulary import Vocabulary
from ppdm_sql.tables import stages as tables

if TYPE_CHECKING:
    from ppdm_sql.series.criterion import Series


def read_request(policy: Policy, known: Vocabulary, owner: bytes | None = None) -> Request | None:
    """The owner's secret draws the margins, so that a pattern keeps its own in each release."""
    if policy.secrets.is_set:
        return Request.read(policy.secrets, policy.frequency, policy.planning, known, owner)
    if idle := policy.planning.given():
        raise InputError(f"{flag(min(idle))} needs something to hide: add --hide.")
    return None


@dataclass(frozen=True)
class Criteria:
    people: tuple[Criterion, ...]
    hiding: Hiding | None
    policy: Policy
    secret: bytes
    series: "Series | None" = None

    @classmethod
    def of(cls, policy: Policy, request: Request | None, secret: bytes = b"") -> "Criteria":
        treatment = find_treatment(policy.disguise.treatment).name
        people = tuple(tables.criteria(policy.anonymity, secret, treatment))
        return cls(people, Hiding(request) if request else None, policy, secret)

    @classmethod
    def for_checking(cls, policy: Policy, known: Vocabulary) -> "Criteria":
        """For a file that anyone made. Only evidence that is plain to see fails it."""
        request, planning = read_request(policy, known), policy.planning
        criteria = cls.of(policy, request and replace(request, most_evidence=EVIDENT))

        def views(star: Star) -> list[View]:
            columns = star.rows.schema.columns
            return Views.of(star, columns, planning.per, planning.totals_by).populations(star)

        if criteria.hiding:
            criteria.hiding.views = views
        return criteria

    @cached_property
    def all(self) -> list[Criterion]:
        """People come first: generalising a value may already hide a pattern."""
        blanks = self.hiding and CompleteRows(self.hiding, self.policy, self.secret)
        return [*self.people, *filter(None, [self.series, self.hiding, blanks])]

    def check(self, released: Star, original: Star | None) -> Finding:
        return Finding.merged(criterion.check(released, original) for criterion in self.all)
