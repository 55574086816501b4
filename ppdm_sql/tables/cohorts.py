"""Classes that still hold when a recipient intersects them with those of earlier releases.

Someone who knows a person's quasi-identifiers finds their class in each file, and keeps the
sensitive values that all those classes have. So people who shared a class stay together, and their
new class must have enough of the values that the earlier ones had in common.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import and_

import numpy as np

from ppdm_sql.model.feedback import progress
from ppdm_sql.tables import people
from ppdm_sql.tables.arrays import Bools, Ints, distinct, distinct_columns, runs
from ppdm_sql.tables.census import Census
from ppdm_sql.tables.demands import Demands, Sensitive
from ppdm_sql.tables.earlier import Overlap, column_in
from ppdm_sql.tables.hierarchies import Hierarchy
from ppdm_sql.tables.lattice import price

_COMPARISONS, _FEWEST_NEIGHBOURS = 20_000_000, 200


@dataclass(frozen=True)
class _Need:
    """The values of one sensitive column that all of some people's earlier classes had."""

    column: int
    values: Counter[int]
    people: Ints
    blanks: int = 0
    """How many of them are blanks that stand in for values which nobody has any more."""

    def with_blanks(self, everyone: Counter[int], demands: Demands) -> "_Need":
        """A blank could be any value, so it adds a row that a recipient cannot rule out."""
        left = self.values & everyone
        blanks = min(demands.k, self.values.total()) - left.total()
        if blanks <= 0 or _kinds(left) < min(demands.l_diversity, _kinds(self.values)):
            return self
        return replace(self, values=left + Counter({0: blanks}), blanks=blanks)

    def lack(self, held: Counter[int], demands: Demands) -> int:
        """How many more of them a class that holds these must get."""
        common = self.values & held
        rows = min(demands.k, self.values.total()) - common.total()
        kinds = min(demands.l_diversity, _kinds(self.values)) - _kinds(common)
        return max(0, rows, kinds if demands.l_diversity > 1 else 0)

    def wanted(self, held: Counter[int], demands: Demands) -> list[int]:
        if (self.values & held).total() < min(demands.k, self.values.total()):
            return list(self.values - held)
        return [code for code in self.values if code and not held[code]]


def _kinds(values: Counter[int]) -> int:
    return len(values) - (0 in values)


