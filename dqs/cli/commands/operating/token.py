"""The `dqs token` commands, for the tokens with which programs call the service as a user."""

from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Json, Store
from dqs.cli.terminal.printing import print_json, print_listing, tell
from dqs.errors import quoted
from dqs.jobs.session import Session

app = typer.Typer(help="Make and revoke tokens, with which programs call the service.")


@app.command()
def create(
    user: Annotated[str, Argument(metavar="USER", help="The user as whom it acts.")],
    label: Annotated[str, Option(metavar="TEXT", help="What it is for.")] = "",
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Make a token and print it, this once."""
    from dqs.jobs.users import tokens

    token = tokens.create(Session(store), user, label)
    if as_json:
        print_json(token)
    else:
        print(token.secret)
    tell(f"Made token {token.id}, for {quoted(token.user)}. It cannot be shown again.")


@app.command("list")
def list_(
    user: Annotated[str | None, Argument(metavar="[USER]", help="Only this user's.")] = None,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """List the tokens, without their secrets."""
    from dqs.jobs.users import tokens

    headings = ["Id", "User", "Label", "Created by", "Created", "Revoked"]
    print_listing(tokens.list_tokens(Session(store), user), headings, as_json)


@app.command()
def revoke(
    id: Annotated[int, Argument(metavar="ID", help="A token, by its id in the list.")],
    store: Store = None,
) -> None:
    """End a token for good."""
    from dqs.jobs.users import tokens

    token = tokens.revoke(Session(store), id)
    tell(f"Token {token.id}, of {quoted(token.user)}, is revoked.")
