"""Keeping and cleansing uploaded files. Each has a private folder, which is deleted after use."""

import re
import secrets
import shutil
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from dqs.errors import ConflictError, DqsError, NotFoundError
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.cleanse.tables import cleanse_table
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.messages import Message, Wording
from dqs.tables.places import Source

KEPT_SECONDS = 3600
MOST_UPLOADS = 20

_VERDICTS_SHOWN_PER_STATUS = 50
_FILE_ENDING = re.compile(r"(\.[A-Za-z]{1,8}){0,2}\Z")  # such as `.csv` or `.csv.gz`


@dataclass
class Upload:
    """An uploaded file, with its latest cleansing and how far that has got."""

    name: str
    folder: Path
    last_used: float = field(default_factory=time.monotonic)
    job: CleanseJob | None = None
    outcome: Future[Summary] | None = None
    records_done: int = 0
    share_done: float | None = None

    @property
    def id(self) -> str:
        """The random name by which requests refer to it."""
        return self.folder.name

    @property
    def source(self) -> Source:
        """The file on disk. Of the name that the user gave it, only the ending is used there."""
        ending = _FILE_ENDING.search(self.name)
        return Source(str(self.folder / f"source{ending[0] if ending else ''}"), label=self.name)

    @property
    def state(self) -> Literal["uploaded", "running", "failed", "done"]:
        """Where its cleansing stands."""
        if self.outcome is None:
            return "uploaded"
        if not self.outcome.done():
            return "running"
        return "failed" if self.outcome.exception() else "done"

    @property
    def summary(self) -> Summary | None:
        """What the cleansing found, once it has succeeded."""
        return self.outcome.result() if self.outcome and self.state == "done" else None

    @property
    def error(self) -> str | None:
        """Why the cleansing failed, if it did, as a message that each face can word."""
        if self.outcome is None or self.state != "failed":
            return None
        error = self.outcome.exception()
        if not isinstance(error, DqsError):
            return "It failed."
        problem_lines = [Message("\n  ", problem) for problem in error.problems]
        return Message(error.message, *problem_lines)

    @property
    def result(self) -> Path:
        """The cleansed file."""
        if self.state != "done" or not (self.job and self.job.destinations.result):
            raise ConflictError("This upload has no result yet.")
        return Path(self.job.destinations.result.location)


class Uploads:
    """All uploads of a running service. They are cleansed one at a time, in the background."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._root = Path(tempfile.mkdtemp(prefix="dqs-uploads-"))
        self._uploads: dict[str, Upload] = {}
        self._worker = ThreadPoolExecutor(1)

    def new(self, name: str) -> Upload:
        """Make a folder for a file that is about to arrive, dropping the stalest if need be."""
        if len(self._uploads) >= MOST_UPLOADS:
            idle = self._idle()
            if not idle:
                raise ConflictError("Too many files are being cleansed. Try again later.")
            self.remove(min(idle, key=lambda upload: upload.last_used))
        upload = Upload(name, self._root / secrets.token_urlsafe(16))
        upload.folder.mkdir()
        self._uploads[upload.id] = upload
        return upload

    def get(self, id: str) -> Upload:
        """Find an upload. This counts as using it, so it is kept for longer."""
        upload = self._uploads.get(id)
        if upload is None:
            raise NotFoundError("That upload is gone. Upload the file again.")
        upload.last_used = time.monotonic()
        return upload

    def start(
        self, upload: Upload, job: CleanseJob, *, format: str, bom: bool, wording: Wording
    ) -> None:
        """Begin to cleanse an upload. The result goes into its folder, with notes in `wording`."""
        if upload.state == "running":
            raise ConflictError("This upload is being cleansed already.")

        def note_progress(records: int, share: float | None) -> None:
            upload.records_done = records
            upload.share_done = share
            upload.last_used = time.monotonic()
            if upload.id not in self._uploads:  # raising here is what stops the job
                raise NotFoundError("The upload was removed.")

        path = upload.folder / f"result.{format}"
        encoding = None
        if format == "csv":
            encoding = "utf-8-sig" if bom else "utf-8"
        upload.job = replace(job, output=Output(str(path), overwrite=True, to_encoding=encoding))
        upload.records_done = 0
        upload.share_done = None
        upload.outcome = self._worker.submit(
            cleanse_table,
            self._session,
            upload.job,
            commonest=_VERDICTS_SHOWN_PER_STATUS,
            wording=wording,
            progress=note_progress,
        )

    def remove(self, upload: Upload) -> None:
        """Delete an upload and its result."""
        self._uploads.pop(upload.id, None)
        shutil.rmtree(upload.folder, ignore_errors=True)

    def expire(self) -> None:
        """Delete the uploads that have not been used for KEPT_SECONDS."""
        for upload in self._idle():
            if time.monotonic() - upload.last_used > KEPT_SECONDS:
                self.remove(upload)

    def close(self) -> None:
        """Stop any cleansing, and delete every upload."""
        self._uploads.clear()
        self._worker.shutdown(cancel_futures=True)
        shutil.rmtree(self._root, ignore_errors=True)

    def _idle(self) -> list[Upload]:
        # The copy is needed because other threads add and remove uploads.
        return [upload for upload in list(self._uploads.values()) if upload.state != "running"]
