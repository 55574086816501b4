"""Short ways to read and write in the tests of files."""

from pathlib import Path

import duckdb

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats import files
from ppdm_sql.formats.rows import ROW_COLUMNS
from ppdm_sql.model.options import Loading

ENGINE = LocalEngine(duckdb.connect(config={"threads": 1}))
FIXTURES = Path(__file__).parents[2] / "fixtures" / "formats"
LONG = {"basket": "receipt", "item": "item"}


def read(source, **options):
    return files.read(ENGINE, source, Loading.parse(options))


def saved(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def cells(rows):
    numbered = sorted(rows.table.rows())
    assert [row for row, _ in numbered] == list(range(1, len(numbered) + 1))
    return [values for _, values in numbered]


def edited(rows, new_cells):
    return rows.holding(ENGINE.put(ROW_COLUMNS, enumerate(new_cells, 1)))


def written(rows, path):
    with files.FileDestination(path).stage(rows) as staged:
        assert staged.read_back().digest == rows.digest
        staged.publish()
    return path


def restored(rows, path):
    with files.FileDestination(path).stage(files.restored(rows)) as staged:
        staged.publish()
    return path
