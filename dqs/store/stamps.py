"""Who did something and when, in the form that the store keeps."""

import getpass
import os
from datetime import UTC, datetime

from dqs.knowledge.checks import check_text


def user() -> str:
    """Return who runs this process: the name in DQS_USER, or else the login name."""
    if name := os.environ.get("DQS_USER", "").strip():
        return check_text(name, "name in DQS_USER")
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
