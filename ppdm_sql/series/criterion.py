"""The criterion that a new release does not undo those that were sent before it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ppdm_sql.editing.draft import Draft, Edits
from ppdm_sql.engine import Table
from ppdm_sql.hiding.goals import count_goals, keys_of
from ppdm_sql.hiding.methods import method_name
from ppdm_sql.hiding.request import Request
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import counted, notice, progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Frequency
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.series.keying import Keying, require_keyed_alike
from ppdm_sql.series.pool import FAR, Pool, pools
from ppdm_sql.series.pooled import Inheriting, Pooled
from ppdm_sql.series.sent import Promise, Recorded, changes_values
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
        policy: dict[str, object],
        request: Request | None,
        sent: Sequence[Recorded],
    ) -> None:
        self._dataset, self._star, self._policy, self._sent = dataset, star, policy, sent
        self._afar = [one for one in sent if dataset.remote or one.dataset.remote]
        self._stored = [one for one in sent if not (dataset.remote or one.dataset.remote)]
        inherited = list(dict.fromkeys(promise for one in sent for promise in one.promises))
        request = request or next((one.request for one in reversed(sent) if one.promises), None)
        self.hiding = Inheriting(request, inherited, self._spared) if request else None
        self._keying = Keying(star.engine.local, dataset, carried)
        if request:
            require_keyed_alike(self._keying, sent, [*request.named, *_patterns(inherited)])
        self._dilutes = _dilutes(policy)
        self._pooled: list[Pooled] = []
        self._draft: Draft | None = None

    def plan(self, draft: Draft) -> Draft:
        if not self.hiding:
            return draft
        last, vocabulary = self._draft, draft.base.vocabulary
        if self._stored and (last is None or last.base.vocabulary.labels != vocabulary.labels):
            progress("Matching the baskets that were sent")
            found = pools(self._dataset, self._star, vocabulary, self._stored)
            self._pooled = [Pooled(self.hiding.request, pool) for pool in found]
        if last is None:
            draft = self._keep_edits(draft, self.hiding.request)
        if self._dilutes:
            # Fakes are not kept. Drawn for this file first, they are the same when asked for again.
            draft = self.hiding.plan(draft)
        holding = 0
        while holding < len(self._pooled):
            pooled = self._pooled[holding]
            pooled.hold(self.hiding.promises(draft.base))
            planned = pooled.plan(draft)
            holding, draft = (holding + 1 if planned is draft else 0), planned
        self._draft = draft
        return draft

    def check(self, released: Star, original: Star | None) -> Finding:
        """A file has no basket keys, so the pools take the lines that it was written from."""
        faults: list[str] = []
        notes = list(self._notes())
        if self.hiding and (draft := self._draft):
            promises = self.hiding.promises(draft.base)
            # Only now are all the patterns known that --hide-item and the like have picked.
            require_keyed_alike(self._keying, self._sent, _patterns(promises))
            if self._pooled:
                faults += _merged_faults(self._pooled, promises, draft.facts.table)
                notes += _beyond_recall(self._pooled[0].pool, promises)
        fields = {"sent_before": [one.record.name for one in self._sent]}
        return Finding(tuple(faults), fields | self._inherited_terms(released), tuple(notes))

    def _inherited_terms(self, released: Star) -> dict[str, Any]:
        """The summary's thresholds, where only the earlier releases state any."""
        promising, own = [one for one in self._sent if one.promises], Frequency.parse(self._policy)
        terms: dict[str, Any] = {}
        if promising and not own.is_set:
            last = promising[-1]
            terms = {name: last.record.summary[name] for name in ("min_support", "margin")}
            terms["min_count"] = last.request.thresholds.min_count(released.facts.baskets)
        if own.min_confidence is None:
            for one in promising:
                if any(promise.pattern.is_rule for promise in one.promises):
                    terms["min_confidence"] = one.record.summary["min_confidence"]
        return terms

    def _keep_edits(self, draft: Draft, request: Request) -> Draft:
        local, base = draft.local, draft.base
        earlier = [pooled.pool.edits for pooled in self._pooled]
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

    def _spared(self, draft: Draft) -> Table | None:
        """The sent baskets, if the data has any others."""
        if self._dilutes or not self._pooled:
            return None
        sent = self._pooled[0].pool.baskets
        fresh = draft.local.view("series/criterion:outside", baskets=draft.facts.table, others=sent)
        return None if fresh.is_empty() else sent

    def _notes(self) -> Iterator[str]:
        if self.hiding and self._stored:
            yield (
                f"Planned and verified alone and merged with {_names(self._stored)}, sent before "
                "(--independent opts out)."
            )
        if self.hiding and self._afar:
            kept = (
                "Sent baskets keep their edits, and earlier patterns"
                if all(map(self._shares_ids, self._afar))
                else "Sent baskets without ids cannot be found again. Earlier patterns"
            )
            yield (
                f"Not verified merged with {_names(self._afar)}, sent before: rows on a server are "
                f"not kept. {kept} stay hidden in this release alone. To check, give ppdm verify "
                "all the files."
            )
        policies = [self._policy, *(one.record.policy for one in self._sent)]
        if any(map(changes_values, policies)):
            yield (
                f"The same people may be in {_names(self._sent)}, sent before. Anonymity and noise "
                "hold for each file alone: merged files can tell more."
            )
        if any(p.get("treatment") == "dummy" or _dilutes(p) for p in policies):
            yield "Comparing the files of a series can show which items or baskets are made up."


