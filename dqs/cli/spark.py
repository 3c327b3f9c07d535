"""The option `--spark`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from typer import Option

from dqs.errors import InputError
from dqs.jobs.session import Session

Spark = Annotated[
    str | None,
    Option(metavar="MASTER", help="Run on Spark, such as local[*] or spark://host:7077."),
]


def on_spark(session: Session, job: str, master: str) -> Callable[..., Any]:
    try:
        from dqs.spark import commands
    except ImportError as error:
        raise InputError(f"--spark needs dqs's `spark` extra ({error}).") from None
    return partial(getattr(commands, job), session, master)
