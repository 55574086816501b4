"""Every block that is marked `(portable)` translates to both dialects. No server is needed."""

import re

import duckdb
import pytest
import sqlglot
from sqlglot import exp

from ppdm_sql.engine import Sql
from ppdm_sql.engine.dialects import PostgresDialect, SparkDialect
from ppdm_sql.engine.steps import SLOT, STEPS, read_blocks
from ppdm_sql.model.errors import InputError

# The servers' own functions that our spellings use and sqlglot has no class for.
NATIVE = {"btrim", "convert_to", "conv", "monotonically_increasing_id", "octet_length", "sha256"}
NATIVE |= {"try_element_at", "from_json", "bit_count", "repartition"}


def faults(text, dialect):
    """A slot gets a table, a type or a list where it stands for one, and else 1."""
    text = re.sub(r"(?<!DISTINCT )\b(FROM|JOIN)(\s+)\$(\w+)", r"\1\2slot_\3", text)
    text = re.sub(r"(AS \w+\()\$", r"\1", text)
    text = re.sub(r"AS \$\w+\)", "AS INTEGER)", text)
    lists = re.findall(r"list_select\([^$]*\$(\w+)", text)
    values = {slot: [1, 2] if slot in lists else 1 for slot in SLOT.findall(text)}
    try:
        translated, _ = dialect.translate(Sql(text, values))
        tree = sqlglot.parse_one(translated, dialect=dialect.name)
    except (InputError, sqlglot.errors.SqlglotError) as fault:
        return {str(fault)}
    found = {node.name.lower() for node in tree.find_all(exp.Anonymous)} - NATIVE
    return found | set(re.findall(r"\b(?:ASOF|POSITIONAL|PIVOT|EXCLUDE|LIST_\w+)\b", translated))


@pytest.mark.parametrize("dialect", [PostgresDialect(), SparkDialect()], ids=lambda one: one.name)
def test_every_portable_block_translates(dialect):
    files = (path.relative_to(STEPS).with_suffix("").as_posix() for path in STEPS.rglob("*.sql"))
    found = {
        f"{file}:{name}": faults(block.text, dialect)
        for file in files
        for name, block in read_blocks(file).items()
        if block.is_portable
    }
    assert len(found) > 50
    assert {step: fault for step, fault in found.items() if fault} == {}


@pytest.mark.parametrize(
    "text", ["SELECT hash(a) FROM $rows AS r", "SELECT * FROM $a AS a ASOF JOIN $b AS b USING (x)"]
)
def test_what_only_duckdb_has_is_noticed(text):
    assert faults(text, PostgresDialect())


def test_nested_steps_may_have_ctes_of_one_name():
    inner = "WITH keyed AS (SELECT 1 AS n) SELECT keyed.n + 10 AS n FROM keyed"
    outer = f"WITH keyed AS (SELECT n * 2 AS n FROM ({inner}) AS x) SELECT n FROM keyed AS k"
    translated, _ = SparkDialect().translate(Sql(outer))
    assert duckdb.sql(translated.replace("`", '"')).fetchall() == [(22,)]
