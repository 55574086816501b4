"""The population of a recipient who merges a new release with all that was sent."""

from collections.abc import Sequence
from dataclasses import replace

from ppdm_sql.editing.draft import Draft, Edits
from ppdm_sql.engine import Table
from ppdm_sql.hiding.bounds import Evidence
from ppdm_sql.hiding.constraints import Constraint, count_all
from ppdm_sql.hiding.labels import identity
from ppdm_sql.hiding.populations import Population
from ppdm_sql.series.sent_files import SentFiles
from ppdm_sql.store.star import Facts, Star
from ppdm_sql.store.vocabulary import Vocabulary


class MergedReleases(Population):
    where = " from the merged files"
    is_mined = True

    def __init__(self, files: SentFiles, *, goes_first: bool = True, spares: bool = False) -> None:
        self.files, self.goes_first, self._spares = files, goes_first, spares
        self._kept: dict[Constraint, Constraint | None] = {}
        self._latest: tuple[Draft, Facts] | None = None

    def facts(self, draft: Draft) -> Facts:
        if not (self._latest and self._latest[0] is draft):
            self._latest = draft, self.files.merged_with(draft.facts.table)
        return self._latest[1]

    def read_back(self, released: Star, planned: Draft | None) -> Facts:
        """A file has no basket keys, so the merge takes the lines that it was written from."""
        assert planned
        return self.facts(planned)

    def vocabulary(self, own: Vocabulary) -> Vocabulary:
        return self.files.vocabulary

    def constraints(self, secrets: Sequence[Constraint]) -> list[Constraint]:
        """A pattern stays as hidden as the sent files leave it: with its margin, or without.

        A secret is erased only in the likeliest merge. The eraser would work against itself if it
        took unrelated baskets to be the same.
        """
        evidence = [one for one in secrets if one.bound(Evidence)]
        if not self.files.is_likeliest:
            erased = {identity(one.pattern) for one in evidence}
            secrets, evidence = [one for one in secrets if identity(one.pattern) not in erased], []
        new = [one for one in dict.fromkeys(secrets) if one not in self._kept]
        self._kept |= dict.fromkeys(new)
        choices = [
            (one, Constraint.below(self, one.pattern, one.stated, thresholds))
            for one in new
            if one.stated and one.lowered
            for thresholds in (one.stated, one.lowered)
        ]
        counted = count_all((one for _, one in choices), self.files.sent, self.files.vocabulary)
        for (secret, choice), in_sent in zip(choices, counted, strict=True):
            if in_sent.holds:
                self._kept[secret] = choice
        kept = dict.fromkeys(filter(None, map(self._kept.get, secrets)))
        return [*kept, *super().constraints(evidence)]

    def frozen(self, draft: Draft, victims: Sequence[int]) -> Table:
        """The sent baskets, but for those that have gained a victim since."""
        unsent = self._unsent(draft, victims)
        return draft.base.engine.make(
            "series/merged:outside", baskets=self.files.baskets, others=unsent
        )

    def effective(self, edits: Edits, draft: Draft, victims: Sequence[int]) -> Edits:
        items = draft.base.engine.make(
            "series/merged:effective",
            edits=edits.items,
            sent=self.files.sent.table,
            unsent=self._unsent(draft, victims),
        )
        return replace(edits, items=draft.local.take(items))

    def spared(self, draft: Draft) -> Table | None:
        """The sent baskets, if there are others: a new edit shows when the files are compared."""
        if not self._spares:
            return None
        sent = self.files.baskets
        fresh = draft.base.engine.view(
            "series/merged:outside", baskets=draft.facts.table, others=sent
        )
        return None if fresh.is_empty() else sent

    def _unsent(self, draft: Draft, victims: Sequence[int]) -> Table:
        return draft.base.engine.view(
            "series/merged:unsent_lines",
            lines=draft.facts.table,
            sent=self.files.sent.table,
            victims=draft.local.put({"item": "INTEGER"}, [(item,) for item in victims]),
        )
