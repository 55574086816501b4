"""The file types, and which one a name stands for."""

from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.files.grid import Grid
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

_MODULES = {
    ".arff": "arff",
    ".dta": "readstat",
    ".json": "jsonl",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".sav": "readstat",
    ".spmf": "spmf",
    ".xlsx": "xlsx",
}
_READ_ONLY = {".xls": "xlsx", ".xlsm": "xlsx", ".zsav": "readstat"}
_FOREIGN = ".7z .arrow .bz2 .db .duckdb .feather .html .ods .pdf .sqlite .tar .xml .xz .zip .zst"


class FileType(Protocol):
    """What the module of each file type offers."""

    OPTIONS: tuple[str, ...]
    """Those of the load options that only some file types take."""

    def read(self, engine: LocalEngine, path: Path, loading: Loading) -> Grid: ...

    def reread(self, engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid: ...

    def write(self, rows: Rows, path: Path) -> None: ...


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def extension(path: Path) -> str:
    """
    >>> extension(Path("sales.2024.CSV.gz"))
    '.csv'
    """
    return Path(path.stem if is_compressed(path) else path.name).suffix.lower()


def file_type(path: Path, schema: SourceSchema | None = None, writing: bool = False) -> FileType:
    """The type that `path` names. A plain text name means SPMF if `schema` came from SPMF."""
    suffix = extension(path)
    module = (_MODULES | _READ_ONLY).get(suffix, "delimited")
    if (
        suffix in _FOREIGN.split()
        or (writing and suffix in _READ_ONLY)
        or (is_compressed(path) and module in ("parquet", "readstat", "xlsx"))
    ):
        raise InputError(
            f"Cannot {'write' if writing else 'read'} {path}: use .csv, .tsv, .dat, .txt, .jsonl, "
            ".arff or .spmf, each with or without .gz, or else .parquet, .xlsx, .sav or .dta."
        )
    from_spmf = schema is not None and schema.style.get("type") == "spmf"
    if from_spmf and module == "delimited" and suffix not in (".csv", ".tsv"):
        module = "spmf"
    return cast(FileType, import_module(f"{__package__}.{module}"))
