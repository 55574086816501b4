"""The criterion that every constraint holds: count, ask the method for edits, and count again."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from ppdm_sql.editing.draft import Draft
from ppdm_sql.engine import Table
from ppdm_sql.hiding.bounds import Evidence
from ppdm_sql.hiding.constraints import Constraint, Counted, count_all
from ppdm_sql.hiding.erasing.task import Means, Task
from ppdm_sql.hiding.labels import identity, keys_of
from ppdm_sql.hiding.methods import find_method
from ppdm_sql.hiding.populations import WHOLE_FILE, Population, Supplier
from ppdm_sql.hiding.problem.task import Problem
from ppdm_sql.hiding.report import pattern_entries, view_entries
from ppdm_sql.hiding.request import Request, refuse_too_many
from ppdm_sql.mining.counts import Keys
from ppdm_sql.mining.evidence import EVIDENT, Sizes
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.options.hiding import DEFAULT_METHOD, THRESHOLDS
from ppdm_sql.model.patterns import Pattern, join_labels
from ppdm_sql.store.star import Facts, Star
from ppdm_sql.store.vocabulary import Vocabulary

_MOST_PASSES = 200
_MOST_ERASURES = 20


class Hiding:
    def __init__(
        self,
        request: Request,
        inherited: Sequence[Constraint] | None = None,
        whole: Population = WHOLE_FILE,
    ) -> None:
        """`inherited` is given in a series: the constraints of the earlier releases."""
        self.request, self.whole = request, whole
        self.method = find_method(request.planning.method)
        self.suppliers: list[Supplier] = []
        """Whoever knows of more populations than the whole file adds a supplier here."""
        self.views: Supplier | None = None
        """Asked only if a secret is to be erased."""
        self.owed: Callable[[Sequence[Counted]], list[Counted]] = list
        """A series eases or drops the constraints that what was sent has broken already."""
        self.concede: Callable[[], bool] = bool
        """Asked when no plan is found. Whether `owed` asks for less from now on."""
        self.means = Means()
        self.notes: list[str] = []
        self._in_series = inherited is not None
        self._inherited = [request.adopted(one) for one in inherited or ()]
        self._protected = [
            Constraint.minable(whole, p, request.thresholds) for p in request.protected
        ]
        self._found: dict[Population, dict[object, list[Constraint]]] = defaultdict(dict)
        """The constraints on the patterns that were named or picked, by where they were met."""
        self._planned: Draft | None = None
        self._add(whole, request.named)

    @property
    def secrets(self) -> list[Constraint]:
        """What must be hidden in the whole file, as far as it is known."""
        return [*self._own(self.whole), *self._inherited]

    @property
    def patterns(self) -> list[Pattern]:
        return list(dict.fromkeys(one.pattern for one in self.secrets))

    def sensitive(self, vocabulary: Vocabulary) -> list[tuple[Keys, Keys]]:
        """(antecedent, all items) of each pattern. An erased rule counts as its itemset, since a
        longer rule that holds its items tells the same story."""
        erased = {one.pattern for one in self.secrets if not one.is_linear}
        return [
            (() if p in erased else keys_of(p.antecedent, vocabulary), keys_of(p.items, vocabulary))
            for p in self.patterns
        ]

    def pick(self, star: Star) -> None:
        """Add the patterns that `--hide-item` and the like pick in this data."""
        self._add(
            self.whole, self.request.select(star.facts, star.vocabulary, star.rows.schema.layout)
        )

    def plan(self, draft: Draft) -> Draft:
        """The method plans for the thresholds, and the eraser for the rest, until all hold."""
        for _ in range(_MOST_ERASURES):
            if self.request.depth != THRESHOLDS:
                self.pick(replace(draft.base, facts=draft.facts))
            populations = self._populations(draft.base)
            settled = self._settle_all(draft, populations)
            if (draft := self._erase(settled, populations)) is settled:
                self._planned = draft
                return draft
        raise PolicyError(
            "Erasing the secrets keeps exposing others. Name fewer, or use --depth thresholds."
        )

    def _erase(self, draft: Draft, populations: Sequence[Population]) -> Draft:
        """Plan all populations together. Without edits, the very same draft."""
        if not (erased := self._erased()):
            return draft
        refuse_too_many(len(erased))
        layout, vocabulary = draft.base.rows.schema.layout, draft.base.vocabulary
        locked = self.request.locked(vocabulary)
        secrets = [
            one
            for p in populations
            for one in self._count(p, p.facts(draft), p.vocabulary(vocabulary), layout, locked)
            if min(one.items) > 0 and max(one.items) <= len(vocabulary.labels)
        ]
        secrets = self.owed(secrets)
        protected = count_all(self._protected, draft.facts, vocabulary, layout=layout)
        self._refuse_lost(protected, draft)
        if not (exposed := [one for one in secrets if not one.holds]):
            return draft
        for one in exposed:
            if not one.victims:
                raise self._stuck(one)
            if not (one.items[1:] or self.means.deletes):
                raise PolicyError(
                    f"Moving lines cannot make {one.pattern} infrequent, as its total stays the "
                    "same. Leave out --treatment move and --totals-by."
                )
        from ppdm_sql.hiding.erasing.plan import erase

        secrets.sort(key=lambda one: (one.items, one.antecedent))
        sizes, request = Sizes.of(vocabulary, layout), self.request
        spared = next(filter(None, (p.spared(draft) for p in populations)), None)
        frozen = spared or self.whole.frozen(draft, ())
        task = Task(
            draft,
            sizes,
            secrets + protected,
            locked,
            frozen,
            request.frequency,
            self.means,
            self.notes,
        )
        try:
            return draft.edited(erase(task))
        except PolicyError:
            if self.concede():
                return self._erase(draft, populations)
            # The last resort of a series: edit sent baskets, for the sake of this file alone.
            alone = [one for one in secrets if one.facts is draft.facts]
            if not spared or all(one.holds for one in alone):
                raise
            frozen = self.whole.frozen(draft, ())
            return draft.edited(erase(replace(task, constraints=alone + protected, frozen=frozen)))

    def _erased(self) -> set[Pattern]:
        """The patterns that the eraser plans for: those with evidence to lose, or lines to move."""
        secrets = [one for found in list(self._found) for one in self._own(found)] + self._inherited
        return {
            one.pattern
            for one in secrets
            if not one.is_linear or (self.means.moves and not self.means.deletes)
        }

    def _settle_all(self, draft: Draft, populations: Sequence[Population]) -> Draft:
        """Edits for one population may undo another's, so each change starts the round again."""
        populations = [one for one in populations if not (one.slices or one.customers)]
        waiting, changes = list(populations), 0
        while waiting:
            population = waiting.pop(0)
            planned = self._settle_sparingly(draft, population, populations)
            if planned is not draft:
                draft, changes = planned, changes + 1
                waiting = [other for other in populations if other is not population]
            if changes > _MOST_PASSES * len(populations):
                raise PolicyError(
                    f"Hiding the patterns{population.where} keeps undoing other edits. Lift "
                    f"--never-edit or --protect if you gave them{self._other_method()}."
                )
        return draft

    def check(self, released: Star, original: Star | None) -> Finding:
        if original:
            self.pick(replace(original, vocabulary=released.vocabulary))
        counted = {
            population: self._count(
                population,
                population.read_back(released, self._planned),
                population.vocabulary(released.vocabulary),
                released.rows.schema.layout,
            )
            for population in self._populations(released)
        }
        owed = self.owed([one for group in counted.values() for one in group])
        broken = [one.constraint for one in owed if self._fails(one)]
        exposed = {one.pattern for one in broken}
        protected = count_all(self._protected, released.facts, released.vocabulary)
        broken += [one.constraint for one in protected if not one.holds]
        layout = released.rows.schema.layout
        entries = pattern_entries(counted[self.whole], exposed, original, layout, self._in_series)
        notes = [*dict.fromkeys(self.notes)]
        if not entries:
            notes.append("No pattern that can be mined is picked as sensitive.")
        faults = tuple(dict.fromkeys(one.fault for one in broken))
        fields = {"exposed": len(exposed), "depth": self.request.depth, "patterns": entries}
        return Finding(faults, fields | {"views": view_entries(counted)}, tuple(notes))

    def _fails(self, one: Counted) -> bool:
        """Dummies change the sizes of baskets, so a file that has them is only not evident."""
        if self.means.adds_dummies and not one.constraint.is_linear:
            return Evidence(EVIDENT).is_reached(one)
        return not one.holds

    def _populations(self, star: Star) -> list[Population]:
        others = [population for supplier in self.suppliers for population in supplier(star)]
        if self.views and any(not one.is_linear for one in self.secrets):
            others += self.views(star)
        return sorted([self.whole, *others], key=lambda population: not population.goes_first)

    def _add(self, population: Population, patterns: Iterable[Pattern]) -> None:
        found, known = self._found[population], self._found[self.whole]
        for pattern in patterns:
            if (key := identity(pattern)) not in found and key not in known:
                found[key] = self.request.constraints(pattern)

    def _own(self, population: Population) -> list[Constraint]:
        return [one for group in self._found[population].values() for one in group]

    def _constraints(self, population: Population) -> list[Constraint]:
        extra = [] if population is self.whole else self._own(population)
        constraints = population.constraints([*self.secrets, *extra])
        if not self._inherited:
            return constraints
        distinct: dict[object, Constraint] = {}
        for one in constraints:
            distinct.setdefault((identity(one.pattern), one.lowered, one.bounds), one)
        return list(distinct.values())

    def _count(
        self,
        population: Population,
        facts: Facts,
        vocabulary: Vocabulary,
        layout: Layout,
        locked: frozenset[int] = frozenset(),
    ) -> list[Counted]:
        if population.is_mined:
            self._add(population, self.request.select(facts, vocabulary, layout))
        return count_all(self._constraints(population), facts, vocabulary, locked, layout)

    def _settle_sparingly(
        self, draft: Draft, population: Population, populations: Sequence[Population]
    ) -> Draft:
        """The whole file is first planned without the baskets that others want spared."""
        if population is self.whole:
            for spared in filter(None, (other.spared(draft) for other in populations)):
                notes = len(self.notes)
                with suppress(PolicyError):
                    return self._settle(draft, population, populations, spared)
                del self.notes[notes:]
        return self._settle(draft, population, populations)

    def _settle(
        self,
        start: Draft,
        population: Population,
        populations: Sequence[Population],
        spared: Table | None = None,
    ) -> Draft:
        """Edit until the population's constraints hold. Without edits, the very same draft."""
        request, draft = self.request, start
        vocabulary = population.vocabulary(start.base.vocabulary)
        if vocabulary is not start.base.vocabulary:
            draft = replace(start, base=replace(start.base, vocabulary=vocabulary))
        locked = request.locked(vocabulary)
        for passes in range(_MOST_PASSES):
            facts = population.facts(draft)
            counted = self._count(
                population, facts, vocabulary, draft.base.rows.schema.layout, locked
            )
            erased = self._erased()
            secrets = [one for one in counted if 0 not in one.items and one.pattern not in erased]
            protected = count_all(self._protected, draft.facts, vocabulary)
            self._refuse_lost(protected, draft)
            if not (exposed := [one for one in secrets if not one.holds]):
                if not passes:
                    return start
                return draft if draft.base is start.base else replace(draft, base=start.base)
            if hopeless := [one for one in exposed if not one.victims]:
                raise self._stuck(hopeless[0])
            progress("Choosing victims")
            victims = sorted({item for one in counted for item in one.victims})
            problem = Problem(
                draft,
                facts,
                sorted(secrets, key=lambda one: (one.items, one.antecedent)),
                protected,
                locked,
                spared or population.frozen(draft, victims),
                frozenset(keys_of(request.items, vocabulary)),
                request.frequency,
                request.planning,
                self.notes,
            )
            edits = population.effective(self.method.load()(problem), draft, victims)
            if edits.is_empty:
                break
            draft = draft.edited(edits)
            if request.everything and not draft.facts.baskets:
                raise PolicyError(
                    "--hide-all would leave no basket: with too few items, some are always "
                    "frequent. Add --min-confidence to hide all rules, or raise the support."
                )
        raise self._stuck(exposed[0])

    def _refuse_lost(self, protected: Sequence[Counted], draft: Draft) -> None:
        for lost in (one.pattern for one in protected if not one.holds):
            if not draft.is_edited:
                raise PolicyError(
                    f"--protect {lost} cannot be mined from the original at these "
                    "thresholds, so it cannot survive. Leave it out, or lower the thresholds."
                )
            rivals = [str(p) for p in self.patterns if set(lost.items) & set(p.items)]
            raise PolicyError(
                f"--protect {lost} conflicts with hiding {'; '.join(rivals[:3])}: the "
                f"edits that --method {self.method.name} found destroy it. Protect "
                f"less, or use a smaller --margin{self._other_method()}."
            )

    def _stuck(self, secret: Counted) -> PolicyError:
        if not secret.victims:
            return PolicyError(
                f"Cannot hide {secret.pattern}: none of {join_labels(secret.pattern.items)} may be "
                "edited. They are attributes, or named by --never-edit."
            )
        return PolicyError(
            f"--method {self.method.name} found no more edits that hide {secret.pattern}. Lift "
            f"--never-edit, --protect or --hide-by if you gave them{self._other_method()}."
        )

    def _other_method(self) -> str:
        return "" if self.method.is_default else f", or try --method {DEFAULT_METHOD}"
