"""A refusal that the caller can settle by choosing. The pages ask it as a question."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dqs.errors import ConflictError


class Choice(NamedTuple):
    """One way to go on: send the request again with the fields of `body` set."""

    label: str
    body: dict[str, Any]


class Question(ConflictError):
    """An edit that was not made, since it could be meant in several ways."""

    def __init__(self, cause: str, choices: Sequence[Choice]) -> None:
        super().__init__(cause)
        self.choices = choices
