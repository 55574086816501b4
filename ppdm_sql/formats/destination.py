"""Where rows are written: out of sight first, and under their name only once they are checked."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TextIO

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError

_PREFIX, _MARK = ".ppdm-", "ppdm-work-folder"

FOLDERS_IN_USE: set[Path] = set()
"""This process's private folders, for whoever must end it without unwinding."""


@dataclass(frozen=True)
class Staged:
    """Rows that are written but have no name yet. Unless `publish` is called, they vanish."""

    read_back: Callable[[], Rows]
    publish: Callable[[], None]
    prepare: Callable[[], None] = lambda: None
    """Does, unseen, whatever in `publish` could fail. Call it before anything else is changed."""


class Destination(Protocol):
    """A file or a table that was found free to write. `str` names it for the user."""

    def stage(self, rows: Rows) -> AbstractContextManager[Staged]: ...


@dataclass(frozen=True)
class Outputs:
    destination: Destination | None = None
    key: Path | None = None
    passphrase: str | None = None
    request: str | None = None
    """A keyed hash of all that was asked for, by which a rerun finds its release."""


def check_writable(path: Path, force: bool, *never: Path | None) -> None:
    """Refuse early what could not be written, or must not be. `never` holds the inputs."""
    for precious in never:
        if precious and (
            path.resolve() == precious.resolve()
            or (path.exists() and precious.exists() and path.samefile(precious))
        ):
            raise InputError(f"{path} is already in use by this command. Choose another name.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: the folder {path.parent} is not writable.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    if path.exists() and not force:
        raise InputError(f"{path} exists. Choose another name, or add --force to overwrite it.")


@contextmanager
def staging(path: Path) -> Iterator[Path]:
    """A path with the same extension in a private folder beside it, removed afterwards."""
    with private_folder(path.parent) as folder:
        yield folder / ("staged" + "".join(path.suffixes[-2:]))


@contextmanager
def text_file(path: Path, *, private: bool = False) -> Iterator[TextIO]:
    """A UTF-8 file that gets its name when the block ends well. `private` is for its owner only."""
    with staging(path) as staged:
        staged.touch(mode=0o600 if private else 0o666)
        with staged.open("w", encoding="utf-8", newline="") as file:
            yield file
        publish(staged, path)


@contextmanager
def private_folder(parent: Path) -> Iterator[Path]:
    """A folder that only its owner can enter. Those of commands that were killed go first."""
    for mark in parent.glob(f"{_PREFIX}*/{_MARK}"):
        with suppress(OSError), _locked(mark.parent) as is_abandoned:
            if is_abandoned:
                shutil.rmtree(mark.parent)
    try:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).absolute()
    except OSError as fault:
        raise InputError(f"Cannot write in {parent}: {fault.strerror}.") from None
    FOLDERS_IN_USE.add(folder)
    try:
        with _locked(folder) as is_locked:
            if is_locked:
                (folder / _MARK).touch()
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        FOLDERS_IN_USE.discard(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """Whether the folder could be locked. The system lets go when the process ends, however."""
    with ExitStack() as stack:
        is_locked = False
        with suppress(ImportError, OSError):
            import fcntl

            handle = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, handle)
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_locked = True
        yield is_locked


def publish(staged: Path, path: Path) -> None:
    """Give a finished file its name, once its bytes are on the disk."""
    with staged.open("rb+") as file:
        os.fsync(file.fileno())
    staged.replace(path)
