import pytest

from ppdm_sql.store.database import open_workspace


@pytest.fixture(scope="module")
def engine():
    opened = open_workspace(None)
    yield opened
    opened.close()
