"""The criterion that a new release does not undo those that were sent before it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ppdm_sql.disguise.treatments import find_treatment
from ppdm_sql.editing.draft import Draft, Edits
from ppdm_sql.formats.rows import Rows
from ppdm_sql.hiding.constraints import Constraint, count_all
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.labels import keys_of
from ppdm_sql.hiding.methods import METHODS
from ppdm_sql.hiding.request import Request
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import counted, notice, progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Frequency
from ppdm_sql.model.options.hiding import DEFAULT_METHOD
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.series.keying import Keying, require_keyed_alike
from ppdm_sql.series.merged import MergedReleases
from ppdm_sql.series.reread import merged_by_id, reread
from ppdm_sql.series.sent import Recorded, changes_values
from ppdm_sql.series.sent_files import FAR, SentFiles, sent_files
from ppdm_sql.store import datasets
from ppdm_sql.store.datasets import DatasetRecord
from ppdm_sql.store.star import Facts, Star
from ppdm_sql.store.vocabulary import Vocabulary

_NAMED = 3


class Series:
    """Sent baskets keep their edits, and patterns stay hidden when all files are merged."""

    def __init__(
        self,
        dataset: DatasetRecord,
        star: Star,
        carried: Sequence[str],
        policy: dict[str, Any],
        request: Request | None,
        sent: Sequence[Recorded],
    ) -> None:
        self._dataset, self._star, self._policy, self._sent = dataset, star, policy, sent
        self._afar = [one for one in sent if dataset.remote or one.dataset.remote]
        self._stored = [one for one in sent if not (dataset.remote or one.dataset.remote)]
        inherited = list(dict.fromkeys(secret for one in sent for secret in one.secrets))
        request = request or next((one.request for one in reversed(sent) if one.secrets), None)
        self._keying = Keying(star.engine.local, dataset, carried)
        self._merged: list[MergedReleases] = []
        self._labels: tuple[str, ...] | None = None
        """Those of the draft that `_merged` was made for."""
        self.hiding = Hiding(request, inherited) if request else None
        if self.hiding:
            require_keyed_alike(self._keying, sent, self.hiding.patterns)
            self.hiding.suppliers.append(lambda _: self._merged)

    def plan(self, draft: Draft) -> Draft:
        """Repeat the edits that were sent, and supply the merged files for hiding to plan on."""
        if not self.hiding:
            return draft
        vocabulary, is_first = draft.base.vocabulary, self._labels is None
        if self._labels != vocabulary.labels:
            progress("Matching the baskets that were sent")
            found = list(self._sent_files(vocabulary))
            # Fake baskets are not repeated. Drawn for this file first, they come out the same
            # whenever it is asked for again.
            edits_baskets = not self.hiding.method.adds_baskets
            self._merged = [
                MergedReleases(files, goes_first=edits_baskets, spares=edits_baskets and not number)
                for number, files in enumerate(found)
            ]
        self._labels = vocabulary.labels
        self.hiding.pick(draft.base)
        return self._keep_edits(draft, self.hiding.request) if is_first else draft

    def check(self, released: Star, original: Star | None) -> Finding:
        """Hiding checks the merged files. This adds what cannot be checked, or put right."""
        notes = list(self._notes())
        if self.hiding:
            # Only now are all the patterns known that --hide-item and the like have picked.
            require_keyed_alike(self._keying, self._sent, self.hiding.patterns)
            if self._merged:
                notes += _beyond_recall(self._merged[0].files, self.hiding.secrets)
        fields = {"sent_before": [one.record.name for one in self._sent]}
        return Finding((), fields | self._inherited_terms(released), tuple(notes))

    def _sent_files(self, vocabulary: Vocabulary) -> Iterator[SentFiles]:
        """All that was sent, and the latest file alone: a recipient may keep only that one."""
        stored, reread = self._stored, list(self._reread.items())
        if stored:
            yield from sent_files(self._dataset, self._star, vocabulary, stored)
        if stored[1:]:
            yield from sent_files(self._dataset, self._star, vocabulary, stored[-1:])
        if reread:
            yield merged_by_id(self._star, vocabulary, reread)
        if reread[1:]:
            yield merged_by_id(self._star, vocabulary, reread[-1:])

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

    def _keep_edits(self, draft: Draft, request: Request) -> Draft:
        local, base = draft.local, draft.base
        earlier = [merged.files.edits for merged in self._merged if merged.files.edits]
        if matched := [one for one in self._afar if self._shares_ids(one)]:
            edits = local.union([one.edits(base.vocabulary) for one in matched])
            by_id = base.engine.make("series/criterion:chosen_by_id", edits=edits, ids=base.ids)
            earlier.append(local.take(by_id))
        if not earlier:
            return draft
        editable = list(base.vocabulary.with_role("item"))
        kept = local.make(
            "series/criterion:kept", edits=local.union(earlier), far=FAR, editable=editable
        )
        draft = draft if kept.is_empty() else draft.edited(Edits(kept))
        edited = local.view("series/criterion:edit_labels", edits=draft.edits).column()
        for key in set(edited).intersection(keys_of(request.never_edit, base.vocabulary)):
            raise PolicyError(
                f"--never-edit {base.vocabulary.label(key)} would undo edits that were sent in "
                f"{_names(self._sent)}. Lift it, or add --independent if the recipients never meet."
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
                f"Planned and verified alone and merged with {_names(checked)}, sent before "
                "(--independent opts out)."
            )
        if unchecked:
            kept = (
                "Sent baskets keep their edits, and earlier patterns"
                if all(map(self._shares_ids, unchecked))
                else "Sent baskets without ids cannot be found again. Earlier patterns"
            )
            yield (
                f"Not verified merged with {_names(unchecked)}, sent before: rows on a server are "
                "not kept, and what was sent cannot be read again and matched by id. "
                f"{kept} stay hidden in this release alone. To check, give ppdm verify all the "
                "files."
            )
        policies = [self._policy, *(one.record.policy for one in self._sent)]
        if any(map(changes_values, policies)):
            yield (
                f"The same people may be in {_names(self._sent)}, sent before. Anonymity and noise "
                "hold for each file alone: merged files can tell more."
            )
        if any(find_treatment(p.get("treatment")).adds_items or _adds_baskets(p) for p in policies):
            yield "Comparing the files of a series can show which items or baskets are made up."


def require_safe_to_send(release: Recorded, sent: Sequence[Recorded]) -> None:
    """Refuse a recorded release that would undo those sent since it was planned."""
    record = release.record
    inherited = [secret for one in sent for secret in one.secrets]
    if not (secrets := [*release.secrets, *inherited]):
        return
    require_keyed_alike(Keying.of(release), sent, [secret.pattern for secret in secrets])
    if any(one.dataset.remote for one in (release, *sent)):
        raise _stale(release, sent, "Rows on a server are not kept, so it cannot be checked now.")
    progress("Checking against what was sent")
    star = datasets.read(release.engine, release.dataset).star
    vocabulary = star.vocabulary.extended((label, "item") for label in release.edit_labels)
    found = sent_files(release.dataset, star, vocabulary, sent)
    lines = release.engine.make(
        "editing/draft:edited_lines", lines=star.facts.table, edits=release.edits(vocabulary)
    )
    alone = Facts(lines, record.summary["baskets"])
    faults = [f"{p} can be mined from it." for p in _exposed(inherited, alone, vocabulary)]
    merged = [
        pattern
        for files in found
        for pattern in _exposed(
            MergedReleases(files).constraints(secrets), files.merged_with(lines), files.vocabulary
        )
    ]
    faults += [
        f"{pattern} can be mined from the merged files." for pattern in dict.fromkeys(merged)
    ]
    if faults:
        raise _stale(release, sent, " ".join(faults[:_NAMED]))
    notice(f"Verified merged with {_names(sent)}, sent before.")
    for line in _beyond_recall(found[0], secrets):
        notice(line)


def _beyond_recall(files: SentFiles, secrets: Sequence[Constraint]) -> Iterator[str]:
    """Sentences on the secrets that can be mined from what was sent, at the stated thresholds."""
    told: set[Pattern] = set()
    stated = [
        Constraint.below(c.population, c.pattern, c.stated, c.stated) for c in secrets if c.stated
    ]
    merged = {"the sent files merged": files.sent} if len(files.each) > 1 else {}
    for name, facts in (files.each | merged).items():
        if patterns := [p for p in _exposed(stated, facts, files.vocabulary) if p not in told]:
            told.update(patterns)
            listed = _few(list(map(str, patterns)), "pattern", "; ")
            yield f"Already sent, and cannot be taken back: {listed} can be mined from {name}."


def _exposed(secrets: Sequence[Constraint], facts: Facts, vocabulary: Vocabulary) -> list[Pattern]:
    counts = count_all(secrets, facts, vocabulary)
    return list(dict.fromkeys(one.pattern for one in counts if not one.holds))


def _stale(release: Recorded, sent: Sequence[Recorded], reason: str) -> PolicyError:
    return PolicyError(
        f"{release.record.name} was not planned with all that has been sent by now: "
        f"{_names(sent)}. {reason} Release {release.dataset.name} again."
    )


def _adds_baskets(policy: dict[str, object]) -> bool:
    """A method that was registered from outside may be unknown by now."""
    method = METHODS.get(str(policy.get("method", DEFAULT_METHOD)).strip().lower())
    return method is None or method.adds_baskets


def _names(sent: Sequence[Recorded]) -> str:
    return _few([one.record.name for one in sent], "release", ", ")


def _few(names: Sequence[str], noun: str, separator: str) -> str:
    more = f" and {counted(len(names) - _NAMED, f'more {noun}')}" if len(names) > _NAMED else ""
    return separator.join(names[:_NAMED]) + more
