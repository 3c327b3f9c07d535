"""Messages that speak of an option or a command, which each face writes in its own way.

The code below the faces does not know who will read it. So it writes

    Remedy("Confirm with ", Option("yes", True), ".")

and the command line shows `--yes`, Python `yes=True`, and a page whatever it calls that choice.
"""

import keyword
from dataclasses import dataclass
from typing import Protocol, Self, TypeAlias

# A Python caller passes and gets DataFrames, so the options for tables are not among its keywords.
_NOT_IN_PYTHON = frozenset(
    {
        "append",
        "delimiter",
        "encoding",
        "fail_on",
        "header_row",
        "output",
        "query",
        "quotes",
        "rejects",
        "rejects_table",
        "report",
        "sheet",
        "spark",
        "summary",
        "table",
        "to_delimiter",
        "to_encoding",
        "to_table",
        "verbatim",
        "store upgrade",
    }
)


@dataclass(frozen=True)
class Option:
    """An option of a job, by its name in Python. With a value, it is the option set to that."""

    name: str
    value: str | int | bool | None = None

    def as_flag(self) -> str:
        """The option as it is typed on the command line."""
        flag = self.name.removesuffix("_").replace("_", "-")
        if self.value is False:
            return f"--no-{flag}"
        if self.value is None or self.value is True:
            return f"--{flag}"
        return f"--{flag} {self.value}"

    def as_keyword(self) -> str:
        """The option as it is passed in Python."""
        return f"{self.name}=" if self.value is None else f"{self.name}={self.value!r}"


@dataclass(frozen=True)
class Command:
    """A job that the user can run next, such as `Command("kb publish", ("mine",))`."""

    words: str
    arguments: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()

    def as_line(self) -> str:
        """The job as it is typed on the command line."""
        flags = [option.as_flag() for option in self.options]
        return f"`{' '.join(['dqs', self.words, *self.arguments, *flags])}`"

    def as_call(self) -> str:
        """The job as it is called in Python."""
        names = [f"{word}_" if keyword.iskeyword(word) else word for word in self.words.split()]
        keywords = [option.as_keyword() for option in self.options]
        return f"`dqs.{'.'.join(names)}({', '.join([*map(repr, self.arguments), *keywords])})`"


Part: TypeAlias = str | Option | Command


class Wording(Protocol):
    """How one face speaks of options and commands."""

    def offers(self, part: Option | Command) -> bool:
        """Whether the face's user can set this option, or run this command."""

    def words_for(self, part: Option | Command) -> str:
        """What the face calls the option or the command."""


class PythonWording:
    """Keywords and calls. What Python lacks is named as the command line has it."""

    def offers(self, part: Option | Command) -> bool:
        return True

    def words_for(self, part: Option | Command) -> str:
        if isinstance(part, Option):
            return part.as_flag() if part.name in _NOT_IN_PYTHON else part.as_keyword()
        return part.as_line() if part.words in _NOT_IN_PYTHON else part.as_call()


class Message(str):
    """A text that remembers its parts, so that a face can word it again.

    As a string it reads in Python's words. To put one message inside another, pass it as a part:
    an f-string would keep only those words.
    """

    parts: tuple[Part, ...]

    def __new__(cls, *parts: Part) -> Self:
        message = super().__new__(cls, _joined(parts, PythonWording()))
        message.parts = parts
        return message

    def __getnewargs__(self) -> tuple[Part, ...]:  # type: ignore[override]
        """A message is pickled on its way from a worker process."""
        return self.parts


class Remedy(Message):
    """What a user can do about a fault. A face leaves it out if it lacks what this names.

    A remedy inside another is left out alone:
    `Remedy("Save it as UTF-8", Remedy(", or name its ", Option("encoding")), ".")`.
    """


def worded(text: str, wording: Wording) -> str:
    """A message in the words of one face. Any other text stays as it is."""
    return _worded(text, wording).strip() if isinstance(text, Message) else text


def _worded(part: Part, wording: Wording) -> str:
    if isinstance(part, Option | Command):
        return wording.words_for(part)
    if not isinstance(part, Message):
        return part
    named = [inner for inner in part.parts if isinstance(inner, Option | Command)]
    if isinstance(part, Remedy) and not all(map(wording.offers, named)):
        return ""
    return _joined(part.parts, wording)


def _joined(parts: tuple[Part, ...], wording: Wording) -> str:
    return "".join(_worded(part, wording) for part in parts)
