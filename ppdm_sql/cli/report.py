"""The command that writes a release's report."""

from pathlib import Path
from typing import Annotated

import typer

from ppdm_sql.cli.app import Call, command
from ppdm_sql.cli.console import say
from ppdm_sql.cli.rows import Force


@command(example="ppdm report sales-release-1 --out report.html")
def report(
    call: Call,
    name: Annotated[str, typer.Argument(metavar="RELEASE", help="A name from `ppdm list`.")],
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")],
    public: Annotated[
        bool, typer.Option("--public", help="Write a note for the recipient, with no secrets.")
    ] = False,
    force: Force = False,
) -> None:
    """Write one HTML page on what a release hides and what it costs."""
    call.workspace(read_only=True).get_release(name).report(out, public=public, force=force)
    say(
        [f"Wrote {out}." + ("" if public else " It names the secrets: keep it private.")],
        aside=True,
    )
