"""Real servers for the engine tests and the benchmark: private, on loopback, and short-lived."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

PASSWORD = "open-sesame-7731"


def postgres_programs():
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    found = shutil.which("initdb", path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    return Path(found).resolve().parent if found else None


def missing(engine):
    """What must be installed before the engine can run, or None."""
    if engine == "postgres":
        needs = {"psycopg": find_spec("psycopg"), "PostgreSQL": postgres_programs()}
    else:
        java = os.environ.get("JAVA_HOME") or shutil.which("java")
        needs = {"pyspark": find_spec("pyspark"), "Java": java}
    return " and ".join(name for name, found in needs.items() if not found) or None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass(frozen=True)
class Postgres:
    """`owner` is no superuser and needs its password. `admin` connects by the private socket."""

    folder: Path
    port: int

    def url(self, database="shop", password=PASSWORD):
        return f"postgresql://owner{password and ':'}{password}@127.0.0.1:{self.port}/{database}"

    def connect(self, database="shop"):
        import psycopg

        return psycopg.connect(self.url(database), autocommit=True, client_encoding="UTF8")

    def as_admin(self, statement):
        import psycopg

        address = {"host": str(self.folder), "port": self.port}
        with psycopg.connect(user="admin", dbname="postgres", autocommit=True, **address) as admin:
            admin.execute(statement)


@contextmanager
def postgres():
    programs = postgres_programs()
    user = "nobody" if os.getuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="ppdm-pg-") as folder:
        server = Postgres(Path(folder), free_port())
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "--pgdata", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        access = ("--username=admin", "--auth-local=trust", "--auth-host=scram-sha-256")
        run("initdb", "--no-sync", "--encoding=UTF8", "--locale=C", *access)
        options = f"-h 127.0.0.1 -p {server.port} -k {folder} -c fsync=off"
        run("pg_ctl", "--wait", "--log", "log", "--options", options, "start")
        try:
            server.as_admin(f"CREATE ROLE owner LOGIN PASSWORD '{PASSWORD}'")
            # Danish sorts "aa" after "z", which upsets even the order of hexadecimal digits.
            server.as_admin(
                "CREATE DATABASE shop OWNER owner TEMPLATE template0 "
                "LOCALE_PROVIDER icu ICU_LOCALE da"
            )
            yield server
        finally:
            run("pg_ctl", "--wait", "--mode", "immediate", "stop")


@contextmanager
def spark(folder):
    """A local session, and the address of a Spark Connect server that runs inside it."""
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    port = free_port()
    settings = {
        "spark.master": "local[2]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "2g",
        # The tests' data is tiny: the quick compiler alone starts sooner.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.log.level": "OFF",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.ui.retainedExecutions": 1,
        "spark.ui.retainedJobs": 10,
        "spark.ui.retainedStages": 10,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
    }
    session = SparkSession.builder.config(map=settings).getOrCreate()
    try:
        yield session, f"sc://127.0.0.1:{port}"
    finally:
        session.stop()
