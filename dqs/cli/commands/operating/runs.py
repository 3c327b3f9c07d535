"""The `dqs runs` commands, which show and prune the record that each job leaves."""

from collections.abc import Mapping
from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Json, Store
from dqs.cli.terminal.printing import print_fields, print_json, print_listing, tell
from dqs.errors import counted
from dqs.jobs.session import Session

app = typer.Typer(help="See the record that each job leaves.")


@app.command("list")
def list_(
    limit: Annotated[int, Option(min=1, max=10**9, metavar="N", help="How many.")] = 50,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """List the newest runs."""
    from dqs.jobs.runs import listing

    runs = listing.list_runs(Session(store), limit=limit)
    rows = [
        [run.id, run.started_at, run.run_by, run.job, run.source, run.kb, run.outcome]
        for run in runs
    ]
    headings = ["Id", "Started", "By", "Job", "Source", "Knowledge base", "Outcome"]
    print_listing(runs if as_json else rows, headings, as_json)


@app.command()
def show(
    id: Annotated[int, Argument(metavar="ID", help="A run.")],
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Show a run with its options and counts."""
    from dqs.jobs.runs import listing

    run = listing.show(Session(store), id)
    if as_json:
        print_json(run)
    else:
        print_fields(_flattened(run._asdict()))


def _flattened(fields: Mapping[str, object], prefix: str = "") -> dict[str, object]:
    """Flatten nested fields into lines such as `counts records: Correct 5, Corrected 2`."""
    flat: dict[str, object] = {}
    for name, value in fields.items():
        if not isinstance(value, dict):
            flat[prefix + name] = value
        elif any(isinstance(inner, dict) for inner in value.values()):
            flat |= _flattened(value, f"{prefix}{name} ")
        else:
            flat[prefix + name] = ", ".join(f"{label} {item}" for label, item in value.items())
    return flat


@app.command()
def prune(
    keep: Annotated[
        int | None, Option(min=0, max=10**9, metavar="N", help="Keep the newest N.")
    ] = None,
    older_than: Annotated[
        int | None, Option(min=0, max=10**5, metavar="DAYS", help="Keep the runs of the last DAYS.")
    ] = None,
    store: Store = None,
) -> None:
    """Delete old runs."""
    from dqs.jobs.runs import listing

    deleted = listing.prune(Session(store), keep=keep, older_than=older_than)
    tell(f"Deleted {counted(deleted, 'run')}.")
