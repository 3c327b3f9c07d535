"""Starting and stopping Spark for a command, and turning its failures into errors of dqs."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from dqs.errors import DqsError, InputError, StorageError

# The last line of a worker's traceback, where dqs itself raised the error.
_DQS_ERROR = re.compile(r"^dqs\.errors\.\w+: (?P<message>.*)", re.MULTILINE)
_LONGEST_CAUSE = 500


def start(master: str) -> SparkSession:
    """Start a quiet session whose times are in UTC, or return the one that is running."""
    builder = SparkSession.builder.master(master).appName("dqs")
    settings = {"spark.sql.session.timeZone": "UTC", "spark.log.level": "OFF"}
    if master.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ.setdefault("SPARK_LOCAL_HOSTNAME", "localhost")
        settings |= {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    return builder.config(map=dict(settings)).getOrCreate()


@contextmanager
def session(master: str) -> Iterator[SparkSession]:
    """Provide Spark for a block. A failure on a worker becomes one line, as on one machine."""
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        raise InputError("Spark needs Java 17 or later, which is not installed.")
    was_running = SparkSession.getActiveSession() is not None
    try:
        spark = start(master)
        try:
            yield spark
        finally:
            if not was_running:
                spark.stop()
    except (PySparkException, Py4JError) as error:
        raise _in_one_line(str(error)) from None


def _in_one_line(traceback: str) -> DqsError:
    if match := _DQS_ERROR.search(traceback):
        return InputError(match["message"])
    cause = next((line for line in traceback.splitlines() if "error occurred" not in line), "")
    return StorageError(f"Spark failed: {cause.strip(': ')[:_LONGEST_CAUSE]}")
