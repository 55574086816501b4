import duckdb
import pytest


@pytest.fixture
def shop(folder):
    """`shop.duckdb` in the working folder, with the tables of `fixtures/star`."""
    with duckdb.connect("shop.duckdb") as connection:
        for table in "sales", "products", "customers":
            connection.execute(f"CREATE TABLE {table} AS FROM 'fixtures/star/{table}.csv'")
    return folder / "shop.duckdb"
