"""Finding the store, and opening a transaction on it once its schema is current."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import sqlalchemy as sa
from platformdirs import user_data_path

from dqs.errors import StorageError
from dqs.messages import Command, Message, Remedy
from dqs.store.schema import REVISION, REVISION_TABLE
from dqs.system import databases
from dqs.system.urls import is_url

# With its default of 2 MB, SQLite writes the same index pages many times in a large edit.
_SQLITE_CACHE_KILOBYTES = 32_000
# Changes wait in memory up to this size. Once they spill into the file, readers are locked out.
_SQLITE_SPILL_KILOBYTES = 500_000
_UPGRADE = Command("store upgrade")


@dataclass(frozen=True)
class Store:
    """Where a store is. It holds no connection outside a transaction.

    `named` says whether the user chose this store, and `lock_wait` is how many seconds to wait for
    SQLite's lock.
    """

    url: sa.URL
    named: bool
    lock_wait: float = databases.SQLITE_LOCK_WAIT_SECONDS
    shared: sa.Connection | None = None  # set inside `sharing_a_transaction`

    @classmethod
    def at(cls, location: str | os.PathLike[str] | None) -> "Store":
        """Find the store at a path or URL, or else in DQS_STORE, or else in the data folder."""
        given = os.fspath(location or os.environ.get("DQS_STORE", ""))
        if is_url(given):
            return cls(databases.parse_url(given), named=True)
        path = Path(given).expanduser() if given else user_data_path("dqs", False) / "store.db"
        return cls(sa.URL.create("sqlite", database=str(path)), named=bool(given))

    def __str__(self) -> str:
        return databases.shown(self.url)

    @property
    def file(self) -> Path | None:
        """The file of a SQLite store, or None for a database server."""
        return databases.sqlite_file(self.url)

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sa.Connection | None]:
        """Open a transaction, or yield None if nothing was ever written to this store.

        A SQLite store from an older release is upgraded first. One on a server may be shared with
        people who still have that release, so it is upgraded only on request.
        """
        if self.shared is not None:
            # With a savepoint, a step that fails leaves nothing, even if its error is caught.
            with self._reporting(writing), self.shared.begin_nested():
                yield self.shared
            return
        if self.file and not self.file.exists():
            yield None
            return
        with self._connect(writing) as connection, connection.begin():
            revision = self._revision(connection)
            if self.file and writing:
                connection.exec_driver_sql(f"PRAGMA cache_size = -{_SQLITE_CACHE_KILOBYTES}")
                connection.exec_driver_sql(f"PRAGMA cache_spill = -{_SQLITE_SPILL_KILOBYTES}")
            if revision in (None, REVISION):
                yield connection if revision else None
                return
        if not self.file:
            raise StorageError(
                f"The store {self} is from an older dqs.",
                remedy=Remedy("Once everyone who shares it has this release, run ", _UPGRADE, "."),
            )
        try:
            self.upgrade()
        except StorageError as error:
            raise StorageError(
                Message(error.message, " It is from an older dqs."),
                remedy=Remedy("Run ", _UPGRADE, " where it can be written."),
            ) from None
        with self.transaction(writing=writing) as connection_after_upgrade:
            yield connection_after_upgrade

    @contextmanager
    def sharing_a_transaction(self) -> Iterator["Store"]:
        """Yield a view of this store in which all transactions commit together, or none does.

        A store that is not there is created first, and stays empty if the transaction fails.
        Its tables cannot be part of the transaction, as MariaDB never rolls back a new table.
        """
        if not self.exists():
            self.upgrade()
        with self.transaction(writing=True) as connection:
            yield replace(self, shared=connection)

    def exists(self) -> bool:
        """Tell whether the store has been created."""
        with self.transaction() as connection:
            return connection is not None

    def upgrade(self) -> bool:
        """Create the store or bring it up to date, and return whether there was anything to do."""
        from dqs.store.migration import migrating, run_migrations  # Alembic is slow to load

        if self.shared is not None:
            return False  # it was brought up to date before the shared transaction began
        if self.file:
            try:
                self.file.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise StorageError(f"Cannot create the store {self}: {error.strerror}.") from None
        with self._connect(writing=True) as connection, migrating(connection):
            if self._revision(connection) == REVISION:
                return False
            run_migrations(connection)
        return True

    @contextmanager
    def _connect(self, writing: bool) -> Iterator[sa.Connection]:
        # An edit must see what the last holder of its lock committed; a read needs one snapshot.
        level = "READ COMMITTED" if writing else "REPEATABLE READ"
        options: dict[str, str] = {} if self.file else {"isolation_level": level}
        with self._reporting(writing):
            engine = databases.create_engine(
                self.url, writing=writing, lock_wait=self.lock_wait, **options
            )
            with engine.connect() as connection:
                yield connection

    def _reporting(self, writing: bool) -> AbstractContextManager[None]:
        return databases.reporting("write the store" if writing else "read the store", self.url)

    def _revision(self, connection: sa.Connection) -> str | None:
        """Return the last migration that the store has had. A newer release's is refused."""
        if not sa.inspect(connection).has_table(REVISION_TABLE):
            return None
        revision: str | None = connection.scalar(
            sa.table(REVISION_TABLE, sa.column("version_num")).select()
        )
        if revision is not None and not (revision.isdigit() and int(revision) <= int(REVISION)):
            raise StorageError(f"The store {self} is from a newer dqs. Upgrade dqs to open it.")
        return revision
