"""The command `dqs profile`, which says what each column of a table holds."""

from typing import Annotated

from typer import Option

from dqs.cli.options.basic import Json, Overwrite, Report, Store
from dqs.cli.options.tables import reads
from dqs.cli.terminal.printing import print_json, tell
from dqs.cli.terminal.progress import showing_progress
from dqs.cli.terminal.wording import COMMAND_LINE
from dqs.errors import InputError
from dqs.jobs.output import STANDARD_OUTPUT
from dqs.jobs.session import Session
from dqs.store.bundled import REFERENCE
from dqs.system.urls import is_url
from dqs.tables.places import Destination, Source


@reads
def profile(
    source: Source,
    kb: Annotated[
        str, Option("--kb", metavar="KB", help="The knowledge base whose domains are tried.")
    ] = REFERENCE,
    as_json: Json = False,
    report: Report = None,
    overwrite: Overwrite = False,
    store: Store = None,
) -> None:
    """Show what each column holds, and which domains fit it."""
    from dqs.cli.commands.cleansing.profile_text import map_as_options, profile_lines
    from dqs.jobs.profile import profiling

    if report is not None and (report == STANDARD_OUTPUT or is_url(report)):
        raise InputError("--report needs the name of a file.")
    with showing_progress("records") as progress:
        result = profiling.profile(
            Session(store),
            source,
            kb,
            report=None if report is None else Destination(report, overwrite=overwrite),
            wording=COMMAND_LINE,
            map_wording=map_as_options,
            progress=progress,
        )
    if as_json:
        print_json(result)
    else:
        print("\n".join(profile_lines(result)))
    for note in result.notes:
        tell(note)
    if report:
        tell(f"Wrote the report to {report}.")
