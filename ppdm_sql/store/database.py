"""Opening the workspace file, and bringing its format up to date."""

import os
import secrets
from pathlib import Path

import duckdb

from ppdm_sql import sql
from ppdm_sql.engine import LocalEngine
from ppdm_sql.model.errors import InputError
from ppdm_sql.store.tables import append

FORMAT = 1
"""Each format is reached by the files of `sql/store/migrations/<number>/`, in name order."""


def default_path() -> Path:
    return Path(os.environ.get("PPDM_DB") or "ppdm.duckdb")


def scratch_engine() -> LocalEngine:
    """A database in memory, for work that needs no workspace."""
    return LocalEngine(duckdb.connect())


def open_workspace(path: Path | None, *, read_only: bool = False) -> LocalEngine:
    """With no path, or no file to read, the workspace is an empty one in memory."""
    if path is None or (read_only and not path.exists()):
        engine = scratch_engine()
    else:
        fresh = not path.exists()
        try:
            engine = LocalEngine(duckdb.connect(str(path.absolute()), read_only=read_only))
        except duckdb.Error as fault:
            raise InputError(f"Cannot open the workspace {path}: {fault}") from None
        if fresh:
            path.chmod(0o600)
    try:
        _migrate(engine, path)
    except BaseException:
        engine.close()
        raise
    return engine


def workspace_secret(engine: LocalEngine) -> bytes:
    return bytes(engine.value("store/secret"))


def _migrate(engine: LocalEngine, path: Path | None) -> None:
    tables, ours = engine.rows("store/inventory")[0]
    if tables and not ours:
        raise InputError(
            f"{path} is a DuckDB database, but not a ppdm workspace. To read one of its tables, "
            "give it as the data, with --table; --db names a file that ppdm keeps for itself."
        )
    version = engine.value("store/format") if ours else 0
    if version > FORMAT:
        raise InputError(
            f"{path} has format {version}, and this ppdm-sql reads up to {FORMAT}. Upgrade it."
        )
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
    for file in sorted((Path(sql.__file__).parent / folder).glob("*.sql")):
        engine.run(f"{folder}/{file.stem}")
