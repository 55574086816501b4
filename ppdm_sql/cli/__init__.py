"""The `ppdm` command: parse, call the API, print."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typer import Typer

# Importing one of these registers its commands.
_MODULES = ("mining", "releasing", "managing", "decode", "compare", "report", "explore")


def build_app() -> "Typer":
    from importlib.util import find_spec

    from ppdm_sql.cli.app import app

    for module in _MODULES:
        if find_spec(f"{__name__}.{module}"):
            import_module(f"{__name__}.{module}")
    return app


def main() -> None:
    build_app()(prog_name="ppdm")
