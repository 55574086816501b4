#!/usr/bin/env python3
"""Time DuckDB, PostgreSQL and Spark on one long table, and Spark's mining against MLlib's.

    bench/engines.py GROW BASKET_FILE [--baskets 1000000] [--min-support 0.002] [--engines ...]

GROW is a script that takes SOURCE BASKETS TARGET and writes a comma- or space-separated basket
file of that size. Every task runs in a process of its own, so that its peak memory is its own;
Spark's JVM counts as the server. The release is made again on a tenth of the baskets.
"""

import argparse
import math
import multiprocessing
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb

import ppdm_sql
from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats import remote

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "engines"))
import servers

ENGINES = ("duckdb", "postgres", "spark")
COLUMNS = {"basket": "order_id", "item": "product"}

LONG_TABLE = """
SELECT order_id, unnest(string_split(line, $separator)) AS product
FROM (
    SELECT row_number() OVER () AS order_id, line
    FROM read_csv($path, columns = {'line': 'VARCHAR'}, delim = '\x01', quote = '', header = false)
)
"""
FIFTIETH_PAIR = """
SELECT a.product, b.product, count(DISTINCT order_id) AS together
FROM lines AS a JOIN lines AS b USING (order_id)
WHERE a.product < b.product
GROUP BY ALL ORDER BY together DESC, 1, 2 LIMIT 1 OFFSET 49
"""


def prepare(options, baskets, folder, postgres):
    """A long table as Parquet and in PostgreSQL; a pair to hide, and its count."""
    grown = folder / f"grown_{baskets}{options.source.suffix}"
    subprocess.run([sys.executable, options.grow, options.source, str(baskets), grown], check=True)
    table, values = f"sales_{baskets}", {"path": str(grown)}
    values["separator"] = "," if grown.suffix == ".csv" else " "
    with duckdb.connect() as database:
        database.execute(f"CREATE TABLE lines AS {LONG_TABLE}", values)
        database.table("lines").write_parquet(str(folder / f"{table}.parquet"))
        *pair, together = database.sql(FIFTIETH_PAIR).fetchall()[0]
        if postgres:
            database.table("lines").write_csv(str(grown), header=False)
            with postgres.connect() as connection, grown.open("rb") as file:
                connection.execute(f"CREATE TABLE {table} (order_id bigint, product text)")
                with connection.cursor().copy(f"COPY {table} FROM STDIN (FORMAT csv)") as stream:
                    while block := file.read(1 << 20):
                        stream.write(block)
    return table, pair, together


def start_spark():
    """The session that `spark:local` then joins, so that its start is not timed."""
    return remote.connect(LocalEngine(duckdb.connect()), "spark:local").session.spark


@contextmanager
def measured(results, task, spark):
    result = {"task": task}
    if spark:
        spark.sparkContext.setJobGroup(task, task)
    start = time.perf_counter()
    yield result
    result["seconds"] = round(time.perf_counter() - start, 1)
    if spark:
        tracker, store = spark.sparkContext.statusTracker(), spark._jsc.sc().statusStore()
        jobs = map(tracker.getJobInfo, tracker.getJobIdsForGroup(task))
        stages = {stage for job in jobs for stage in job.stageIds}
        result["shuffled"] = sum(store.lastStageAttempt(s).shuffleWriteRecords() for s in stages)
    # Linux's own record of the peak: getrusage would count the parent process's too.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    result["client MB"] = int(peak[1]) // 1024
    results.append(result)


@contextmanager
def loaded(source, table):
    with (
        tempfile.TemporaryDirectory() as folder,
        ppdm_sql.Workspace(Path(folder, "bench.duckdb")) as workspace,
    ):
        yield workspace.load(source, table=table, **COLUMNS), Path(folder)


def mine(source, table, baskets, support, runs):
    """On Spark the two miners take turns. Each starts from the file and ends on the client."""
    results, spark = [], start_spark() if source == "spark:local" else None
    min_count = math.ceil(support * baskets)
    for run in range(1, runs + 1):
        with measured(results, f"itemsets {run}", spark) as result, loaded(source, table) as (d, _):
            result["found"] = len(d.itemsets(min_count=min_count))
        if spark:
            from pyspark.ml.fpm import FPGrowth
            from pyspark.sql.functions import collect_set

            with measured(results, f"MLlib FP-Growth {run}", spark) as result:
                lines = spark.read.parquet(table)
                grouped = lines.groupBy("order_id").agg(collect_set("product").alias("items"))
                model = FPGrowth(minSupport=(min_count - 0.5) / baskets).fit(grouped)
                result["found"] = len(model.freqItemsets.toArrow())
    return results


def release(source, table, task, policy):
    results, spark = [], start_spark() if source == "spark:local" else None
    with measured(results, task, spark) as result, loaded(source, table) as (data, folder):
        on_postgres = source.startswith("postgresql:")
        target = {"into": "partner"} if on_postgres else {"out": folder / "partner.parquet"}
        made = data.release(margin=0, depth="thresholds", force=True, **policy, **target)
        result["found"] = made.summary["items_removed"]
    return results


def report(engine, baskets, task, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        for result in process.submit(task, *arguments).result():
            names = ("task", "seconds", "client MB", "shuffled", "found")
            row = (engine, baskets, *(result.get(name, "") for name in names))
            print("|", " | ".join(f"{c:,}" if type(c) is int else str(c) for c in row), "|")
    sys.stdout.flush()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grow", type=Path)
    parser.add_argument("source", type=Path)
    parser.add_argument("--baskets", type=int, default=1_000_000)
    parser.add_argument("--min-support", type=float, default=0.002)
    parser.add_argument("--runs", type=int, default=2, help="of mining, in one process")
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    parser.add_argument("--only-mining", action="store_true")
    options = parser.parse_args()
    print("| engine | baskets | task | seconds | client MB | rows shuffled | itemsets or edits |")
    print("|---|--:|---|--:|--:|--:|--:|", flush=True)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = "postgres" in options.engines and stack.enter_context(servers.postgres())
        for baskets in (options.baskets, options.baskets // 10)[: 2 - options.only_mining]:
            table, pair, together = prepare(options, baskets, folder, postgres)
            parquet = str(folder / f"{table}.parquet")
            places = {
                "duckdb": (parquet, None),
                "postgres": (postgres and postgres.url(), table),
                "spark": ("spark:local", parquet),
            }
            # A count just under the pair's own makes the need the same at any size.
            need = min(100, options.baskets // 2000 + 1)
            policy = {"hide": [", ".join(pair)], "min_count": together - need + 1}
            for engine in options.engines:
                if baskets == options.baskets:
                    mining = (baskets, options.min_support, options.runs)
                    report(engine, baskets, mine, *places[engine], *mining)
                if not options.only_mining:
                    report(engine, baskets, release, *places[engine], "release", policy)


if __name__ == "__main__":
    main()
