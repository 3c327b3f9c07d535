"""Answering with a file that is written for one request, and deleted once it has been sent."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from fastapi import Response
from fastapi.responses import FileResponse
from starlette.types import Receive, Scope, Send

from dqs.jobs.projects.records import Project


def download(project: Project, kind: str, ending: str, write: Callable[[Path], object]) -> Response:
    """Have a file written, and send it under a name such as `customers-golden.csv`."""
    stem = Path(project.name.removesuffix(".gz")).stem
    return download_as(f"{stem}-{kind}", ending, write)


def download_as(stem: str, ending: str, write: Callable[[Path], object]) -> Response:
    """Have a file written, and send it under a name with this stem and this ending."""
    folder = tempfile.TemporaryDirectory(prefix="dqs-download-", ignore_cleanup_errors=True)
    path = Path(folder.name) / f"result.{ending}"
    try:
        write(path)
    except BaseException:
        folder.cleanup()
        raise
    return _TemporaryFileResponse(path, f"{stem}.{ending}", folder)


class _TemporaryFileResponse(FileResponse):
    """Sends a file, and deletes its folder however the sending ends."""

    def __init__(self, path: Path, name: str, folder: tempfile.TemporaryDirectory[str]) -> None:
        super().__init__(path, filename=name)
        self._folder = folder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._folder:
            await super().__call__(scope, receive, send)
