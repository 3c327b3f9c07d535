"""One family of errors for all that a user can cause."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from dqs.messages import Message

_LONGEST_QUOTE = 80
_MOST_CHOICES = 12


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
    """A name that nothing has."""


class ConflictError(DqsError):
    """An action that would contradict or destroy what exists."""


class InputError(DqsError):
    """A file, a table or an option that cannot be used as it is."""


class StorageError(DqsError):
    """A store, a database or a disk that failed."""


def quoted(text: str) -> str:
    """A user's text, fit for one line of a message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")


def counted(number: int, noun: str) -> str:
    """A number with its noun, in the plural if need be: `1,200 records`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def not_found(
    kind: str, name: str, choices: Iterable[str], place: str = "", *, listing: bool = True
) -> NotFoundError:
    """The error for a wrong name, with the valid names that are nearest to it."""

    def likeness(choice: str) -> float:
        wanted, offered = name.casefold()[:_LONGEST_QUOTE], choice.casefold()[:_LONGEST_QUOTE]
        holds = min(len(wanted), len(offered)) > 2 and (wanted in offered or offered in wanted)
        return SequenceMatcher(None, wanted, offered).ratio() + 0.3 * holds

    names = [choice for choice in dict.fromkeys(choices) if choice]
    nearest = sorted(names, key=likeness, reverse=True)[:_MOST_CHOICES]
    message = f"No {kind} {quoted(name)}{f' in {place}' if place else ''}."
    if listing and names:
        shown = ", ".join(quoted(choice)[1:-1] for choice in names if choice in nearest)
        more = f" and {len(names) - len(nearest):,} more" if len(names) > len(nearest) else ""
        message += f" {'Its' if place else 'The'} {kind}s are {shown}{more}."
    if nearest and likeness(nearest[0]) >= 0.6:
        message += f" Did you mean {quoted(nearest[0])}?"
    return NotFoundError(message)
