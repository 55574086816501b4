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
        yield
    except BrokenPipeError:
        # The reader, `head` for one, has all it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PpdmError, OSError) as fault:
        say(f"Error: {fault}".split("\n"), aside=True)
        raise typer.Exit(getattr(fault, "exit_code", 2)) from None
    finally:
        _BAR.close()
        for logger, handler in shown.items():
            logger.setLevel(logging.NOTSET)
            logger.removeHandler(handler)
