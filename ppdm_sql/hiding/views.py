"""The further ways to look that kept columns give a recipient: slices, and customers' baskets."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ppdm_sql.editing.columns import basket_columns
from ppdm_sql.editing.draft import Draft
from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats import notation
from ppdm_sql.hiding.bounds import Evidence
from ppdm_sql.hiding.constraints import Constraint
from ppdm_sql.hiding.populations import WHOLE_FILE, Population
from ppdm_sql.mining.evidence import EVIDENT, Sizes
from ppdm_sql.mining.strata import Counter
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.labels import fold
from ppdm_sql.store.star import Facts, Star
from ppdm_sql.store.vocabulary import Vocabulary

_MOST_BASKETS_A_CUSTOMER = 200
_SAMPLED_VALUES = 1000
_TIME_OF_DAY = re.compile(r"\d{1,2}:\d\d")
_PERIODS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}


class View(Population):
    """Another population's baskets, regrouped. Only evidence is judged in it."""

    def __init__(self, name: str, base: Population) -> None:
        self.name, self.base = name, base

    def vocabulary(self, own: Vocabulary) -> Vocabulary:
        return self.base.vocabulary(own)

    def facts(self, draft: Draft) -> Facts:
        return self.base.facts(draft)

    def read_back(self, released: Star, planned: Draft | None) -> Facts:
        return self.base.read_back(released, planned)

    def constraints(self, secrets: Sequence[Constraint]) -> list[Constraint]:
        erased = (one for one in self.base.constraints(secrets) if one.bound(Evidence))
        return [replace(one, population=self, bounds=(Evidence(EVIDENT),)) for one in erased]


class Slices(View):
    def __init__(self, name: str, members: Table, base: Population = WHOLE_FILE) -> None:
        """`members` is (basket, value)."""
        super().__init__(name, base)
        self.slices, self.where = members, f" in one {name}{base.where}"


class Customers(View):
    def __init__(self, column: str, values: Table, base: Population = WHOLE_FILE) -> None:
        """`values` is (basket, value). A basket with no value is nobody's."""
        super().__init__(f"baskets merged by {column}", base)
        self.customers = values.engine.make("hiding/views:customers", values=values)
        self.where = f" in the {self.name}{base.where}"

    def counter(self, facts: Facts, sizes: Sizes) -> Counter:
        if self not in facts.mined:
            lines = facts.engine.make(
                "hiding/views:merged",
                lines=super().counter(facts, sizes).lines,
                customers=self.customers,
            )
            customers = facts.engine.value("hiding/views:count_merged", lines=lines)
            facts.mined[self] = Facts(lines, customers)
        return Counter.of(facts.mined[self], sizes)


@dataclass(frozen=True)
class Column:
    """A column that leaves, and has one value for a whole basket."""

    name: str
    is_customer: bool = False
    is_time_of_day: bool = False
    dates: notation.Notation | None = None


