"""Standard error: notices, progress, the SQL trace, and how a failure ends a command."""

import json
import logging
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

from ppdm_sql.cli.interrupts import INTERRUPTED, prompt_interrupts
from ppdm_sql.model.addresses import without_secrets
from ppdm_sql.model.errors import PpdmError
from ppdm_sql.model.feedback import NOTICES, PROGRESS, STATEMENTS

if TYPE_CHECKING:
    from rich.progress import Progress

_LONG_WORK, _BRIEF = 3.0, 0.05
"""Seconds. Shorter work logs no stages, and a brief stage, which would read 0.0 s, is left out."""
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Control characters spelled out, so that a label cannot steer the terminal."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(lines: Iterable[str], *, aside: bool = False) -> None:
    _BAR.close()
    print("\n".join(map(printable, lines)), file=sys.stderr if aside else sys.stdout)


def say_summary(fields: Mapping[str, Any], lines: Iterable[str], as_json: bool) -> None:
    say(json.dumps(fields, indent=2, default=str).splitlines() if as_json else lines)


def say_failure(message: str, exit_code: int) -> None:
    """The one object that `--json` prints in place of a summary."""
    say_summary({"passed": False, "error": message, "exit_code": exit_code}, (), as_json=True)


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


class _StageLog(logging.Handler):
    """For a log file: once the work has proved long, a line for each stage that has ended."""

    def __init__(self) -> None:
        super().__init__()
        self.stage: str | None = None
        self.start = self.since = time.monotonic()
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.begin(record.getMessage())

    def begin(self, stage: str | None) -> None:
        if stage == self.stage:
            return
        now = time.monotonic()
        if self.stage and now - self.since >= _BRIEF:
            self.lines.append(f"{self.stage}: {now - self.since:.1f} s")
        self.stage, self.since = stage, now
        if self.lines and now - self.start >= _LONG_WORK:
            say(self.lines, aside=True)
            self.lines = []


@contextmanager
def reporting(show_sql: bool, as_json: bool) -> Iterator[None]:
    stages = _StageLog()
    shown: dict[logging.Logger, logging.Handler] = {NOTICES: _Lines()}
    if show_sql:
        shown[STATEMENTS] = _Lines()
    else:
        shown[PROGRESS] = _BAR if sys.stderr.isatty() else stages
    for logger, handler in shown.items():
        logger.setLevel(logging.DEBUG)
        logger.addHandler(handler)
    try:
        with prompt_interrupts(lambda: _say_interrupted(as_json)):
            try:
                yield
            finally:
                stages.begin(None)
    except typer.Exit:
        raise
    except (Exception, KeyboardInterrupt) as fault:
        if _is_interrupt(fault):
            _say_interrupted(as_json)
            raise typer.Exit(INTERRUPTED) from None
        told = _as_message(fault)
        exit_code = getattr(told, "exit_code", 2) if told else 1
        message = without_secrets(str(told or f"ppdm stopped on {type(fault).__name__}."))
        if as_json:
            say_failure(message, exit_code)
        if told is None:
            raise
        say(f"Error: {message}".split("\n"), aside=True)
        raise typer.Exit(exit_code) from None
    finally:
        _BAR.close()
        for logger, handler in shown.items():
            logger.setLevel(logging.NOTSET)
            logger.removeHandler(handler)


@contextmanager
def until_the_pipe_closes() -> Iterator[None]:
    """A reader that has all it wants, as `head` soon has, is no failure."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _say_interrupted(as_json: bool) -> None:
    say(["Interrupted."], aside=True)
    if as_json:
        say_failure("Interrupted.", INTERRUPTED)
        sys.stdout.flush()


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
