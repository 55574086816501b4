"""What the workspace records of a release, and its rows made again from that record."""

from dataclasses import dataclass, replace
from typing import Any

from ppdm_sql.disguise import dummy
from ppdm_sql.disguise import stages as disguise
from ppdm_sql.editing import overlay
from ppdm_sql.editing.draft import FIRST_FAKE
from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.dimension import joined
from ppdm_sql.formats.rows import Rows
from ppdm_sql.mining.listing import Listing
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.model.style import public
from ppdm_sql.release import carry
from ppdm_sql.release.pipeline import Candidate
from ppdm_sql.release.verification import Verdict
from ppdm_sql.store import datasets, releases, results
from ppdm_sql.store.releases import ReleaseRecord
from ppdm_sql.store.tables import now


@dataclass(frozen=True)
class Recording:
    """A verified release's record, made ready so that saving it asks nothing of a server."""

    engine: LocalEngine
    record: ReleaseRecord
    candidate: Candidate
    verdict: Verdict
    tables: dict[str, Table]
    namesakes: list[ReleaseRecord]
    """The release that has the new one's name, if any. It gets another and is never dropped."""

    @classmethod
    def of(cls, candidate: Candidate, verdict: Verdict, request: str | None) -> "Recording":
        engine, policy, source = candidate.draft.local, candidate.policy, candidate.carried.unedited
        name = policy.scope.name or releases.fresh_name(engine, candidate.dataset.name)
        record = ReleaseRecord(
            id=engine.value("store/datasets:next_id"),
            name=name,
            dataset=candidate.dataset.id,
            series=policy.scope.series,
            created_at=now(),
            source_sheet=source.schema.to_json(),
            edited_sheet=_public_sheet(candidate.edited.schema),
            released_sheet=_public_sheet(candidate.released.schema),
            source_digest=source.digest,
            released_digest=candidate.released.digest,
            ordered=candidate.released.ordered,
            policy=policy.given(),
            summary={"name": name, **verdict.summary, "request": request},
            keying=datasets.KEYING,
        )
        tables = {"overlays": candidate.overlay, **_edits_and_moves(candidate)}
        if verdict.side_effects:
            tables["side_effects"] = verdict.side_effects.harm
        return cls(engine, record, candidate, verdict, tables, releases.records(engine, name))

    def save(self) -> None:
        """Call it inside a transaction."""
        engine, candidate = self.engine, self.candidate
        for earlier in self.namesakes:
            fresh = releases.fresh_name(engine, candidate.dataset.name)
            releases.rename(engine, earlier, fresh)
            notice(f"The earlier release called {earlier.name} is now called {fresh}.")
        if effects := self.verdict.side_effects:
            thresholds = candidate.policy.frequency.thresholds()
            owners = candidate.dataset.name, self.record.name
            for owner, mined in zip(owners, (effects.before, effects.after), strict=True):
                mining = Listing(mined.itemsets, effects.vocabulary).numbered(mined.rules)
                results.save_mining(owner, mining, thresholds, self.record.id)
        releases.save(engine, self.record, candidate.sections, self.tables)

    def undo(self) -> None:
        """Call it inside a transaction."""
        releases.remove(self.engine, self.record)
        for earlier in self.namesakes:
            releases.rename(self.engine, earlier, earlier.name)


def edited_rows(record: ReleaseRecord, content: datasets.Content, *, renumber: bool = True) -> Rows:
    """A recorded release's rows as they were planned: not encoded, and with every mined column."""
    schema, source = SourceSchema.from_json(record.edited_sheet), content.source
    if record.keying:
        source = carry.counted(content).source
    elif not set(schema.columns) <= set(source.schema.columns):
        # It was written when 17850.0 did not find the customer 17850.
        source = joined(source, fold)
    source = carry.with_only(source, schema.columns)
    changed = releases.secret_table(source.engine.local, record, "overlays")
    return replace(overlay.lay(source, changed, renumber=renumber), schema=schema)


def released_rows(record: ReleaseRecord, edited: Rows) -> Rows:
    """What leaves of a recorded release's `edited_rows`."""
    if record.keying:
        keep = record.policy.get("keep", ())
        edited = carry.leaving(edited, record.source_sheet["columns"], keep)
    elif record.policy.get("outsource") and edited.schema.layout.row_is_line:
        # It was ciphered when 13.0 and 13 were two baskets. No id is written: all get new ones.
        slots = {"rows": edited.table, "positions": edited.schema.basket_positions}
        edited = edited.holding(edited.engine.make("release/recording:ids_apart", **slots))
    return disguise.replay(releases.sections(edited.engine.local, record), edited)


def _public_sheet(schema: SourceSchema) -> dict[str, Any]:
    return replace(schema, style=public(schema.style)).to_json()


def _edits_and_moves(candidate: Candidate) -> dict[str, Table]:
    """The lines that the release lacks or adds, set against its data set, and those that moved."""
    draft, whole = candidate.draft, candidate.content.star
    local, before, after = draft.local, draft.before, draft.after
    if draft.base.facts is not whole.facts and whole.engine.shares_workspace:
        before, after = whole.facts.table, draft.facts.table
        if whole.rows.schema.layout.row_is_basket and candidate.carried.star.facts is whole.facts:
            before, after = (
                local.view("release/recording:lines_of", lines=lines, overlay=candidate.overlay)
                for lines in (before, after)
            )
    edits = local.make("editing/draft:line_changes", before=before, after=after)
    ids = draft.base.ids if draft.base.rows.schema.basket == whole.rows.schema.basket else whole.ids
    slots = {
        "ids": local.take(ids.engine.make("release/recording:ids_of", ids=ids, baskets=edits)),
        "items": draft.base.vocabulary.table(local),
    }
    edits = local.view(
        "release/recording:edits", chosen=draft.edits, edits=edits, first_fake=FIRST_FAKE, **slots
    )
    moves = local.view("release/recording:moves", moves=draft.moves, **slots)
    return {"edits": _with_dummies(edits, candidate), "moves": moves}


def _with_dummies(edits: Table, candidate: Candidate) -> Table:
    """The `lines` view is made of the edits, and shows what the file holds."""
    base = candidate.draft.base
    section = next((one for one in candidate.sections if one.kind == dummy.KIND), None)
    if section is None or not base.engine.runs_every_step:
        return edits
    written = base.rows.holding(candidate.overlay)
    return base.engine.view(
        "release/recording:dummy_edits",
        edits=edits,
        mentions=layouts.mentions(written, layouts.locate(written, base.ids)),
        dummies=section.tables["dummies"],
        ids=base.ids,
    )
