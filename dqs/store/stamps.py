"""Who and when, as the store keeps them."""

import getpass
from datetime import UTC, datetime


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def now() -> datetime:
    """UTC to the second, without a zone: what every database keeps alike."""
    return datetime.now(UTC).replace(microsecond=0, tzinfo=None)
