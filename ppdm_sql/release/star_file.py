"""`--out F.duckdb`: a fresh star schema, derived from the released rows and nothing else."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import duckdb

from ppdm_sql.disguise.treatments import find_treatment
from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats import files, layouts
from ppdm_sql.formats.database import Database, send, table_name
from ppdm_sql.formats.destination import Staged, publish, staging
from ppdm_sql.formats.dimension import value
from ppdm_sql.formats.files.typed import without_enum
from ppdm_sql.formats.rows import ROW_COLUMNS, Rows
from ppdm_sql.mining.itemsets import mine
from ppdm_sql.mining.listing import Listing
from ppdm_sql.mining.rules import derive_rules
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.labels import fold, fold_label
from ppdm_sql.model.layouts import TABLE
from ppdm_sql.model.options import Frequency
from ppdm_sql.model.schema import Dimension, SourceSchema
from ppdm_sql.store.instance import settings
from ppdm_sql.store.star import Star, build_star

FACTS = "facts"

_DIMENSION = "dimension"
_OPTIONS = "ppdm_load_options"
_OWN_OPTIONS = ("layout", "basket", "item", "missing", "case_sensitive", "with_", "on", "label")
_SCRIPTS = ("store/views/05_text", "release/star_file:views", "store/views/40_measures")


@dataclass(frozen=True)
class StarFile:
    path: Path
    policy: Mapping[str, Any]
    """The release's options. Only its thresholds reach the file."""

    def __str__(self) -> str:
        return str(self.path)

    @contextmanager
    def stage(self, rows: Rows) -> Iterator[Staged]:
        local = rows.engine.local
        tables = self._tables(rows.at_hand())
        # The analyst may have any DuckDB since 1.0.
        config = settings() | {"storage_compatibility_version": "v1.0.0"}
        with staging(self.path) as staged:
            duckdb.connect(str(staged.absolute()), config=config).close()
            written = Database(staged, local, config)
            with written.opened(write=True) as engine, engine.transaction():
                for name, table in tables.items():
                    send(table, engine, table_name(name, "--out"))
                for script in _SCRIPTS:
                    engine.run(script)

            def read_back() -> Rows:
                found = files.reread(local, written.fetch(FACTS), rows.schema)
                return replace(found, ordered=rows.ordered)

            def name_it() -> None:
                # DuckDB would replay the log of the file that this one replaces.
                self.path.with_name(f"{self.path.name}.wal").unlink(missing_ok=True)
                publish(staged, self.path)

            yield Staged(read_back, name_it, file=staged)

    def _tables(self, rows: Rows) -> dict[str, Table]:
        local, dimension = rows.engine.local, rows.dimension
        if dimension and dimension.via and dimension.via not in rows.schema.columns:
            dimension = None
        adds_items = find_treatment(self.policy.get("treatment")).adds_items
        if dimension and not dimension.via and adds_items:
            raise InputError(
                f"In {self.path} the dummies would be the items that the dimension lacks. Use "
                "--treatment delete, or write a file without the dimension, such as a .csv."
            )
        # Keyed afresh, so that the keys have no gaps where items or baskets went.
        star = build_star(rows.looked_up_in(dimension))
        owner = {"name": self.path.stem, "baskets": star.facts.baskets}
        options = json.dumps(_options(rows.schema, dimension))
        tables = {
            FACTS: files.to_table(rows, _held_by_duckdb_1),
            "items": local.put(
                {"item": "INTEGER", "label": "VARCHAR"}, enumerate(star.vocabulary.labels, 1)
            ),
            "baskets": local.view("release/star_file:baskets", ids=star.ids),
            "basket_items": local.view("release/star_file:basket_items", facts=star.facts.table),
            "datasets": local.view(
                "release/star_file:datasets",
                layout=rows.schema.layout.name,
                items=len(star.vocabulary.labels),
                facts=star.facts.table,
                case_sensitive=rows.schema.case_sensitive,
                **owner,
            ),
            _OPTIONS: local.put({"options": "VARCHAR"}, [(options,)]),
            **self._mined(star),
        }
        return tables | ({_DIMENSION: _in_use(local, dimension, rows)} if dimension else {})

    def _mined(self, star: Star) -> dict[str, Table]:
        local, frequency = star.engine.local, Frequency.parse(self.policy)
        found = {
            "itemsets": local.view("release/star_file:no_itemsets"),
            "rules": local.view("release/star_file:no_rules"),
        }
        min_count, confidence = None, frequency.min_confidence
        if frequency.is_set and self.policy.get("side_effects", True):
            thresholds = frequency.thresholds()
            min_count = thresholds.min_count(star.facts.baskets)
            itemsets = mine(star.facts, min_count, frequency.max_itemsets, frequency.max_length)
            rules = None
            if confidence is not None:
                rules = derive_rules(itemsets, thresholds, frequency.max_rules)
            found |= Listing(itemsets, star.vocabulary).everything(rules)
        support = frequency.min_support or (min_count or 0) / max(1, star.facts.baskets)
        return {f"mined_{kind}": table for kind, table in found.items()} | {
            "thresholds": local.put(
                {"min_support": "DOUBLE", "min_count": "BIGINT", "min_confidence": "DOUBLE"},
                [(float(support), min_count, None if confidence is None else float(confidence))]
                * bool(min_count),
            )
        }


