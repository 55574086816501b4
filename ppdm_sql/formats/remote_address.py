"""The address of a server: telling it from a file, recording it safely, and connecting."""

import os
import re
import sys
from typing import Any
from urllib.parse import unquote

from ppdm_sql.engine import Engine, LocalEngine
from ppdm_sql.model.addresses import is_address
from ppdm_sql.model.errors import InputError

# SQLAlchemy names a driver after the plus sign.
_POSTGRES = re.compile(r"(?i)\s*(postgres(?:ql)?)(?:\+\w+)?(?=://)")
_HOST = r"(?:\[[^\]@]*\]|[^\[:@/?,;]*)(?::\d*)?"
_POSTGRES_PARTS = re.compile(
    rf"(\w+://)(?:([^:@/?]*)(?::[^@/?]*)?(@))?({_HOST}(?:,{_HOST})*(?:/[^@?=]*)?)(?:\?([^@]*))?"
)
_SPARK_CONNECT = re.compile(rf"sc://{_HOST}/?")
_SPARK = re.compile(r"spark:(session|local(\[[\d*, ]+\]|-cluster\[[\d, ]+\])?)")
_SECRET_PARAMETER = re.compile(
    r"[^=]*_key=|.*(password|passwd|pwd|secret|token)\w*\s*=", re.IGNORECASE
)
_PUBLIC_SPARK_PARAMETERS = ("use_ssl=", "user_id=", "user_agent=")


def is_remote(source: Any) -> bool:
    """Also true of an address that `connect` refuses, so that none is taken for a file's name."""
    if isinstance(source, str):
        return is_address(source) and not os.path.lexists(source)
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
        if not _SPARK_CONNECT.fullmatch(address):
            raise InputError("Write a Spark Connect address as sc://host:port/;name=value.")
        return ";".join(
            [address, *(p for p in parameters if p.startswith(_PUBLIC_SPARK_PARAMETERS))]
        )
    if _SPARK.fullmatch(source):
        return source
    if not _POSTGRES.match(source):
        raise InputError(
            "ppdm cannot use this address. Write postgresql://user@host/database, spark:local, "
            "spark:local[4] or sc://host:port. A file must be on this machine."
        )
    parts = _POSTGRES_PARTS.fullmatch(_for_libpq(source))
    parameters = (parts[5] or "").split("&") if parts and parts[5] else []
    if not parts or not all("=" in each for each in parameters):
        # It is unclear where the password ends, so no part of the address may be shown or sent.
        raise InputError(
            "Cannot read the database address. In a name or a password, write @ / ? & as %40 %2F "
            "%3F %26, or keep the password in ~/.pgpass or PGPASSWORD."
        )
    public = [p for p in parameters if not _SECRET_PARAMETER.match(unquote(p))]
    return "".join(filter(None, parts.groups()[:4])) + "?" * bool(public) + "&".join(public)


def _for_libpq(address: str) -> str:
    return _POSTGRES.sub(lambda found: found[1].lower(), address, count=1)


def connect(local: LocalEngine, source: Any) -> Engine:
    is_postgres = _POSTGRES.match(redact(source))
    try:
        if is_postgres:
            from ppdm_sql.engine.postgres import PostgresEngine

            return PostgresEngine(local, _for_libpq(source))
        from ppdm_sql.engine.spark import SparkEngine

        return SparkEngine(local, source)
    except ImportError as fault:
        extra = "postgres" if is_postgres else "spark"
        raise InputError(
            f"This address needs more packages ({str(fault).splitlines()[0]}). "
            f"Install them with: pip install 'ppdm-sql[{extra}]'"
        ) from None
