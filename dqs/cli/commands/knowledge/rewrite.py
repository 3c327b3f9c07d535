"""The `dqs rewrite` commands, which edit the rewrites of a domain."""

from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Domain, Json, Kb, Store
from dqs.cli.terminal.printing import print_listing, tell
from dqs.errors import counted, some_quoted
from dqs.jobs.session import Session

app = typer.Typer(help="Edit the rewrites, which change a domain's cells by regular expressions.")

Name = Annotated[str, Argument(metavar="NAME", help="The rewrite's name, which reasons show.")]
_MOST_VALUES_SHOWN = 8


# A pattern such as `-+` is an argument, although it looks like an option.
@app.command(context_settings={"ignore_unknown_options": True})
def add(
    kb: Kb,
    domain: Domain,
    name: Name,
    pattern: Annotated[str, Argument(metavar="PATTERN", help="What to find, in RE2's syntax.")],
    replacement: Annotated[
        str, Argument(metavar="REPLACEMENT", help=r"What to put there. \1 is the first group.")
    ],
    replacing: Annotated[
        str | None, Option(metavar="NAME", help="A rewrite whose place it takes.")
    ] = None,
    store: Store = None,
) -> None:
    """Add a rewrite. It runs after the earlier ones, and before values, types and rules."""
    from dqs.jobs.knowledge import domains, rewrites

    session = Session(store)
    exempt_values = rewrites.add(
        session, kb, domain, name, pattern, replacement, replacing=replacing
    )
    tell(f"Added the rewrite {name} to the draft.")
    for note in domains.unlisted_notes(session, kb, domain):
        tell(note)
    if exempt_values:
        count = counted(len(exempt_values), "stored value")
        examples = some_quoted(exempt_values, _MOST_VALUES_SHOWN)
        tell(f"It matches {count}, which it will leave alone: {examples}.")


@app.command()
def move(
    kb: Kb,
    domain: Domain,
    name: Name,
    position: Annotated[int, Argument(metavar="POSITION", help="1 makes it run first.")],
    store: Store = None,
) -> None:
    """Make a rewrite run earlier or later."""
    from dqs.jobs.knowledge import rewrites

    rewrites.move(Session(store), kb, domain, name, position)
    tell(f"Moved the rewrite {name} to position {position} in the draft.")


@app.command("list")
def list_(kb: Kb, domain: Domain, as_json: Json = False, store: Store = None) -> None:
    """List the rewrites of the draft, or of the version KB@N, in the order in which they run."""
    from dqs.jobs.knowledge import rewrites

    listed = rewrites.list_rewrites(Session(store), kb, domain)
    print_listing(listed, ["Name", "Pattern", "Replacement"], as_json)


@app.command()
def remove(kb: Kb, domain: Domain, name: Name, store: Store = None) -> None:
    """Remove a rewrite."""
    from dqs.jobs.knowledge import rewrites

    rewrites.remove(Session(store), kb, domain, name)
    tell(f"Removed the rewrite {name} from the draft.")
