"""The commands that make, check, write and undo releases."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from ppdm_sql.cli.app import Call, DataArgument, Json, NameArgument, command
from ppdm_sql.cli.console import say, stop_progress
from ppdm_sql.cli.managing import say_findings
from ppdm_sql.formats.destination import check_writable
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery
from ppdm_sql.model.options.commands import EXPORT, LOAD, RELEASE, RESTORE, VERIFY

Passphrase = Annotated[
    bool,
    typer.Option("--passphrase", help="Ask for the key's passphrase, or take $PPDM_PASSPHRASE."),
]


def asker(wanted: bool, *, new: bool = False) -> Callable[[], str] | None:
    """A passphrase is never a value on the command line, where other users could read it."""

    def ask() -> str:
        stop_progress()
        return os.environ.get("PPDM_PASSPHRASE") or str(
            typer.prompt("Passphrase", hide_input=True, confirmation_prompt=new, err=True)
        )

    return ask if wanted else None


@command(
    RELEASE,
    example="ppdm release sales.csv --hide 'curd, yogurt => milk' \\\n"
    "      --out partner.csv --key partner.key",
)
def release(
    call: Call, data: DataArgument, passphrase: Passphrase = False, as_json: Json = False
) -> None:
    """Sanitize data, verify the result, record it and export it."""
    from ppdm_sql.api.options import implied_layout

    wanted = call.check(RELEASE)
    # A release multiplies no large matrices, and the threads of BLAS spin when they start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    workspace = call.workspace()
    if workspace.find(data) is None:
        call.options |= implied_layout(wanted)
    source = workspace.data(data, **call.of(LOAD))
    made = source.release(passphrase=asker(passphrase, new=True), **call.options)
    if made.summary.get("rerun"):
        # Loading an earlier month's file again must not make it the latest version.
        workspace.undo()
    say_findings(made.summary, as_json)
    if not (wanted.keys() & {"out", "into", "dry_run"}):
        say([f"To write it: ppdm export {made.name} --out FILE --key FILE"], aside=True)


@command(
    VERIFY,
    example="ppdm verify partner.csv --against sales.csv --hide 'curd, yogurt => milk'",
)
def verify(
    call: Call,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Several are merged.")],
    against: Annotated[
        str | None, typer.Option(metavar="ORIGINAL", help="Count the side effects too.")
    ] = None,
    risky_rows: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the rows that fail k, l or t.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite that file.")] = False,
    as_json: Json = False,
) -> None:
    """Check any file against a policy, with no margin unless one is given."""
    summary = call.workspace(read_only=True).verify(
        *files, against=against, risky_rows=risky_rows, force=force, **call.options
    )
    say_findings(summary, as_json)
    if not summary["passed"]:
        raise typer.Exit(1)


@command(EXPORT, example="ppdm export sales-release-1 --out partner.csv --key partner.key")
def export(call: Call, name: NameArgument, passphrase: Passphrase = False) -> None:
    """Write a recorded release, its key, or both."""
    call.workspace().export(name, passphrase=asker(passphrase, new=True), **call.options)
    say([f"Exported {name}."], aside=True)


@command(RESTORE, example="ppdm restore partner.csv --key partner.key --out sales-again.csv")
def restore(
    call: Call,
    released: Annotated[
        str, typer.Argument(metavar="FILE|RELEASE", help="A released file or database, or a name.")
    ],
    table: Annotated[str | None, typer.Option(help="The released table of a database.")] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Turn back an extract of a dummy release.")
    ] = False,
    passphrase: Passphrase = False,
) -> None:
    """Rebuild the original from a released file and its key, or from the workspace."""
    from ppdm_sql.api.restoring import restore

    wanted = Delivery.parse(call.check(RESTORE))
    if not (place := wanted.out or wanted.into):
        raise InputError("Say where the original goes: --out FILE or --into TABLE.")
    if not wanted.key:
        workspace = call.workspace(read_only=True)
        if table or partial or passphrase or workspace.find(released) is None:
            raise InputError("Restoring a file or a table needs its --key.")
        workspace.restore(released, **call.options)
    elif table or Path(released).exists() or Path(released).suffix:
        if wanted.out:
            check_writable(wanted.out, True, call.db)
        call.options["key"] = wanted.key
        restore(
            released, table=table, partial=partial, passphrase=asker(passphrase), **call.options
        )
    else:
        raise InputError(
            f"There is no file {released}. To restore a release by name, leave out --key."
        )
    say([f"Restored to {place}."], aside=True)
