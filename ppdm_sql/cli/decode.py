"""The command that turns a server's answer into the true patterns."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ppdm_sql.cli.app import Call, command
from ppdm_sql.cli.releasing import Passphrase, asker
from ppdm_sql.cli.rows import Force, Format, Out, Printer
from ppdm_sql.model.options.commands import DECODE


@command(
    DECODE,
    example="ppdm decode answer.json --key server.key --min-support 1% --min-confidence 30%",
)
def decode(
    call: Call,
    answer: Annotated[
        Path, typer.Argument(metavar="FILE", help="The server's itemsets, as JSON or SPMF lines.")
    ],
    key: Annotated[Path, typer.Option(metavar="FILE", help="The outsourced release's key.")],
    passphrase: Passphrase = False,
    format: Format = None,
    out: Out = None,
    force: Force = False,
) -> None:
    """Turn itemsets mined from an outsourced release into the true itemsets, or rules."""
    from ppdm_sql.api.decoding import decoded
    from ppdm_sql.store.database import open_workspace

    printer = Printer.of(call, format, out, force, answer, key)
    engine = call.resources.enter_context(closing(open_workspace(None)))
    printer.print(decoded(engine, answer, key, asker(passphrase), **call.options))
