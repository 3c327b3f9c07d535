"""A refusal that the caller can settle by choosing. The pages ask it as a question."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from dqs.errors import ConflictError, quoted
from dqs.jobs.knowledge.values import UnknownTargetError


class Choice(NamedTuple):
    """One way to go on: send the request again with the fields of `body` set."""

    label: str
    body: dict[str, Any]


class Question(ConflictError):
    """An edit that was not made, since it could be meant in several ways."""

    def __init__(self, cause: str, choices: Sequence[Choice]) -> None:
        super().__init__(cause)
        self.choices = choices


@contextmanager
def asking_about_the_target() -> Iterator[None]:
    """Turn an unknown target into a question: was a stored value meant, or a new one?"""
    try:
        yield
    except UnknownTargetError as error:
        choices = [Choice(f"Use {quoted(text)}", {"target": text}) for text in error.nearest]
        choices.append(Choice(f"Add {quoted(error.target)} as a new value", {"new": True}))
        raise Question(error.message, choices) from None
