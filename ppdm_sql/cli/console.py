"""Standard error: notices, the progress bar, the SQL trace, and how a failure ends a command."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

from ppdm_sql.cli.interrupts import INTERRUPTED, prompt_interrupts
from ppdm_sql.model.errors import PpdmError
from ppdm_sql.model.feedback import NOTICES, PROGRESS, STATEMENTS

if TYPE_CHECKING:
    from rich.progress import Progress

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Control characters spelled out, so that a label cannot steer the terminal."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(lines: Iterable[str], *, aside: bool = False) -> None:
    _BAR.close()
    print("\n".join(map(printable, lines)), file=sys.stderr if aside else sys.stdout)


def say_summary(fields: Mapping[str, Any], lines: Iterable[str], as_json: bool) -> None:
    say(json.dumps(fields, indent=2, default=str).splitlines() if as_json else lines)


def stop_progress() -> None:
    _BAR.close()


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage().split("\n"), aside=True)


class _Bar(logging.Handler):
    """Starts at the first stage of work, and leaves no trace when anything else is printed."""

    bar: "Progress | None" = None

    def emit(self, record: logging.LogRecord) -> None:
        if self.bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TimeElapsedColumn

            columns = "{task.description}", BarColumn(), TimeElapsedColumn()
            self.bar = Progress(*columns, console=Console(stderr=True), transient=True)
            self.bar.add_task("", total=None)
            self.bar.start()
        (task,) = self.bar.tasks
        task.total = vars(record)["total"]
        self.bar.update(task.id, description=record.getMessage(), completed=vars(record)["done"])

    def close(self) -> None:
        if self.bar:
            self.bar.stop()
            self.bar = None


_BAR = _Bar()


@contextmanager
def reporting(show_sql: bool) -> Iterator[None]:
    shown: dict[logging.Logger, logging.Handler] = {NOTICES: _Lines()}
    if show_sql:
        shown[STATEMENTS] = _Lines()
    elif sys.stderr.isatty():
        shown[PROGRESS] = _BAR
    for logger, handler in shown.items():
        logger.setLevel(logging.DEBUG)
        logger.addHandler(handler)
    try:
        with prompt_interrupts(_say_interrupted):
            yield
    except BrokenPipeError:
        # The reader, `head` for one, has all it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (Exception, KeyboardInterrupt) as fault:
        if _is_interrupt(fault):
            _say_interrupted()
            raise typer.Exit(INTERRUPTED) from None
        if (told := _as_message(fault)) is None:
            raise
        say(f"Error: {told}".split("\n"), aside=True)
        raise typer.Exit(getattr(told, "exit_code", 2)) from None
    finally:
        _BAR.close()
        for logger, handler in shown.items():
            logger.setLevel(logging.NOTSET)
            logger.removeHandler(handler)


def _say_interrupted() -> None:
    say(["Interrupted."], aside=True)


def _is_interrupt(fault: BaseException | None) -> bool:
    """DuckDB answers Ctrl-C with an error of its own, and cleaning up may add another."""
    while fault and not isinstance(fault, KeyboardInterrupt):
        fault = fault.__cause__ or fault.__context__
    return fault is not None


def _as_message(fault: BaseException) -> BaseException | None:
    if isinstance(fault, PpdmError | OSError | UnicodeError):
        return fault
    import duckdb

    from ppdm_sql.store.instance import explained

    return explained(fault) if isinstance(fault, duckdb.Error | MemoryError) else None
