"""The command `dqs run`, which runs a job file and tells how each of its steps went."""

import sys
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option

from dqs.cli.commands.cleansing import cleanse
from dqs.cli.commands.matching import match
from dqs.cli.options.basic import Store
from dqs.cli.terminal.gates import stop_at_gates
from dqs.cli.terminal.printing import tell
from dqs.cli.terminal.progress import showing_progress
from dqs.cli.terminal.wording import COMMAND_LINE
from dqs.jobs.cleanse.description import CleanseJob

if TYPE_CHECKING:
    from dqs.jobs.cleanse.summary import Summary
    from dqs.jobs.match.summary import MatchSummary


def run(
    path: Annotated[str, Argument(metavar="JOB", help="A job file, as --save-job writes it.")],
    check: Annotated[
        bool, Option("--check", help="Try its connections, columns and domains. Write nothing.")
    ] = False,
    full: Annotated[
        bool, Option("--full", help="Read the whole source, though the job has `since`.")
    ] = False,
    store: Store = None,
) -> None:
    """Run a job file: a cleanse, a match, or one and then the other."""
    from dqs.jobs.job_files import checking, reading, running
    from dqs.jobs.job_files.wording import JobFileWording, wording_errors

    wording = JobFileWording(COMMAND_LINE)
    with wording_errors(wording):
        if check:
            checking.check_file(path, store)
            tell(f"Found no fault in {path}. Nothing was written.")
            return
        job_file = reading.read(path, full=full, to_terminal=sys.stdout.isatty())
        session = job_file.session(store)
        for step in job_file.steps:
            with showing_progress("records") as progress:
                summary = running.run_step(session, job_file, step, wording, progress)
            if isinstance(step, CleanseJob):
                cleanse.tell_outcome(cast("Summary", summary), step)
            else:
                match.tell_outcome(cast("MatchSummary", summary), step)
            stop_at_gates(summary.gates_met)
