"""The option `--spark`, which several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from typer import Option

from dqs.errors import InputError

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
