"""What the reviews in a terminal share: reading one key at a time, and going on after an error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from dqs.cli.terminal.printing import tell
from dqs.errors import DqsError, InputError
from dqs.messages import Message


def require_terminal(remedy: str) -> None:
    """Refuse to start a review unless a person can press keys."""
    if not sys.stdin.isatty():
        raise InputError("This review needs a terminal.", remedy=remedy)


def read_key() -> str:
    """Wait for one key, without Enter, and return it in lower case."""
    return typer.getchar().lower()


@contextmanager
def telling_errors() -> Iterator[None]:
    """Show why a decision was refused, and let the review go on."""
    try:
        yield
    except DqsError as error:
        for problem in error.problems or [error.message]:
            tell(Message("  ", problem))
