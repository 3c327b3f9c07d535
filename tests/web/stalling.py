"""Holding a project's background work up, so that tests need no long file and no timing."""

import os
from contextlib import contextmanager
from pathlib import Path


def projects_folder():
    """The default folder of the test's SQLite store."""
    return Path(os.environ["DQS_STORE"] + "-projects")


@contextmanager
def stalled(project_id):
    """Put a pipe that nobody writes to in place of a project's file, so that its reader waits.

    A reader that is waiting goes on waiting after the block. Later ones get the file.
    """
    [source] = (projects_folder() / project_id).glob("source*")
    content = source.read_bytes()
    source.unlink()
    os.mkfifo(source)
    try:
        yield
    finally:
        if source.exists():
            source.unlink()
            source.write_bytes(content)
