"""The commands that bring data in and mine it."""

from typing import Annotated

import typer

from ppdm_sql.cli.app import Call, DataArgument, Json, command
from ppdm_sql.cli.managing import say_dataset
from ppdm_sql.cli.rows import Force, Format, Out, Printer
from ppdm_sql.model.options import LOAD_GROUPS, Frequency, Selection

_RULES_ONLY = ("min_confidence", "max_consequent", "min_lift", "target", "max_rules")


@command(*LOAD_GROUPS, example="ppdm load orders.csv --basket order_id --item product")
def load(
    call: Call,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A file or a database.")],
    name: Annotated[str | None, typer.Option(help="By default the file's stem.")] = None,
    as_json: Json = False,
) -> None:
    """Bring data into the workspace, and show how it was understood."""
    say_dataset(call.workspace().load(source, name, **call.options).summary, as_json)


@command(
    *(Frequency, Selection, *LOAD_GROUPS),
    example="ppdm itemsets sales.csv --min-support 1%",
    without=_RULES_ONLY,
)
def itemsets(
    call: Call, data: DataArgument, format: Format = None, out: Out = None, force: Force = False
) -> None:
    """Mine the frequent itemsets."""
    _mine(call, "itemsets", data, Printer.of(format, out, force, data, call.db))


@command(
    *(Frequency, Selection, *LOAD_GROUPS),
    example="ppdm rules sales.csv --min-support 1% --min-confidence 30% --top 20",
)
def rules(
    call: Call, data: DataArgument, format: Format = None, out: Out = None, force: Force = False
) -> None:
    """Mine the association rules."""
    _mine(call, "rules", data, Printer.of(format, out, force, data, call.db))


def _mine(call: Call, kind: str, data: str, printer: Printer) -> None:
    wanted = call.check(Frequency, Selection)
    Frequency.parse(wanted).thresholds(for_rules=kind == "rules")
    mined = call.workspace().data(data, **call.of(*LOAD_GROUPS))
    printer.print(mined.mine(kind, **wanted))
