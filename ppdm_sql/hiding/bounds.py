"""The measures that a pattern is held against. Each is defined here and nowhere else."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import floor, inf
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from ppdm_sql.model.thresholds import Thresholds

if TYPE_CHECKING:
    from ppdm_sql.hiding.constraints import Counted
    from ppdm_sql.hiding.problem.arrays import Ints

Number = TypeVar("Number", int, "Ints")


@dataclass(frozen=True)
class Linear(Generic[Number]):
    """The inequality `on_count * count - on_antecedent * antecedent_count >= least`.

    Its coefficients are whole numbers, or arrays of them. SQL gets them as columns.

    >>> half = Linear(on_count=2, on_antecedent=1, least=0)
    >>> half.slack(count=10, antecedent_count=19), half.slope(in_antecedent=True)
    (1, 1)
    """

    on_count: Number
    on_antecedent: Number
    least: Number

    def slack(self, count: Number, antecedent_count: Number) -> Number:
        """Negative once the pattern is under the bound."""
        return self.on_count * count - self.on_antecedent * antecedent_count - self.least

    def slope(self, in_antecedent: bool) -> Number:
        """How much slack goes when one item is removed from one basket that holds the pattern."""
        return self.on_count - self.on_antecedent * in_antecedent


class Bound(ABC):
    symptom: ClassVar[str] = "can be mined"
    """What is wrong with a secret that reaches the bound."""

    @abstractmethod
    def is_reached(self, counted: "Counted") -> bool: ...


class LinearBound(Bound):
    """A bound that every method can plan for, since it is linear in the counts."""

    @abstractmethod
    def linear(self, baskets: int) -> Linear[int]: ...

    def is_reached(self, counted: "Counted") -> bool:
        return self.linear(counted.baskets).slack(counted.count, counted.antecedent_count) >= 0


@dataclass(frozen=True)
class Support(LinearBound):
    thresholds: Thresholds

    def linear(self, baskets: int) -> Linear[int]:
        return Linear(1, 0, self.thresholds.min_count(baskets))

    def dilution(self, counted: "Counted") -> float:
        """How many more baskets without the pattern would take it under the bound."""
        share = self.thresholds.support
        return floor(counted.count / share) + 1 - counted.baskets if share else inf


@dataclass(frozen=True)
class Confidence(LinearBound):
    thresholds: Thresholds

    def linear(self, baskets: int) -> Linear[int]:
        top, bottom = self.thresholds.confidence_ratio()
        return Linear(bottom, top, 0)

    def dilution(self, counted: "Counted") -> int:
        """How many more baskets with only the antecedent would take the rule under the bound."""
        linear = self.linear(counted.baskets)
        return linear.slack(counted.count, counted.antecedent_count) // linear.on_antecedent + 1


@dataclass(frozen=True)
class Occurrence(LinearBound):
    """A rule that no basket holds is hidden, whatever its confidence is taken to be."""

    def linear(self, baskets: int) -> Linear[int]:
        return Linear(1, 0, 1)


@dataclass(frozen=True)
class Evidence(Bound):
    """Reached if the pattern's sides meet this many deviations more often than chance."""

    most: float
    symptom = "is evident"

    def is_reached(self, counted: "Counted") -> bool:
        return any((strata.evidence >= self.most).any() for strata in counted.strata)


def threshold_bounds(
    thresholds: Thresholds, *, is_rule: bool, hide_by: str | None = None
) -> tuple[LinearBound, ...]:
    """All that a pattern must reach to be mined or, with `hide_by`, that one threshold."""
    if not is_rule or hide_by == "support":
        return (Support(thresholds),)
    first = Occurrence() if hide_by == "confidence" else Support(thresholds)
    return (first, Confidence(thresholds)) if thresholds.confidence else (first,)
