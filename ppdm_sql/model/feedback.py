"""Notices, progress and the SQL trace. All are log records, so the caller decides what shows."""

import logging

NOTICES = logging.getLogger("ppdm_sql.notice")
PROGRESS = logging.getLogger("ppdm_sql.progress")
STATEMENTS = logging.getLogger("ppdm_sql.sql")


def notice(text: str) -> None:
    """Tell the user about something that was decided for them."""
    NOTICES.warning("%s", text)


def progress(stage: str, done: float = 0, total: float | None = None) -> None:
    """Say what is running and, where it is known, how far it has come."""
    PROGRESS.info("%s", stage, extra={"done": done, "total": total})


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "basket"), counted(1200, "basket")
    ('1 basket', '1,200 baskets')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