@dataclass(frozen=True)
class Views:
    """The columns are judged once, in `star`, and only if something asks."""

    star: Star
    names: tuple[str, ...]
    per: tuple[str, ...]
    cells: tuple[str, ...]
    _values: dict[Table, Table] = field(default_factory=dict)
    _populations: dict[Table, list[View]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, star: Star, leaving: Collection[str], per: Sequence[str], totals_by: Sequence[str]
    ) -> "Views":
        """With no `per`, a column is a customer's key if it has few baskets to a value."""
        schema = star.rows.schema
        cells = tuple(name for name in schema.columns if fold(name) in map(fold, totals_by))
        named = {fold(name): name for name in schema.columns}
        views = cls(star, tuple(leaving), tuple(named.get(fold(x), x) for x in per), cells)
        for name in views.per:
            if name not in views._of_baskets:
                raise InputError(
                    "--per names a customer key that leaves, with one value for each basket. "
                    f"{name!r} "
                    + ("is not one." if name in leaving else "does not leave: see --keep.")
                )
        return views

    def among(self, leaving: Collection[str]) -> "Views":
        return (
            self
            if tuple(leaving) == self.names
            else Views(self.star, tuple(leaving), self.per, self.cells)
        )

    @cached_property
    def _of_baskets(self) -> list[str]:
        return [name for name in columns_of_baskets(self.star) if name in self.names]

    @cached_property
    def columns(self) -> list[Column]:
        """Without those that say the same of every basket."""
        star, columns = self.star, []
        for name in self._of_baskets:
            values = self.values(star, name)
            [(baskets, kinds)] = star.engine.rows("hiding/views:spread", values=values)
            if kinds > 1 or 0 < baskets < star.facts.baskets:
                column = _as_time(star, name, values)
                is_small = baskets < _MOST_BASKETS_A_CUSTOMER * kinds
                is_customer = is_small and column == Column(name) and name not in self.cells
                columns.append(
                    replace(column, is_customer=name in self.per if self.per else is_customer)
                )
        return columns

    @property
    def customer_keys(self) -> list[str]:
        return [column.name for column in self.columns if column.is_customer]

    def populations(self, star: Star) -> list[View]:
        """The views of these rows, under their own basket keys."""
        if (rows := star.rows.table) not in self._populations:
            self._populations[rows] = [
                view
                for column in self.columns
                for view in views_of(column, self.values(star, column.name))
            ]
        return self._populations[rows]

    def values(self, star: Star, column: str) -> Table:
        """(basket, value), where a missing value is ''."""
        if (rows := star.rows.table) not in self._values:
            self._values[rows] = kept_values(star, self._of_baskets)
        return _one(self._values[rows], star.rows.schema.position(column))

    def customers_affected(self, draft: Draft) -> dict[str, int]:
        """By customer key: how many customers have a basket that was edited."""
        engine, step = draft.base.engine, "hiding/views:count_affected"
        return {
            name: engine.value(step, values=self.values(draft.base, name), edits=draft.edits)
            for name in self.customer_keys
        }


def columns_of_baskets(star: Star) -> tuple[str, ...]:
    """The parts of an id that has several, such as a member and a date, and the basket's others."""
    schema = star.rows.schema
    return (schema.basket if schema.basket[1:] else ()) + basket_columns(star)


def kept_values(star: Star, columns: Sequence[str]) -> Table:
    """(position, basket, value)"""
    schema = star.rows.schema
    return star.engine.make(
        "hiding/views:kept_values",
        located=star.located,
        positions=star.engine.put({"position": "INTEGER"}, zip(map(schema.position, columns))),
        missing=schema.missing or "",
    )


def views_of(column: Column, values: Table, base: Population = WHOLE_FILE) -> Iterator[View]:
    engine, local = values.engine, values.engine.local
    if column.is_time_of_day:
        yield Slices(
            f"hour of {column.name}", engine.view("hiding/views:hours", values=values), base
        )
    elif column.dates:
        days = engine.make("hiding/views:days", values=values)
        texts = local.take(engine.make("hiding/views:texts", values=days, most=2**31 - 1))
        for period, form in _PERIODS.items():
            date = column.dates.read(local, Sql("text"))
            periods = local.make("hiding/views:periods", texts=texts, date=date, form=form)
            members = engine.view("hiding/views:in_periods", days=days, periods=periods)
            yield Slices(f"{period} of {column.name}", members, base)
    else:
        yield Slices(column.name, values, base)
    if column.is_customer:
        yield Customers(column.name, values, base)


def _one(values: Table, position: int) -> Table:
    return values.engine.view("hiding/views:one_column", values=values, position=position)


def _as_time(star: Star, name: str, values: Table) -> Column:
    engine = star.engine
    days = engine.view("hiding/views:days", values=values)
    texts = engine.local.take(engine.make("hiding/views:texts", values=days, most=_SAMPLED_VALUES))
    found: list[Any] = texts.rows()
    if found and all(_TIME_OF_DAY.match(text) for text, _ in found):
        return Column(name, is_time_of_day=True)
    read = notation.detect(texts, star.rows.schema, name)
    return Column(name, dates=read if read.formats else None)
