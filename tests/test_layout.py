"""The rules of the source tree."""

import ast
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = """model engine formats store mining editing disguise hiding tables series release evaluate
api cli"""


def test_a_folder_imports_only_from_those_before_it():
    layers = LAYERS.split()
    for rank, layer in enumerate(layers):
        for path in (ROOT / "ppdm_sql" / layer).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("ppdm_sql."):
                    assert node.module.split(".")[1] in layers[: rank + 1], f"{path}: {node.module}"


def test_every_package_ships():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    inits = (ROOT / "ppdm_sql").rglob("__init__.py")
    assert {".".join(p.parent.relative_to(ROOT).parts) for p in inits} == set(listed) - {
        "ppdm_sql.sql"
    }


def test_every_step_says_what_its_rows_mean():
    assert [
        p.name for p in (ROOT / "sql").rglob("*.sql") if not p.read_text().startswith("-- ")
    ] == []


def test_every_block_is_called_by_its_full_name_and_every_name_is_a_block():
    source = "".join(path.read_text() for path in (ROOT / "ppdm_sql").rglob("*.py"))
    blocks = {
        f"{path.relative_to(ROOT / 'sql').with_suffix('').as_posix()}:{name}"
        for path in (ROOT / "sql").rglob("*.sql")
        for name in re.findall(r"(?m)^-- name: (\w+)", path.read_text())
    }
    assert set(re.findall(r'"((?:\w+/)+\w+:\w+)"', source)) == blocks
