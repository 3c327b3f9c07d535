"""Connecting to a database, for the store and for users' tables, without showing its password."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import sqlalchemy as sa

from dqs.errors import InputError, StorageError

SQLITE_LOCK_WAIT_SECONDS = 120
# For a URL that names no driver: the one that the extra installs.
_EXTRAS = {
    "postgres": ("postgresql+psycopg", "postgres"),
    "postgresql": ("postgresql+psycopg", "postgres"),
    "mysql": ("mysql+pymysql", "mysql"),
    "mariadb": ("mariadb+pymysql", "mysql"),
    "mssql": ("mssql+pyodbc", "mssql"),
}


def parse_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    # An @ typed in a password makes the rest of it the host or the database, which are shown.
    if url is None or re.search(r"://[^:/]*:[^@]*@.*@", text):
        raise InputError(
            "The database URL cannot be read. Its form is dialect://user:password@host/database,"
            " with %40 for an @ in the password."
        )
    if url.drivername in _EXTRAS:
        url = url.set(drivername=_EXTRAS[url.drivername][0])
    return url


def family(dialect: sa.Dialect) -> str:
    return "mysql" if dialect.name == "mariadb" else dialect.name


def sqlite_file(url: sa.URL) -> Path | None:
    if url.get_backend_name() != "sqlite":
        return None
    path = url.database or ":memory:"
    if path == ":memory:":
        raise InputError("A SQLite URL needs a file, as in sqlite:///my.db.")
    return Path(path.removeprefix("file:") if url.query.get("uri") else path)


def shown(url: sa.URL) -> str:
    """The URL without its password, and without its options, which may hold one."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    parts = url.get_backend_name(), url.username, None, url.host, url.port, url.database
    return sa.URL.create(*parts).render_as_string()


def create_engine(
    url: sa.URL, *, writing: bool, lock_wait: float = SQLITE_LOCK_WAIT_SECONDS, **options: Any
) -> sa.Engine:
    """An engine whose transactions also cover SQLite's DDL, and take its write lock at once."""
    backend = url.get_backend_name()
    if backend == "sqlite":
        options["connect_args"] = {"timeout": lock_wait, "isolation_level": None}
    try:
        engine = sa.create_engine(url, poolclass=sa.NullPool, hide_parameters=True, **options)
    except (sa.exc.NoSuchModuleError, ValueError):
        raise InputError(f"SQLAlchemy knows no database called {url.drivername!r}.") from None
    except ImportError as error:
        extra = f" dqs's `{_EXTRAS[backend][1]}` extra has one." if backend in _EXTRAS else ""
        raise InputError(f"The driver for {shown(url)} is missing ({error}).{extra}") from None
    if backend == "sqlite":

        @sa.event.listens_for(engine, "begin")
        def begin(connection: sa.Connection) -> None:
            enforced = connection.get_execution_options().get("foreign_keys", True)
            connection.exec_driver_sql(f"PRAGMA foreign_keys = {'ON' if enforced else 'OFF'}")
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine


@contextmanager
def reporting(action: str, url: sa.URL, *also: type[Exception]) -> Iterator[None]:
    """Turn a database's failure into one line that holds no password, statement or traceback."""
    failures: tuple[type[Exception], ...] = (sa.exc.SQLAlchemyError, *also)
    try:
        yield
    except failures as error:
        cause = getattr(error, "orig", None) or error
        lines = (str(cause.args[-1]) if cause.args else "").strip().splitlines()
        reason = lines[0] if lines else type(cause).__name__
        options = ";".join(f"{name}={value}" for name, value in url.query.items())
        secrets = re.findall(r"(?i)(?:password|passwd|pwd)=([^;]+)", unquote(options))
        for secret in filter(None, [url.password, *secrets]):
            reason = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", reason)
        raise StorageError(f"Cannot {action} {shown(url)}: {reason.rstrip('.')}.") from None
