"""Fetch the few baskets worth editing, and put those that look alike into groups."""

from dataclasses import dataclass

from ppdm_sql.engine import Table
from ppdm_sql.hiding.problem.affected import Affected
from ppdm_sql.hiding.problem.batches import DEPTH

# Small problems can afford a wider choice than their needs call for. All secrets share these.
_SPARE_BASKETS = 20_000
_SPARE_KINDS = 2_000
# A group has at most one basket for this many removals that are needed.
_GROUP_PARTS = 100

_QUOTA_COLUMNS = {"secret": "INTEGER", "depth": "BIGINT"}


@dataclass(frozen=True)
class Groups:
    table: Table
    """(basket, basket_group, length, items), local."""
    largest: int


def list_baskets(affected: Affected, width: int) -> Table:
    """(basket, tie, spare), on the data's engine: the shortest supporters of each secret.

    There are more of them as `width` grows from 1.
    """
    problem, secrets = affected.problem, affected.secrets
    depths = [(number, width * DEPTH * (one.need + 1)) for number, one in enumerate(secrets)]
    return problem.engine.make(
        "hiding/problem/shortlist:shortlist",
        supporters=affected.supporters,
        quotas=problem.local.put(_QUOTA_COLUMNS, depths),
        spare=width * _SPARE_BASKETS // len(secrets),
    )


def form_groups(affected: Affected, listed: Table, width: int, *, merged: bool = True) -> Groups:
    """Without `merged`, each basket is a group."""
    problem, need = affected.problem, sum(secret.need for secret in affected.secrets)
    largest = max(1, merged * need // (_GROUP_PARTS * width**2))
    table = problem.local.make(
        "hiding/problem/shortlist:groups",
        listed=problem.local.take(listed),
        lines=problem.lines(listed),
        items=affected.items,
        spare_kinds=width * _SPARE_KINDS,
        largest=largest,
    )
    return Groups(table, largest)
