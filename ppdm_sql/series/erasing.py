"""Erasing in a series. Sent lines cannot be taken back, so new baskets do the work."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ppdm_sql.editing.draft import Draft
from ppdm_sql.engine import Engine, Table
from ppdm_sql.hiding.bounds import Evidence
from ppdm_sql.hiding.constraints import Constraint, Counted, count_all
from ppdm_sql.hiding.populations import Population
from ppdm_sql.hiding.views import (
    Column,
    Customers,
    View,
    Views,
    columns_of_baskets,
    kept_values,
    views_of,
)
from ppdm_sql.mining.evidence import EVIDENT
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.series.matching import Placed
from ppdm_sql.store.star import Facts, Star

# The eraser stops this far short of a limit, so sent lines that are nearer leave it no room.
_ROOM = 0.06
# Within this of being erased, sent lines are made up for by new baskets, but only if those can.
_NEAR = 0.25


class Unsent(Population):
    """The baskets that are new to the recipient, who can tell them from the others."""

    where = " among the baskets not sent before"

    def __init__(self, sent: Table) -> None:
        self._sent = sent

    def facts(self, draft: Draft) -> Facts:
        if self not in draft.facts.mined:
            draft.facts.mined[self] = part(draft.facts, self._sent, is_sent=False)
        facts: Facts = draft.facts.mined[self]
        return facts

    def read_back(self, released: Star, planned: Draft | None) -> Facts:
        assert planned
        return self.facts(planned)

    def constraints(self, secrets: Sequence[Constraint]) -> list[Constraint]:
        return super().constraints([one for one in secrets if one.bound(Evidence)])


def part(facts: Facts, sent: Table, *, is_sent: bool) -> Facts:
    """The lines of the `sent` baskets, or of the others."""
    engine = facts.engine
    lines = engine.make("series/erasing:part", lines=facts.table, sent=sent, is_sent=is_sent)
    return Facts(lines, engine.view("series/matching:baskets", source=lines).count(), facts.implies)


class Concessions:
    """Holds each population to the evidence that its sent lines, by themselves, still allow."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.sent_parts: dict[Population, Facts] = {}
        self.is_strict = False
        """Whether new baskets must make up for sent lines that are close to a limit. Otherwise many
        small releases, each too small to show anything, would creep past it."""
        self._found: dict[tuple[Population, str, Pattern], float] = {}
        """The greatest evidence in a population's sent part, or in the named view of it."""

    def owed(self, counted: Sequence[Counted]) -> list[Counted]:
        """Erased if the sent lines are, else not evident if they are not, and else nothing."""
        self._measure(counted)
        owed, near = [], _NEAR if self.is_strict else -_NEAR
        for one in counted:
            bound = one.constraint.bound(Evidence)
            sent = self._found.get(_key(one.constraint)) if bound else None
            if not bound or sent is None or sent < min(bound.most + near, self._evident):
                owed.append(one)
            elif sent < self._evident:
                eased = replace(one.constraint, bounds=(Evidence(EVIDENT),))
                owed.append(replace(one, constraint=eased))
        return owed

    def concede(self) -> bool:
        was_strict, self.is_strict = self.is_strict, False
        return was_strict

    @property
    def _evident(self) -> float:
        return EVIDENT if self.is_strict else EVIDENT - _ROOM

    def in_views_of(self, population: Population) -> dict[str, list[Pattern]]:
        """By view: the patterns that the population's sent lines make evident in it."""
        found = defaultdict(list)
        for (base, view, pattern), evidence in self._found.items():
            if base is population and view and evidence >= self._evident:
                found[view.removesuffix(base.where)].append(pattern)
        return found

    def _measure(self, counted: Sequence[Counted]) -> None:
        wanted: dict[Population, list[Counted]] = defaultdict(list)
        for one in counted:
            key = _key(one.constraint)
            if (
                one.constraint.bound(Evidence)
                and key[0] in self.sent_parts
                and key not in self._found
            ):
                wanted[one.constraint.population].append(one)
        for group in wanted.values():
            constraints, vocabulary = [one.constraint for one in group], group[0].vocabulary
            facts = self.sent_parts[_key(constraints[0])[0]]
            for sent in count_all(constraints, facts, vocabulary, layout=self._layout):
                figures = (float(figure) for strata in sent.strata for figure in strata.evidence)
                self._found[_key(sent.constraint)] = max(figures, default=0.0)


def _key(constraint: Constraint) -> tuple[Population, str, Pattern]:
    """A file that is read back has new views, so they go by their names."""
    population = constraint.population
    base = population.base if isinstance(population, View) else population
    return base, population.name, constraint.pattern


def columns_across(views: Views) -> list[Column]:
    """With those that say the same of every basket here, as a file for each store does."""
    varying = {column.name: column for column in views.columns}
    names = (name for name in columns_of_baskets(views.star) if name in views.names)
    return [varying.get(name) or Column(name) for name in names]


def views_over(
    columns: Iterable[Column], files: Sequence[Placed], base: Population, engine: Engine
) -> list[View]:
    """The views of a population that has the baskets of some files. `engine` has its lines."""
    found: list[View] = []
    for column in columns:
        values = _joined(engine, _column(files, column.name))
        if engine.value("series/erasing:varies", values=values):
            found += views_of(column, values, base)
    for view in found:
        view.name += base.where
    return found


def same_ids(files: Sequence[Placed], base: Population) -> View:
    """An id that stands for other items in each file may be a customer's."""
    engine = files[0].star.engine
    ids = [(engine.view("series/erasing:id_values", ids=f.star.ids), f.places) for f in files]
    return Customers("their ids", _joined(engine, ids), base)


def _column(files: Sequence[Placed], name: str) -> Iterator[tuple[Table, Table]]:
    for file in files:
        schema = file.star.rows.schema
        if fold(name) in {*map(fold, file.columns)} & {*map(fold, schema.columns)}:
            yield kept_values(file.star, [schema.column(name)]), file.places


def _joined(engine: Engine, files: Iterable[tuple[Table, Table]]) -> Table:
    """(basket, value) from each file's (values, places). The first to have a basket tells."""
    known = engine.put({"basket": "BIGINT", "value": "VARCHAR"}, [])
    for values, places in files:
        slots = {"values": values, "places": places}
        slots = {n: t if t.engine is engine else engine.local.take(t) for n, t in slots.items()}
        known = engine.make("series/erasing:more_values", own=known, **slots)
    return known
