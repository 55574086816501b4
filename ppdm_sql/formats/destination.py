"""Where rows are written: out of sight first, and under their name only once they are checked."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TextIO

from ppdm_sql.model.errors import InputError

if TYPE_CHECKING:
    from ppdm_sql.formats.rows import Rows

_PREFIX, _MARK = ".ppdm-", "ppdm-work-folder"

FOLDERS_IN_USE: set[Path] = set()
"""This process's private folders, for whoever must end it without unwinding."""
_FOUND_FREE: set[Path] = set()
"""The names that this process has claimed, and that no file had then."""


@dataclass(frozen=True)
class Staged:
    """Rows that are written but have no name yet. Unless `publish` is called, they vanish."""

    read_back: Callable[[], "Rows"]
    publish: Callable[[], None]
    prepare: Callable[[], None] = lambda: None
    """Does, unseen, whatever in `publish` could fail. Call it before anything else is changed."""
    file: Path | None = None
    """Where the rows are for now, if they are one file."""


class Destination(Protocol):
    """A file or a table that was found free to write. `str` names it for the user."""

    def stage(self, rows: "Rows") -> AbstractContextManager[Staged]: ...


@dataclass(frozen=True)
class Outputs:
    destination: Destination | None = None
    key: Path | None = None
    passphrase: str | None = None
    slim_key: bool = False
    request: str | None = None
    """A keyed hash of all that was asked for, by which a rerun finds its release."""


def check_writable(path: Path, force: bool, *never: Path | None) -> None:
    """Refuse early what could not be written, or must not be. `never` holds the inputs."""
    if any(precious and _is_part_of(path, precious) for precious in never):
        raise InputError(f"{path} is already in use by this command. Choose another name.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: the folder {path.parent} is not writable.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    if path.exists() and not force:
        raise InputError(f"{path} exists. Choose another name, or add --force to overwrite it.")


def _is_part_of(path: Path, precious: Path) -> bool:
    """Whether it is that file or its write-ahead log, lies in that folder, or matches that glob."""
    here, there = path.resolve(), precious.resolve()
    if os.path.exists(there):  # noqa: PTH110 (a text that is too long for a name is no error)
        is_same = here.exists() and here.samefile(there)
        return is_same or there in here.parents or str(here) == f"{there}.wal"
    pattern, any_depth = str(there).replace(f"**{os.sep}", "*"), "**" in there.parts
    return here == there or any(
        fnmatchcase(str(place), pattern)
        for place in (here, *here.parents)
        if any_depth or len(place.parts) == len(there.parts)
    )


@contextmanager
def claiming(*paths: Path | None) -> Iterator[None]:
    """Keep these names for this command: another that would write one meanwhile is refused."""
    with ExitStack() as claims:
        for path, given in {_entry(path): path for path in paths if path}.items():
            folder = path.with_name(_PREFIX + sha256(os.fsencode(path.name)).hexdigest()[:16])
            try:
                folder.mkdir(mode=0o700, exist_ok=True)
                claims.enter_context(_holding(folder))
            except (BlockingIOError, FileNotFoundError):
                if path.parent.is_dir():
                    raise InputError(
                        f"Another command is writing {given}. Choose another name, or try again "
                        "when it has finished."
                    ) from None
            except OSError:
                pass  # `check_writable` says what is wrong with the place.
            if not os.path.lexists(path):
                _FOUND_FREE.add(path)
                claims.callback(_FOUND_FREE.discard, path)
        yield


def _entry(path: Path) -> Path:
    return path.parent.resolve() / path.name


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
    with _holding(folder):
        yield folder


@contextmanager
def _holding(folder: Path) -> Iterator[None]:
    """The folder is locked within the block, and removed at its end."""
    with _locked(folder) as is_locked:
        FOLDERS_IN_USE.add(folder)
        try:
            if is_locked:
                (folder / _MARK).touch()
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            FOLDERS_IN_USE.discard(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """Whether the system has locks. It lets go when the process ends, however it does.

    Raises BlockingIOError if another command holds the folder.
    """
    if sys.platform == "win32":
        yield False
        return
    import fcntl

    handle, is_locked = os.open(folder, os.O_RDONLY), True
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise
        except OSError:
            is_locked = False
        if is_locked and not os.path.samestat(os.fstat(handle), folder.stat()):
            raise BlockingIOError
        yield is_locked
    finally:
        os.close(handle)


def publish(staged: Path, path: Path) -> None:
    """Give a finished file its name, once its bytes are on the disk."""
    with staged.open("rb+") as file:
        os.fsync(file.fileno())
    if _entry(path) in _FOUND_FREE and os.path.lexists(path):
        raise InputError(f"Another program has made {path} meanwhile. It was left as it is.")
    staged.replace(path)
    _FOUND_FREE.discard(_entry(path))
