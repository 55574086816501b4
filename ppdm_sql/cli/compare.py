"""The command that sets the hiding methods side by side."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ppdm_sql.cli.app import Call, DataArgument, command
from ppdm_sql.cli.rows import Force, Format, Out, Printer
from ppdm_sql.formats.destination import text_file
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options.commands import COMPARE, LOAD


def _several(metavar: str, text: str) -> Any:
    return typer.Option(metavar=f"{metavar},...", help=text, show_default=False)


Values = list[str] | None


@command(
    COMPARE.and_loading(),
    example="ppdm compare sales.csv --hide 'curd, yogurt => milk' --min-support 0.5%,1% \\\n"
    "      --min-confidence 30% --method guided,fhsar,dsr",
)
def compare(
    call: Call,
    data: DataArgument,
    method: Annotated[Values, _several("NAME", "By default all that suit, except exact.")] = None,
    min_support: Annotated[Values, _several("SHARE", "The supports to try, as 0.01 or 1%.")] = None,
    min_count: Annotated[Values, _several("N", "The least numbers of baskets to try.")] = None,
    min_confidence: Annotated[Values, _several("SHARE", "The confidences to try.")] = None,
    format: Format = None,
    out: Out = None,
    force: Force = False,
) -> None:
    """Run the hiding methods on one policy, with no margin unless one is given.

    No release is recorded. With --out FILE.html the result is a page with plots.
    """
    from ppdm_sql.api.dataset import Dataset
    from ppdm_sql.api.options import gather
    from ppdm_sql.evaluate.comparison import COLUMNS, sweep

    lists = {"min_support": min_support, "min_count": min_count, "min_confidence": min_confidence}
    options = {name: values or None for name, values in (lists | {"method": method}).items()}
    wanted = gather(call.of(COMPARE) | options, COMPARE)
    sweep(wanted)
    printer = Printer.of(call, format, out, force)
    workspace = call.workspace()
    source = workspace.data(data, **call.of(LOAD))
    if not isinstance(source, Dataset):
        raise InputError(f"{data} is a release. Compare on its data set, {source.dataset.name}.")
    printer.spare_sources(workspace)
    records = source.comparison(**wanted)
    if out and not format and out.suffix.lower() in (".html", ".htm"):
        return _write_page(records, out)
    columns = COLUMNS
    if printer.format == "table":
        columns = {n: kind for n, kind in COLUMNS.items() if any(r[n] is not None for r in records)}
    printer.print(workspace.engine.put(columns, ([r[n] for n in columns] for r in records)))
    return None


def _write_page(records: list[dict[str, Any]], out: Path) -> None:
    from ppdm_sql.evaluate.report import comparison_page

    with text_file(out) as file:
        file.write(comparison_page(records))
