"""The option `--save-job`, which `dqs cleanse` and `dqs match` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from typer import Option

from dqs.cli.terminal.printing import tell
from dqs.jobs.job_files.layout import Step
from dqs.jobs.session import Session

SaveJob = Annotated[
    str | None, Option(metavar="FILE", help="Also save this job, for `dqs run` to run again.")
]


@contextmanager
def saving_job(session: Session, job: Step, location: str | None) -> Iterator[None]:
    """If a file is named, save the job there once this block has run it."""
    if location is None:
        yield
        return
    from dqs.jobs.job_files.saving import saving

    with saving(session, job, location) as notes:
        yield
    for note in notes:
        tell(note)
