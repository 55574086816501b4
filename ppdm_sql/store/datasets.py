"""Data sets in the workspace: each version's source rows and its star schema."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.packed import Packed
from ppdm_sql.formats.rows import Rows, row_count
from ppdm_sql.model.schema import Dimension, SourceSchema
from ppdm_sql.store import results
from ppdm_sql.store.star import Facts, Star, build_star
from ppdm_sql.store.tables import append, forget, now, owned
from ppdm_sql.store.vocabulary import Vocabulary, dimension_labels

KEYING = 1
"""The version of the rules that say when two labels or two basket ids are the same."""


@dataclass(frozen=True)
class DatasetRecord:
    id: int
    name: str
    version: int
    source: str
    remote: bool
    """The rows of a remote data set stay on their server."""
    digest: str
    fingerprint: str
    """Names the content together with the way that it was read."""
    options: dict[str, Any]
    sheet: dict[str, Any]
    prepared_sheet: dict[str, Any] | None
    dimension: str | None
    implies: str
    """Both are JSON, which may be large and is parsed only when the content is read."""
    baskets: int
    items: int
    lines: int
    loaded_at: datetime
    separator: str | None = None
    """Set if the source rows are stored packed."""
    keying: int | None = None
    """The version of the rules that made its star. Formats 1 and 2 have none."""
    strays: int | None = None
    extends: int | None = None
    """An earlier version with whose rows this one begins. Only the rows after them are stored."""

    def parsed_dimension(self) -> Dimension | None:
        return Dimension.from_json(json.loads(self.dimension)) if self.dimension else None


@dataclass(frozen=True)
class Content:
    source: Rows
    """As they came. Restore gives these back."""
    star: Star
    """Over the same rows, after any imputing and binning."""


def from_row(kind: Callable[..., Any], row: dict[str, Any]) -> Any:
    """A record from its row, the JSON columns parsed."""
    nested = {member.name for member in fields(kind) if "dict" in str(member.type)}  # type: ignore[arg-type]
    return kind(**{k: json.loads(v) if k in nested and v else v for k, v in row.items()})


def versions(engine: LocalEngine, name: str | None, id: int | None = None) -> list[DatasetRecord]:
    """The latest first."""
    rows = engine.records("store/datasets:dataset_records", name=name, id=id)
    return [from_row(DatasetRecord, row) for row in rows]


def fingerprint(source: Rows, prepared: Rows) -> str:
    dimension = source.dimension and source.dimension.to_json()
    parts = [source.digest, source.schema.to_json(), prepared.digest, dimension]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def reuse(engine: LocalEngine, name: str, mark: str, source: str) -> DatasetRecord | None:
    """The version with that fingerprint, if there is one, made the latest."""
    known = versions(engine, name)
    record = next((record for record in known if record.fingerprint == mark), None)
    if record and (record is not known[0] or record.source != source):
        record = replace(record, version=known[0].version + (record is not known[0]), source=source)
        with engine.transaction():
            engine.run(
                "store/datasets:promote", id=record.id, version=record.version, source=source
            )
            if record.id != known[0].id:
                results.forget_mining(engine, name)
    return record


def save(
    engine: LocalEngine, name: str, content: Content, source: str, options: dict[str, Any]
) -> DatasetRecord:
    raw, star = content.source, content.star
    is_remote, is_prepared = not star.engine.shares_workspace, star.rows is not raw
    known = versions(engine, name)
    separator = raw.table.separator if isinstance(raw.table, Packed) else None
    extended = known[0] if known and not is_remote and _begins(known[0], raw, separator) else None
    record = DatasetRecord(
        id=engine.value("store/datasets:next_id"),
        name=name,
        version=known[0].version + 1 if known else 1,
        source=source,
        remote=is_remote,
        digest=raw.digest,
        fingerprint=fingerprint(raw, star.rows),
        options=options,
        sheet=raw.schema.to_json(),
        prepared_sheet=star.rows.schema.to_json() if is_prepared else None,
        dimension=json.dumps(raw.dimension.to_json()) if raw.dimension else None,
        loaded_at=now(),
        separator=separator,
        extends=extended.id if extended else None,
        **star_fields(star),
    )
    parts = star_tables(star)
    if not is_remote:
        parts[_home(record)] = _between(
            raw, row_count(extended.digest) if extended else 0, row_count(record.digest)
        )
        if is_prepared:
            parts["store.prepared"] = star.rows.table
    with engine.in_any_order(), engine.transaction():
        for target, table in parts.items():
            append(engine, target, table, dataset=record.id)
        append(engine, "store.datasets", **vars(record))
        results.forget_mining(engine, name)
    return record


def _begins(earlier: DatasetRecord, rows: Rows, separator: str | None) -> bool:
    """Whether these rows are an earlier version's and more, as those of a growing extract are."""
    engine, last = rows.engine.local, row_count(earlier.digest)
    if earlier.remote or earlier.separator != separator or last > row_count(rows.digest):
        return False
    first = _between(rows, 0, last)
    return not engine.value("formats/packed:unequal", one=first, other=_stored(engine, earlier))