class History:
    """What the earlier releases show about the people of a census."""

    def __init__(self, census: Census, demands: Demands, overlaps: Sequence[Overlap]) -> None:
        self.demands, self.names = demands, [overlap.sent.name for overlap in overlaps]
        self.cohorts: Ints = np.full(census.size, -1)
        """By person: their class in the latest release that had them, or -1."""
        self.was_withheld: Bools = np.zeros((len(demands.sensitive), census.size), bool)
        self._shown: set[int] = set()
        """The sensitive columns that an earlier release carried."""
        classes, values = zip(*(self._read(census, one) for one in overlaps), strict=True)
        self.needs: list[_Need] = []
        for run in runs(distinct_columns(np.array(classes) + 1)):
            for column in self._shown:
                seen = [
                    held[column][own[run[0]]]
                    for own, held in zip(classes, values, strict=True)
                    if own[run[0]] >= 0 and column in held
                ]
                self.needs += [_Need(column, reduce(and_, seen), run)] if seen else []
        self._everyone = [Counter(column.codes.tolist()) for column in demands.sensitive]
        eased = [need.with_blanks(self._everyone[need.column], demands) for need in self.needs]
        if sum(need.blanks for need in eased) <= (self.cohorts < 0).sum():
            self.needs = eased

    def _read(self, census: Census, overlap: Overlap) -> tuple[Ints, dict[int, list[Counter[int]]]]:
        """Each person's class in one release, and each class's values in today's codes."""
        sent, schema = overlap.sent, overlap.sent.released.schema
        quasi = list(map(schema.column, sent.options.quasi))
        ids = [
            c for c in people.id_columns(sent.options, sent.source.schema) if c in schema.columns
        ]
        shared = {
            n: name
            for n, now in enumerate(self.demands.sensitive)
            if (name := column_in(schema, now.name))
        }
        then = Census(sent.released, [*quasi, *shared.values()], people.members(sent.released, ids))
        classes, who = then.classes(then.columns[: len(quasi)]), overlap.counterparts(census, then)
        own = np.where(who >= 0, classes[who], -1)
        self.cohorts = np.where(own >= 0, own + self.cohorts.max() + 1, self.cohorts)
        values = {}
        for n, name in shared.items():
            now = self.demands.sensitive[n]
            codes = _in_todays_codes(then, name, census, now)
            values[n] = [Counter(codes[run].tolist()) for run in runs(classes)]
            source = Census(sent.source, [name]) if column_in(sent.source.schema, name) else then
            had_value = ~source[name].domain.marked[source[name].spelled]
            was_there = had_value[source.leaders[source.people_of(then.first_rows)]]
            self.was_withheld[n] |= (who >= 0) & (was_there & (codes == 0))[who]
        self._shown |= shared.keys()
        return own, values

    def exposed(self, classes: Ints) -> tuple[int, int]:
        """How many people the files together put among fewer than k, and how many people's
        sensitive values they narrow down to fewer than k rows or l values."""
        returning = np.flatnonzero(self.cohorts >= 0)
        cohorts = self.cohorts[returning]
        both = distinct_columns(np.array([cohorts, classes[returning]]))
        parted = np.bincount(both)[both] < np.bincount(cohorts)[cohorts].clip(max=self.demands.k)
        members, narrowed = runs(classes), np.zeros(len(classes), bool)
        held: dict[tuple[int, int], Counter[int]] = {}
        for need in self.needs:
            codes = self.demands.sensitive[need.column].codes
            for own in set(classes[need.people].tolist()):
                if (key := (need.column, own)) not in held:
                    held[key] = Counter(codes[members[own]].tolist())
                if need.lack(held[key], self.demands):
                    concerned = self._concerned(need)
                    narrowed[concerned[classes[concerned] == own]] = True
        return int(parted.sum()), int(narrowed.sum())

    def _concerned(self, need: _Need) -> Ints:
        """Those whose value is among the earlier ones. About the rest an intersection misleads."""
        codes = self.demands.sensitive[need.column].codes[need.people]
        return need.people[(codes > 0) & np.isin(codes, list(need.values))]

    def _is_attainable(self, need: _Need) -> bool:
        return not need.lack(self._everyone[need.column], self.demands)

    def to_withhold(self) -> Bools:
        """(column, person): the sensitive values that must be left blank."""
        cells, demands = self.was_withheld.copy(), self.demands
        newcomers = np.flatnonzero(self.cohorts < 0)
        for need in self.needs:
            if not (need.blanks or self._is_attainable(need)):
                cells[need.column, self._concerned(need)] = True
        for n, column in enumerate(demands.sensitive):
            wanted = [need for need in self.needs if need.column == n and need.blanks]
            lacking = sum(need.values[0] for need in wanted) - self._everyone[n][0]
            filled = newcomers[column.codes[newcomers] > 0]
            commonest = np.argsort(-column.counts[column.codes[filled]], kind="stable")
            cells[n, filled[commonest[: max(0, lacking)]]] = True
        # The values of a few newcomers are simply those that the earlier file lacks.
        if not replace(demands, t_closeness=None).met_together(newcomers):
            cells[np.ix_(np.array(list(self._shown), int), newcomers)] = True
        for own, column in zip(cells, demands.sensitive, strict=True):
            own &= column.codes > 0
        return cells

    def classes(
        self, hierarchies: Sequence[Hierarchy], leaves: Ints, solve: Callable[[Ints], Ints]
    ) -> Ints:
        """Each person's class. `solve` groups newcomers who meet the demands among themselves."""
        demands, everyone = self.demands, np.arange(len(self.cohorts))
        units = distinct(np.where(self.cohorts < 0, -1 - everyone, self.cohorts))
        merger = _Merger(hierarchies, leaves, demands, units)
        for need in filter(self._is_attainable, self.needs):
            merger.units[units[need.people[0]]].needs.append(need)
        merger.complete(np.unique(units[self.cohorts >= 0]))
        free = np.flatnonzero((self.cohorts < 0) & (merger.sizes[merger.unit_of] == 1))
        if len(free) and demands.met_together(free):
            merger.unit_of[free] = len(merger.units) + solve(free)
        else:
            merger.complete(merger.unit_of[free])
        classes = distinct(merger.unit_of)
        if not (met := demands.met(classes, everyone)).all():
            smallest = np.argsort(np.bincount(classes), kind="stable")
            weights = np.ones_like(classes)
            classes[demands.complete(~met[classes], classes, smallest[met[smallest]], weights)] = -1
        return distinct(classes)


