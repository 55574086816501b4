"""What a plan must achieve, as limits on tracked strata.

A limit has one row for each slice. It says by how many baskets each row is over, and how that
changes with each basket that holds both sides, the left side or the right side.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from ppdm_sql.hiding.bounds import Evidence, Linear
from ppdm_sql.hiding.constraints import Counted
from ppdm_sql.hiding.erasing.lines import Flags
from ppdm_sql.hiding.erasing.shortlist import Shortlist
from ppdm_sql.hiding.erasing.task import Task
from ppdm_sql.hiding.erasing.tracking import Tracker
from ppdm_sql.mining.evidence import BOTH, ERASED, EVIDENT, LEAST_IN_SLICE, LEFT, Floats, Strata
from ppdm_sql.model.draws import draw

# The search aims this many baskets inside a limit, as it ends on either side of its aim.
_ROOM = 0.75
# Evidence is shown to one decimal, and must not be shown at its limit.
_ROUNDING = 0.06
_HIGHEST_AIM, _VIEW_AIM = 0.8, 2.6
# What it may cost, in typical edits, to make a gap one basket shallower.
_GAP, _GAP_AT_FULL_DEPTH = 3.0, 0.1


@dataclass(frozen=True)
class Reading:
    over: Floats
    """By slice: the baskets by which it misses its aim. Negative if there is room."""
    is_broken: Flags
    slopes: Floats
    """By [slice, size band, both | left | right]."""


@dataclass(frozen=True, eq=False)
class Limit(ABC):
    tracker: Tracker
    worth: float
    """The most that one basket's progress may cost, in typical edits. Infinite for a must."""

    @abstractmethod
    def read(self) -> Reading: ...


def _evidence_slopes(strata: Strata) -> Floats:
    left, right = strata.shares
    return np.stack([np.ones_like(left), -right, -left], axis=2)


@dataclass(frozen=True, eq=False)
class NoEvidence(Limit):
    aim: float
    most: float
    judged_from: int = 0
    """A slice also passes once fewer of its baskets hold the pattern."""

    def read(self) -> Reading:
        strata = self.tracker.now
        over = strata.excess - self.aim * strata.deviation + _ROOM
        is_broken, slopes = strata.evidence >= self.most, _evidence_slopes(strata)
        if self.judged_from:
            too_many = strata.totals[:, BOTH] - self.judged_from + 1
            slopes[too_many < over] = 1, 0, 0
            over, is_broken = np.minimum(over, too_many + _ROOM / 2), is_broken & (too_many > 0)
        return Reading(over, is_broken, slopes)


@dataclass(frozen=True, eq=False)
class NoGap(Limit):
    aim: float
    least: float

    def read(self) -> Reading:
        strata = self.tracker.now
        over = self.aim * strata.deviation - strata.excess
        return Reading(over, strata.evidence <= self.least, -_evidence_slopes(strata))


@dataclass(frozen=True, eq=False)
class Under(Limit):
    """A hidden pattern's thresholds. It takes one that is missed, and the nearest is aimed for."""

    bounds: Sequence[Linear[int]]

    def read(self) -> Reading:
        strata = self.tracker.now
        count, left = int(strata.totals[0, BOTH]), int(strata.totals[0, [LEFT, BOTH]].sum())
        slack, slopes = min(
            (
                bound.slack(count, left) / bound.on_count,
                (1, -bound.on_antecedent / bound.on_count, 0),
            )
            for bound in self.bounds
        )
        shape = (*strata.counts.shape[:2], 3)
        return Reading(
            np.array([slack + 1]), np.array([slack >= 0]), np.broadcast_to(slopes, shape)
        )


@dataclass(frozen=True, eq=False)
class Above(Under):
    """One threshold of a protected pattern."""

    def read(self) -> Reading:
        under = super().read()
        return Reading(1 + _ROOM - under.over, ~under.is_broken, -under.slopes)


def limits_of(task: Task, shortlist: Shortlist) -> Iterator[tuple[Limit, Counted]]:
    """Each limit, with the constraint that it stands for."""
    thresholds = {
        one.pattern: one for one in task.constraints if one.constraint.hide and one.inequalities
    }
    for one in task.constraints:
        trackers = [
            shortlist.tracker(one, contrast, start)
            for contrast, start in zip(one.contrasts, one.strata, strict=True)
            if len(start.counts)
        ]
        if bound := one.constraint.bound(Evidence):
            for tracker in trackers:
                for limit in _evidence_limits(
                    task, one, bound.most, tracker, thresholds.get(one.pattern)
                ):
                    yield limit, one
        elif not one.constraint.hide:
            yield from ((Above(trackers[0], inf, [linear]), one) for linear in one.inequalities)
        elif one.holds or one.items[1:]:
            yield Under(trackers[0], inf, one.inequalities), one


def _evidence_limits(
    task: Task, one: Counted, most: float, tracker: Tracker, thresholds: Counted | None
) -> Iterator[Limit]:
    most -= _ROUNDING
    if most > ERASED:
        judged_from = LEAST_IN_SLICE if one.constraint.population.slices else 0
        yield NoEvidence(tracker, inf, _VIEW_AIM - task.means.adds_dummies, most, judged_from)
        return
    # Secrets that all ended at one figure would stand out by that.
    aim = _HIGHEST_AIM * draw(task.means.secret, 1001, "aim", str(tracker.items)) / 1000
    aim -= task.means.adds_dummies
    start = tracker.start
    yield NoEvidence(tracker, inf, aim if start.evidence[0] >= most else most, most)
    shallowest = int(start.expected[0] - _VIEW_AIM * start.deviation[0])
    left = int(start.totals[0, [LEFT, BOTH]].sum())
    is_forced = thresholds and all(x.slack(shallowest, left) >= 0 for x in thresholds.inequalities)
    if start.evidence[0] > -EVIDENT and not is_forced:
        yield NoGap(
            tracker, _GAP_AT_FULL_DEPTH if thresholds else _GAP, -_VIEW_AIM, _ROUNDING - EVIDENT
        )
