"""Stopping on a signal as on Ctrl-C: staged files are removed and transactions rolled back."""

import signal
import sys
from types import FrameType

# Closing a terminal sends SIGHUP. Windows lacks that, and has SIGBREAK for Ctrl-Break.
if sys.platform == "win32":
    _STOP_SIGNALS = (signal.SIGTERM, signal.SIGBREAK)
else:
    _STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


def exit_on_stop_signals() -> None:
    """Make each stop signal raise SystemExit, unless the signal is ignored, as under nohup."""
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _exit)


def _exit(number: int, _frame: FrameType | None) -> None:
    # A closed terminal sends its signal twice, and the second must not cut the cleaning up short.
    for stop_signal in _STOP_SIGNALS:
        signal.signal(stop_signal, signal.SIG_IGN)
    sys.exit(128 + number)  # the status by which shells report a signal
