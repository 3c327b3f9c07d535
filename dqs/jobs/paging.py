"""What all jobs that list one page of something share."""

from dqs.errors import InputError
from dqs.messages import Message, Option


def check_page(offset: int, limit: int | None) -> None:
    """Refuse an offset or a limit that no page can have."""
    for name, number in ("offset", offset), ("limit", limit or 0):
        if not isinstance(number, int) or number < 0:
            raise InputError(
                Message(Option(name), f" takes a whole number from 0 up, not {number!r}.")
            )
