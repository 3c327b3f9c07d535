"""Running the service until it is told to stop, whatever its clients do."""

import asyncio
import signal
import socket
import sys

import uvicorn
from starlette.types import ASGIApp

_GRACE_SECONDS = 3


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until Ctrl-C, SIGTERM or the closing of the terminal."""
    # uvicorn does not know SIGHUP. Under `nohup` it is ignored, and must stay so.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    # An access log would hold the sign-in link.
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none")
    _Server(config).run([listener])


class _Server(uvicorn.Server):
    """A server that hangs up on clients that are not done soon after the signal to stop.

    uvicorn's own `timeout_graceful_shutdown` cancels their requests, with a traceback for each.
    """

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
