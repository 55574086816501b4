"""Notices, progress and the SQL trace. All are log records, so the caller decides what shows."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

NOTICES = logging.getLogger("ppdm_sql.notice")
PROGRESS = logging.getLogger("ppdm_sql.progress")
STATEMENTS = logging.getLogger("ppdm_sql.sql")

_STAGE: ContextVar[str | None] = ContextVar("stage", default=None)


def notice(text: str) -> None:
    """Tell the user about something that was decided for them."""
    NOTICES.warning("%s", text)


def progress(stage: str, done: float = 0, total: float | None = None) -> None:
    """Say what is running and, where it is known, how far it has come."""
    _STAGE.set(stage)
    PROGRESS.info("%s", stage, extra={"done": done, "total": total})


@contextmanager
def substage(stage: str) -> Iterator[None]:
    """A stage within another, which then goes on: so the time after it is not counted as its."""
    outer = _STAGE.get()
    progress(stage)
    yield
    if outer:
        progress(outer)


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "basket"), counted(1200, "basket")
    ('1 basket', '1,200 baskets')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
