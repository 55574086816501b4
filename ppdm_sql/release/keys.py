"""The key: all that restore needs beside the released rows. docs/keys.md has the format.

A key is a file from outside, so nothing in it is trusted: it yields values, and never SQL.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.files.typed import types_of
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.release.envelope import damaged, seal, unseal
from ppdm_sql.release.remainder import Remainder
from ppdm_sql.store import releases
from ppdm_sql.store.section import Section

_SHEETS = ("source_sheet", "edited_sheet", "released_sheet")
_COLUMN_TYPES = {"BOOLEAN", "INTEGER", "BIGINT", "VARCHAR", "VARCHAR[]"}
_BETWEEN_TABLES = "\n\n"
# JSON never holds this byte.
_AFTER_TEXT = b"\0"

# A server's own type is the one text of a key that is written into a statement. This admits names
# and sizes, but no bracket, comma or quote that could close the cast. Spark's nested types are
# exempt: they are JSON, which it gets as a string.
_NAME = r'(?:\w++|"(?:[^"\\\0]|"")++")'
_SERVER_TYPE = re.compile(
    rf"(?:(?! (?i:COLLATE) )(?:{_NAME}|[ .]|\[\]|\(\d+(?:, ?-?\d+)?\)))*+"
    rf"(?: (?i:COLLATE) {_NAME}(?:\.{_NAME})?)?"
)

# What reading or following a key raises when its content is not what was written.
_MALFORMED = (
    *(ArithmeticError, AttributeError, LookupError, RecursionError, StopIteration),
    *(TypeError, ValueError, duckdb.DataError, duckdb.ProgrammingError, duckdb.NotSupportedError),
)


@dataclass(frozen=True)
class Key:
    source_sheet: SourceSchema
    edited_sheet: SourceSchema
    released_sheet: SourceSchema
    source_digest: str
    released_digest: str
    ordered: bool
    sections: tuple[Section, ...]
    remainder: Remainder | None = None
    """A key of version 1 has none."""

    @classmethod
    def of(
        cls, engine: LocalEngine, record: releases.ReleaseRecord, *, slim: bool = False
    ) -> "Key":
        source, edited, released = (
            SourceSchema.from_json(getattr(record, name)) for name in _SHEETS
        )
        return cls(
            source,
            edited,
            released,
            record.source_digest,
            record.released_digest,
            record.ordered,
            releases.sections(engine, record),
            Remainder.of(engine, record, slim=slim),
        )

    def to_bytes(self, passphrase: str | None) -> bytes:
        assert self.remainder
        manifest = vars(self) | {name: getattr(self, name).to_json() for name in _SHEETS}
        manifest["remainder"] = vars(self.remainder) | {"sheet": self.remainder.sheet.to_json()}
        cells = manifest["remainder"].pop("cells")
        manifest["sections"] = [
            {
                "kind": section.kind,
                "settings": section.settings,
                "tables": {name: types_of(table) for name, table in section.tables.items()},
            }
            for section in self.sections
        ]
        tables = (_dump(table) for section in self.sections for table in section.tables.values())
        text = _BETWEEN_TABLES.join([json.dumps(manifest), *tables])
        return seal(text.encode() + _AFTER_TEXT + cells, passphrase)

    @classmethod
    def read(cls, engine: LocalEngine, path: Path, passphrase: Callable[[], str | None]) -> "Key":
        content, _, cells = unseal(path, passphrase).partition(_AFTER_TEXT)
        with distrusting(path):
            opening, *rest = content.decode().split(_BETWEEN_TABLES)
            manifest, texts = json.loads(opening), iter(rest)
            sections = tuple(
                Section(
                    str(section["kind"]),
                    dict(section["settings"]),
                    {n: _load(engine, c, next(texts)) for n, c in section["tables"].items()},
                )
                for section in manifest["sections"]
            )
            sheets = {name: _sheet(manifest[name]) for name in _SHEETS}
            if "remainder" in manifest:
                fields = manifest["remainder"]
                fields |= {"sheet": _sheet(fields["sheet"]), "cells": cells}
                manifest["remainder"] = Remainder(**fields)
            return cls(**manifest | sheets | {"sections": sections})


@contextmanager
def distrusting(path: Path) -> Iterator[None]:
    """Around all work that follows a key: one that was rewritten ends as bad input."""
    try:
        yield
    except _MALFORMED as fault:
        raise damaged(path) from fault


def _dump(table: Table) -> str:
    # A table with no rows is a space, so that tables stay apart.
    return "\n".join(table.engine.view("release/keys:dump", source=table).column()) or " "


def _load(engine: LocalEngine, columns: Mapping[str, str], text: str) -> Table:
    if not set(columns.values()) <= _COLUMN_TYPES:
        raise ValueError("a column of an unknown type")
    return engine.make("release/keys:load", text=text.strip(), columns=json.dumps(columns))


def _sheet(fields: Mapping[str, Any]) -> SourceSchema:
    schema = SourceSchema.from_json(fields)
    names = (*schema.basket, *schema.items, *schema.attributes, *schema.flags)
    server_types = [
        kind
        for name, kinds in fields["style"].items()
        if name.endswith("_types")
        for kind in kinds.values()
        if not (name == "spark_types" and kind.startswith("{"))
    ]
    if not (
        all(isinstance(text, str) for text in schema.columns + schema.types)
        and len(schema.columns) == len(schema.types)
        and set(names) <= set(schema.columns)
        and all(map(_SERVER_TYPE.fullmatch, server_types))
    ):
        raise ValueError("a sheet that no source has")
    return schema
