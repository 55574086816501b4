"""The `ppdm` command: parse, call the API, print."""

import atexit
import gc
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typer import Typer

# Importing one of these registers its commands. `--help` lists them in this order.
_MODULES = ("mining", "releasing", "managing", "decode", "compare", "report", "explore")


def build_app() -> "Typer":
    from ppdm_sql.cli.app import app

    for module in _MODULES:
        import_module(f"{__name__}.{module}")
    app.registered_commands.sort(key=lambda one: _MODULES.index(_home(one.callback)))
    return app


def _home(function: object) -> str:
    return function.__module__.rpartition(".")[2]


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # A command makes many objects that live to its end, and few cycles.
    gc.set_threshold(500_000)
    # Otherwise Python searches them all for cycles as it exits, several times over.
    atexit.register(gc.freeze)
    build_app()(prog_name="ppdm")
