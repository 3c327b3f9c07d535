"""The options that say what to read and where to write, declared once for every command."""

import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

from typer import Argument, Option

from dqs.cli.options import Overwrite
from dqs.errors import InputError
from dqs.system.urls import is_url
from dqs.tables.places import Destination, Source

Command = Callable[..., None]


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
    return Source(source, table, query, sheet, encoding, delimiter, header_row, quotes=quotes)


@dataclass(frozen=True)
class Output:
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="DEST", help="A file or a URL. Default: standard output."),
    ] = None
    to_table: Annotated[
        str | None,
        Option(metavar="[SCHEMA.]NAME", help="The table to write. Without -o, beside the source."),
    ] = None
    overwrite: Overwrite = False
    append: Annotated[bool, Option("--append", help="Add to the rows of that table.")] = False
    verbatim: Annotated[
        bool, Option("--verbatim", help="In CSV, put no apostrophe before a formula.")
    ] = False
    to_encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="Of a CSV result; utf-8-sig suits Excel. Default: utf-8."),
    ] = None
    to_delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="Between a CSV result's cells, or `tab`.")
    ] = None

    def destination(self, source: Source) -> Destination:
        return self.with_rejects(source, None, None)[0]

    def with_rejects(
        self, source: Source, location: str | None, table: str | None
    ) -> tuple[Destination, Destination | None]:
        """The destinations of the result and, if they are asked for, of the rejects."""
        main, rejects = self._places(source, location, table)
        any_delimited = any(place.is_delimited for place in (main, rejects) if place)
        if (self.to_encoding or self.to_delimiter) and not any_delimited:
            raise InputError(
                f"--to-encoding and --to-delimiter are for CSV and TSV, and {main.name} is neither."
            )
        styled = functools.partial(replace, encoding=self.to_encoding, delimiter=self.to_delimiter)
        return styled(main), styled(rejects) if rejects else None

    def _main(self, source: Source) -> Destination:
        beside = source.location if self.to_table else "-"
        location = beside if self.output is None else self.output
        preview = location == "-" and sys.stdout.isatty()
        return Destination(
            location, self.to_table, self.overwrite, self.append, self.verbatim, preview
        )

    def _places(
        self, source: Source, location: str | None, table: str | None
    ) -> tuple[Destination, Destination | None]:
        if location and is_url(location) and not (table or is_url(self.output or source.location)):
            # The rejects alone go to a database, so --to-table can only mean theirs.
            main = replace(self, to_table=None, append=False)._main(source)
            return main, Destination(location, self.to_table, self.overwrite, self.append)
        main = self._main(source)
        if location is None and table is None:
            return main, None
        if location is None:
            location = main.location if main.table else source.location
        append = self.append and bool(table)
        return main, Destination(location, table, self.overwrite, append, self.verbatim)


def expanding(name: str, build: Callable[..., object]) -> Callable[[Command], Command]:
    """A decorator that puts the parameters of `build` in the place of a command's one."""
    parts = inspect.signature(build).parameters

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            built = build(**{part: given.pop(part) for part in parts})
            command(**{name: built}, **given)

        parameters = [
            part.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for own in inspect.signature(command).parameters.values()
            for part in (parts.values() if own.name == name else [own])
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


reads = expanding("source", _source)
writes = expanding("output", Output)
