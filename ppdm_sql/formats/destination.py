"""Where rows are written: out of sight first, and under their name only once they are checked."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError


@dataclass(frozen=True)
class Staged:
    """Rows that are written but have no name yet. Unless `publish` is called, they vanish."""

    read_back: Callable[[], Rows]
    publish: Callable[[], None]


class Destination(Protocol):
    """A file or a table that was found free to write. `str` names it for the user."""

    def stage(self, rows: Rows) -> AbstractContextManager[Staged]: ...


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
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    if path.exists() and not force:
        raise InputError(f"{path} exists. Choose another name, or add --force to overwrite it.")


@contextmanager
def staging(path: Path) -> Iterator[Path]:
    """A path with the same extension in a private folder beside it, removed afterwards."""
    folder = tempfile.mkdtemp(prefix=".ppdm-", dir=path.parent)
    try:
        yield Path(folder, "staged" + "".join(path.suffixes[-2:]))
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def publish(staged: Path, path: Path) -> None:
    """Give a finished file its name, once its bytes are on the disk."""
    with staged.open("rb+") as file:
        os.fsync(file.fileno())
    staged.replace(path)


def write_private(path: Path, content: bytes) -> None:
    """Write a file that only its owner can read, whole or not at all."""
    with staging(path) as staged:
        staged.touch(mode=0o600)
        staged.write_bytes(content)
        publish(staged, path)
