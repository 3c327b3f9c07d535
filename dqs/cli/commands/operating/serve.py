"""The command `dqs serve`, which starts the service."""

import os
import secrets
import socket
import sys
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Option

from dqs.cli.options.basic import Store
from dqs.cli.terminal.printing import tell
from dqs.errors import InputError
from dqs.jobs.session import Session

_SHORTEST_TOKEN = 20
_SWITCH_SECONDS = 0.0005  # so that requests get their turn beside a long one
_MOST_WAITING_CONNECTIONS = 1024


class _Token(NamedTuple):
    """A token, and what is printed for it. A token from the environment is never printed."""

    secret: str
    shown: str
    is_given: bool


def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8470,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A further name that requests may use. May be repeated."),
    ] = None,
    max_upload: Annotated[int, Option(min=1, metavar="MB", help="The largest file.")] = 200,
    projects: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            envvar="DQS_PROJECTS",
            file_okay=False,
            help="Where projects keep their files. By default that is beside the store.",
        ),
    ] = None,
    project_quota: Annotated[
        int, Option(min=1, metavar="MB", help="The room for all projects. More is refused.")
    ] = 10_240,
    keep_projects: Annotated[
        int,
        Option(min=0, max=36_500, metavar="DAYS", help="After their last use. 0 is for ever."),
    ] = 90,
    reconcile: Annotated[
        bool, Option("--reconcile", help="Offer each knowledge base to OpenRefine.")
    ] = False,
    allow_origin: Annotated[
        list[str] | None,
        Option(
            metavar="ORIGIN",
            help="A site whose pages may reconcile, in place of OpenRefine's own,"
            " http://127.0.0.1:3333. May be repeated.",
        ),
    ] = None,
    store: Store = None,
) -> None:
    """Start the HTTP API and the pages.

    While there are no users, each start makes a sign-in link and a token. The tokens in
    DQS_READ_TOKEN and DQS_EDIT_TOKEN work with users too.
    """
    try:
        from dqs.jobs.projects.shelf import Keeping
        from dqs.jobs.users import accounts
        from dqs.store.accounts.credentials import digest
        from dqs.web import server
        from dqs.web.access.callers import SERVICE_EDITOR, SERVICE_READER
        from dqs.web.access.identities import ServiceToken
        from dqs.web.app import LOOPBACK, create_app
        from dqs.web.reconcile.origins import allowed_origins
    except ImportError as error:
        raise InputError(f"The service needs dqs's `web` extra ({error}).") from None

    if allow_origin and not reconcile:
        raise InputError("--allow-origin needs --reconcile, as no other route is open to sites.")
    read_token = _token_from("DQS_READ_TOKEN")
    edit_token = _token_from("DQS_EDIT_TOKEN")
    if read_token.secret == edit_token.secret:
        raise InputError("DQS_READ_TOKEN and DQS_EDIT_TOKEN must differ.")
    host_names = {name.lower() for name in (*LOOPBACK, _as_in_url(host), *(allow_host or ()))}
    app = create_app(
        store,
        tokens={
            digest(read_token.secret): ServiceToken(SERVICE_READER, read_token.is_given),
            digest(edit_token.secret): ServiceToken(SERVICE_EDITOR, edit_token.is_given),
        },
        hosts=host_names,
        upload_megabytes=max_upload,
        keeping=Keeping(projects, project_quota, keep_projects),
        reconcile_origins=allowed_origins(allow_origin or ()) if reconcile else None,
    )
    has_users = accounts.any_exist(Session(store))
    listener = _listen(host, port)
    address = f"http://{_as_in_url(host)}:{listener.getsockname()[1]}"
    if has_users:
        tell(f"Serving the store's users at {address}")
    else:
        tell(f"Sign in and edit: {address}/?token={edit_token.shown}")
        tell(f"Token for programs, to read and cleanse: {read_token.shown}")
    if reconcile:
        token = "TOKEN" if has_users and not read_token.is_given else read_token.shown
        tell(f"For OpenRefine, one address for each KB: {address}/reconcile/KB?token={token}")
    del read_token, edit_token  # the service keeps only their hashes
    sys.setswitchinterval(_SWITCH_SECONDS)
    server.run(app, listener)


def _token_from(variable: str) -> _Token:
    """Take a token out of the environment, or make a new one if the variable is not set."""
    given = os.environ.pop(variable, "")
    if not given:
        secret = secrets.token_urlsafe(32)
        return _Token(secret, shown=secret, is_given=False)
    if len(given) < _SHORTEST_TOKEN:
        raise InputError(f"{variable} must have at least {_SHORTEST_TOKEN} characters.")
    return _Token(given, shown=f"${variable}", is_given=True)


def _listen(host: str, port: int) -> socket.socket:
    """Open the port before the server starts, so that the printed link works at once."""
    family = socket.AF_INET6 if _is_ipv6(host) else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=_MOST_WAITING_CONNECTIONS
        )
    except OSError as error:
        raise InputError(f"Cannot listen on {_as_in_url(host)}:{port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _as_in_url(host: str) -> str:
    return f"[{host}]" if _is_ipv6(host) else host


def _is_ipv6(host: str) -> bool:
    return ":" in host
