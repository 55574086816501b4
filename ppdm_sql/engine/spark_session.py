"""Reaching Spark: starting or borrowing a session, its settings, and its errors."""

import atexit
import logging
import os
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from ppdm_sql.model.errors import InputError

_SETTINGS = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.files.maxPartitionBytes": "16m",
    "spark.sql.files.openCostInBytes": "256k",
    "spark.sql.parquet.mergeSchema": "true",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.session.timeZone": "UTC",
    # Otherwise the folder `store=007` holds the number 7.
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
    "spark.sql.variable.substitute": "false",
}
# Spark can only guess the size of a checkpoint, so it is to follow our hints. Without adaptive
# plans a checkpoint remembers its partitioning, and tables that are partitioned alike, by basket
# or by block, join with no shuffle.
_PLANNING = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.requireAllClusterKeysForCoPartition": "false",
}
_PARTITIONS = "spark.sql.shuffle.partitions"
_COMPILES = "spark.sql.codegen.wholeStage"
_FEWEST_IN_A_PARTITION, _MOST_IN_A_PARTITION = 50_000, 1_000_000
_OWN_NAME = "ppdm"


class Session:
    """A session that others may use too: our settings hold only while we are `working`."""

    def __init__(self, source: Any) -> None:
        self._settings = dict(_SETTINGS)
        self._is_private = isinstance(source, str) and source.startswith("sc://")
        # These two print each failed query, with its values, as JSON on standard error.
        for logger in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
            logging.getLogger(logger).disabled = True
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
        warnings.filterwarnings("ignore", "The SQL config .spark.sql.parser.escapedStringLiterals")
        warnings.filterwarnings("ignore", r"\[RETRIES_EXCEEDED\]")
        with _translated():
            if isinstance(source, str):
                source = _connect(source) if self._is_private else _start(source)
        self.spark: SparkSession = source
        self.is_classic = isinstance(source, SparkSession)

    @property
    def shares_files(self) -> bool:
        """Whether Spark runs on this machine, so that a path means the same to both of us."""
        return self.is_classic and str(self.spark.sparkContext.master).startswith("local")

    @property
    def forgets_tables(self) -> bool:
        """Whether we started this Spark, and its catalogue ends with our process."""
        return (
            self.is_classic
            and self.spark.sparkContext.appName == _OWN_NAME
            and self.spark.conf.get("spark.sql.catalogImplementation") == "in-memory"
        )

    @contextmanager
    def working(self) -> Iterator[SparkSession]:
        with _translated():
            settings = self.spark.conf
            before = {name: settings.get(name, None) for name in self._settings}
            try:
                for name, value in self._settings.items():
                    settings.set(name, value)
                if self._is_private:
                    # Nobody else sees this session, so each setting is sent once and stays.
                    before, self._settings = {}, {}
                yield self.spark
            finally:
                for name, old in before.items():
                    settings.unset(name) if old is None else settings.set(name, old)

    def plan_for(self, rows: int) -> None:
        """From now on, plan for scratch tables of this size. The source was read as Spark chose."""
        with _translated():
            if self.is_classic:
                workers = self.spark.sparkContext.defaultParallelism
            else:
                workers = int(self.spark.conf.get(_PARTITIONS) or 1)
        workers = min(workers, rows // _FEWEST_IN_A_PARTITION + 2)
        partitions = workers * (rows // (workers * _MOST_IN_A_PARTITION) + 1)
        self._settings |= {**_PLANNING, _PARTITIONS: str(partitions)}
        # Compiling a step takes longer than running it on few rows.
        self._settings[_COMPILES] = str(rows >= _FEWEST_IN_A_PARTITION).lower()

    def close(self) -> None:
        """A session in this process stays: starting one takes seconds, and it ends with us."""
        if self._is_private:
            with _translated():
                self.spark.stop()


def _connect(address: str) -> SparkSession:
    # The plain builder would switch every session of this process over to Spark Connect.
    from pyspark.sql.connect.client.retries import DefaultPolicy
    from pyspark.sql.connect.session import SparkSession as ConnectSession

    try:
        session = ConnectSession.builder.remote(address).create()
    except ValueError:
        # The message would quote the address, token and all.
        raise InputError("Write a Spark Connect address as sc://host:port/;name=value.") from None
    # By default a wrong address is tried again for ten minutes.
    patient = session.client.get_retry_policies()
    session.client.set_retry_policies([DefaultPolicy(max_retries=2)])
    try:
        session.conf.get(_PARTITIONS)
    except PySparkException:
        session.stop()
        raise
    session.client.set_retry_policies(patient)
    return cast(SparkSession, session)


def _start(source: str) -> SparkSession:
    master = source.removeprefix("spark:")
    if active := SparkSession.getActiveSession():
        return active
    if master == "session":
        raise InputError("This data was read through a SparkSession. Load it from one again.")
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
    # Spark's own folders for spilled rows are open to every user of the machine.
    scratch = tempfile.mkdtemp(prefix="ppdm-spark-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    settings: dict[str, Any] = {
        "spark.app.name": _OWN_NAME,
        "spark.master": "local[*]" if master == "local" else master,
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:+UseParallelGC",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": f"{memory >> 20}m",
        "spark.local.dir": scratch,
        "spark.log.level": "OFF",
        "spark.shuffle.compress": "false",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    return SparkSession.builder.config(map=settings).getOrCreate()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (PySparkException, Py4JError, ConnectionError) as fault:
        if "JAVA_GATEWAY_EXITED" in str(fault):
            raise InputError(
                "Spark did not start. It needs Java 17 or later, on PATH or in JAVA_HOME."
            ) from None
        if "StatusCode.UNAVAILABLE" in str(fault) or "RETRIES_EXCEEDED" in str(fault):
            raise InputError(
                "No connection to Spark Connect. Check the address and the server."
            ) from None
        told = str(getattr(fault, "java_exception", fault)).strip() or repr(fault)
        raise InputError(f"Spark says: {told.splitlines()[0]}") from None
