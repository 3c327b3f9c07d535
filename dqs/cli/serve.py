"""`dqs serve`"""

import os
import secrets
import socket
import sys
from typing import Annotated

from typer import Option

from dqs.cli.options import Store
from dqs.cli.printing import tell
from dqs.errors import InputError

_SHORTEST_TOKEN = 20
_SWITCH_SECONDS = 0.0005  # so that requests get their turn while a file is being cleansed


def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8470,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A further name that requests may use. May be repeated."),
    ] = None,
    max_upload: Annotated[int, Option(min=1, metavar="MB", help="The largest file.")] = 200,
    store: Store = None,
) -> None:
    """Start the HTTP API and the pages.

    Each start makes new tokens, unless DQS_READ_TOKEN and DQS_EDIT_TOKEN give them.
    """
    try:
        from dqs.web import server
        from dqs.web.app import LOOPBACK, create_app
        from dqs.web.guard import digest
    except ImportError as error:
        raise InputError(f"The service needs dqs's `web` extra ({error}).") from None

    (read, new_read), (edit, new_edit) = _token("DQS_READ_TOKEN"), _token("DQS_EDIT_TOKEN")
    if read == edit:
        raise InputError("DQS_READ_TOKEN and DQS_EDIT_TOKEN must differ.")
    name, family = (f"[{host}]", socket.AF_INET6) if ":" in host else (host, socket.AF_INET)
    hosts = {each.lower() for each in (*LOOPBACK, name, *(allow_host or ()))}
    app = create_app(store, {digest(read): "read", digest(edit): "edit"}, hosts, max_upload)
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise InputError(f"Cannot listen on {name}:{port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{name}:{listener.getsockname()[1]}"
    tell(f"Sign in and edit: {address}/?token={edit if new_edit else '$DQS_EDIT_TOKEN'}")
    tell(f"Token for programs, to read and cleanse: {read if new_read else '$DQS_READ_TOKEN'}")
    del read, edit
    sys.setswitchinterval(_SWITCH_SECONDS)
    server.run(app, listener)


def _token(variable: str) -> tuple[str, bool]:
    given = os.environ.pop(variable, "")
    if given and len(given) < _SHORTEST_TOKEN:
        raise InputError(f"{variable} must have at least {_SHORTEST_TOKEN} characters.")
    return given or secrets.token_urlsafe(32), not given
