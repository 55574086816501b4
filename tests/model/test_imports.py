import ast
from graphlib import TopologicalSorter
from pathlib import Path

import ppdm_sql

API = Path(ppdm_sql.__file__).parent / "api"


def imported(path):
    """The modules of `api` that a file imports, for typing and inside functions too."""
    names = set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom | ast.Import):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names |= {start + alias.name for alias in node.names}
    return {name.split(".")[2] for name in names if name.startswith("ppdm_sql.api.")}


def test_the_api_s_modules_import_each_other_in_no_circle():
    order = list(TopologicalSorter({p.stem: imported(p) for p in API.glob("*.py")}).static_order())
    assert order.index("release") < order.index("dataset") < order.index("workspace")
