"""The manual's examples run, each page's in order in a folder of its own."""

import doctest
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from ppdm_sql.cli.reference import reference

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
WITH_EXAMPLES = [path for path in (ROOT / "ppdm_sql").rglob("*.py") if ">>> " in path.read_text()]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[] if page == PAGES[0] else pytest.mark.slow)
        for page in PAGES
        if BLOCK.search(page.read_text())
    ],
)
def test_the_examples_run(page, folder, monkeypatch):
    monkeypatch.setenv("PATH", PATH)
    names = {}
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(code, names)
        else:
            done = subprocess.run(
                ["bash", "-euo", "pipefail", "-c", code], capture_output=True, text=True
            )
            assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    assert [p.name for p in PAGES[1:] if f"(docs/{p.name})" not in PAGES[0].read_text()] == []


def test_the_cli_reference_is_current():
    assert (ROOT / "docs/cli.md").read_text() == reference(), "run make docs"


@pytest.mark.parametrize("path", WITH_EXAMPLES, ids=lambda path: path.stem)
def test_docstring_examples(path):
    name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    assert doctest.testmod(import_module(name)).failed == 0


def test_every_help_has_an_example(ppdm):
    for command in re.findall(r"^## ppdm (\w+)", reference(), re.MULTILINE):
        assert f"ppdm {command}" in ppdm(command, "--help").out.partition("Example:")[2]


def test_the_shell_completes_commands_and_options():
    def complete(words):
        place = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        env = {**os.environ, "PATH": PATH, "_PPDM_COMPLETE": "complete_bash", **place}
        return subprocess.run(["ppdm"], env=env, capture_output=True, text=True).stdout.split()

    assert complete("ppdm rel") == ["release"]
    assert complete("ppdm release --hide-f") == ["--hide-file"]
