"""What must hold of one pattern in one population, and how the pattern stands in some data."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, TypeVar

from ppdm_sql.hiding.bounds import Bound, Linear, LinearBound, threshold_bounds
from ppdm_sql.hiding.labels import keys_of
from ppdm_sql.mining.counts import Keys, count_itemsets
from ppdm_sql.mining.evidence import Contrast, Sizes, Strata, contrasts_of
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.model.thresholds import Thresholds
from ppdm_sql.store.star import Facts
from ppdm_sql.store.vocabulary import Vocabulary

if TYPE_CHECKING:
    from ppdm_sql.hiding.populations import Population

Kind = TypeVar("Kind", bound=Bound)


@dataclass(frozen=True)
class Constraint:
    """A hidden pattern falls under at least one of the bounds. A kept one reaches them all.

    A pattern that must fall under two bounds has two constraints.
    """

    population: "Population"
    pattern: Pattern
    hide: bool
    bounds: tuple[Bound, ...]
    stated: Thresholds | None = None
    """The thresholds that the owner gave, if the bounds come from any."""
    lowered: Thresholds | None = None
    """Those thresholds less the pattern's margin."""
    inherited: bool = False
    """Whether an earlier release asked for it."""

    @classmethod
    def below(
        cls,
        population: "Population",
        pattern: Pattern,
        stated: Thresholds,
        lowered: Thresholds,
        hide_by: str | None = None,
    ) -> "Constraint":
        """That the pattern cannot be mined at the lowered thresholds."""
        bounds = threshold_bounds(lowered, is_rule=pattern.is_rule, hide_by=hide_by)
        return cls(population, pattern, True, bounds, stated, lowered)

    @classmethod
    def minable(cls, population: "Population", pattern: Pattern, at: Thresholds) -> "Constraint":
        return cls(
            population, pattern, False, threshold_bounds(at, is_rule=pattern.is_rule), at, at
        )

    def bound(self, kind: type[Kind]) -> Kind | None:
        return next((bound for bound in self.bounds if isinstance(bound, kind)), None)

    @property
    def is_linear(self) -> bool:
        return all(isinstance(bound, LinearBound) for bound in self.bounds)

    @property
    def fault(self) -> str:
        """The sentence for a file in which it does not hold."""
        if self.hide:
            return f"{self.pattern} {self.bounds[0].symptom}{self.population.where}."
        return f"The protected pattern {self.pattern} cannot be mined{self.population.where}."


@dataclass(frozen=True)
class Counted:
    """A constraint with its pattern's item keys and counts in some data."""

    constraint: Constraint
    antecedent: Keys
    items: Keys
    victims: Keys
    """The items that may be removed."""
    count: int
    antecedent_count: int
    consequent_count: int
    facts: Facts = field(repr=False, compare=False)
    vocabulary: Vocabulary = field(repr=False, compare=False)
    all_strata: Callable[["Population"], Mapping[Contrast, Strata]] = field(
        repr=False, compare=False
    )
    """Counts the strata of all the patterns that were counted together, on first use."""

    @property
    def pattern(self) -> Pattern:
        return self.constraint.pattern

    @property
    def consequent(self) -> Keys:
        return tuple(item for item in self.items if item not in self.antecedent)

    @property
    def baskets(self) -> int:
        return self.facts.baskets

    @property
    def contrasts(self) -> list[Contrast]:
        return contrasts_of(self.antecedent, self.items)

    @property
    def strata(self) -> list[Strata]:
        """Of each contrast, in the constraint's population."""
        return [self.all_strata(self.constraint.population)[one] for one in self.contrasts]

    @cached_property
    def holds(self) -> bool:
        reached = all(bound.is_reached(self) for bound in self.constraint.bounds)
        return reached != self.constraint.hide

    @cached_property
    def inequalities(self) -> list[Linear[int]]:
        bounds = self.constraint.bounds
        return [bound.linear(self.baskets) for bound in bounds if isinstance(bound, LinearBound)]

    def slack(self, bound: Linear[int]) -> int:
        return bound.slack(self.count, self.antecedent_count)

    @cached_property
    def removals(self) -> list[int | None]:
        """For each inequality, the fewest removals that break it. None where none would."""
        only_left = set(self.victims) <= set(self.antecedent)
        return [
            self.slack(bound) // slope + 1 if (slope := bound.slope(only_left)) else None
            for bound in self.inequalities
        ]

    @cached_property
    def need(self) -> int:
        """The fewest removals that hide the pattern: 0 if it is hidden and must only stay so."""
        return max(0, min(removals for removals in self.removals if removals is not None))

    def measures(self) -> dict[str, float | None]:
        """The highest thresholds at which a miner finds the pattern."""
        confidence = lift = None
        if self.antecedent:
            confidence = self.count / (self.antecedent_count or 1)
            lift = confidence * self.baskets / (self.consequent_count or 1)
        support = self.count / (self.baskets or 1)
        return {"count": self.count, "support": support, "confidence": confidence, "lift": lift}


def count_all(
    constraints: Iterable[Constraint],
    facts: Facts,
    vocabulary: Vocabulary,
    locked: frozenset[int] = frozenset(),
    layout: Layout | None = None,
) -> list[Counted]:
    """Count the patterns in one pass over the facts. `locked` items are no victims.

    Evidence can be asked for only if the `layout` is given.
    """
    constraints = list(constraints)
    keyed = [
        [keys_of(side, vocabulary) for side in (p.items, p.antecedent, p.consequent)]
        for p in (one.pattern for one in constraints)
    ]
    counts = count_itemsets(facts, (keys for sides in keyed for keys in sides))

    @cache
    def all_strata(population: "Population") -> dict[Contrast, Strata]:
        assert layout
        wanted = sorted({one for items, left, _ in keyed for one in contrasts_of(left, items)})
        return dict(
            zip(wanted, population.strata(wanted, facts, Sizes.of(vocabulary, layout)), strict=True)
        )

    return [
        Counted(
            constraint,
            left,
            items,
            tuple(item for item in items if item not in locked),
            counts[items],
            counts[left],
            counts[right],
            facts,
            vocabulary,
            all_strata,
        )
        for constraint, (items, left, right) in zip(constraints, keyed, strict=True)
    ]
