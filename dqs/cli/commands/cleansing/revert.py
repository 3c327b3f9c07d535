"""The command `dqs revert`, which undoes a cleanse in place."""

from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import ChangesTable, Json
from dqs.cli.terminal.printing import print_json, print_listing, tell
from dqs.errors import counted


def revert(
    url: Annotated[str, Argument(metavar="URL", help="The database.")],
    table: Annotated[
        str | None, Option(metavar="[SCHEMA.]NAME", help="The table that was cleansed in place.")
    ] = None,
    run: Annotated[
        int | None,
        Option(metavar="N", help="A run that --list shows. Default: the newest not yet reverted."),
    ] = None,
    changes_table: ChangesTable = None,
    list_: Annotated[bool, Option("--list", help="List the runs, and change nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Put back the cells that `cleanse --in-place` changed, unless they have changed since."""
    from dqs.jobs import revert as revert_jobs

    if list_:
        if run is not None:
            raise typer.BadParameter("It cannot go with --run.", param_hint="--list")
        runs = revert_jobs.list_changes(url, table, changes_table)
        rows = [[r.id, r.changed_at, r.changed_by, r.table, r.cells, r.reverted] for r in runs]
        headings = ["Id", "Changed", "By", "Table", "Cells", "Reverted"]
        print_listing(runs if as_json else rows, headings, as_json)
        return
    reverted = revert_jobs.revert(url, table, run, changes_table)
    if as_json:
        print_json(reverted)
    if not (reverted.restored or reverted.skipped):
        tell(f"Run {reverted.run} is reverted already. Nothing changed.")
        return
    tell(
        f"Put back {counted(reverted.restored, 'cell')} of run {reverted.run} in {reverted.table}."
    )
    if reverted.skipped:
        tell(f"Skipped {counted(reverted.skipped, 'cell')} that had changed since.")
