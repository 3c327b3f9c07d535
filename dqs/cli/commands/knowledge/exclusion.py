"""The `dqs exclusion` commands, which edit the terms that are never reported or proposed."""

from typing import Annotated

import typer
from typer import Option

from dqs.cli.options.basic import Header, Json, Kb, Store, Terms
from dqs.cli.options.tables import reads
from dqs.cli.terminal.printing import print_listing, tell_edit, tell_imported
from dqs.jobs.session import Session
from dqs.tables.places import Source

app = typer.Typer(help="Edit the terms that are never reported or proposed.")


@app.command()
def add(kb: Kb, terms: Terms, store: Store = None) -> None:
    """Exclude terms, with their plurals and every phrase that holds one."""
    from dqs.jobs.knowledge import exclusions

    tell_edit(exclusions.add(Session(store), kb, *terms), "exclusion")


@app.command("import")
@reads
def import_(
    kb: Kb,
    source: Source,
    column: Annotated[
        str | None, Option(metavar="NAME", help="The terms. Default: the first column.")
    ] = None,
    header: Header = None,
    store: Store = None,
) -> None:
    """Exclude the terms of a list."""
    from dqs.jobs.knowledge import exclusions

    imported = exclusions.import_(Session(store), kb, source, column=column, header=header)
    tell_imported(imported, "exclusion")


@app.command("list")
def list_(kb: Kb, as_json: Json = False, store: Store = None) -> None:
    """List the exclusions of the draft, or of the version KB@N."""
    from dqs.jobs.knowledge import exclusions

    terms = exclusions.list_exclusions(Session(store), kb)
    print_listing(terms if as_json else [[term] for term in terms], ["Term"], as_json)


@app.command()
def remove(kb: Kb, terms: Terms, store: Store = None) -> None:
    """Remove exclusions."""
    from dqs.jobs.knowledge import exclusions

    tell_edit(exclusions.remove(Session(store), kb, *terms), "exclusion")
