"""The Typer application, and the decorator that gives a command its options."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from copy import copy
from dataclasses import Field, dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from ppdm_sql.cli.console import reporting, say_failure, until_the_pipe_closes
from ppdm_sql.model.addresses import without_secrets
from ppdm_sql.model.options import flag
from ppdm_sql.model.options.commands import Takes
from ppdm_sql.model.options.kinds import SWITCH
from ppdm_sql.model.resources import COMMAND_RESOURCES, Resources

if TYPE_CHECKING:
    from ppdm_sql.api.workspace import Workspace

app = typer.Typer(
    name="ppdm",
    help="Hide association rules and people in a data set before sharing it.",
    epilog="Example: ppdm release sales.csv --hide 'a, b => c' --out partner.csv --key partner.key",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

DataArgument = Annotated[
    str, typer.Argument(metavar="DATA", help="A data set, a release, a file or a database.")
]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A name from `ppdm list`.")]
Json = Annotated[bool, typer.Option("--json", help="Print the summary, or the error, as JSON.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ppdm {version('ppdm-sql')}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@dataclass
class Call:
    """One run of a command: the options of its groups, and the way to its workspace."""

    options: dict[str, Any]
    db: Path | None
    wait: str | None
    resources: ExitStack

    def workspace(self, *, read_only: bool = False) -> "Workspace":
        """If the command fails from here on, what it loaded and mined is taken back."""
        from ppdm_sql.api.workspace import Workspace

        opened = Workspace(self.db, read_only=read_only, wait=self.wait)
        self.resources.enter_context(opened)
        self.resources.enter_context(opened.all_or_nothing())
        return opened

    def check(self, takes: Takes) -> dict[str, Any]:
        """These options, the policy file's included. Bad ones end the command now."""
        from ppdm_sql.api.options import gather

        given = gather(self.of(takes), takes)
        for group in takes.groups:
            group.parse(given)
        return given

    def of(self, takes: Takes) -> dict[str, Any]:
        """The keyword options for an API call."""
        return takes.pick(self.options) | {"policy": self.options.get("policy")}


class _Command(TyperCommand):
    """Typer would keep the last of an option's values, and say nothing of the others."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = list(args)
        try:
            rest = super().parse_args(ctx, args)
            if not ctx.resilient_parsing:
                self._refuse_repeats(ctx, list(words))
        except typer.TyperException as fault:
            fault.message = without_secrets(fault.message)
            if "--json" in words:
                say_failure(getattr(fault, "format_message", fault.__str__)(), fault.exit_code)
            raise
        return rest

    def _refuse_repeats(self, ctx: Any, words: list[str]) -> None:
        listing = copy(self)
        listing.params = list(map(copy, self.params))
        singles = [p for p in listing.params if isinstance(p, TyperOption) and not p.multiple]
        for option in singles:
            option.multiple = True
        values, *_ = listing.make_parser(ctx).parse_args(words)
        for option in singles:
            if len(set(values.get(str(option.name), ()))) > 1:
                ctx.fail(f"{option.opts[0]} is given twice, with different values. Give it once.")


def command(
    takes: Takes | None = None, *, example: str, name: str | None = None
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register a function whose first parameter is a `Call`. The others are Typer's as usual."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        _, *own = inspect.signature(function).parameters.values()
        taken = {parameter.name for parameter in own}
        members = {n: m for n, m in (takes.members if takes else {}).items() if n not in taken}
        grouped = list(map(_parameter, members.values()))
        if takes:
            grouped.append(_option("policy", Path | None, "FILE", "A TOML file of these options."))

        @wraps(function)
        def run(*, db: Path | None, wait: str | None, show_sql: bool, **given: Any) -> None:
            options = {p.name: v for p in grouped if (v := given.pop(p.name)) not in (None, [])}
            for listed in options.keys() & members:
                if members[listed].metadata["kind"].has_commas:
                    options[listed] = ",".join(dict.fromkeys(options[listed]))
            limits = {member.name: given.pop(member.name) for member in fields(Resources)}
            as_json = given.get("as_json", False)
            with reporting(show_sql, as_json), ExitStack() as resources, until_the_pipe_closes():
                token = COMMAND_RESOURCES.set(Resources.parse(limits))
                resources.callback(COMMAND_RESOURCES.reset, token)
                function(Call(options, db, wait, resources), **given)

        parameters = [*own, *grouped, *_SHARED]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        epilog = f"\b\nExample:\n  {example}"
        app.command(name or function.__name__, cls=_Command, epilog=epilog)(run)
        return function

    return register


def _parameter(member: Field[Any]) -> inspect.Parameter:
    """Values stay text, and None when not given: the group itself parses them."""
    kind, text = member.metadata["kind"], member.metadata["help"]
    if kind is SWITCH:
        return _option(member.name, bool | None, None, text, negatable=member.default is not False)
    if member.default not in (None, ()):
        text += f" [default: {member.default}]"
    value = list[str] | None if kind.repeatable else str | None
    return _option(member.name, value, kind.metavar, text)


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
    _option("wait", str | None, "SECONDS", "How long to wait for a busy workspace. [default: 3]"),
    _option("show_sql", bool, None, "Print the statements that run, without their values."),
    *map(_parameter, fields(Resources)),
]
