"""Connecting to a database, for the store and for users' tables, without showing its password."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import sqlalchemy as sa

from dqs.errors import InputError, StorageError
from dqs.system.urls import hide_passwords, names_secret, secrets_in

SQLITE_LOCK_WAIT_SECONDS = 120
_MSSQL_PYTHON = "mssql+mssqlpython"
_SIGN_IN_OPTIONS = {"uid", "authentication", "trusted_connection"}
_ODBC_OPTIONS = {"driver", "dsn", "odbc_connect"}


class _Driver(NamedTuple):
    """The driver that a URL gets if it names none, and the extra of dqs that installs it."""

    name: str
    extra: str


_DEFAULT_DRIVERS = {
    "postgres": _Driver("postgresql+psycopg", extra="postgres"),
    "postgresql": _Driver("postgresql+psycopg", extra="postgres"),
    "mysql": _Driver("mysql+pymysql", extra="mysql"),
    "mariadb": _Driver("mariadb+pymysql", extra="mysql"),
    "mssql": _Driver(_MSSQL_PYTHON, extra="mssql"),
}


def parse_url(text: str) -> sa.URL:
    """Read a database URL as a user typed it, and fill in its driver if it names none."""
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
    elif url.drivername in _DEFAULT_DRIVERS:
        url = url.set(drivername=_DEFAULT_DRIVERS[url.drivername].name)
    names_a_sign_in = url.username or _SIGN_IN_OPTIONS & _option_names(url)
    if url.drivername == _MSSQL_PYTHON and not names_a_sign_in:
        url = url.update_query_dict({"Trusted_Connection": "yes"})  # Windows sign-in
    return url


def _misplaces_password(text: str, url: sa.URL) -> bool:
    """Whether a password, or a piece of it, has been read as a part of the URL that is shown."""
    if url.get_backend_name() == "sqlite":
        return False
    # An @ typed in a password makes the rest of it the host or the database.
    if re.search(r"://[^:/]*:[^@]*@.*@", text):
        return True
    # With an @ in an option's password, all before it may be taken for the user and the password.
    if secrets_in(url.username or "") or secrets_in((url.password or "").partition("?")[2]):
        return True
    # An & in an option's password makes the rest of it the name of another option.
    if any(value.startswith("{") and "}" not in value for _, value in _option_values(url)):
        return True
    return any(secrets_in(part or "") for part in (url.host, url.database))


def _is_for_pyodbc(url: sa.URL) -> bool:
    """Whether a URL names an ODBC driver or data source. A lone host is a data source's name."""
    return bool(_ODBC_OPTIONS & _option_names(url)) or not url.database


def _option_names(url: sa.URL) -> set[str]:
    return {name.lower() for name in url.query}


def _option_values(url: sa.URL) -> list[tuple[str, str]]:
    """List each option with its value. An option that is given twice is listed twice."""
    pairs = []
    for name, values in url.normalized_query.items():
        pairs += [(name, value) for value in values]
    return pairs


def family(dialect: sa.Dialect) -> str:
    """Name the kind of database, with MariaDB counted as MySQL."""
    return "mysql" if dialect.name == "mariadb" else dialect.name


def sqlite_file(url: sa.URL) -> Path | None:
    """Return the file that a SQLite URL names, or None for any other database."""
    if url.get_backend_name() != "sqlite":
        return None
    path = url.database or ":memory:"
    if path == ":memory:":
        raise InputError("A SQLite URL needs a file, as in sqlite:///my.db.")
    return Path(path.removeprefix("file:") if url.query.get("uri") else path)


def shown(url: sa.URL) -> str:
    """Write a URL for a message: without its password, and without options, which may hold one."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    safe_url = sa.URL.create(
        url.get_backend_name(),
        username=url.username,
        host=url.host,
        port=url.port,
        database=url.database,
    )
    return safe_url.render_as_string()


def create_engine(
    url: sa.URL, *, writing: bool, lock_wait: float = SQLITE_LOCK_WAIT_SECONDS, **options: Any
) -> sa.Engine:
    """Create the engine for a URL, or raise an error that says which driver is missing.

    `writing` and `lock_wait`, which is in seconds, matter only to SQLite.
    """
    backend = url.get_backend_name()
    if backend == "sqlite":
        options["connect_args"] = {"timeout": lock_wait, "isolation_level": None}
    if url.drivername == _MSSQL_PYTHON:
        options["paramstyle"] = "qmark"  # with its other style, a name's %% would become %
    remedy = None
    if backend in _DEFAULT_DRIVERS:
        remedy = f"dqs's `{_DEFAULT_DRIVERS[backend].extra}` extra has one."
    try:
        engine = sa.create_engine(url, poolclass=sa.NullPool, hide_parameters=True, **options)
    except sa.exc.NoSuchModuleError:
        raise InputError(
            f"SQLAlchemy has no driver called {url.drivername!r}.", remedy=remedy
        ) from None
    except ValueError:
        raise InputError(f"The driver or an option of {shown(url)} cannot be read.") from None
    except ImportError as error:
        raise InputError(
            f"The driver for {shown(url)} is missing ({error}).", remedy=remedy
        ) from None
    if backend == "sqlite":
        _begin_explicitly(engine, writing)
    else:
        sa.event.listen(engine, "do_connect", _connect)
    return engine


def _begin_explicitly(engine: sa.Engine, writing: bool) -> None:
    """Make SQLite's transactions cover DDL too, and make a writer take its lock at the start."""

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        enforced = connection.get_execution_options().get("foreign_keys", True)
        connection.exec_driver_sql(f"PRAGMA foreign_keys = {'ON' if enforced else 'OFF'}")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")


def _connect(dialect: sa.Dialect, _record: object, args: Any, options: Any) -> Any:
    """Connect, and turn any failure into an error that `reporting` catches.

    Drivers refuse a wrong option with any class of error, and may quote the password in it.
    """
    try:
        return dialect.connect(*args, **options)
    except Exception as error:
        raise sa.exc.SQLAlchemyError(_reason(error)) from None


@contextmanager
def reporting(action: str, url: sa.URL, *driver_errors: type[Exception]) -> Iterator[None]:
    """Turn a database's failure into one line that holds no password, statement or traceback."""
    failures: tuple[type[Exception], ...] = (sa.exc.SQLAlchemyError, *driver_errors)
    try:
        yield
    except failures as error:
        reason = _reason(getattr(error, "orig", None) or error)
        for secret in sorted(_secrets(url), key=len, reverse=True):
            reason = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", reason)
        reason = hide_passwords(reason).rstrip(".")
        raise StorageError(f"Cannot {action} {shown(url)}: {reason}.") from None


def _reason(error: BaseException) -> str:
    """Return the first line of an error, and the second too if the first ends in a colon."""
    lines = (str(error.args[-1]) if error.args else "").strip().splitlines()
    if not lines:
        return type(error).__name__
    line_count = 2 if lines[0].endswith(":") else 1
    return " ".join(line.strip() for line in lines[:line_count])


def _secrets(url: sa.URL) -> set[str]:
    """Collect every password in a URL, also from a connection string in one of its options."""
    secrets = {url.password or ""}
    for name, value in _option_values(url):
        if names_secret(name):
            secrets.add(value)
        else:
            secrets.update(secrets_in(unquote(value)))
    return secrets - {""}
