"""The commands that bring data in and mine it."""

from typing import Annotated

import typer

from ppdm_sql.cli.app import Call, DataArgument, Json, command
from ppdm_sql.cli.managing import say_dataset
from ppdm_sql.cli.rows import Force, Format, Out, Printer
from ppdm_sql.model.options import Frequency
from ppdm_sql.model.options.commands import ITEMSETS, LOAD, RULES, Takes


@command(LOAD, example="ppdm load orders.csv --basket order_id --item product")
def load(
    call: Call,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A file or a database.")],
    name: Annotated[str | None, typer.Option(help="By default the file's stem.")] = None,
    as_json: Json = False,
) -> None:
    """Bring data into the workspace, and show how it was understood."""
    say_dataset(call.workspace().load(source, name, **call.options).summary, as_json)


@command(ITEMSETS.and_loading(), example="ppdm itemsets sales.csv --min-support 1%")
def itemsets(
    call: Call, data: DataArgument, format: Format = None, out: Out = None, force: Force = False
) -> None:
    """Mine the frequent itemsets."""
    _mine(call, ITEMSETS, data, Printer.of(call, format, out, force))


@command(
    RULES.and_loading(),
    example="ppdm rules sales.csv --min-support 1% --min-confidence 30% --top 20",
)
def rules(
    call: Call, data: DataArgument, format: Format = None, out: Out = None, force: Force = False
) -> None:
    """Mine the association rules."""
    _mine(call, RULES, data, Printer.of(call, format, out, force))


def _mine(call: Call, takes: Takes, data: str, printer: Printer) -> None:
    wanted = call.check(takes)
    Frequency.parse(wanted).thresholds(for_rules=takes is RULES)
    workspace = call.workspace()
    mined = workspace.data(data, **call.of(LOAD))
    printer.spare_sources(workspace)
    printer.print(mined.mine(takes.command, **wanted))
