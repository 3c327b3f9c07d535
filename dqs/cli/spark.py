"""The option `--spark`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any

from typer import Option

from dqs.errors import InputError
from dqs.jobs.session import Session

Spark = Annotated[
    str | None,
    Option(metavar="MASTER", help="Run on Spark, such as local[*] or spark://host:7077."),
]


@contextmanager
def importing_spark() -> Iterator[None]:
    """Wrap an import from `dqs.spark`, to say which extra is missing if it fails."""
    try:
        yield
    except ImportError as error:
        raise InputError(f"--spark needs dqs's `spark` extra ({error}).") from None


def on_spark(session: Session, job: str, master: str) -> Callable[..., Any]:
    with importing_spark():
        from dqs.spark import commands
    return partial(getattr(commands, job), session, master)
