"""The key: all that restore needs beside the released rows."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.model.sheet import Sheet
from ppdm_sql.release.envelope import seal, unseal
from ppdm_sql.store import releases
from ppdm_sql.store.section import Section


@dataclass(frozen=True)
class Key:
    source_sheet: Sheet
    edited_sheet: Sheet
    released_sheet: Sheet
    source_digest: str
    released_digest: str
    ordered: bool
    sections: tuple[Section, ...]

    @classmethod
    def of(cls, engine: LocalEngine, record: releases.ReleaseRecord) -> "Key":
        sheets = record.source_sheet, record.edited_sheet, record.released_sheet
        source, edited, released = map(Sheet.from_json, sheets)
        digests = record.source_digest, record.released_digest
        return cls(
            source, edited, released, *digests, record.ordered, releases.sections(engine, record)
        )

    def to_bytes(self, passphrase: str | None) -> bytes:
        content = {
            name: value.to_json() if isinstance(value, Sheet) else value
            for name, value in vars(self).items()
        }
        content["sections"] = [
            {
                "kind": s.kind,
                "settings": s.settings,
                "tables": {n: _dump(t) for n, t in s.tables.items()},
            }
            for s in self.sections
        ]
        return seal(json.dumps(content).encode(), passphrase)

    @classmethod
    def read(cls, engine: LocalEngine, path: Path, passphrase: Callable[[], str | None]) -> "Key":
        content = json.loads(unseal(path, passphrase))
        for name in "source_sheet", "edited_sheet", "released_sheet":
            content[name] = Sheet.from_json(content[name])
        content["sections"] = tuple(
            Section(s["kind"], s["settings"], {n: _load(engine, t) for n, t in s["tables"].items()})
            for s in content["sections"]
        )
        return cls(**content)


def _dump(table: Table) -> dict[str, Any]:
    result = table.engine.local.run("engine/everything", source=table)
    return {"columns": {c[0]: str(c[1]) for c in result.description}, "rows": result.fetchall()}


def _load(engine: LocalEngine, dumped: dict[str, Any]) -> Table:
    kinds = {"BOOLEAN", "INTEGER", "BIGINT", "VARCHAR", "VARCHAR[]"}
    if not all(n.isidentifier() and kind in kinds for n, kind in dumped["columns"].items()):
        raise ValueError("unknown column")
    return engine.put(dumped["columns"], dumped["rows"])
