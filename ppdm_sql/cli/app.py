"""The Typer application, and the decorator that gives a command its option groups."""

import inspect
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ppdm_sql.cli.console import reporting
from ppdm_sql.model.options import Group, flag
from ppdm_sql.model.options.kinds import SWITCH
from ppdm_sql.model.resources import COMMAND_RESOURCES, Resources

if TYPE_CHECKING:
    from ppdm_sql.api.workspace import Workspace

app = typer.Typer(
    name="ppdm",
    help="Hide association rules and people in a data set before sharing it.",
    epilog="Example: ppdm release sales.csv --hide 'a, b => c' --min-support 1% "
    "--min-confidence 30% --out partner.csv --key partner.key",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

# With a callback Typer takes the first word for a command, even if it knows only one.
app.callback()(lambda: None)

DataArgument = Annotated[
    str, typer.Argument(metavar="DATA", help="A data set, a release, a file or a database.")
]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A name from `ppdm list`.")]
Json = Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")]


@dataclass
class Call:
    """One run of a command: the options of its groups, and the way to its workspace."""

    options: dict[str, Any]
    db: Path | None
    resources: ExitStack

    def workspace(self, *, read_only: bool = False) -> "Workspace":
        from ppdm_sql.api.workspace import Workspace

        return self.resources.enter_context(Workspace(self.db, read_only=read_only))

    def check(self, *groups: type[Group]) -> dict[str, Any]:
        """These groups' options, the policy file's included. Bad ones end the command now."""
        from ppdm_sql.api.options import gather

        given = gather(self.of(*groups), *groups)
        for group in groups:
            group.parse(given)
        return given

    def of(self, *groups: type[Group]) -> dict[str, Any]:
        """The keyword options for an API call that takes these groups."""
        names = {"policy", *(member.name for group in groups for member in fields(group))}
        return {name: value for name, value in self.options.items() if name in names}


def command(
    *groups: type[Group], example: str, name: str | None = None, without: Collection[str] = ()
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register a function whose first parameter is a `Call`. The others are Typer's as usual."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        _, *own = inspect.signature(function).parameters.values()
        taken = {*without, *(parameter.name for parameter in own)}
        grouped = [p for group in groups for p in _parameters(group) if p.name not in taken]
        if groups:
            grouped.append(_option("policy", Path | None, "FILE", "A TOML file of these options."))

        @wraps(function)
        def run(*, db: Path | None, show_sql: bool, **given: Any) -> None:
            options = {
                p.name: value for p in grouped if (value := given.pop(p.name)) not in (None, [])
            }
            limits = {member.name: given.pop(member.name) for member in fields(Resources)}
            with reporting(show_sql), ExitStack() as resources:
                token = COMMAND_RESOURCES.set(Resources.parse(limits))
                resources.callback(COMMAND_RESOURCES.reset, token)
                function(Call(options, db, resources), **given)

        parameters = [*own, *grouped, *_SHARED]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        app.command(name or function.__name__, epilog=f"\b\nExample:\n  {example}")(run)
        return function

    return register


def _parameters(group: type[Group]) -> list[inspect.Parameter]:
    """Values stay text, and None when not given: the group itself parses them."""
    made = []
    for member in fields(group):
        kind, text = member.metadata["kind"], member.metadata["help"]
        if kind is SWITCH:
            both = member.default is not False
            made.append(_option(member.name, bool | None, None, text, negatable=both))
            continue
        if member.default not in (None, ()):
            text += f" [default: {member.default}]"
        value = list[str] | None if kind.repeatable else str | None
        made.append(_option(member.name, value, kind.metavar, text))
    return made


def _option(
    name: str, kind: Any, metavar: str | None, text: str, *, negatable: bool = False
) -> inspect.Parameter:
    spelled = flag(name) + (f"/--no-{flag(name)[2:]}" if negatable else "")
    option = typer.Option(spelled, metavar=metavar, help=text, show_default=False)
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if kind is bool else None,
        annotation=Annotated[kind, option],
    )


_SHARED = [
    _option("db", Path | None, "FILE", "The workspace. [default: $PPDM_DB, or ./ppdm.duckdb]"),
    _option("show_sql", bool, None, "Print the statements that run, without their values."),
    *_parameters(Resources),
]
