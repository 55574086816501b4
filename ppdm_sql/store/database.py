"""Opening the workspace file, and bringing its format up to date."""

import os
import re
import secrets
import time
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

import duckdb

from ppdm_sql.engine import LocalEngine, Sql
from ppdm_sql.engine.base import STEPS
from ppdm_sql.formats.destination import staging
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import progress
from ppdm_sql.model.resources import Resources
from ppdm_sql.store.instance import Instance, InstanceEngine, settings
from ppdm_sql.store.rekeying import rekey_all
from ppdm_sql.store.tables import append

FORMAT = 3
"""Each format is reached by the files of `sql/store/migrations/<number>/`, in name order. They only
add, so a command that changes nothing reads an older workspace as it is."""

PATIENCE = 3.0
"""How many seconds to wait for another process to let go of the workspace, unless told."""

# A process can attach a file only once, so workspaces on one file share its instance.
_ATTACHED: WeakValueDictionary[Path, Instance] = WeakValueDictionary()


def default_path() -> Path:
    return Path(os.environ.get("PPDM_DB") or "ppdm.duckdb")


def scratch_engine(resources: Resources | None = None) -> LocalEngine:
    """A database in memory, for work that needs no workspace."""
    return InstanceEngine(Instance(resources))


def open_workspace(
    path: Path | None,
    *,
    read_only: bool = False,
    resources: Resources | None = None,
    wait: float | None = None,
) -> LocalEngine:
    """With no path, or no file to read, the workspace is an empty one in memory."""
    if path is None or (read_only and not path.exists()):
        engine = scratch_engine(resources)
        _migrate(engine, 0)
        return engine
    file = path.resolve()
    if (instance := _ATTACHED.get(file)) and instance.engines and file.exists():
        if not (read_only or instance.log):
            raise InputError(f"This process has {path} open read-only. Close that workspace first.")
        if resources and not settings(resources).items() <= instance.settings.items():
            raise InputError(
                f"This process has {path} open with another memory limit or number of threads. "
                "Close that workspace first, or give both the same."
            )
        engine = InstanceEngine(instance)
        engine.run("store/database:use")
        return engine
    instance = Instance(resources, None if read_only else file.parent)
    engine = InstanceEngine(instance)
    try:
        if not file.exists():
            _create(engine, file)
        _open(engine, instance, file, read_only, PATIENCE if wait is None else wait)
    except BaseException as fault:
        engine.close()
        if isinstance(fault, duckdb.Error):
            raise _unusable(path, fault) from None
        raise
    _ATTACHED[file] = instance
    return engine


def workspace_secret(engine: LocalEngine) -> bytes:
    return bytes(engine.value("store/database:secret"))


def _create(engine: LocalEngine, file: Path) -> None:
    """The file gets its name once it is private and complete."""
    with staging(file) as staged:
        try:
            _attach(engine, staged, read_only=False, wait=0)
            _migrate(engine, 0)
            engine.run("store/database:detach")
        except duckdb.Error as fault:
            raise InputError(f"Cannot create the workspace {file}: {fault}") from None
        staged.chmod(0o600)
        # Unlike renaming, linking cannot replace a workspace that another command has just made.
        with suppress(OSError):
            os.link(staged, file)
        if not file.exists():
            staged.rename(file)


def _open(
    engine: LocalEngine, instance: Instance, file: Path, read_only: bool, wait: float
) -> None:
    # Opening for writing may already change a file, so it is looked at first.
    _attach(engine, file, read_only=True, wait=wait)
    version = _version(engine, file)
    if not read_only:
        engine.run("store/database:detach")
        _attach(engine, file, read_only=False, wait=wait)
        instance.writes_to(file)
        engine.run("store/database:compression")
        _migrate(engine, version if version == FORMAT else _version(engine, file))
        rekey_all(engine)


def _attach(engine: LocalEngine, file: Path, *, read_only: bool, wait: float) -> None:
    deadline = time.monotonic() + wait
    while True:
        try:
            engine.run("store/database:attach", path=str(file), read_only=Sql(str(read_only)))
            break
        except duckdb.IOException as fault:
            if not _holder(fault) or time.monotonic() > deadline:
                raise
            progress("Waiting for the workspace")
            time.sleep(0.05 + secrets.randbelow(100) / 1000)
    engine.run("store/database:use")


def _holder(fault: duckdb.Error) -> str | None:
    """The process that DuckDB names as holding the file."""
    found = re.search(r"(?:lock is held|already open) in\s+(.*?\(?PID \d+\)?)", str(fault))
    return found[1] if found else "another process" if "set lock" in str(fault) else None


def _unusable(path: Path, fault: duckdb.Error) -> InputError:
    if holder := _holder(fault):
        return InputError(
            f"The workspace {path} is in use by {holder}. Try again when that has finished, queue "
            "with --wait SECONDS, or use another --db."
        )
    if isinstance(fault, duckdb.ResourceInUseException):
        return InputError(f"This process has {path} open in DuckDB. Close that connection first.")
    reason = str(fault).partition("\n")[0]
    return InputError(
        f"{path} cannot be opened as a workspace: it is damaged, newer than this DuckDB, or "
        f"another kind of file. Nothing was changed. Use a copy of it, or another --db.\n{reason}"
    )


def _version(engine: LocalEngine, file: Path) -> int:
    _, ours = engine.rows("store/database:inventory")[0]
    if not (version := ours and engine.value("store/database:format")) or not isinstance(
        version, int
    ):
        raise InputError(
            f"{file} is a DuckDB database, but not a ppdm workspace. To read one of its tables, "
            "give it as the data, with --table; --db names a file that ppdm keeps for itself."
        )
    if version > FORMAT:
        raise InputError(
            f"{file} has format {version}, and this ppdm-sql reads up to {FORMAT}. Upgrade it."
        )
    return version


def _migrate(engine: LocalEngine, version: int) -> None:
    if version == FORMAT:
        return
    with engine.transaction():
        for number in range(version + 1, FORMAT + 1):
            _run_folder(engine, f"store/migrations/{number:03}")
            append(engine, "store.format", version=number)
        _run_folder(engine, "store/views")
        if not version:
            append(engine, "vault.secret", secret=secrets.token_bytes(32))


def _run_folder(engine: LocalEngine, folder: str) -> None:
    for file in sorted((STEPS / folder).glob("*.sql")):
        engine.run(f"{folder}/{file.stem}", measures=engine.compose("store/results:measures"))
