"""The errors that a user can cause, and the means to word them."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any

from dqs.messages import Message

_LONGEST_QUOTE = 80
_MOST_CHOICES = 12

# How alike two names are runs from 0 to 1, plus a bonus if one contains the other.
_LIKENESS_TO_SUGGEST = 0.6
_CONTAINMENT_BONUS = 0.3
_SHORTEST_CONTAINED_NAME = 3


class DqsError(Exception):
    """A fault that the user can mend.

    `cause` says what is wrong, and `problems` lists each fault where there are several. `remedy`
    says what to do. Each of them may be a `Message`, which a face shows in its own words.
    """

    def __init__(
        self, cause: str, problems: Iterable[str] = (), *, remedy: str | None = None
    ) -> None:
        self.cause = cause
        self.remedy = remedy
        self.problems = tuple(problems)
        super().__init__("\n  ".join([self.message, *self.problems]))

    @property
    def message(self) -> str:
        """The cause, followed by the remedy."""
        return Message(self.cause, " ", self.remedy) if self.remedy else self.cause


class NotFoundError(DqsError):
    """The user named something that does not exist."""


class ConflictError(DqsError):
    """An action would contradict or destroy what exists."""


class InputError(DqsError):
    """A file, a table or an option cannot be used as it is."""


class StorageError(DqsError):
    """A store, a database or a disk failed."""


class GateError(DqsError):
    """A job met one of its gates, and so left its destination as it was.

    From `dqs.run`, it has the `summary` of the steps that ran.
    """

    summary: Any = None


def quoted(text: str) -> str:
    """Quote a user's text so that it fits on one line of a message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")


def some_quoted(texts: Sequence[str], most: int) -> str:
    """Quote the first few texts, with an ellipsis if there are more: `'a', 'b', …`."""
    shown = [quoted(text) for text in texts[:most]]
    if len(texts) > most:
        shown.append("…")
    return ", ".join(shown)


def joined_with_and(names: Sequence[str]) -> str:
    """Join one or more names as in a sentence: `a, b and c`."""
    *earlier, last = names
    return f"{', '.join(earlier)} and {last}" if earlier else last


def counted(number: int, noun: str) -> str:
    """Write a number with its noun, in the plural if need be: `1,200 records`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def not_found(
    kind: str, name: str, choices: Iterable[str], place: str = "", *, listing: bool = True
) -> NotFoundError:
    """Build the error for a wrong name, which offers the valid names that are nearest to it.

    `kind` is what was looked for, such as "column", and `place` is where. Without `listing`, only
    the nearest of the choices is named, and only if it is near.
    """
    valid_names = [choice for choice in dict.fromkeys(choices) if choice]
    by_likeness = sorted(valid_names, key=lambda choice: _likeness(name, choice), reverse=True)
    nearest = by_likeness[:_MOST_CHOICES]

    where = f" in {place}" if place else ""
    message = f"No {kind} {quoted(name)}{where}."
    if listing and valid_names:
        shown = ", ".join(_escaped(choice) for choice in valid_names if choice in nearest)
        if left_out := len(valid_names) - len(nearest):
            shown += f" and {left_out:,} more"
        message += f" {'Its' if place else 'The'} {_plural(kind)} are {shown}."
    if nearest and _likeness(name, nearest[0]) >= _LIKENESS_TO_SUGGEST:
        message += f" Did you mean {quoted(nearest[0])}?"
    return NotFoundError(message)


def _plural(noun: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def _escaped(text: str) -> str:
    """Make a text safe for a message as `quoted` does, but without the quotation marks."""
    return quoted(text)[1:-1]


def _likeness(name: str, choice: str) -> float:
    wanted = name.casefold()[:_LONGEST_QUOTE]
    offered = choice.casefold()[:_LONGEST_QUOTE]
    likeness = SequenceMatcher(None, wanted, offered).ratio()
    shorter, longer = sorted([wanted, offered], key=len)
    if len(shorter) >= _SHORTEST_CONTAINED_NAME and shorter in longer:
        likeness += _CONTAINMENT_BONUS
    return likeness
