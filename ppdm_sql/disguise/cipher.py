"""Every item as a random code, once in each of its baskets.

A repeat or an odd spelling would mark a basket as real, so neither is written. The rows that
had one go into the key as they were.
"""

from dataclasses import replace

from ppdm_sql.disguise.parts import Encoding, Job, salt
from ppdm_sql.disguise.treatments import find_treatment
from ppdm_sql.editing import overlay
from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Policy
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.model.style import without
from ppdm_sql.store.section import Section

KIND = "cipher"

COLUMN_PREFIX = "c"
"""Before the code in a flag column's name: a header of bare numbers would pass for data."""

# The parts of a file's style that list its labels.
_TELLING_STYLE = ("numbers", "spelled", "declared", "relation", "variables", "mixed", "objects")


def refuse_unsuitable(policy: Policy, rows: Rows) -> None:
    if not policy.disguise.outsource:
        return
    schema, treatment = rows.schema, find_treatment(policy.disguise.treatment)
    if schema.layout.one_value_per_column:
        raise InputError(
            "--outsource needs the baskets, long or flags layout: in a table, each code's column "
            "would tell what it stands for."
        )
    in_clear = {
        "--keep": policy.scope.keep,
        "--with": schema.attributes,
        "--dimension": rows.dimension,
        "--k, --quasi and --noise": policy.anonymity.given(),
        f"--treatment {treatment.name}": treatment.marks_cells,
    }
    for option, given in in_clear.items():
        if given:
            raise InputError(
                f"--outsource writes nothing but baskets of codes, so it cannot carry {option}. "
                "Leave one of them out."
            )


def plan(rows: Rows, job: Job) -> Section | None:
    if not job.policy.disguise.outsource:
        return None
    star, engine, schema = job.star, rows.engine, rows.schema
    mentions = layouts.mentions(rows, star.located)
    uses = engine.make("disguise/cipher:uses", mentions=mentions, spellings=star.spellings)
    codes = engine.make(
        "disguise/cipher:codes",
        uses=uses,
        facts=star.facts.table,
        items=star.vocabulary.table(engine.local),
        secret=salt(job.secret, KIND),
    )
    spellings = engine.make("disguise/cipher:spellings", uses=uses, codes=codes)
    settings = {"sheet": schema.to_json(), "baskets": star.facts.baskets}
    tables = {"cipher": codes, "cipher_spellings": spellings}
    section = Section(KIND, settings, tables)
    lines = engine.view("disguise/cipher:lines", mentions=mentions, spellings=spellings)
    if schema.layout.column_is_item:
        irregular = overlay.difference(rows, _decipher(section, apply(section, rows)))
    elif not schema.layout.has_columns and engine.value(
        "disguise/cipher:all_regular", uses=uses, codes=codes, all_named=schema.missing is None
    ):
        irregular = engine.view("disguise/cipher:no_overlay")
    else:
        irregular = engine.make(
            "disguise/cipher:irregular_long"
            if schema.layout.row_is_line
            else "disguise/cipher:irregular_baskets",
            rows=rows.table,
            lines=lines,
            codes=codes,
        )
    way_back = overlay.way_back(rows, irregular)
    return Section(KIND, {**settings, **way_back.settings}, {**tables, **way_back.tables})


def apply(section: Section, rows: Rows) -> Rows:
    engine, schema = rows.engine, rows.schema
    mentions = layouts.mentions(rows, layouts.locate(rows, layouts.basket_ids(rows)))
    lines = engine.view(
        "disguise/cipher:lines", mentions=mentions, spellings=section.tables["cipher_spellings"]
    )
    written = _written_schema(schema, section.tables["cipher"].count())
    if schema.layout.row_is_line:
        position = schema.position(schema.items[0])
        table = engine.make(
            "disguise/cipher:apply_long", rows=rows.table, lines=lines, position=position
        )
    elif not schema.layout.has_columns:
        all_regular = section.tables["originals"].is_empty()
        table = engine.make("disguise/cipher:apply_baskets", lines=lines, all_regular=all_regular)
        if not all_regular:
            table = engine.make("disguise/cipher:close_gaps", rows=table)
    else:
        positions = schema.basket_positions
        baskets = engine.view(
            "disguise/cipher:flagged_codes", rows=rows.table, lines=lines, positions=positions
        )
        table = as_flags(baskets, written).store()
    return replace(rows, schema=written, table=table)


def undo(section: Section, rows: Rows) -> Rows:
    return overlay.undo(section, _decipher(section, rows))


def as_flags(baskets: Table, written: SourceSchema) -> Table:
    """(row, ids, codes) as rows of the written schema."""
    return baskets.engine.view(
        "disguise/cipher:as_flags", baskets=baskets, codes=len(written.items)
    )


def _written_schema(schema: SourceSchema, codes: int) -> SourceSchema:
    schema = replace(schema, style=without(schema.style, *_TELLING_STYLE), missing=None)
    if not schema.layout.column_is_item:
        return schema
    names = tuple(f"{COLUMN_PREFIX}{code}" for code in range(1, codes + 1))
    if clash := next((column for column in schema.basket if column.lower() in names), None):
        raise InputError(f"The id column {clash!r} is named like a code. Rename it with --columns.")
    return replace(
        schema,
        columns=schema.basket + names,
        types=("BIGINT",) * len(schema.basket) + ("INTEGER",) * codes,
        items=names,
        flags=dict.fromkeys(names, ("1", "0")),
    )


def _decipher(section: Section, rows: Rows) -> Rows:
    """The rows with each item in its usual spelling."""
    engine, schema = rows.engine, SourceSchema.from_json(section.settings["sheet"])
    slots = {"rows": rows.table, "codes": section.tables["cipher"]}
    if not schema.layout.has_columns:
        table = engine.view("disguise/cipher:undo_baskets", **slots)
    elif schema.layout.row_is_line:
        position = schema.position(schema.items[0])
        table = engine.view("disguise/cipher:undo_long", position=position, **slots)
    else:
        codes: dict[str, int] = dict(section.tables["cipher_spellings"].rows())
        sources = {column: at for at, column in enumerate(schema.basket, 1)}
        sources |= {column: len(schema.basket) + code for column, code in codes.items()}
        marks = [schema.flags.get(column, (None, None)) for column in schema.columns]
        table = engine.view(
            "disguise/cipher:undo_flags",
            rows=rows.table,
            sources=[sources.get(column, 0) for column in schema.columns],
            ids=len(schema.basket),
            present=[mark for mark, _ in marks],
            absent=[mark for _, mark in marks],
        )
    return replace(rows, schema=schema, table=table.store())


ENCODING = Encoding(
    KIND, plan, apply, undo, replaces_labels=True, refuse_unsuitable=refuse_unsuitable
)
