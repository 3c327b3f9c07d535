"""Answering with a file that is written for one request, and deleted once it has been sent."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from fastapi.responses import FileResponse
from starlette.types import Receive, Scope, Send


def download_as(stem: str, ending: str, write: Callable[[Path], object]) -> "TemporaryFileResponse":
    """Have a file written, and send it under a name with this stem and this ending."""
    folder = tempfile.TemporaryDirectory(prefix="dqs-download-", ignore_cleanup_errors=True)
    path = Path(folder.name) / f"result.{ending}"
    try:
        write(path)
    except BaseException:
        folder.cleanup()
        raise
    return TemporaryFileResponse(path, f"{stem}.{ending}", folder)


class TemporaryFileResponse(FileResponse):
    """Sends a file, and deletes its folder however the sending ends."""

    def __init__(self, path: Path, name: str, folder: tempfile.TemporaryDirectory[str]) -> None:
        super().__init__(path, filename=name)
        self.folder = folder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self.folder:
            await super().__call__(scope, receive, send)
