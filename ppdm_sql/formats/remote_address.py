"""The address of a server: telling it from a file, recording it safely, and connecting."""

import re
import sys
from typing import Any
from urllib.parse import unquote

from ppdm_sql.engine import Engine, LocalEngine
from ppdm_sql.model.errors import InputError

_POSTGRES = ("postgresql://", "postgres://")
_ADDRESSES = (*_POSTGRES, "sc://", "spark:")
_SPARK = re.compile(r"sc://.*|spark:(session|local(\[[\d*, ]+\]|-cluster\[[\d, ]+\])?)")
_SECRET_PARAMETER = re.compile(r".*(password|secret|_key)", re.IGNORECASE)
_PUBLIC_SPARK_PARAMETERS = ("use_ssl=", "user_id=", "user_agent=")


def is_remote(source: Any) -> bool:
    if isinstance(source, str):
        return source.startswith(_ADDRESSES)
    # Nobody has a session without having imported pyspark, which takes long.
    modules = (sys.modules.get(f"pyspark.sql{kind}.session") for kind in ("", ".connect"))
    return any(module and isinstance(source, module.SparkSession) for module in modules)


def redact(source: Any) -> str:
    """The address without its secrets. Given their usual environment, it still connects.

    >>> redact("postgresql://ann:s3cret@db/shop?sslmode=require&sslpassword=x")
    'postgresql://ann@db/shop?sslmode=require'
    >>> redact("sc://cluster:443/;token=s3cret;use_ssl=true")
    'sc://cluster:443/;use_ssl=true'
    """
    if not isinstance(source, str):
        return "spark:session"
    if source.startswith("sc://"):
        address, *parameters = source.split(";")
        if "@" in address or "?" in address:
            raise InputError("Write a Spark Connect address as sc://host:port/;name=value.")
        return ";".join(
            [address, *(p for p in parameters if p.startswith(_PUBLIC_SPARK_PARAMETERS))]
        )
    if not source.startswith(_POSTGRES):
        return source
    parts = re.fullmatch(r"(\w+://)(?:([^:@/?]*)(?::[^@/?]*)?(@))?([^@?]*)(?:\?([^@]*))?", source)
    parameters = (parts[5] or "").split("&") if parts and parts[5] else []
    if not parts or not all("=" in each for each in parameters):
        # It is unclear where the password ends, so no part of the address may be shown or sent.
        raise InputError(
            "Cannot read the database address. In a name or a password, write @ / ? & as %40 %2F "
            "%3F %26, or keep the password in ~/.pgpass or PGPASSWORD."
        )
    public = [p for p in parameters if not _SECRET_PARAMETER.match(unquote(p.partition("=")[0]))]
    return "".join(filter(None, parts.groups()[:4])) + "?" * bool(public) + "&".join(public)


def connect(local: LocalEngine, source: Any) -> Engine:
    address = redact(source)
    is_postgres = address.startswith(_POSTGRES)
    if not (is_postgres or _SPARK.fullmatch(address)):
        raise InputError(
            f"Cannot use {address}. Write spark:local, spark:local[4] or sc://host:port."
        )
    try:
        if is_postgres:
            from ppdm_sql.engine.postgres import PostgresEngine

            return PostgresEngine(local, source)
        from ppdm_sql.engine.spark import SparkEngine

        return SparkEngine(local, source)
    except ImportError as fault:
        extra = "postgres" if is_postgres else "spark"
        raise InputError(
            f"Reading {address} needs more packages ({str(fault).splitlines()[0]}). "
            f"Install them with: pip install 'ppdm-sql[{extra}]'"
        ) from None
