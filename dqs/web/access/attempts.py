"""Limiting how often passwords can be guessed, without letting a stranger lock the team out.

Attempts are counted by the name that was typed, whether or not a user has it.
"""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

WINDOW_SECONDS = 15 * 60

_MOST_FOR_NAME_AT_PLACE = 5
_MOST_FOR_NAME = 20
# Past this, a place gets one try for each name. It is not shut out altogether, since the whole
# team may share the address of a proxy or an office.
_MOST_FOR_PLACE = 20


class Attempt(NamedTuple):
    """A try of a password for a name, from a place.

    The place is a network address. It is None for a browser in which that user has signed in
    before, whose tries are counted apart, so that nobody else can use them up.
    """

    name: str
    place: str | None


def place_of(address: str) -> str:
    """Give the place of an address. With IPv6, one machine has a whole network of them."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or ip_network((int(parsed), 64), strict=False))
    return address


class Attempts:
    """The recent attempts that failed or are still being checked. Threads may share it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._recent: deque[tuple[float, Attempt]] = deque()
        self._lock = threading.Lock()

    def admit(self, attempt: Attempt) -> bool:
        """Count an attempt as failed until it is forgiven, or refuse it if there were too many."""
        with self._lock:
            now = self._clock()
            while self._recent and now - self._recent[0][0] >= WINDOW_SECONDS:
                self._recent.popleft()
            if self._is_one_too_many(attempt):
                return False
            self._recent.append((now, attempt))
            return True

    def forgive(self, attempt: Attempt) -> None:
        """Forget the failures for this name at this place, as the password was right at last."""
        with self._lock:
            self._recent = deque(entry for entry in self._recent if entry[1] != attempt)

    def _is_one_too_many(self, attempt: Attempt) -> bool:
        failures = Counter(earlier for _, earlier in self._recent)
        if failures[attempt] >= _MOST_FOR_NAME_AT_PLACE:
            return True
        if attempt.place is None:
            return False
        for_name = sum(count for other, count in failures.items() if other.name == attempt.name)
        for_place = sum(count for other, count in failures.items() if other.place == attempt.place)
        return for_name >= _MOST_FOR_NAME or (for_place >= _MOST_FOR_PLACE and attempt in failures)
