"""Ctrl-C ends a command soon, even inside a solver that never looks for it."""

import os
import shutil
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from ppdm_sql.formats.destination import FOLDERS_IN_USE

INTERRUPTED = 130
_GRACE = 1.0


@contextmanager
def prompt_interrupts(announce: Callable[[], None]) -> Iterator[None]:
    """Python unwinds if it can. If it has not after a moment, the process ends as if killed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    finished = threading.Event()
    listening, signalled = socket.socketpair()
    signalled.setblocking(False)
    earlier = signal.set_wakeup_fd(signalled.fileno())
    threading.Thread(target=_watch, args=(listening, finished, announce), daemon=True).start()
    try:
        with _as_keyboard_interrupt():
            yield
    finally:
        finished.set()
        signal.set_wakeup_fd(earlier)
        signalled.close()


@contextmanager
def _as_keyboard_interrupt() -> Iterator[None]:
    """Within a query, DuckDB swallows Ctrl-C and raises an error that does not tell of it."""
    handler, pressed = signal.getsignal(signal.SIGINT), threading.Event()
    if not callable(handler):
        yield
        return

    def noting(number: int, frame: FrameType | None) -> None:
        pressed.set()
        handler(number, frame)

    signal.signal(signal.SIGINT, noting)
    try:
        yield
    except Exception as fault:
        if pressed.is_set():
            raise KeyboardInterrupt from fault
        raise
    finally:
        signal.signal(signal.SIGINT, handler)


def _watch(
    listening: socket.socket, finished: threading.Event, announce: Callable[[], None]
) -> None:
    with listening:
        while numbers := listening.recv(64):
            if signal.SIGINT in numbers and not finished.wait(_GRACE):
                _leave(announce)


def _leave(announce: Callable[[], None]) -> None:
    announce()
    for folder in list(FOLDERS_IN_USE):
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(INTERRUPTED)
