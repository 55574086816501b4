"""Every option, by group. The CLI, the API and the policy file all read these definitions."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from ppdm_sql.model.options.disguise import Disguise
from ppdm_sql.model.options.group import Group, flag
from ppdm_sql.model.options.hiding import DEFAULT_MARGIN, Planning, Secrets
from ppdm_sql.model.options.loading import Loading
from ppdm_sql.model.options.mining import Frequency, Selection
from ppdm_sql.model.options.release import Delivery, Scope
from ppdm_sql.model.options.tables import Anonymity, Preparation

__all__ = [
    "ALL_GROUPS",
    "DEFAULT_MARGIN",
    "LOAD_GROUPS",
    "POLICY_GROUPS",
    "Anonymity",
    "Delivery",
    "Disguise",
    "Frequency",
    "Group",
    "Loading",
    "Planning",
    "Policy",
    "Preparation",
    "Scope",
    "Secrets",
    "Selection",
    "flag",
]

LOAD_GROUPS: tuple[type[Group], ...] = (Loading, Preparation)
POLICY_GROUPS: tuple[type[Group], ...] = (Frequency, Secrets, Planning, Disguise, Anonymity, Scope)
ALL_GROUPS: tuple[type[Group], ...] = (*LOAD_GROUPS, *POLICY_GROUPS, Selection, Delivery)


@dataclass(frozen=True)
class Policy:
    """Everything that decides a release's content."""

    frequency: Frequency
    secrets: Secrets
    planning: Planning
    disguise: Disguise
    anonymity: Anonymity
    scope: Scope

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Policy":
        groups: list[Any] = [group.parse(given) for group in POLICY_GROUPS]
        return cls(*groups)

    def given(self) -> dict[str, Any]:
        groups = (getattr(self, member.name) for member in fields(self))
        return {name: value for group in groups for name, value in group.given().items()}
