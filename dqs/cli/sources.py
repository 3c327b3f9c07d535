"""The argument and options that say what to read, declared once for every command that reads."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument, Option

from dqs.tables.places import Source


def _source(
    source: Annotated[str, Argument(metavar="SOURCE", help="A file, or - for standard input.")],
    encoding: Annotated[
        str | None, Option(help="The file's encoding. Unicode and Windows-1252 are detected.")
    ] = None,
    delimiter: Annotated[
        str | None, Option(help="The character between cells, or `tab`. Default: detected.")
    ] = None,
    header_row: Annotated[
        int | None, Option(min=1, metavar="N", help="The header's row. Default: detected.")
    ] = None,
) -> Source:
    return Source(source, encoding, delimiter, header_row)


def reads(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the source options, and hand it their `Source` as its `source`."""
    argument, *options = inspect.signature(_source).parameters.values()

    @functools.wraps(command)
    def run(**given: Any) -> None:
        parts = {part.name: given.pop(part.name) for part in (argument, *options)}
        command(source=_source(**parts), **given)

    own = inspect.signature(command).parameters.values()
    parameters = [argument if each.name == "source" else each for each in own] + options
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