def load_options(database: Database, given: Mapping[str, Any]) -> Mapping[str, Any]:
    """`given`, completed by the options that an exported star schema is read with."""
    names = database.tables()
    if _OPTIONS not in names or given.get("query"):
        return given
    # A --table that this file lacks is meant for the original that it is checked against.
    if fold(given.get("table") or FACTS) in set(map(fold, names)) - {FACTS}:
        return given
    try:
        [(text,)] = database.fetch(_OPTIONS).rows()
        own = {name: option for name, option in json.loads(text).items() if name in _OWN_OPTIONS}
    except (ValueError, TypeError, AttributeError):
        raise InputError(f"The table {_OPTIONS} of {database} is damaged. Export again.") from None
    if given.get("dimension") is not None:
        own |= {"on": None, "label": None}
    elif own.get("on"):
        own["dimension"] = _DIMENSION
    return own | {name: v for name, v in given.items() if v is not None} | {"table": FACTS}


def _held_by_duckdb_1(kind: str) -> str:
    is_newer = re.search(r"\b(TIME_NS|TIMESTAMPTZ_NS|VARIANT|GEOMETRY|BIGNUM)\b", kind)
    return "VARCHAR" if is_newer else without_enum(kind)


def _options(schema: SourceSchema, dimension: Dimension | None) -> dict[str, Any]:
    options = {
        "layout": schema.layout.name,
        "basket": schema.basket,
        "item": schema.item_column,
        "missing": schema.missing or schema.blocked,
        "case_sensitive": schema.case_sensitive,
        "with_": list(
            dict.fromkeys(schema.attributes + (dimension.attributes if dimension else ()))
        ),
    }
    if dimension:
        ours = dimension.via or options["item"]
        on = f"{ours}={dimension.on}" if ours else dimension.on
        options |= {"on": on, "label": dimension.label}
    return {name: option for name, option in options.items() if option}


def _in_use(local: LocalEngine, dimension: Dimension, rows: Rows) -> Table:
    schema = rows.schema
    seen = layouts.spellings(rows).rows()
    used = {fold_label(spelling, schema.case_sensitive) for spelling, *_ in seen}
    prefix = f"{dimension.via}=" if dimension.via else ""
    entries = [
        list(row)
        for row in dimension.rows
        if fold_label(prefix + value(dimension, row, dimension.on, schema), schema.case_sensitive)
        in used
    ]
    table = local.put(ROW_COLUMNS, enumerate(entries, 1))
    lookup = Rows(SourceSchema(TABLE, dimension.columns, dimension.types), table)
    return files.to_table(lookup, _held_by_duckdb_1)