def _between(rows: Rows, after: int, last: int) -> Table:
    """A run of rows, in the form in which they are stored."""
    table = rows.table.texts if isinstance(rows.table, Packed) else rows.table
    return rows.engine.local.view("store/datasets:rows_between", rows=table, after=after, last=last)


def _home(record: DatasetRecord) -> str:
    return "store.packed" if record.separator else "store.rows"


def _stored(engine: LocalEngine, record: DatasetRecord) -> Table:
    """(row, cells): the source rows, with those that earlier versions hold for this one."""
    own = owned(engine, _home(record), dataset=record.id)
    if not record.extends:
        return own
    return engine.union([_stored(engine, *versions(engine, None, record.extends)), own])


def star_fields(star: Star) -> dict[str, Any]:
    """What a record says of its star. Categories and attributes are no items, and have no lines."""
    vocabulary, lines = star.vocabulary, star.facts.table
    if followers := vocabulary.followers:
        listed = star.engine.put({"item": "INTEGER"}, zip(followers))
        lines = star.engine.view("store/datasets:item_lines", facts=lines, followers=listed)
    return {
        "implies": json.dumps({"pairs": sorted(vocabulary.implies)}),
        "baskets": star.facts.baskets,
        "items": len(vocabulary.labels) - len(followers),
        "lines": lines.count(),
        "strays": star.strays,
        "keying": KEYING,
    }


def star_tables(star: Star) -> dict[str, Table]:
    """What the workspace's tables hold of a star. Of one on a server, only the items."""
    engine = star.engine.local
    items = {"store.items": star.vocabulary.table(engine)}
    if not star.engine.shares_workspace:
        return items
    spelled = bool(star.rows.schema.basket)
    return items | {
        "store.spellings": star.spellings,
        "store.baskets": engine.view("store/datasets:own_ids", ids=star.ids, spelled=spelled),
        "store.facts": star.facts.table,
    }


def read(engine: LocalEngine, record: DatasetRecord, saved: Star | None = None) -> Content:
    """The content of a data set that is not remote. Whoever just `saved` it knows its items."""
    dimension = saved.rows.dimension if saved else record.parsed_dimension()
    table = _stored(engine, record)
    if record.separator:
        table = Packed.of(table, record.separator)
    rows = source = Rows(SourceSchema.from_json(record.sheet), table, dimension).known_as(
        record.digest
    )
    if record.prepared_sheet:
        table = owned(engine, "store.prepared", dataset=record.id)
        rows = Rows(SourceSchema.from_json(record.prepared_sheet), table, dimension)
    if record.keying != KEYING:
        return Content(source, build_star(rows))
    vocabulary = saved.vocabulary if saved else _vocabulary(engine, record, rows.schema)
    ids = owned(engine, "store.baskets", dataset=record.id)
    star = Star(
        rows,
        vocabulary,
        owned(engine, "store.spellings", dataset=record.id),
        ids if rows.schema.basket else layouts.basket_ids(rows),
        Facts(owned(engine, "store.facts", dataset=record.id), record.baskets, vocabulary.implies),
        strays=record.strays or 0,
    )
    return Content(source, star)


def _vocabulary(engine: LocalEngine, record: DatasetRecord, schema: SourceSchema) -> Vocabulary:
    items = sorted(owned(engine, "store.items", dataset=record.id).rows())
    return Vocabulary(
        tuple(label for _, label, _ in items),
        tuple(role for *_, role in items),
        frozenset(map(tuple, json.loads(record.implies)["pairs"])),
        schema.case_sensitive,
    )


def known_items(star: Star, name: str | None) -> Vocabulary:
    """The labels that are no typos: the data's, its dimension's, and its other versions'.

    With no name, those of every data set in the workspace count.
    """
    vocabulary, dimension = star.vocabulary, star.rows.dimension
    if dimension:
        labels = dimension_labels(dimension, star.rows.schema)
        vocabulary = vocabulary.extended((label, "item") for label in labels)
    local = star.engine.local
    if name is None or len(versions(local, name)) > 1:
        vocabulary = vocabulary.extended(local.rows("store/datasets:known_labels", name=name))
    return vocabulary


def drop(engine: LocalEngine, records: list[DatasetRecord]) -> None:
    with engine.transaction():
        for record in records:
            forget(engine, dataset=record.id)
            forget(engine, "store.datasets", id=record.id)
            results.forget_mining(engine, record.name)
