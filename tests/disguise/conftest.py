import pytest


@pytest.fixture(autouse=True)
def fixed_secret(monkeypatch):
    """Every workspace gets the same secret, so that the keyed draws are seeded too."""
    monkeypatch.setattr("ppdm_sql.release.pipeline.workspace_secret", lambda engine: b"s" * 32)