def _in_todays_codes(then: Census, name: str, census: Census, now: Sensitive) -> Ints:
    """By earlier person: their value's code today. One that nobody has now is negative."""
    domain, old = census[now.name].domain, Sensitive.of(then, name)
    known = dict(zip(map(domain.fold, domain.texts), now.coding.tolist(), strict=True))
    codes = np.zeros(int(old.coding.max()) + 1, int)
    for text, code in zip(then[name].domain.texts, old.coding.tolist(), strict=True):
        if code and codes[code] <= 0:
            codes[code] = known.get(folded := domain.fold(text), -1 - hash(folded) % 2**62)
    return codes[old.codes]


@dataclass
class _Unit:
    people: Ints
    needs: list[_Need] = field(default_factory=list)


class _Merger:
    """Units of people that only grow. One that lacks something takes in the cheapest that helps."""

    def __init__(
        self, hierarchies: Sequence[Hierarchy], leaves: Ints, demands: Demands, units: Ints
    ) -> None:
        self.hierarchies, self.demands, self.unit_of = hierarchies, demands, units.copy()
        self.units = list(map(_Unit, runs(units)))
        self.sizes, order = np.bincount(units), np.argsort(units, kind="stable")
        starts = np.cumsum(self.sizes) - self.sizes
        self.lows, self.highs = (
            f.reduceat(leaves[:, order], starts, axis=1) for f in (np.minimum, np.maximum)
        )
        self.prices = price(hierarchies, self.lows, self.highs, self.sizes)
        # Neighbours in this order agree in the columns that have the fewest values.
        self.order = np.lexsort(leaves[np.argsort([-h.size for h in hierarchies], kind="stable")])
        self.places = np.argsort(self.order)

    def complete(self, units: Ints) -> None:
        reach = max(_FEWEST_NEIGHBOURS, _COMPARISONS // (1 + len(units)) // 8)
        for done, own in enumerate(units.tolist()):
            if done % 1000 == 0:
                progress("Matching earlier classes", done, len(units))
            while self.sizes[own] and (lacking := self._lack(own)):
                self._take(own, *lacking, reach)

    def _lack(self, own: int) -> tuple[int, Callable[[Ints], Bools]] | None:
        """How many people the unit lacks, and a test for those who would help."""
        unit, demands = self.units[own], self.demands
        held = [Counter(column.codes[unit.people].tolist()) for column in demands.sensitive]

        def having(column: int, codes: list[int], invert: bool) -> Callable[[Ints], Bools]:
            return lambda near: np.isin(demands.sensitive[column].codes[near], codes, invert=invert)

        for need in unit.needs:
            if count := need.lack(held[need.column], demands):
                return count, having(need.column, need.wanted(held[need.column], demands), False)
        for column, values in enumerate(held if demands.l_diversity > 1 else ()):
            if (count := demands.l_diversity - _kinds(values)) > 0:
                return count, having(column, [0, *values], True)
        count = demands.k - len(unit.people)
        return (count, lambda near: near >= 0) if count > 0 else None

    def _take(self, own: int, lacking: int, helps: Callable[[Ints], Bools], reach: int) -> None:
        unit, place = self.units[own], int(self.places[self.units[own].people[0]])
        near = self.order[max(0, place - reach) : place + reach]
        others, gains = np.unique(self.unit_of[near[helps(near)]], return_counts=True)
        others, gains = others[others != own], gains[others != own]
        if not len(others):
            return self._take(own, lacking, helps, 8 * reach)
        lows = np.minimum(self.lows[:, others], self.lows[:, [own]])
        highs = np.maximum(self.highs[:, others], self.highs[:, [own]])
        prices = price(self.hierarchies, lows, highs, self.sizes[others] + self.sizes[own])
        added = prices - self.prices[others] - self.prices[own]
        best = int((added / gains.clip(max=lacking)).argmin())
        other = self.units[others[best]]
        unit.people, unit.needs = np.append(unit.people, other.people), unit.needs + other.needs
        self.unit_of[other.people], self.sizes[[own, others[best]]] = own, (len(unit.people), 0)
        self.lows[:, own], self.highs[:, own] = lows[:, best], highs[:, best]
        self.prices[own] = prices[best]
        return None
