"""The `dqs store` commands, which look after the store itself."""

import typer

from dqs.cli.options.basic import Store
from dqs.cli.terminal.printing import tell
from dqs.jobs.session import Session

app = typer.Typer(help="Look after the store.")


@app.command()
def upgrade(store: Store = None) -> None:
    """Create the store's tables, or bring them up to this release."""
    from dqs.jobs.knowledge import stores

    changed = stores.upgrade(Session(store))
    tell("The store is now up to date." if changed else "The store was up to date already.")
