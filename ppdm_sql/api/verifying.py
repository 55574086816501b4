"""Checking data that anyone made against a policy. Nothing is recorded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ppdm_sql.api.data import Data
from ppdm_sql.api.dataset import Dataset
from ppdm_sql.api.loading import Reading
from ppdm_sql.api.lookup import find
from ppdm_sql.api.opened import OpenWorkspace
from ppdm_sql.api.options import files_named, gather, implied_layout, typed
from ppdm_sql.api.summary import Summary
from ppdm_sql.disguise.pseudonyms import with_true_ids
from ppdm_sql.formats import remote
from ppdm_sql.formats.destination import check_writable
from ppdm_sql.formats.files import FileDestination
from ppdm_sql.formats.rows import Rows
from ppdm_sql.hiding.totals import Totals
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Loading, Policy, flag
from ppdm_sql.model.options.commands import LOAD, VERIFY
from ppdm_sql.model.options.kinds import FILE
from ppdm_sql.model.patterns import Pattern, join_labels
from ppdm_sql.release import restore
from ppdm_sql.release.attributes import mined_like
from ppdm_sql.release.criteria import Criteria
from ppdm_sql.release.verification import verify_rows
from ppdm_sql.series.together import merge
from ppdm_sql.store import releases
from ppdm_sql.store.datasets import known_items, versions
from ppdm_sql.store.releases import ReleaseRecord
from ppdm_sql.store.star import Star, build_star
from ppdm_sql.store.vocabulary import Vocabulary
from ppdm_sql.tables import stages as tables

# These shaped the original on its way in. The released rows have been through them already.
_ORIGINAL_ONLY = (
    *("where", "sample", "impute", "bins", "ignore"),
    *("skip_first", "skip_last", "fill_down"),
)
# In a policy file these find the original. Typed, they may find the release too.
_PLACES = ("table", "query", "sheet")


def verify(
    workspace: OpenWorkspace,
    data: Sequence[Any],
    against: Any,
    options: Mapping[str, Any],
    risky_rows: str | Path | None = None,
    force: bool = False,
) -> Summary:
    given, asked = gather(options, VERIFY), typed(options)
    policy = Policy.parse(given)
    if not (policy.secrets.is_set or policy.anonymity.k):
        raise InputError("Say what to check: --hide 'a, b => c', --hide-file, or --quasi with --k.")
    if not data:
        raise InputError("Say what to verify: a file, a frame or a release.")
    if risky_rows and not (policy.anonymity.k and len(data) == 1):
        raise InputError("--risky-rows lists the rows of one file that fail --quasi with --k.")
    if force and not risky_rows:
        raise InputError("--force has nothing to overwrite. Add --risky-rows, or leave it out.")
    can_total = against is not None and len(data) == 1
    if asked.get("totals_by") and not can_total:
        raise InputError(
            "--totals-by compares one file with its original. Give one file, and --against DATA."
        )
    # A policy may name columns and tables that stayed behind. The workspace knows of them.
    filed, table = given.keys() - asked, asked.get("table", given.get("into"))
    reader = _Reader(workspace, LOAD.pick(asked), given.get("with_"))
    given = implied_layout(given) | given
    original, model, notes = None, None, []
    if against is not None:
        original = model = reader.read(*_original(workspace, against, data[0], given, asked))[1]
        notes = [f"{flag(n)} applied to the original only." for n in _ORIGINAL_ONLY if asked.get(n)]
        asked = {name: asked[name] for name in asked.keys() & _PLACES}
    # A file that the workspace does not know is read like the last one.
    makers = [
        _exported_to(workspace, one, table) if filed & {"with_", "dimension", "columns"} else None
        for one in data
    ]
    names, stars = [], [model] if model else []
    for one, made in zip(data, (maker or makers[-1] for maker in makers), strict=True):
        known = stars[-1].vocabulary if stars else None
        if made and not original and filed & {"with_", "dimension"}:
            found = Dataset(workspace, versions(workspace.engine, None, made.dataset)[0])
            model = reader.read(found, {}, known)[1]
            known, version = model.vocabulary, found.record.version
            note = f"What stayed behind was taken from {found.name}, version {version}."
            notes += [note] * (note not in notes)
        # The recipient can unhide a workbook's rows and columns.
        loading = {"include_hidden": True} | _as_released(given, asked, model)
        if made and "columns" in filed:
            loading["columns"] = made.released_sheet["columns"]
        if policy.anonymity.k:
            # One row decides anonymity, and a row that only looks like totals ships all the same.
            loading = {"skip_first": 0, "skip_last": 0} | loading
        name, star = reader.read(one, loading, known)
        if model and policy.disguise.pseudonymize and any(one is x for x in reader.unknown):
            raise InputError(
                f"{name} is no release of this workspace, so its pseudonyms cannot be matched with "
                "the original's ids. Give --db the workspace that made it, or leave out --against."
            )
        names.append(name)
        stars.append(mined_like(star, model) if model else star)
    reader.refuse_unused()
    criteria = Criteria.for_checking(policy, known_items(stars[-1], None))
    if len(data) > 1:
        files = list(zip(names, stars[-len(data) :], strict=True))
        summary = _verify_merged(policy, criteria, files, original)
    else:
        if criteria.hiding:
            notes += _absences(names[0], stars[-1], model, criteria.hiding.request.named)
        summary = Summary(name=names[0], **verify_rows(policy, criteria, stars[-1], original))
    if columns := policy.planning.totals_by:
        totals = Finding(notes=("Totals were not checked: that takes one file and --against.",))
        if original and can_total:
            # Anonymity may have generalised the columns, and then the ids tell the cells.
            is_foreign = not policy.anonymity.given()
            totals = Totals(original, columns).check(stars[-1], original, is_foreign=is_foreign)
        summary.update(totals.fields)
        summary["faults"] += totals.faults
        notes += totals.notes
    if risky_rows:
        path, listed = FILE.parse(risky_rows), tables.risky_rows(stars[-1].rows, policy.anonymity)
        check_writable(path, force, workspace.path, *reader.files, *files_named(options))
        restore.write(listed, FileDestination(path))
        summary["risky_rows"] = count = listed.table.count()
        notes.append(f"Wrote {counted(count, 'row')} at risk to {path}. Keep that file private.")
    summary["passed"] = not summary["faults"]
    summary["notes"] += notes
    return summary


def _exported_to(workspace: OpenWorkspace, data: Any, table: str | None) -> ReleaseRecord | None:
    """The release that was last written to that place, or else under that name."""
    engine, path = workspace.engine, Path(data) if isinstance(data, str | Path) else None
    matches = [
        (bool(path and place.resolve() == path.resolve()), record.id, record)
        for record in releases.records(engine)
        for place in (Path(one["destination"]) for one in releases.exports(engine, record))
        if place.name in (table, path and path.name)
    ]
    return max(matches, key=lambda match: match[:2])[2] if matches else None


def _as_released(
    given: Mapping[str, Any], asked: Mapping[str, Any], original: Star | None
) -> dict[str, Any]:
    """The load options of a release, from those of its original."""
    # Skipping no row says that a doubtful one is data, which holds for the release too.
    loading = {
        name: value
        for name, value in LOAD.pick(given).items()
        if name not in _ORIGINAL_ONLY + _PLACES or name in asked or value == 0
    }
    if "into" in given and not loading.keys() & {"table", "query"}:
        loading["table"] = given["into"]
    if original is None:
        return loading
    schema, dimension = original.rows.schema, original.rows.dimension
    alike: dict[str, Any] = {
        "layout": schema.layout.name,
        "missing": schema.missing,
        "case_sensitive": schema.case_sensitive,
    }
    if schema.item_column:
        alike |= {"basket": schema.basket, "item": schema.item_column}
    if given.keys() & {"layout", "basket", "item"}:
        alike = {}
    if isinstance(header := schema.style.get("header"), bool):
        alike["header"] = header
    return alike | loading | {"with_": None} | ({"dimension": dimension} if dimension else {})


def _absences(name: str, star: Star, original: Star | None, named: Sequence[Pattern]) -> list[str]:
    """A file that was misread holds no sensitive item either, and must not pass for that."""
    counts = star.engine.mapping("mining/itemsets:item_counts", lines=star.facts.table, min_count=1)
    items = {label for pattern in named for label in pattern.items}
    if not (absent := sorted(i for i in items if star.vocabulary.find(i) not in counts)):
        return []
    if star.rows.schema.layout.cell_is_label and not star.rows.dimension:
        loaded = star.engine.local.rows("store/datasets:known_labels", name=None)
        known = (original.vocabulary if original else Vocabulary()).extended(loaded)
        if 2 * sum(not known.find(star.vocabulary.label(key)) for key in counts) > len(counts) > 0:
            raise InputError(
                f"{name} has no item {absent[0]!r}, and most of its labels are in no data set, "
                "so it may have been misread. Check --layout, --separator and --item."
            )
    return [f"{name} holds none of these at all: {join_labels(absent[:20])}."]


def _verify_merged(
    policy: Policy, criteria: Criteria, files: Sequence[tuple[str, Star]], original: Star | None
) -> Summary:
    """Whoever has all the files also has each, so a fault in any one counts too."""
    names, stars = zip(*files, strict=True)
    merged = merge(stars, criteria.hiding)
    summary = Summary(name=f"{', '.join(names)} merged")
    summary |= verify_rows(policy, replace(criteria, people=()), merged, original)
    told = set(summary["faults"])
    for name, star in files:
        faults = criteria.check(replace(star, vocabulary=merged.vocabulary), None).faults
        summary["faults"] += [f"In {name} alone: {fault}" for fault in faults if fault not in told]
    total = counted(sum(star.facts.baskets for star in stars), "basket")
    way = "id" if all(star.rows.schema.basket for star in stars) else "row and content"
    summary["notes"].append(f"Matched by {way}, the files' {total} are {summary['baskets']:,}.")
    if criteria.people:
        summary["notes"].append("Anonymity was checked in each file alone: merged they tell more.")
    return summary


def _original(
    workspace: OpenWorkspace,
    against: Any,
    released: Any,
    given: Mapping[str, Any],
    asked: Mapping[str, Any],
) -> tuple[Any, Mapping[str, Any]]:
    """Beside a released table on a server, the original is a data set, a file or a table there."""
    on_server = remote.is_remote(released)
    twice = remote.is_remote(against) if on_server else _is_same(against, released)
    if twice and asked.keys() & {"table", "query"}:
        raise InputError("--table names the released table. Give --against the original's name.")
    if twice or not on_server:
        return against, given
    rest = {name: value for name, value in given.items() if name not in ("table", "query")}
    if not isinstance(against, str) or Path(against).is_file():
        return against, rest
    known = versions(workspace.engine, against)
    if known and known[0].source != remote.redact(released):
        return against, rest
    return released, known[0].options if known else rest | {"table": against}


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, str | Path) and isinstance(other, str | Path):
        return Path(one).resolve() == Path(other).resolve()
    return one is other


@dataclass
class _Reader:
    """Several sources share the load options, and each takes those that apply to it."""

    workspace: OpenWorkspace
    unused: dict[str, Any]
    """The options that were typed, until a source takes them."""
    attributes: Any
    stored: list[Data] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    unknown: list[Any] = field(default_factory=list)
    """The sources whose pseudonyms, if they have any, the workspace does not know."""

    def read(
        self, data: Any, given: Mapping[str, Any], known: Vocabulary | None = None
    ) -> tuple[str, Star]:
        if found := find(self.workspace, data):
            self.stored.append(found)
            self.files += [Path(found.record.source)] if isinstance(found, Dataset) else []
            if self.attributes:
                found.require_loaded_with({"with_": self.attributes})
            if not isinstance(found, Dataset) or found.is_at_hand:
                return found.name, build_star(found.star.rows, known) if known else found.star
            data, given = found.record.source, found.record.options
        source = self.workspace.open_source(data)
        self.files += source.files
        given = {name: value for name, value in given.items() if source.takes(name)}
        if not found:
            self.unused = {name: v for name, v in self.unused.items() if name not in given}
        try:
            reading = Reading.of(source, given)
        except InputError as fault:
            if not any(repr(name) in str(fault) for name in Loading.parse(given).with_):
                raise
            raise InputError(f"{fault} If it stayed behind, add --against DATA.") from None
        reading = replace(reading, prepared=self._with_true_ids(data, given, reading.prepared))
        name = str(data) if source.path else reading.loading.table or "The data"
        return name, reading.keyed(known, allow_empty=True).star

    def _with_true_ids(self, data: Any, given: Mapping[str, Any], rows: Rows) -> Rows:
        """Baskets and customers are matched with the original's, and with other files', by id."""
        engine = self.workspace.engine
        known = [one for one in releases.records(engine) if one.policy.get("pseudonymize")]
        for record in known:
            if replace(rows, ordered=record.ordered).digest == record.released_digest:
                return with_true_ids(engine, record, rows)
        if known and (named := _exported_to(self.workspace, data, given.get("table"))):
            return with_true_ids(engine, named, rows)
        self.unknown.append(data)
        return rows

    def refuse_unused(self) -> None:
        """An option that no source took must be one that the stored data was loaded with."""
        for found in self.stored:
            found.require_loaded_with(self.unused)
        if self.unused and not self.stored:
            raise InputError(
                f"{flag(min(self.unused))} applies to none of these kinds of source. Leave it out."
            )
