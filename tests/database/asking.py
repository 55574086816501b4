"""The options that most tests share, and a client that is not ours."""

import duckdb

LONG = ("--basket", "order_id", "--item", "product_id")
THRESHOLDS = ("--min-support", "10%", "--min-confidence", "50%")
HIDE = ("--hide", "101 => 103", *THRESHOLDS, "--depth", "thresholds")
BY_ID = {"basket": "order_id", "item": "product_id"}
SECRET = {
    "hide": ["101 => 103"],
    "min_support": "10%",
    "min_confidence": "50%",
    "depth": "thresholds",
}


def ask(path, query):
    with duckdb.connect(str(path), read_only=True) as connection:
        return connection.execute(query).fetchall()


def tell(path, statements):
    with duckdb.connect(str(path)) as connection:
        connection.execute(statements)


def tables(path):
    return {name for (name,) in ask(path, "SELECT table_name FROM information_schema.tables")}
