"""The options that say what to read and where to write, declared once for every command."""

import inspect
import sys
from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from dqs.cli.options.basic import Overwrite
from dqs.cli.options.groups import expanding
from dqs.jobs.output import Output
from dqs.tables.places import Source


def _source(
    source: Annotated[
        str, Argument(metavar="SOURCE", help="A file, - for standard input, or a database URL.")
    ],
    table: Annotated[
        str | None, Option(metavar="[SCHEMA.]NAME", help="The database's table or view to read.")
    ] = None,
    query: Annotated[str | None, Option(metavar="SQL", help="A query to read instead.")] = None,
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="Default: the first that has the columns.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Such as cp1250. Default: detected.")
    ] = None,
    delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="Between cells, or `tab`. Default: detected.")
    ] = None,
    header_row: Annotated[
        int | None, Option(min=1, metavar="N", help="The header's row. Default: detected.")
    ] = None,
    quotes: Annotated[
        bool | None,
        Option("--quotes/--no-quotes", help="Whether quotes enclose cells, or are ordinary text."),
    ] = None,
) -> Source:
    return Source(
        source,
        table=table,
        query=query,
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
        header_row=header_row,
        quotes=quotes,
    )


def _output(
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="DEST", help="A file or a URL. Default: standard output."),
    ] = None,
    to_table: Annotated[
        str | None,
        Option(metavar="[SCHEMA.]NAME", help="The table to write. Without -o, beside the source."),
    ] = None,
    overwrite: Overwrite = False,
    append: Annotated[bool, Option("--append", help="Add to the rows of that table.")] = False,
    verbatim: Annotated[
        bool, Option("--verbatim", help="In CSV, put no apostrophe before a formula.")
    ] = False,
    to_encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="Of a CSV result; utf-8-sig suits Excel. Default: utf-8."),
    ] = None,
    to_delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="Between a CSV result's cells, or `tab`.")
    ] = None,
) -> Output:
    return Output(
        output,
        to_table=to_table,
        overwrite=overwrite,
        append=append,
        verbatim=verbatim,
        to_encoding=to_encoding,
        to_delimiter=to_delimiter,
        to_terminal=sys.stdout.isatty(),
    )


def _source_after_on() -> Callable[..., Source | None]:
    """Make the twin of `_source` for a command whose source is optional, and follows `--on`."""

    def build(on: str | None, **reading: Any) -> Source | None:
        if on is None and any(value is not None for value in reading.values()):
            raise BadParameter("The options for reading a table need it.", param_hint="--on")
        return None if on is None else _source(on, **reading)

    option = Option(metavar="SOURCE", help="A file, - for standard input, or a database URL.")
    location, *reading = inspect.signature(_source).parameters.values()
    on = location.replace(name="on", default=None, annotation=Annotated[str | None, option])
    build.__signature__ = inspect.Signature([on, *reading])  # type: ignore[attr-defined]
    return build


reads = expanding("source", _source)
may_read = expanding("source", _source_after_on())
writes = expanding("output", _output)
