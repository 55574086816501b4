"""The criterion that a new release does not undo those that were sent before it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ppdm_sql.disguise.treatments import find_treatment
from ppdm_sql.editing.draft import Draft
from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.hiding.constraints import Constraint
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.labels import keys_of
from ppdm_sql.hiding.methods import METHODS
from ppdm_sql.hiding.populations import WHOLE_FILE, Population
from ppdm_sql.hiding.request import Request
from ppdm_sql.hiding.views import Views
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import counted, progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Frequency
from ppdm_sql.model.options.hiding import DEFAULT_METHOD
from ppdm_sql.series.erasing import (
    Concessions,
    Unsent,
    columns_across,
    part,
    same_ids,
    views_over,
)
from ppdm_sql.series.keying import Keying, require_keyed_alike
from ppdm_sql.series.matching import Placed
from ppdm_sql.series.merged import MergedReleases
from ppdm_sql.series.notes import beyond_recall, given_away, lowered, names
from ppdm_sql.series.repeating import Repeats, with_arrivals
from ppdm_sql.series.reread import merged_by_id, reread
from ppdm_sql.series.sent import Recorded, changes_values, given_up, standing
from ppdm_sql.series.sent_files import SentFiles, sent_files
from ppdm_sql.store.datasets import DatasetRecord
from ppdm_sql.store.star import Star
from ppdm_sql.store.vocabulary import Vocabulary


class Series:
    """Sent baskets keep their edits, and patterns stay hidden when all files are merged."""

    def __init__(
        self,
        dataset: DatasetRecord,
        star: Star,
        carried: Sequence[str],
        views: Views,
        policy: dict[str, Any],
        request: Request | None,
        sent: Sequence[Recorded],
        *,
        is_depth_given: bool,
    ) -> None:
        """Only a `--depth` that was given lowers that of a pattern which is named again."""
        self._dataset, self._star, self._policy, self._sent = dataset, star, policy, sent
        self._afar = [one for one in sent if dataset.remote or one.dataset.remote]
        self._stored = [one for one in sent if not (dataset.remote or one.dataset.remote)]
        inherited = standing(sent)
        gone = (
            given_up(inherited, request.named, request.depth) if request and is_depth_given else {}
        )
        inherited = [secret for secret in inherited if secret not in gone]
        self._lowered = list(dict.fromkeys(map(str, gone.values())))
        request = request or next((one.request for one in reversed(sent) if one.secrets), None)
        self._keying = Keying(star.engine.local, dataset, carried)
        self._merged: list[MergedReleases] = []
        self._views, self._concessions = views, Concessions(star.rows.schema.layout)
        self._for_erasing: list[Population] = []
        self._repeats: Repeats | None = None
        self._labels: tuple[str, ...] | None = None
        """Those of the draft that `_merged` was made for."""
        self.hiding = Hiding(request, inherited) if request else None
        if self.hiding:
            require_keyed_alike(self._keying, sent, self.hiding.patterns)
            self.hiding.suppliers.append(lambda _: [*self._merged, *self._for_erasing])
            self.hiding.owed, self.hiding.concede = (
                self._concessions.owed,
                self._concessions.concede,
            )
            if self.hiding.method.adds_baskets:
                _refuse_erased(inherited, self.hiding.method.name, sent)

    def plan(self, draft: Draft) -> Draft:
        """Repeat the edits that were sent, and supply the merged files for hiding to plan on."""
        if not self.hiding:
            return draft
        vocabulary, is_first = draft.base.vocabulary, self._labels is None
        self.hiding.pick(draft.base)
        if self._labels == vocabulary.labels:
            return draft
        progress("Matching the baskets that were sent")
        self._labels, found = vocabulary.labels, list(self._sent_files(vocabulary))
        erases = not all(secret.is_linear for secret in self.hiding.secrets)
        if erases or any(one.record.summary.get("lines_moved") for one in self._sent):
            # A move that is repeated in a mere look-alike would make up a sale.
            found = [one if one.is_likeliest else replace(one, edits=None) for one in found]
            found.sort(key=lambda files: not files.is_likeliest)
        # Fake baskets are not repeated. Drawn for this file first, they come out the same whenever
        # it is asked for again.
        edits_baskets = not self.hiding.method.adds_baskets
        self._merged = [
            MergedReleases(files, goes_first=edits_baskets, spares=edits_baskets and not number)
            for number, files in enumerate(found)
        ]
        if is_first:
            earlier = list(self._earlier_edits(draft.base))
            wider = with_arrivals(draft.base, earlier)
            if wider is not draft.base:
                self._labels = None
                return self.plan(replace(draft, base=wider))
            if earlier:
                draft = self._keep_edits(draft, [edits for edits, _ in earlier], self.hiding)
            if draft.base.vocabulary.labels != self._labels:
                return self.plan(draft)
        if erases and found:
            self._for_erasing = self._prepare_erasing(draft)
        return draft

    def as_sent(self, draft: Draft, written: Table) -> Table:
        """The release's overlay, with the lines that earlier ones moved written as they were."""
        return self._repeats.as_sent(draft, written) if self._repeats else written

    def _prepare_erasing(self, draft: Draft) -> list[Population]:
        """Note what is sent of each population, and give those that only erasing looks at."""
        merged, star = self._merged[0], draft.base
        files, sent_parts = merged.files, self._concessions.sent_parts
        sent_parts |= {one: one.files.sent for one in self._merged}
        own, columns = Placed.own(star, self._views.names), columns_across(self._views)
        populations: list[Population] = []
        populations += views_over(columns, [own, *files.sources], merged, star.engine)
        if files.ignores_ids:
            populations.append(same_ids([own, *files.sources], merged))
        sent_here = part(draft.facts, files.baskets, is_sent=True)
        self._concessions.is_strict = has_new = bool(merged.spared(draft))
        if sent_here.baskets and has_new:
            sent_parts[WHOLE_FILE], unsent = sent_here, Unsent(files.baskets)
            populations += [unsent, *views_over(columns, [own], unsent, star.engine)]
        return populations

    def check(self, released: Star, original: Star | None) -> Finding:
        """Hiding checks the merged files. This adds what cannot be checked, or put right."""
        notes, shown = list(self._notes()), {}
        if self.hiding:
            # Only now are all the patterns known that --hide-item and the like have picked.
            require_keyed_alike(self._keying, self._sent, self.hiding.patterns)
            if self._merged:
                merged, layout = self._merged[0], released.rows.schema.layout
                in_views = self._concessions.in_views_of(merged)
                shown = given_away(merged.files, self.hiding.secrets, layout, in_views)
                notes += beyond_recall(shown)
        fields = {
            "sent_before": [one.record.name for one in self._sent],
            "given_away": list(map(str, shown)),
        }
        fields |= {"depth_lowered": self._lowered} if self._lowered else {}
        return Finding((), fields | self._inherited_terms(released), tuple(notes))

    def _sent_files(self, vocabulary: Vocabulary) -> Iterator[SentFiles]:
        """All that was sent, and the latest file alone: a recipient may keep only that one."""
        stored, found = self._stored, self._reread
        reread = [(one, found[one.record.name]) for one in self._afar if one.record.name in found]
        if stored:
            yield from sent_files(self._dataset, self._star, vocabulary, stored)
        if stored[1:]:
            yield from sent_files(self._dataset, self._star, vocabulary, stored[-1:])
        if reread:
            yield from merged_by_id(self._star, vocabulary, reread)
        if reread[1:]:
            yield from merged_by_id(self._star, vocabulary, reread[-1:])

    @cached_property
    def _reread(self) -> dict[str, Rows]:
        """By name: the sent files that are not stored, but are still where they were written.

        A release with fake baskets on a server has permuted ids, which match no other file's.
        """
        found = (
            (one.record.name, reread(one, self._star.engine))
            for one in self._afar
            if self._shares_ids(one)
            and not any(map(_adds_baskets, (one.record.policy, self._policy)))
        )
        return {name: rows for name, rows in found if rows}

    def _inherited_terms(self, released: Star) -> dict[str, Any]:
        """The summary's thresholds, where only the earlier releases state any."""
        promising, own = [one for one in self._sent if one.secrets], Frequency.parse(self._policy)
        terms: dict[str, Any] = {}
        if promising and not own.is_set:
            last = promising[-1]
            terms = {name: last.record.summary[name] for name in ("min_support", "margin")}
            terms["min_count"] = last.request.thresholds.min_count(released.facts.baskets)
        if own.min_confidence is None:
            for one in promising:
                if any(secret.pattern.is_rule for secret in one.secrets):
                    terms["min_confidence"] = one.record.summary["min_confidence"]
        return terms

    def _earlier_edits(self, base: Star) -> Iterator[tuple[Table, Vocabulary]]:
        """(basket, item, present, move), with the vocabulary of their item keys."""
        for files in (merged.files for merged in self._merged):
            if files.edits:
                yield files.edits, files.vocabulary
        for one in filter(self._shares_ids, self._afar):
            vocabulary = base.vocabulary.extended((label, "item") for label in one.edit_labels)
            slots = {"edits": one.edits(vocabulary), "facts": base.facts.table, "ids": base.ids}
            by_id = base.engine.make("series/criterion:chosen_by_id", **slots)
            yield base.engine.local.take(by_id), vocabulary

    def _keep_edits(self, draft: Draft, earlier: Sequence[Table], hiding: Hiding) -> Draft:
        local, base = draft.local, draft.base
        placed = self._merged[0].files.sources if self._stored else ()
        sent = [*zip(self._stored, placed, strict=True), *((one, None) for one in self._afar)]
        self._repeats = Repeats(local.union(earlier).store(), sent)
        draft = self._repeats.made_in(draft)
        if totals := hiding.means.totals:
            self._repeats.require_within(totals, draft)
        edited = local.view("series/criterion:edit_labels", edits=draft.edits).column()
        for key in set(edited).intersection(keys_of(hiding.request.never_edit, base.vocabulary)):
            raise PolicyError(
                f"--never-edit {base.vocabulary.label(key)} would undo edits that were sent in "
                f"{names(self._sent)}. Lift it, or add --independent if the recipients never meet."
            )
        return draft

    def _shares_ids(self, one: Recorded) -> bool:
        return bool(one.dataset.sheet["basket"] and self._dataset.sheet["basket"])

    def _notes(self) -> Iterator[str]:
        unchecked = [
            one for one in self._afar if self.hiding and one.record.name not in self._reread
        ]
        if self.hiding and (checked := [one for one in self._sent if one not in unchecked]):
            yield (
                f"Planned and verified alone and merged with {names(checked)}, sent before "
                "(--independent opts out)."
            )
        if self.hiding and self._lowered:
            yield lowered(self._lowered, self.hiding.request.depth)
        if unchecked:
            kept = (
                "Sent baskets keep their edits, and earlier patterns"
                if all(map(self._shares_ids, unchecked))
                else "Sent baskets without ids cannot be found again. Earlier patterns"
            )
            yield (
                f"Not verified merged with {names(unchecked)}, sent before: rows on a server are "
                "not kept, and what was sent cannot be read again and matched by id. "
                f"{kept} stay hidden in this release alone. To check, give ppdm verify all the "
                "files."
            )
        if self._repeats and (split := len({half[:2] for half in self._repeats.split.rows()})):
            yield (
                f"Earlier releases moved {counted(split, 'line')} between baskets of "
                "this file and others. Those lines stay where they were sent, so they count as "
                "removed or added here. Item totals are kept over the files merged."
            )
        policies = [self._policy, *(one.record.policy for one in self._sent)]
        if len(set(map(changes_values, policies))) > 1:
            yield (
                f"The same people may be in {names(self._sent)}, sent before. Not every file of "
                "this series has anonymity or noise, so merged files can tell more."
            )
        if any(find_treatment(p.get("treatment")).adds_items or _adds_baskets(p) for p in policies):
            yield "Comparing the files of a series can show which items or baskets are made up."


def _refuse_erased(inherited: Sequence[Constraint], method: str, sent: Sequence[Recorded]) -> None:
    for one in (one for one in inherited if not one.is_linear):
        raise PolicyError(
            f"--method {method} cannot keep {one.pattern} erased, as it is in {names(sent)}. Use "
            f"--method {DEFAULT_METHOD}, or name that pattern again with --depth thresholds."
        )


def _adds_baskets(policy: dict[str, object]) -> bool:
    """A method that was registered from outside may be unknown by now."""
    method = METHODS.get(str(policy.get("method", DEFAULT_METHOD)).strip().lower())
    return method is None or method.adds_baskets
