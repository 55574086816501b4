"""The places where a test's tables can live, behind the same few methods."""

from itertools import count

import duckdb

from ppdm_sql.formats import remote
from ppdm_sql.model.options import Delivery, Loading

SALES = {"order_id": "bigint", "product": "text"}
LINES = [(2, "tea"), (1, "tea"), (1, "jam"), (2, "Bun"), (None, "tea"), (3, None)]

_serials = count(1)


def fresh(stem):
    return f"{stem}_{next(_serials)}"


def quoted(name, mark='"'):
    return mark + name.replace(mark, mark * 2) + mark


def ordered(rows):
    return sorted(map(tuple, rows), key=repr)


def read(engine, **options):
    return remote.read(engine, Loading.parse({"basket": "order_id", "item": "product"} | options))


def cells(rows):
    return ordered(cells for _, cells in rows.table.rows())


def write(engine, rows, source=None, **delivery):
    with remote.destination(engine, Delivery.parse(delivery), source).stage(rows) as staged:
        assert staged.read_back().digest == rows.digest
        staged.publish()


class DuckdbSite:
    """Parquet files, which the workspace's own engine reads."""

    def __init__(self, folder):
        self.folder = folder

    def create(self, rows, columns=SALES, name=None):
        path = self.folder / f"{name or fresh('sales')}.parquet"
        with duckdb.connect() as connection:
            layout = ", ".join(f"{quoted(column)} {kind}" for column, kind in columns.items())
            connection.execute(f"CREATE TABLE made ({layout})")
            connection.executemany(f"INSERT INTO made VALUES ({'?,' * len(columns)})", rows)
            connection.table("made").write_parquet(str(path))
        return str(path)

    def data(self, table):
        return [table]

    def target(self):
        """A free name, and the options that write there."""
        path = str(self.folder / f"{fresh('partner')}.parquet")
        return path, ["--out", path]

    def rows(self, table):
        return duckdb.read_parquet(table).fetchall()


class ServerSite:
    def data(self, table):
        return [self.source, "--table", table]

    def target(self):
        name = fresh("partner")
        return name, ["--into", name]


class PostgresSite(ServerSite):
    def __init__(self, server):
        self.server, self.source = server, server.url()

    def run(self, statement):
        with self.server.connect() as connection:
            result = connection.execute(statement)
            return result.fetchall() if result.description else None

    def create(self, rows, columns=SALES, name=None):
        name = name or fresh("sales")
        layout = ", ".join(f"{quoted(column)} {kind}" for column, kind in columns.items())
        with self.server.connect() as connection:
            connection.execute(f"CREATE TABLE {quoted(name)} ({layout})")
            with connection.cursor().copy(f"COPY {quoted(name)} FROM STDIN") as stream:
                for row in rows:
                    stream.write_row(row)
        return name

    def rows(self, table):
        return self.run(f"SELECT * FROM {quoted(table)}")

    def tables(self):
        """Every table and view that is not PostgreSQL's own, temporary ones too."""
        found = self.run(
            "SELECT relname FROM pg_class WHERE relowner = 'owner'::regrole AND relkind ~ '[rv]'"
        )
        return {name for (name,) in found}


class SparkSite(ServerSite):
    """`spark:local` joins the session that is already running in this process."""

    source = "spark:local"

    def __init__(self, session, address):
        self.session, self.address = session, address

    def run(self, statement):
        return [tuple(row) for row in self.session.sql(statement).collect()]

    def create(self, rows, columns=SALES, name=None):
        import pyarrow

        name = name or fresh("sales")
        arrow = pyarrow.table({f"c{at}": list(c) for at, c in enumerate(zip(*rows, strict=True))})
        frame = self.session.createDataFrame(arrow)
        values = [
            frame[at].cast("string" if kind == "text" else kind).alias(column)
            for at, (column, kind) in enumerate(columns.items())
        ]
        frame.select(values).write.saveAsTable(name)
        return name

    def rows(self, table):
        return self.run(f"SELECT * FROM {quoted(table, '`')}")

    def tables(self):
        return {name for _, name, _ in self.run("SHOW TABLES")}
