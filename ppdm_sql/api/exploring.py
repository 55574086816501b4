"""What a data set, or a release beside its original, is still good for."""

from typing import Any

from ppdm_sql.api.data import Data
from ppdm_sql.api.dataset import Dataset
from ppdm_sql.api.release import Release
from ppdm_sql.formats import files
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.options import Loading


def explore(data: Data, target: str, test: Any = None) -> dict[str, Any]:
    from ppdm_sql.evaluate import models

    dataset, release = (data.dataset, data.rows) if isinstance(data, Release) else (data, None)
    assert isinstance(dataset, Dataset)
    held_out = None if test is None else _read_alike(dataset, test)
    return models.explore(dataset.star.rows, target, release, held_out)


def _read_alike(dataset: Dataset, source: Any) -> Rows:
    """A file or frame under those of the data set's load options that say how its text reads."""
    own = dataset.record.options
    names = ("separator", "header", "columns", "missing", "case_sensitive")
    loading = Loading.parse({"layout": "table", **{name: own.get(name) for name in names}})
    return files.read(dataset.workspace.engine, source, loading)
