"""The commands that look after the workspace."""

import sys
from collections.abc import Mapping
from typing import Annotated, Any

import typer

from ppdm_sql.cli.app import Call, Json, NameArgument, command
from ppdm_sql.cli.console import say, say_summary
from ppdm_sql.cli.rows import Force, Format, Out, Printer
from ppdm_sql.model.feedback import counted
from ppdm_sql.model.patterns import join_labels

_SHOWN_ITEMS = 12


@command(example="ppdm list --format json", name="list")
def list_all(call: Call, format: Format = None, out: Out = None, force: Force = False) -> None:
    """List the data sets and releases."""
    printer = Printer.of(call, format, out, force)
    printer.spare_sources(workspace := call.workspace(read_only=True))
    printer.print(workspace.overview())


@command(example="ppdm show sales-release-1")
def show(call: Call, name: NameArgument, as_json: Json = False) -> None:
    """Show the summary of a data set or a release."""
    summary = call.workspace(read_only=True).show(name)
    (say_dataset if "first_baskets" in summary else say_findings)(summary, as_json)


@command(example="ppdm drop sales-release-1")
def drop(
    call: Call,
    name: NameArgument,
    force: Annotated[
        bool, typer.Option("--force", help="Do not ask, even if it was sent.")
    ] = False,
) -> None:
    """Forget a release or a data set."""
    workspace = call.workspace()
    if not force and sys.stdin.isatty() and (loss := workspace.loss_from_dropping(name)):
        say([loss], aside=True)
        force = typer.confirm("Drop it?", abort=True, err=True)
    workspace.drop(name, force=force)
    say([f"Dropped {name}."], aside=True)


@command(example='ppdm sql "SELECT antecedent, consequent FROM rules WHERE lift > 2"')
def sql(
    call: Call,
    query: Annotated[str, typer.Argument(metavar="QUERY", help="SQL in DuckDB's dialect.")],
    write: Annotated[bool, typer.Option("--write", help="Let the query change things.")] = False,
    format: Format = None,
    out: Out = None,
    force: Force = False,
) -> None:
    """Query the workspace."""
    from ppdm_sql.api.querying import run_query
    from ppdm_sql.formats.database import files_read_by

    printer = Printer.of(call, format, out, force, *(files_read_by(query) if out else ()))
    printer.spare_sources(workspace := call.workspace(read_only=not write))
    printer.print(run_query(workspace.engine, query, write), private=True)


def say_findings(summary: Mapping[str, Any], as_json: bool) -> None:
    from ppdm_sql.release.summary import describe

    say_summary(summary, describe(summary), as_json)


def say_dataset(summary: Mapping[str, Any], as_json: bool) -> None:
    sizes = ", ".join(counted(summary[f"{noun}s"], noun) for noun in ("basket", "item", "line"))
    lines = [f"{summary['name']} (version {summary['version']}): {sizes}.", summary["read_as"]]
    for items in summary["first_baskets"]:
        more = ", ..." if len(items) > _SHOWN_ITEMS else ""
        lines.append(f"    {join_labels(items[:_SHOWN_ITEMS])}{more}")
    say_summary(summary, lines, as_json)
