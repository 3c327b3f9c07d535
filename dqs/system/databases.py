"""Connecting to a database, for the store and for users' tables, without showing its password."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import sqlalchemy as sa

from dqs.errors import InputError, StorageError
from dqs.system.urls import hide_passwords, names_secret, secrets_in

SQLITE_LOCK_WAIT_SECONDS = 120
_MSSQL_PYTHON = "mssql+mssqlpython"
# For a URL that names no driver: the one that the extra installs.
_EXTRAS = {
    "postgres": ("postgresql+psycopg", "postgres"),
    "postgresql": ("postgresql+psycopg", "postgres"),
    "mysql": ("mysql+pymysql", "mysql"),
    "mariadb": ("mariadb+pymysql", "mysql"),
    "mssql": (_MSSQL_PYTHON, "mssql"),
}
_SIGN_INS = {"uid", "authentication", "trusted_connection"}


def parse_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or _misplaces_password(text, url):
        raise InputError(
            "The database URL cannot be read. Its form is"
            " dialect://user:password@host/database?option=value&option=value, with %40 for an @"
            " and %26 for an & in the password."
        )
    if url.drivername == "mssql" and _is_for_pyodbc(url):
        url = url.set(drivername="mssql+pyodbc")
    elif url.drivername in _EXTRAS:
        url = url.set(drivername=_EXTRAS[url.drivername][0])
    if url.drivername == _MSSQL_PYTHON and not (url.username or _SIGN_INS & _options(url)):
        url = url.update_query_dict({"Trusted_Connection": "yes"})  # Windows sign-in
    return url


def _misplaces_password(text: str, url: sa.URL) -> bool:
    """Whether a password, or a piece of it, has been read as a part of the URL that is shown."""
    if url.get_backend_name() == "sqlite":
        return False
    # An @ typed in a password makes the rest of it the host or the database.
    if re.search(r"://[^:/]*:[^@]*@.*@", text):
        return True
    # So does one in an option, where all before it may be taken for the user and the password.
    if secrets_in(url.username or "") or secrets_in((url.password or "").partition("?")[2]):
        return True
    # An & typed in one makes the rest of it the name of an option.
    if any(value.startswith("{") and "}" not in value for _, value in _option_values(url)):
        return True
    return any(secrets_in(part or "") for part in (url.host, url.database))


def _is_for_pyodbc(url: sa.URL) -> bool:
    """Whether it names an ODBC driver or data source. A host with no database is the latter."""
    return bool({"driver", "dsn", "odbc_connect"} & _options(url)) or not url.database


def _options(url: sa.URL) -> set[str]:
    return {name.lower() for name in url.query}


def _option_values(url: sa.URL) -> list[tuple[str, str]]:
    return [(name, value) for name, values in url.normalized_query.items() for value in values]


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
    if url.drivername == _MSSQL_PYTHON:
        options["paramstyle"] = "qmark"  # with its other style, a name's %% would become %
    extra = f" dqs's `{_EXTRAS[backend][1]}` extra has one." if backend in _EXTRAS else ""
    try:
        engine = sa.create_engine(url, poolclass=sa.NullPool, hide_parameters=True, **options)
    except sa.exc.NoSuchModuleError:
        raise InputError(f"SQLAlchemy has no driver called {url.drivername!r}.{extra}") from None
    except ValueError:
        raise InputError(f"The driver or an option of {shown(url)} cannot be read.") from None
    except ImportError as error:
        raise InputError(f"The driver for {shown(url)} is missing ({error}).{extra}") from None
    if backend != "sqlite":
        sa.event.listen(engine, "do_connect", _connect)
    else:

        @sa.event.listens_for(engine, "begin")
        def begin(connection: sa.Connection) -> None:
            enforced = connection.get_execution_options().get("foreign_keys", True)
            connection.exec_driver_sql(f"PRAGMA foreign_keys = {'ON' if enforced else 'OFF'}")
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine


def _connect(dialect: sa.Dialect, _record: object, args: Any, options: Any) -> Any:
    """Drivers refuse a wrong option with any class of error, and may quote the password in it."""
    try:
        return dialect.connect(*args, **options)
    except Exception as error:
        raise sa.exc.SQLAlchemyError(_reason(error)) from None


@contextmanager
def reporting(action: str, url: sa.URL, *also: type[Exception]) -> Iterator[None]:
    """Turn a database's failure into one line that holds no password, statement or traceback."""
    failures: tuple[type[Exception], ...] = (sa.exc.SQLAlchemyError, *also)
    try:
        yield
    except failures as error:
        reason = _reason(getattr(error, "orig", None) or error)
        for secret in sorted(_secrets(url), key=len, reverse=True):
            reason = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", reason)
        reason = hide_passwords(reason).rstrip(".")
        raise StorageError(f"Cannot {action} {shown(url)}: {reason}.") from None


def _reason(error: BaseException) -> str:
    """An error's first line, and the next if that only leads up to it."""
    lines = (str(error.args[-1]) if error.args else "").strip().splitlines()
    if not lines:
        return type(error).__name__
    return " ".join(line.strip() for line in lines[: 2 if lines[0].endswith(":") else 1])


def _secrets(url: sa.URL) -> set[str]:
    secrets = {url.password or ""}
    for name, value in _option_values(url):
        secrets.update([value] if names_secret(name) else secrets_in(unquote(value)))
    return secrets - {""}
