"""`dqs exclusion`"""

from typing import Annotated

import typer
from typer import Option

import dqs
from dqs.cli.options import Header, Json, Kb, Store, Terms
from dqs.cli.printing import print_listing, tell_edit, tell_imported
from dqs.cli.tables import reads
from dqs.tables.places import Source

app = typer.Typer(help="Edit the terms that are never reported or proposed.")


@app.command()
def add(kb: Kb, terms: Terms, store: Store = None) -> None:
    """Exclude terms, with their plurals and every phrase that holds one."""
    tell_edit(dqs.exclusion.add(kb, *terms, store=store), "exclusion")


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
    imported = dqs.exclusion.import_(kb, source, column=column, header=header, store=store)
    tell_imported(imported, "exclusion")


@app.command("list")
def list_(kb: Kb, as_json: Json = False, store: Store = None) -> None:
    """List the exclusions of the draft, or of the version KB@N."""
    terms = dqs.exclusion.list(kb, store=store)
    print_listing(terms if as_json else [[term] for term in terms], ["Term"], as_json)


@app.command()
def remove(kb: Kb, terms: Terms, store: Store = None) -> None:
    """Remove exclusions."""
    tell_edit(dqs.exclusion.remove(kb, *terms, store=store), "exclusion")
