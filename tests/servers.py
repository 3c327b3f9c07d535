"""PostgreSQL and MariaDB servers of the tests' own, on a free loopback port.

SQL Server cannot be started so. DQS_TEST_MSSQL_URL names one, whose login may create databases.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
import sqlalchemy as sa

from dqs.system.databases import parse_url

PASSWORD = "s3cret-pass"
AS_ROOT = os.geteuid() == 0
MSSQL_URL = os.environ.get("DQS_TEST_MSSQL_URL")
KINDS = ["sqlite", "postgresql", "mariadb", *(["mssql"] if MSSQL_URL else [])]


class Database:
    def __init__(self, url):
        self.url = url
        self.kind = sa.make_url(url).get_backend_name()
        self.name = sa.make_url(url).database
        self.engine = sa.create_engine(
            parse_url(url), poolclass=sa.NullPool, isolation_level="AUTOCOMMIT"
        )

    def rows(self, *statements):
        """Run statements, in which `"` quotes a name, and return the last one's rows."""
        with self.engine.connect().execution_options(no_parameters=True) as connection:
            if self.kind == "mariadb":
                connection.exec_driver_sql("SET sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES'")
            for statement in statements:
                result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None

    def tables(self):
        return sorted(sa.inspect(self.engine).get_table_names())


class Server:
    def __init__(self, url):
        self.admin = Database(url)
        self.made = []

    def new_database(self):
        name = f"dqs_test_{secrets.token_hex(4)}"
        self.admin.rows(f"CREATE DATABASE {name}")
        self.made.append(name)
        url = sa.make_url(self.admin.url).set(database=name)
        return Database(url.render_as_string(hide_password=False))


def program(name):
    folders = [
        os.environ["PATH"],
        "/usr/sbin",
        *map(str, Path("/usr/lib/postgresql").glob("*/bin")),
    ]
    if path := shutil.which(name, path=os.pathsep.join(folders)):
        return path
    give_up = pytest.fail if os.environ.get("DQS_TEST_REQUIRE_SERVERS") else pytest.skip
    return give_up(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, server, log, stop, **options):
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, **options) as process,
    ):
        try:
            deadline = time.monotonic() + 60
            while True:
                try:
                    server.admin.rows("SELECT 1")
                    break
                except sa.exc.OperationalError:
                    assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.1)
            yield server
        finally:
            process.send_signal(stop)


@contextmanager
def postgresql(durable=False):
    initdb, postgres, port = program("initdb"), program("postgres"), free_port()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        options = {"cwd": folder, "user": "nobody" if AS_ROOT else None}  # it refuses to be root
        if AS_ROOT:
            shutil.chown(folder, "nobody")
        (folder / "password").write_text(PASSWORD)
        setup = "-D data -U dqs --pwfile password -A password -E UTF8 --no-locale --no-sync"
        subprocess.run([initdb, *setup.split()], check=True, capture_output=True, **options)
        command = [
            postgres,
            *f"-D data -h 127.0.0.1 -p {port} -k {folder} -c fsync={durable}".split(),
        ]
        server = Server(f"postgresql://dqs:{PASSWORD}@127.0.0.1:{port}/postgres")
        with serving(command, server, folder / "log", signal.SIGQUIT, **options):
            yield server


@contextmanager
def mariadb():
    install, mariadbd, port = program("mariadb-install-db"), program("mariadbd"), free_port()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        common = ["--no-defaults", f"--datadir={folder}/data", f"--tmpdir={folder}"]
        common += ["--innodb-log-file-size=8M", *["--user=root"] * AS_ROOT]
        subprocess.run([install, *common, "--skip-test-db"], check=True, capture_output=True)
        (folder / "init.sql").write_text(
            f"GRANT ALL ON *.* TO 'dqs'@'127.0.0.1' IDENTIFIED BY '{PASSWORD}' WITH GRANT OPTION;\n"
        )
        options = f"--port={port} --bind-address=127.0.0.1 --skip-name-resolve --debug-no-sync"
        options += f" --socket={folder}/socket --init-file={folder}/init.sql"
        options += " --innodb-flush-log-at-trx-commit=0"
        server = Server(f"mariadb://dqs:{PASSWORD}@127.0.0.1:{port}/mysql")
        with serving([mariadbd, *common, *options.split()], server, folder / "log", signal.SIGKILL):
            yield server


@contextmanager
def mssql():
    """The server that DQS_TEST_MSSQL_URL names. The databases that tests make there are dropped."""
    if not MSSQL_URL:
        pytest.skip("DQS_TEST_MSSQL_URL is not set")
    server = Server(MSSQL_URL)
    try:
        yield server
    finally:
        for name in server.made:
            server.admin.rows(f"DROP DATABASE {name}")


class Service(NamedTuple):
    url: str
    edit: str
    read: str


@contextmanager
def service(*options, command=(sys.executable, "-m", "dqs"), **variables):
    """`dqs serve`, as a user starts it. Its own tokens are empty if the store has users."""
    line = [*command, "serve", "--port", "0", *options]
    with subprocess.Popen(
        line, stderr=subprocess.PIPE, text=True, env=os.environ | variables
    ) as process:
        try:
            url, _, edit = process.stderr.readline().split()[-1].partition("/?token=")
            read = process.stderr.readline().split()[-1] if edit else ""
            threading.Thread(target=sys.stderr.writelines, args=[process.stderr]).start()
            yield Service(url, edit, read)
        finally:
            process.terminate()
            process.wait()


IGNORING_SPARK_WARNINGS = [
    pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::FutureWarning:pyspark"),
    pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning"),
]


@contextmanager
def spark(master):
    """A session of Spark whose workers cannot open the store. It needs Java and pyspark."""
    program("java")
    homes = pytest.importorskip("pyspark.find_spark_home")
    from dqs.spark import cluster

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", homes._find_spark_home())
        patch.setenv("DQS_STORE", "unusable://")
        session = cluster.start(master)
    try:
        yield session
    finally:
        session.stop()
