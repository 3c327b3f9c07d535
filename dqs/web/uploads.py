"""Files that were uploaded to be cleansed, each in a private folder that does not last."""

import re
import secrets
import shutil
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from dqs.errors import ConflictError, DqsError, NotFoundError
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.cleanse.tables import cleanse_table
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.tables.places import Source
from dqs.web.wording import ServiceWording

KEPT_SECONDS = 3600
MOST_UPLOADS = 20
_SHOWN_PER_STATUS = 50


@dataclass
class Upload:
    name: str
    folder: Path
    used: float = field(default_factory=time.monotonic)
    job: Future[Summary] | None = None
    request: CleanseJob | None = None
    records: int = 0
    share: float | None = None

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def source(self) -> Source:
        """Only the ending of the name that it came with reaches the disk."""
        ending = re.search(r"(\.[A-Za-z]{1,8}){0,2}\Z", self.name)
        return Source(str(self.folder / f"source{ending[0] if ending else ''}"), label=self.name)

    @property
    def state(self) -> str:
        if self.job is None or not self.job.done():
            return "running" if self.job else "uploaded"
        return "failed" if self.job.exception() else "done"

    @property
    def error(self) -> str | None:
        error = self.job.exception() if self.job and self.job.done() else None
        return (
            None if error is None else str(error) if isinstance(error, DqsError) else "It failed."
        )

    @property
    def result(self) -> Path:
        if self.state != "done" or not (self.request and self.request.destinations.result):
            raise ConflictError("This upload has no result yet.")
        return Path(self.request.destinations.result.location)


class Uploads:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._root = Path(tempfile.mkdtemp(prefix="dqs-uploads-"))
        self._uploads: dict[str, Upload] = {}
        self._worker = ThreadPoolExecutor(1)

    def new(self, name: str) -> Upload:
        idle = sorted(
            (u for u in self._uploads.values() if u.state != "running"), key=lambda u: u.used
        )
        if len(self._uploads) >= MOST_UPLOADS:
            if not idle:
                raise ConflictError("Too many files are being cleansed. Try again later.")
            self.remove(idle[0])
        upload = Upload(name, self._root / secrets.token_urlsafe(16))
        upload.folder.mkdir()
        return self._uploads.setdefault(upload.id, upload)

    def get(self, id: str) -> Upload:
        if (upload := self._uploads.get(id)) is None:
            raise NotFoundError("That upload is gone. Upload the file again.")
        upload.used = time.monotonic()
        return upload

    def start(self, upload: Upload, request: CleanseJob, format: str, encoding: str) -> None:
        if upload.state == "running":
            raise ConflictError("This upload is being cleansed already.")

        def progress(records: int, share: float | None) -> None:
            upload.records, upload.share, upload.used = records, share, time.monotonic()
            if upload.id not in self._uploads:
                raise NotFoundError("The upload was removed.")

        path = upload.folder / f"result.{format}"
        output = Output(
            str(path), overwrite=True, to_encoding=encoding if format == "csv" else None
        )
        upload.request = replace(request, output=output)
        upload.records, upload.share = 0, None
        upload.job = self._worker.submit(
            cleanse_table,
            self._session,
            upload.request,
            commonest=_SHOWN_PER_STATUS,
            wording=ServiceWording(),
            progress=progress,
        )

    def remove(self, upload: Upload) -> None:
        self._uploads.pop(upload.id, None)
        shutil.rmtree(upload.folder, ignore_errors=True)

    def expire(self) -> None:
        for upload in list(self._uploads.values()):
            if upload.state != "running" and time.monotonic() - upload.used > KEPT_SECONDS:
                self.remove(upload)

    def close(self) -> None:
        self._uploads.clear()
        self._worker.shutdown(cancel_futures=True)
        shutil.rmtree(self._root, ignore_errors=True)
