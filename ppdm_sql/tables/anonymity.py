"""The criterion that every person hides in a class: k-anonymity, l-diversity and t-closeness."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ppdm_sql.disguise.treatments import find_treatment
from ppdm_sql.editing.draft import Draft
from ppdm_sql.editing.rewrite import current_rows
from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.draws import derive
from ppdm_sql.model.errors import InputError, PolicyError
from ppdm_sql.model.feedback import counted, progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Anonymity
from ppdm_sql.store.star import Star
from ppdm_sql.tables import people, risk
from ppdm_sql.tables.accuracy import Basis
from ppdm_sql.tables.audit import audit
from ppdm_sql.tables.census import Column, Labels
from ppdm_sql.tables.cohorts import History
from ppdm_sql.tables.earlier import Background
from ppdm_sql.tables.hierarchies import ANY, Hierarchy
from ppdm_sql.tables.hierarchy_choice import Choices, widening, withholding
from ppdm_sql.tables.padding import padded
from ppdm_sql.tables.population import Population
from ppdm_sql.tables.recoding import Recoder
from ppdm_sql.tables.request import Request

_MOST_WITHHELD = 0.2
_OPT_OUT = "If the recipients never meet, add --independent."


class Anonymous:
    """The first plan generalises. If hiding then breaks a class, later plans only widen labels or
    withhold cells. That gives no row an item back, so the two cannot undo each other for ever."""

    def __init__(
        self,
        options: Anonymity,
        secret: bytes,
        treatment: str | None,
        background: Background | None,
    ) -> None:
        self.options, self.secret, self.background = options, secret, background
        self._marks_cells = find_treatment(treatment).marks_cells
        self._choices: Choices | None = None
        self._settled: Draft | None = None
        """The draft that the last plan gave."""
        self._first: Population | None = None
        """What the first plan started from."""
        self._bases: dict[str, Basis] = {}
        self._fakes = self._withheld = 0

    def plan(self, draft: Draft) -> Draft:
        while draft is not self._settled:
            planned = self._plan(draft)
            # New cells can void a move, which changes another row again. Then count once more.
            if planned is draft or not draft.tally["lines_moved"]:
                self._settled = planned
            draft = planned
        return draft

    def _plan(self, draft: Draft) -> Draft:
        progress("Counting classes")
        if self._marks_cells:
            draft = self._with_plain_cells(draft)
        draft, now, history = self._without_unprotectable(draft)
        base, is_first = draft.base.rows, self._first is None
        self._refuse_unreachable(now, is_first)
        if is_first:
            self._first, self._bases = now, self._bases_of(now)
        if self.options.anonymize == "pad":
            return draft if now.meets_demands else draft.with_rows(self._padded(base, now))
        if now.meets_demands and not (history and any(history.exposed(now.classes))):
            return draft
        if draft.tally["lines_moved"] and (plain := self._with_plain_cells(draft)) is not draft:
            return plain
        trees = {name: basis.hierarchy for name, basis in self._bases.items()}
        if not is_first:
            trees = {
                c.name: widening(trees[c.name], c.domain)
                or withholding(c.domain, _blank(base, c.name, ANY))
                for c in now.quasi
                if c.name in trees
            }
        recoder = Recoder(now, trees)
        if history:
            guides = {c.name: trees.get(c.name) or self._hierarchy(now, c) for c in now.quasi}
            classes, labels = recoder.after(history, guides)
        elif is_first and self.options.anonymize == "global":
            classes, labels = recoder.by_level()
        else:
            classes, labels = recoder.by_class()
        rows = now.census.relabelled(base, labels, classes[now.census.owners])
        if self.background and not self.background.is_mined:
            # No mean is frequent, and making millions of them items would take most of the time.
            items = tuple(c for c in rows.schema.items if c in trees or c not in labels)
            rows = replace(rows, schema=replace(rows.schema, items=items))
        if base.schema.layout.row_is_line and draft.is_edited:
            # A victim's row may stay in the release as a dummy, so it follows its person.
            members = people.members(rows, now.request.ids)
            stand_ins = base.engine.view(
                "tables/anonymity:stand_ins", members=members, counted=now.rows.table
            )
            rows = _with_cells_of(rows, stand_ins, now.request.quasi)
        return draft.with_rows(rows)

    def check(self, released: Star, original: Star | None) -> Finding:
        now, bases = Population(released.rows, self.options), self._bases
        before = self._first
        if original and not (before and before.rows is original.rows):
            before = Population(original.rows, self.options)
        if not self._first:
            bases = self._bases_to_verify(now, before)
        found = audit(now, before, bases)
        parts = [found, *self._about_the_plan(now, before)]
        whole = Finding.merged(parts)
        return Finding(whole.faults, {"anonymity": dict(whole.fields)}, whole.notes)

    def faults(self, rows: Rows) -> tuple[str, ...]:
        """Of anonymous rows that are numbered as the data set's: what earlier releases undo."""
        planned = Population(rows, self.options)
        history = self._history(planned)
        return self._beside_earlier(planned, history).faults if history else ()

    def _about_the_plan(self, now: Population, before: Population | None) -> list[Finding]:
        """The file is shuffled, so what needs its rows' origin is counted on the planned rows. The
        file is known to hold the same."""
        found, planned, source = [], now, self.background.source if self.background else None
        if self._settled and (self.options.weight or self._fakes or self._has_earlier):
            planned = Population(current_rows(self._settled), self.options)
        if self.options.weight:
            found.append(risk.in_population(planned, before, self.options.weight, source))
        if self.options.anonymize == "pad" and before:
            real = before
            if self._fakes:
                last = before.rows.table.count()
                rows = planned.rows.engine.view(
                    "tables/anonymity:first_rows", rows=planned.rows.table, last=last
                )
                real = Population(planned.rows.holding(rows), self.options)
            fakes = self._fakes if self._settled else now.size - before.size
            note = (
                f"Padding added {now.counted(fakes, 'fake ')}. For a reader who recognises them, "
                f"k is {real.smallest_class}."
            )
            fields = {"fakes": fakes, "smallest_real_class": real.smallest_class}
            found.append(Finding((), fields, (note,)))
        if history := self._history(planned):
            found.append(self._beside_earlier(planned, history))
        return found

    def _beside_earlier(self, planned: Population, history: History) -> Finding:
        names, returning = ", ".join(history.names), int((history.cohorts >= 0).sum())
        parted, narrowed = history.exposed(planned.classes)
        faults = tuple(
            f"Intersected with {names}, the file {harm}. {_OPT_OUT}"
            for count, harm in (
                (parted, f"leaves {planned.counted(parted)} among fewer than k"),
                (narrowed, f"narrows down the sensitive values of {planned.counted(narrowed)}"),
            )
            if count
        )
        note = (
            f"Found {planned.counted(returning)} in {names}, sent before. They keep the company "
            "that they had there, and k and l are verified on the intersected classes."
        )
        if self._withheld:
            note += f" That took withholding {counted(self._withheld, 'sensitive value')}."
        request, schema = planned.request, planned.rows.schema
        if set(schema.columns) - {*request.changed, *request.sensitive, *request.ids}:
            note += " Rows that the other columns match across the files have less protection."
        fields = {"checked_with": history.names, "returning": returning, "withheld": self._withheld}
        return Finding(faults, fields, (note,))

    @property
    def _has_earlier(self) -> bool:
        return bool(self.background and self.background.overlaps)

    def _history(self, now: Population) -> History | None:
        overlaps = self.background.overlaps if self.background else []
        overlaps = [overlap for overlap in overlaps if overlap.sent.options.k]
        return History(now.census, now.demands, overlaps) if overlaps and now.size else None

    def _without_unprotectable(self, draft: Draft) -> tuple[Draft, Population, History | None]:
        """Blanks the sensitive values that comparing the files would reveal in any class."""
        anew = 0
        while True:
            now = Population(current_rows(draft), self.options)
            if not (history := self._history(now)) or not (cells := history.to_withhold()).any():
                return draft, now, history
            self._withheld += int(cells.sum())
            # What was blank before costs the recipient nothing more.
            anew += int((cells & ~history.was_withheld).sum())
            if anew > max(_MOST_WITHHELD * now.size, 2 * now.demands.k):
                raise PolicyError(
                    f"Beside {', '.join(history.names)}, sent before, {anew:,} sensitive "
                    "values would stand out in any class: too few other people have the values "
                    f"of those who left or joined. Release again with more data. {_OPT_OUT}"
                )
            base = draft.base.rows
            labels = {
                name: Labels(
                    [_blank(base, name, None)], np.where(own, 0, -1), now.census[name].domain.type
                )
                for name, own in zip(now.request.sensitive, cells, strict=True)
            }
            draft = draft.with_rows(now.census.relabelled(base, labels, now.census.owners))

    def _with_plain_cells(self, draft: Draft) -> Draft:
        """Hiding's edits to quasi cells become part of the base, where no treatment sees them:
        a `?` or a dummy there would set its row apart from its class."""
        base = draft.base.rows
        if not (draft.is_edited and base.schema.layout.one_value_per_column):
            return draft
        quasi = Request.of(self.options, base.schema).quasi
        rows = _with_cells_of(base, current_rows(draft).table, quasi)
        return draft if rows.digest == base.digest else draft.with_rows(rows)

    def _hierarchy(self, population: Population, column: Column) -> Hierarchy:
        return self._choices_for(population).of(column.domain)

    def _choices_for(self, population: Population) -> Choices:
        if self._choices is None:
            self._choices = Choices(
                population.census.local, population.request, self.options.k or 1
            )
        return self._choices

    def _is_averaged(self, population: Population, column: Column) -> bool:
        is_free = column.name not in population.request.hierarchies
        return (
            self.options.anonymize == "microaggregate"
            and is_free
            and column.domain.is_mostly_ordered
        )

    def _bases_of(self, now: Population) -> dict[str, Basis]:
        if self.options.anonymize == "pad":
            return {}
        averaged = [column for column in now.quasi if self._is_averaged(now, column)]
        for column in averaged:
            column.domain.require_numbers("--anonymize microaggregate")
        if self.options.anonymize == "microaggregate" and not averaged:
            raise InputError(
                "--anonymize microaggregate needs a --quasi column of numbers or dates that has "
                "no --hierarchy. Use --anonymize local."
            )
        names = {column.name for column in averaged}
        return {
            c.name: Basis(self._hierarchy(now, c), c.domain)
            for c in now.quasi
            if c.name not in names
        }

    def _bases_to_verify(self, now: Population, before: Population | None) -> dict[str, Basis]:
        """Without a hierarchy only the loss is unknown, and that is no reason to stop."""
        bases = {}
        for n, column in enumerate(now.quasi):
            if hierarchy := self._choices_for(now).of_file(column.domain):
                bases[column.name] = Basis(hierarchy, None)
            if before and before.size and not self._is_averaged(before, old := before.quasi[n]):
                with suppress(InputError):
                    bases[column.name] = Basis(self._hierarchy(before, old), old.domain)
        return bases

    def _refuse_unreachable(self, now: Population, is_first: bool) -> None:
        error, when = (InputError, "") if is_first else (PolicyError, " once the rules are hidden")
        demands = now.demands
        if demands.k > now.size:
            raise error(
                f"--k {demands.k} cannot be met: the data has only {now.counted(now.size)}{when}. "
                "Use a smaller --k."
            )
        for column in demands.sensitive if demands.l_diversity > 1 else ():
            if demands.l_diversity > (values := int(np.count_nonzero(np.unique(column.codes)))):
                raise error(
                    f"--l-diversity {demands.l_diversity} cannot be met: column {column.name!r} "
                    f"has only {counted(values, 'distinct value')}{when}. Use a smaller one."
                )

    def _padded(self, base: Rows, now: Population) -> Rows:
        request, secret = now.request, derive(self.secret, str(self._fakes))
        if len(now.census.owners) > now.size and _varies(now):
            raise InputError(
                "--anonymize pad cannot copy a person whose rows differ in a --quasi column. Use "
                "--anonymize local."
            )
        rows, fakes = padded(base, now.census, request.quasi, request.ids, now.demands, secret)
        self._fakes += fakes
        return rows


def _varies(now: Population) -> bool:
    leaders = now.census.leaders[now.census.owners]
    return any((column.spelled != column.spelled[leaders]).any() for column in now.quasi)


def _with_cells_of(rows: Rows, others: Table, columns: list[str]) -> Rows:
    places = people.places(rows.schema, columns)
    table = rows.engine.make(
        "tables/anonymity:with_cells_of", rows=rows.table, others=others, places=places
    )
    return people.retyped(rows, table, dict.fromkeys(columns, "VARCHAR"))


def _blank(rows: Rows, column: str, otherwise: str | None) -> str | None:
    """How a withheld cell is written: as hiding writes it, in the columns that hiding edits."""
    return rows.schema.missing if column in rows.schema.value_columns else otherwise
