"""The commands that make, check, write and undo releases."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from threading import Timer
from typing import Annotated

import typer

from ppdm_sql.cli.app import Call, DataArgument, Json, NameArgument, command
from ppdm_sql.cli.console import say, stop_progress
from ppdm_sql.cli.managing import say_findings
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import (
    LOAD_GROUPS,
    POLICY_GROUPS,
    Anonymity,
    Delivery,
    Frequency,
    Planning,
    Scope,
    Secrets,
)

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


@contextmanager
def _importing(*modules: str) -> Iterator[None]:
    """Once it has judged a file's first lines, Python has nothing to do while DuckDB reads it."""
    importer = Timer(0.1, lambda: list(map(import_module, modules)))
    importer.start()
    try:
        yield
    finally:
        # Two threads that import parts of one package can deadlock.
        importer.cancel()
        importer.join()


@command(
    *(*POLICY_GROUPS, Delivery, *LOAD_GROUPS),
    example="ppdm release sales.csv --hide 'curd, yogurt => milk' --min-support 1% \\\n"
    "      --min-confidence 30% --out partner.csv --key partner.key",
)
def release(
    call: Call, data: DataArgument, passphrase: Passphrase = False, as_json: Json = False
) -> None:
    """Sanitize data, verify the result, record it and export it."""
    from ppdm_sql.api.options import implied_layout

    wanted = call.check(*POLICY_GROUPS, Delivery, *LOAD_GROUPS)
    workspace = call.workspace()
    # A release multiplies no large matrices, and the threads of BLAS spin when they start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    planner = ["ppdm_sql.hiding.guided"] if Secrets.parse(wanted).is_set else []
    with workspace.undoing_loads():
        if workspace.find(data) is None:
            call.options |= implied_layout(wanted)
        with _importing("ppdm_sql.api.release", *planner):
            source = workspace.data(data, **call.of(*LOAD_GROUPS))
        made = source.release(passphrase=asker(passphrase, new=True), **call.options)
    say_findings(made.summary, as_json)
    if not (wanted.keys() & {"out", "into", "dry_run"}):
        say([f"To write it: ppdm export {made.name} --out FILE --key FILE"], aside=True)


@command(
    *(Frequency, Secrets, Planning, Anonymity, Scope, *LOAD_GROUPS),
    example="ppdm verify partner.csv --against sales.csv --hide 'curd, yogurt => milk' \\\n"
    "      --min-support 1% --min-confidence 30%",
    without=(
        "method",
        "time_limit",
        "never_edit",
        "name",
        "keep",
        "series",
        "independent",
        "dry_run",
    ),
)
def verify(
    call: Call,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Several are merged.")],
    against: Annotated[
        str | None, typer.Option(metavar="ORIGINAL", help="Count the side effects too.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check any file against a policy, with no margin unless one is given."""
    summary = call.workspace(read_only=True).verify(*files, against=against, **call.options)
    say_findings(summary, as_json)
    if not summary["passed"]:
        raise typer.Exit(1)


@command(Delivery, example="ppdm export sales-release-1 --out partner.csv --key partner.key")
def export(call: Call, name: NameArgument, passphrase: Passphrase = False) -> None:
    """Write a recorded release, its key, or both."""
    call.workspace().export(name, passphrase=asker(passphrase, new=True), **call.options)
    say([f"Exported {name}."], aside=True)


@command(Delivery, example="ppdm restore partner.csv --key partner.key --out sales-again.csv")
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

    wanted = call.check(Delivery)
    if not (place := wanted.get("out") or wanted.get("into")):
        raise InputError("Say where the original goes: --out FILE or --into TABLE.")
    if "key" in wanted and not (table or Path(released).exists() or Path(released).suffix):
        raise InputError(
            f"There is no file {released}. To restore a release by name, leave out --key."
        )
    if "key" in wanted:
        restore(released, table=table, partial=partial, passphrase=asker(passphrase), **wanted)
    elif partial or (workspace := call.workspace(read_only=True)).find(released) is None:
        raise InputError("Restoring a file or a table needs its --key.")
    else:
        workspace.restore(released, **wanted)
    say([f"Restored to {place}."], aside=True)