def require_safe_to_send(release: Recorded, sent: Sequence[Recorded]) -> None:
    """Refuse a recorded release that would undo those sent since it was planned."""
    record = release.record
    inherited = [promise for one in sent for promise in one.promises]
    if not (promises := [*release.promises, *inherited]):
        return
    require_keyed_alike(Keying.of(release), sent, _patterns(promises))
    if any(one.dataset.remote for one in (release, *sent)):
        raise _stale(release, sent, "Rows on a server are not kept, so it cannot be checked now.")
    progress("Checking against what was sent")
    star = datasets.read(release.engine, release.dataset).star
    vocabulary = star.vocabulary.extended((label, "item") for label in release.edit_labels)
    found = pools(release.dataset, star, vocabulary, sent)
    lines = release.engine.make(
        "editing/draft:edited_lines", lines=star.facts.table, edits=release.edits(vocabulary)
    )
    alone = Facts(lines, record.summary["baskets"])
    as_planned = [replace(promise, stated=promise.lowered) for promise in inherited]
    faults = [
        f"{pattern} can be mined from it." for pattern in _open(as_planned, alone, vocabulary)
    ]
    faults += _merged_faults([Pooled(release.request, pool) for pool in found], promises, lines)
    if faults:
        raise _stale(release, sent, " ".join(faults[:_NAMED]))
    notice(f"Verified merged with {_names(sent)}, sent before.")
    for line in _beyond_recall(found[0], promises):
        notice(line)


def _merged_faults(
    pooled: Sequence[Pooled], promises: Sequence[Promise], lines: Table
) -> list[str]:
    exposed: list[Pattern] = []
    for one in pooled:
        one.hold(promises)
        exposed += one.exposed(lines)
    return [f"{pattern} can be mined from the merged files." for pattern in dict.fromkeys(exposed)]


def _beyond_recall(pool: Pool, promises: Sequence[Promise]) -> Iterator[str]:
    told: set[Pattern] = set()
    merged = {"the sent files merged": pool.sent} if len(pool.files) > 1 else {}
    for name, facts in (pool.files | merged).items():
        if patterns := [p for p in _open(promises, facts, pool.vocabulary) if p not in told]:
            told.update(patterns)
            listed = _few(list(map(str, patterns)), "pattern", "; ")
            yield f"Already sent, and cannot be taken back: {listed} can be mined from {name}."


def _open(promises: Sequence[Promise], facts: Facts, vocabulary: Vocabulary) -> list[Pattern]:
    goals = count_goals([(p.pattern, p.stated) for p in promises], facts, vocabulary)
    return list(dict.fromkeys(goal.pattern for goal in goals if goal.is_open()))


def _patterns(promises: Sequence[Promise]) -> list[Pattern]:
    return [promise.pattern for promise in promises]


def _stale(release: Recorded, sent: Sequence[Recorded], reason: str) -> PolicyError:
    return PolicyError(
        f"{release.record.name} was not planned with all that has been sent by now: "
        f"{_names(sent)}. {reason} Release {release.dataset.name} again."
    )


def _dilutes(policy: dict[str, object]) -> bool:
    return method_name(str(policy.get("method", "guided"))) == "dilute"


def _names(sent: Sequence[Recorded]) -> str:
    return _few([one.record.name for one in sent], "release", ", ")


def _few(names: Sequence[str], noun: str, separator: str) -> str:
    more = f" and {counted(len(names) - _NAMED, f'more {noun}')}" if len(names) > _NAMED else ""
    return separator.join(names[:_NAMED]) + more
