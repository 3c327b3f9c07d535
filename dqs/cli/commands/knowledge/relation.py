"""The `dqs relation` commands, which edit the term relations of a domain."""

from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Domain, Header, Json, Kb, Store, Terms
from dqs.cli.options.tables import reads
from dqs.cli.terminal.printing import print_listing, tell_edit, tell_imported
from dqs.jobs.session import Session
from dqs.tables.places import Source

app = typer.Typer(help="Edit term relations, which replace words inside a value.")

Suffix = Annotated[
    bool, Option("--suffix", help="A street suffix: only the last in a value, after a name.")
]


@app.command()
def add(
    kb: Kb,
    domain: Domain,
    term: Annotated[str, Argument(metavar="TERM", help="A word or a phrase.")],
    replacement: Annotated[str, Argument(metavar="REPLACEMENT", help="What it becomes.")],
    suffix: Suffix = False,
    replacing: Annotated[
        str | None, Option(metavar="TERM", help="A relation whose place it takes.")
    ] = None,
    store: Store = None,
) -> None:
    """Add a term relation."""
    from dqs.jobs.knowledge import relations

    edit = relations.add(
        Session(store), kb, domain, term, replacement, suffix=suffix, replacing=replacing
    )
    tell_edit(edit, "relation")


@app.command("import")
@reads
def import_(
    kb: Kb,
    domain: Domain,
    source: Source,
    term: Annotated[
        str | None, Option(metavar="COLUMN", help="The terms. Default: the first column.")
    ] = None,
    replacement: Annotated[
        str | None, Option(metavar="COLUMN", help="Their replacements. Default: the second.")
    ] = None,
    suffix: Suffix = False,
    header: Header = None,
    store: Store = None,
) -> None:
    """Add term relations from a table: in each row a term, then its replacement."""
    from dqs.jobs.knowledge import relations

    imported = relations.import_(
        Session(store),
        kb,
        domain,
        source,
        term=term,
        replacement=replacement,
        suffix=suffix,
        header=header,
    )
    tell_imported(imported, "relation")


@app.command("list")
def list_(kb: Kb, domain: Domain, as_json: Json = False, store: Store = None) -> None:
    """List the term relations of the draft, or of the version KB@N."""
    from dqs.jobs.knowledge import relations

    stored = relations.list_relations(Session(store), kb, domain)
    print_listing(stored, ["Term", "Replacement", "Suffix"], as_json)


@app.command()
def remove(
    kb: Kb,
    domain: Domain,
    terms: Terms,
    store: Store = None,
) -> None:
    """Remove term relations."""
    from dqs.jobs.knowledge import relations

    tell_edit(relations.remove(Session(store), kb, domain, *terms), "relation")
