"""Which secrets one pass of a planner takes on, and which of their bounds it tries."""

from itertools import accumulate

from ppdm_sql.hiding.constraints import Counted
from ppdm_sql.hiding.problem.task import Problem

DEPTH = 3
"""Supporters to shortlist for each removal that a secret needs."""

_MOST_CANDIDATES = 400_000
_DETOUR = 5


def in_play(problem: Problem) -> list[Counted]:
    """The secrets that removals can hide, or expose again by shrinking an antecedent."""
    return [
        secret
        for secret in problem.secrets
        if secret.victims
        and all(bound.on_antecedent or secret.slack(bound) >= 0 for bound in secret.inequalities)
    ]


def next_batch(secrets: list[Counted]) -> list[Counted]:
    """As many as the arrays hold. Short patterns go first: hiding them hides longer ones too."""
    secrets = sorted(secrets, key=lambda secret: (not secret.need, len(secret.items)))
    sizes = (min(one.count, DEPTH * (one.need + 1)) * len(one.victims) for one in secrets)
    before = accumulate(sizes, initial=0)
    return [one for one, size in zip(secrets, before, strict=False) if size < _MOST_CANDIDATES]


def worth_trying(secret: Counted) -> list[bool]:
    """For each inequality: whether it takes not many more removals than the nearest does."""
    most = secret.need + secret.need // 2 + _DETOUR
    return [removals is not None and removals <= most for removals in secret.removals]
