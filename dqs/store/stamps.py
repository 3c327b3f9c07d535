"""Who did something and when, in the form that the store keeps."""

import getpass
from datetime import UTC, datetime


def user() -> str:
    """Return the login name of whoever runs this process."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def now() -> datetime:
    """Return the time in UTC, to the second and without a zone, which every database can keep."""
    return datetime.now(UTC).replace(microsecond=0, tzinfo=None)


def in_utc(stored: datetime) -> datetime:
    """Give a time that was read from the store its zone back."""
    return stored.replace(tzinfo=UTC)
