"""The `dqs user` commands, which say who may use the service and in which role."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Json, Store
from dqs.cli.terminal.printing import print_listing, tell
from dqs.errors import InputError, quoted
from dqs.jobs.session import Session

app = typer.Typer(help="Say who may use the service, and in which role.")

Name = Annotated[str, Argument(metavar="NAME", help="A user.")]
Role = Annotated[str, Option("--role", metavar="ROLE", help="viewer, operator, steward or admin.")]
PasswordStdin = Annotated[
    bool, Option("--password-stdin", help="Read the password from standard input.")
]


@app.command()
def add(
    name: Name,
    role: Role,
    password_stdin: PasswordStdin = False,
    no_password: Annotated[
        bool, Option("--no-password", help="Ask for none: the user is a program with a token.")
    ] = False,
    store: Store = None,
) -> None:
    """Add a user.

    At a terminal the password is asked for. Elsewhere the user gets none without --password-stdin.
    """
    from dqs.jobs.users import accounts, names

    if password_stdin and no_password:
        raise typer.BadParameter("It excludes --no-password.", param_hint="--password-stdin")
    session = Session(store)
    # A slip is reported before the password is typed.
    accounts.checked_role(role)
    others = accounts.list_users(session)
    names.refuse_taken(names.checked(name), [other.name for other in others])
    has_password = password_stdin or (sys.stdin.isatty() and not no_password)
    user = accounts.add(session, name, role, _password(password_stdin) if has_password else None)
    tell(f"Added the {user.role} {quoted(user.name)}.")
    if not user.has_password:
        tell("With no password it cannot sign in. See `dqs token create` and `dqs user password`.")
    if not others:
        tell("From now on the service asks everyone to sign in, and its link no longer works.")


@app.command("list")
def list_(as_json: Json = False, store: Store = None) -> None:
    """List the users."""
    from dqs.jobs.users import accounts

    users = accounts.list_users(Session(store))
    print_listing(users, ["Name", "Role", "Password", "Disabled", "Added by", "Added"], as_json)


@app.command("set")
def set_(name: Name, role: Role, store: Store = None) -> None:
    """Give a user another role."""
    from dqs.jobs.users import accounts

    user = accounts.set_role(Session(store), name, role)
    tell(f"{quoted(user.name)} now has the role {user.role}.")


@app.command()
def password(name: Name, password_stdin: PasswordStdin = False, store: Store = None) -> None:
    """Give a user a new password, and sign them out everywhere."""
    from dqs.jobs.users import accounts

    session = Session(store)
    user = accounts.show(session, name)
    accounts.set_password(session, user.name, _password(password_stdin))
    tell(f"{quoted(user.name)} has a new password, and is signed out everywhere.")


@app.command()
def disable(name: Name, store: Store = None) -> None:
    """Shut a user out: end their sign-ins, and revoke their tokens."""
    from dqs.jobs.users import accounts

    user = accounts.disable(Session(store), name)
    tell(f"{quoted(user.name)} is disabled and signed out, and their tokens are revoked.")


@app.command()
def enable(name: Name, store: Store = None) -> None:
    """Let a disabled user sign in again."""
    from dqs.jobs.users import accounts

    user = accounts.enable(Session(store), name)
    tell(f"{quoted(user.name)} is enabled. Revoked tokens stay revoked.")


def _password(from_stdin: bool) -> str:
    """Ask for a password without showing it, or else read it from a pipe or a file."""
    if sys.stdin.isatty():
        typed: str = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
        return typed
    if not from_stdin:
        raise InputError("There is no terminal to ask for the password. Give --password-stdin.")
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise InputError("The password on standard input must be in UTF-8.") from None
