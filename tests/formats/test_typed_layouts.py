"""Code asks a layout for its properties, and never for its name."""

import ast
import json
from pathlib import Path

import pytest

import ppdm_sql
from ppdm_sql.model.layouts import LAYOUTS
from ppdm_sql.model.schema import SourceSchema

PACKAGE = Path(ppdm_sql.__file__).parent
CONSTANTS = {"BASKETS", "LONG", "FLAGS", "TABLE", "Baskets", "Long", "Flags", "Tabular"}


def names_a_layout(node):
    return any(
        (isinstance(part, ast.Constant) and part.value in LAYOUTS)
        or (isinstance(part, ast.Name) and part.id in CONSTANTS)
        for part in getattr(node, "elts", None) or getattr(node, "keys", None) or [node]
    )


def by_name(source):
    """The lines on which a layout is compared with a name, or looked up among names."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
        elif isinstance(node, ast.Subscript):
            sides = [node.value, node.slice]
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "isinstance":
            sides = node.args
        else:
            continue
        if any(map(names_a_layout, sides)) and "layout" in ast.unparse(node).lower():
            yield node.lineno


@pytest.mark.slow
def test_no_code_outside_the_classes_compares_a_layouts_name():
    found = [
        f"{path.relative_to(PACKAGE)}:{line}"
        for path in PACKAGE.rglob("*.py")
        if path != PACKAGE / "model" / "layouts.py"
        for line in by_name(path.read_text())
    ]
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        'schema.layout.name == "long"',
        'loading.layout not in (None, "baskets")',
        "layout is TABLE",
        "isinstance(schema.layout, Flags)",
        '{"long": 1}[schema.layout.name]',
    ],
)
def test_each_way_of_comparing_is_found(source):
    assert list(by_name(source)) == [1]


@pytest.mark.parametrize("name", LAYOUTS)
def test_stored_json_holds_the_name_and_no_newer_field(name):
    schema = SourceSchema(LAYOUTS[name])
    stored = json.loads(json.dumps(schema.to_json()))
    assert stored["layout"] == f"{schema.layout}" == name
    assert not stored.keys() & {"unread", "notations"}
    assert SourceSchema.from_json(stored) == schema
