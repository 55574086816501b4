"""Which options each command takes. The command line and the API both refuse all others."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import Field, dataclass, fields, replace
from typing import Any

from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.options import ALL_GROUPS, LOAD_GROUPS, POLICY_GROUPS
from ppdm_sql.model.options.group import Group, flag
from ppdm_sql.model.options.mining import RULES_ONLY, Frequency, Selection
from ppdm_sql.model.options.release import Delivery


@dataclass(frozen=True)
class Takes:
    command: str
    groups: tuple[type[Group], ...]
    without: Collection[str] = ()
    """Options of those groups that the command has no use for."""
    never_filed: Collection[str] = ()
    """Options that mean something else in a policy file, and are not read from it."""
    only_filed: Collection[str] = ()
    """Options that say how a release was made. They are read from its policy, but not asked for."""

    @property
    def members(self) -> dict[str, Field[Any]]:
        """The options that a caller may give."""
        refused = {*self.without, *self.only_filed}
        return {m.name: m for group in self.groups for m in fields(group) if m.name not in refused}

    @property
    def filed(self) -> set[str]:
        """The options that are read from a policy file."""
        return {*self.members, *self.only_filed}.difference(self.never_filed)

    def and_loading(self) -> "Takes":
        return replace(self, groups=(*self.groups, *LOAD_GROUPS))

    def pick(self, given: Mapping[str, Any]) -> dict[str, Any]:
        members = self.members
        return {name: value for name, value in given.items() if name in members}

    def refuse_others(self, names: Iterable[str], where: str = "") -> None:
        members = self.members
        for name in (name for name in names if name not in members):
            if name in EVERYTHING.members:
                raise InputError(f"{flag(name)} does not apply to {self.command}. Leave it out.")
            raise InputError(f"Unknown option {name!r}{where}.{suggestion(name, members)}")


_MAKING = (
    *("method", "time_limit", "never_edit", "max_suppressed", "noise", "pseudonymize"),
    *("treatment", "dummy_items", "outsource", "group_size", "keep", "into"),
)
_RECORDING = ("name", "series", "independent", "dry_run")

EVERYTHING = Takes("a policy", ALL_GROUPS)
LOAD = Takes("load", LOAD_GROUPS)
ITEMSETS = Takes("itemsets", (Frequency, Selection), RULES_ONLY)
RULES = Takes("rules", (Frequency, Selection))
DECODE = Takes("decode", (Frequency, Selection), ("max_itemsets", "target"))
RELEASE = Takes("release", (*POLICY_GROUPS, Delivery, *LOAD_GROUPS))
COMPARE = Takes("compare", POLICY_GROUPS, _RECORDING)
VERIFY = Takes("verify", (*POLICY_GROUPS, *LOAD_GROUPS), _RECORDING, only_filed=_MAKING)
EXPORT = Takes("export", (Delivery,))
# A policy's `out` is where the recipient looks, so the original must never be written there.
RESTORE = Takes("restore", (Delivery,), ("slim_key",), never_filed=("out", "into"))
RESTORE_BY_NAME = replace(RESTORE, command="restoring by name", without=("key", "slim_key"))
