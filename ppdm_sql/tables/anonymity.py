"""The criterion that every person hides in a class: k-anonymity, l-diversity and t-closeness."""

from contextlib import suppress
from math import floor

import numpy as np

from ppdm_sql.editing.draft import Draft
from ppdm_sql.editing.rewrite import current_rows
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError, PolicyError
from ppdm_sql.model.feedback import counted, progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Anonymity
from ppdm_sql.store.star import Star
from ppdm_sql.tables import audit, full_domain, local, people
from ppdm_sql.tables.census import Census
from ppdm_sql.tables.demands import Demands
from ppdm_sql.tables.hierarchies import ANY, Hierarchy
from ppdm_sql.tables.hierarchy_choice import Choices, withholding
from ppdm_sql.tables.lattice import Problem
from ppdm_sql.tables.request import Request

_MOST_FAKES = 20_000_000


class Anonymous:
    """The first plan generalises. If hiding then breaks a class, later plans only withhold whole
    cells. That gives no row an item back, so the two cannot undo each other for ever."""

    def __init__(self, options: Anonymity, secret: bytes, treatment: str) -> None:
        self.options, self.secret, self.treatment = options, secret, treatment
        self._choices: Choices | None = None
        self._settled: Draft | None = None
        """The draft that the last plan gave."""
        self._source: tuple[Census, list[Hierarchy]] | None = None
        """What the first plan started from, if that was the original as it is."""
        self._real_rows = self._fakes = 0
        self._smallest_real: int | None = None

    def plan(self, draft: Draft) -> Draft:
        if draft is not self._settled:
            self._settled = self._plan(draft, is_first=self._settled is None)
        return self._settled

    def _plan(self, draft: Draft, is_first: bool) -> Draft:
        progress("Counting classes")
        if self.treatment != "delete" and draft.base.rows.schema.layout == "table":
            draft = self._with_plain_blanks(draft)
        base, census = draft.base.rows, self._census(current_rows(draft))
        demands = self._demands(census)
        self._refuse_unreachable(census, demands, is_first)
        if is_first:
            hierarchies = self._hierarchies(census)
            people.notice_unique(base.schema, census.members, [one.name for one in census.quasi])
            self._real_rows = base.table.count()
            if not (self.options.noise or draft.is_edited):
                self._source = census, hierarchies
        else:
            hierarchies = [
                withholding(domain, _blank(base, domain.name)) for domain in census.quasi
            ]
        if padding := self.options.anonymize == "pad":
            self._count_real(census)
        if demands.met(census.classes, np.arange(len(census.weights)), census.weights).all():
            return draft
        if padding:
            return draft.with_rows(self._padded(base, census, demands.k))
        leaves = [h.leaves[own] for h, own in zip(hierarchies, census.spelled, strict=True)]
        problem = Problem(hierarchies, np.array(leaves), census.weights, demands)
        if is_first and self.options.anonymize == "global":
            allowed = floor((self.options.max_suppressed or 0) * census.size)
            classes, labels = full_domain.recode(problem, allowed)
        else:
            classes, labels = local.recode(problem)
        types = {domain.name: "VARCHAR" for domain in census.quasi}
        members, labelled = census.members, census.labelled(classes, labels)
        if base.schema.layout == "long" and draft.is_edited:
            # A victim's row may stay in the release as a dummy, so it follows its basket.
            members = people.members(base)
            labelled = base.engine.view(
                "tables/anonymity:regroup", labels=labelled, members=members
            )
        return draft.with_rows(people.relabel(base, members, labelled, types))

    def check(self, released: Star, original: Star | None) -> Finding:
        census = self._census(released.rows)
        choices = self._hierarchy_choices(released.rows)
        hierarchies = [choices.of_file(domain) for domain in census.quasi]
        before = None
        if original and self._source:
            before, planned = self._source
            hierarchies = list(planned) or hierarchies
        elif original:
            before = self._census(original.rows, sensitive=False)
            for n, domain in enumerate(before.quasi if before.size else ()):
                # Without a hierarchy only the loss is unknown, and that is no reason to stop.
                with suppress(InputError):
                    hierarchies[n] = hierarchies[n] or choices.of(domain)
        found = audit.audit(census, before, self._demands(census), hierarchies)
        fields, notes = dict(found.fields), found.notes
        if self.options.anonymize == "pad" and before:
            real = self._smallest_real or audit.smallest_class(before)
            fakes = self._fakes if self._settled else census.size - before.size
            fields |= {"fakes": fakes, "smallest_real_class": real}
            added = counted(fakes, f"fake {audit.unit(census)}")
            notes += (f"Padding added {added}. For a reader who recognises them, k is {real}.",)
        return Finding(found.faults, {"anonymity": fields}, notes)

    def _with_plain_blanks(self, draft: Draft) -> Draft:
        """Hiding's edits to quasi cells become part of the base, where no treatment sees them:
        a `?` or a dummy there would set its row apart from its class."""
        if not draft.is_edited:
            return draft
        base = draft.base.rows
        quasi = Request.of(self.options, base.schema).quasi
        labels = base.engine.view(
            "tables/anonymity:own_labels",
            rows=current_rows(draft).table,
            positions=list(map(base.schema.position, quasi)),
        )
        rows = people.relabel(base, people.lone_rows(base), labels, dict.fromkeys(quasi, "VARCHAR"))
        return draft if rows.digest == base.digest else draft.with_rows(rows)

    def _census(self, rows: Rows, sensitive: bool = True) -> Census:
        people.require_local(rows, "--k")
        request = Request.of(self.options, rows.schema)
        return Census(rows, request.quasi, request.sensitive if sensitive else ())

    def _demands(self, census: Census) -> Demands:
        options = self.options
        return Demands(options.k or 1, options.l_diversity, options.t_closeness, census.sensitive)

    def _hierarchy_choices(self, rows: Rows) -> Choices:
        if self._choices is None:
            given = Request.of(self.options, rows.schema).hierarchies
            self._choices = Choices(rows.engine.local, given)
        return self._choices

    def _hierarchies(self, census: Census) -> list[Hierarchy]:
        if self.options.anonymize == "pad":
            return []
        return list(map(self._hierarchy_choices(census.rows).of, census.quasi))

    def _refuse_unreachable(self, census: Census, demands: Demands, is_first: bool) -> None:
        error, when = (InputError, "") if is_first else (PolicyError, " once the rules are hidden")
        if demands.k > census.size:
            raise error(
                f"--k {demands.k} cannot be met: the data has only "
                f"{counted(census.size, audit.unit(census))}{when}. Use a smaller --k."
            )
        for column in demands.sensitive:
            values = int(np.count_nonzero(column.counts[1:]))
            if (demands.l_diversity or 0) > values:
                raise error(
                    f"--l-diversity {demands.l_diversity} cannot be met: column {column.name!r} "
                    f"has only {counted(values, 'distinct value')}{when}. Use a smaller one."
                )

    def _count_real(self, census: Census) -> None:
        rows = census.rows
        real = rows.engine.view(
            "tables/anonymity:first_rows", rows=rows.table, last=self._real_rows
        )
        self._smallest_real = audit.smallest_class(self._census(rows.holding(real), False))

    def _padded(self, base: Rows, census: Census, k: int) -> Rows:
        fakes = int(np.maximum(k - np.bincount(census.classes, census.weights), 0).sum())
        if fakes > _MOST_FAKES:
            raise PolicyError(
                f"--anonymize pad would add {fakes:,} fakes. Use a smaller --k, fewer "
                "--quasi columns, --bins, or --anonymize local."
            )
        self._fakes += fakes
        quasi = [domain.name for domain in census.quasi]
        table = base.engine.make(
            "tables/anonymity:pad",
            rows=base.table,
            members=census.members,
            people=census.size,
            id_position=base.schema.position(base.schema.basket[0]) if base.schema.basket else 0,
            positions=list(map(base.schema.position, quasi)),
            places=people.places(base.schema, quasi),
            k=k,
            last=base.table.count(),
            secret=self.secret.hex(),
        )
        return base.holding(table)


def _blank(rows: Rows, column: str) -> str | None:
    """How a withheld cell is written: as hiding writes it, in the columns that hiding edits."""
    schema = rows.schema
    return schema.missing if schema.layout == "table" and column in schema.items else ANY
