"""The options that say where a job's result goes, and the destinations that they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from dqs.errors import InputError
from dqs.messages import Message, Option
from dqs.system.urls import is_url
from dqs.tables.places import Destination, Source

STANDARD_OUTPUT = "-"


@dataclass(frozen=True)
class Output:
    """Where and how a result is written, in the user's own options.

    Without a `location`, a table goes beside the source, and anything else to standard output.
    `to_terminal` says that standard output is a terminal, which is only shown the first rows.
    """

    location: str | None = field(default=None, repr=False)
    to_table: str | None = None
    overwrite: bool = False
    append: bool = False
    verbatim: bool = False
    to_encoding: str | None = None
    to_delimiter: str | None = None
    to_terminal: bool = False

    def destination(self, source: Source) -> Destination:
        """Work out the destination of a job that has no rejects."""
        main, _ = self.with_rejects(source, None, None)
        return main

    def with_rejects(
        self, source: Source, rejects_location: str | None, rejects_table: str | None
    ) -> tuple[Destination, Destination | None]:
        """Work out the destinations of the result and, if they are asked for, of the rejects."""
        main, rejects = self._places(source, rejects_location, rejects_table)
        if rejects is None:
            return self.styled([main])[0], None
        main, rejects = self.styled([main, rejects])
        return main, rejects

    def styled(self, places: Sequence[Destination]) -> list[Destination]:
        """Give a job's destinations the encoding and the delimiter. The result's comes first."""
        any_delimited = any(place.is_delimited for place in places)
        if (self.to_encoding or self.to_delimiter) and not any_delimited:
            raise InputError(
                Message(
                    Option("to_encoding"),
                    " and ",
                    Option("to_delimiter"),
                    f" are for CSV and TSV, and {places[0].name} is neither.",
                )
            )
        return [
            replace(place, encoding=self.to_encoding, delimiter=self.to_delimiter)
            for place in places
        ]

    def _places(
        self, source: Source, rejects_location: str | None, rejects_table: str | None
    ) -> tuple[Destination, Destination | None]:
        if rejects_location is None and rejects_table is None:
            return self._main(source), None
        result_may_be_a_table = is_url(self.location or source.location)
        if is_url(rejects_location or "") and not (rejects_table or result_may_be_a_table):
            # The rejects alone go to a database, so `to_table` can only mean theirs.
            main = replace(self, to_table=None, append=False)._main(source)
            rejects_table = self.to_table
            append = self.append
        else:
            main = self._main(source)
            append = self.append and bool(rejects_table)
        if rejects_location is None:
            rejects_location = main.location if main.table else source.location
        rejects = Destination(
            rejects_location,
            rejects_table,
            overwrite=self.overwrite,
            append=append,
            verbatim=self.verbatim,
        )
        return main, rejects

    def _main(self, source: Source) -> Destination:
        location = self.location
        if location is None:
            location = source.location if self.to_table else STANDARD_OUTPUT
        return Destination(
            location,
            self.to_table,
            overwrite=self.overwrite,
            append=self.append,
            verbatim=self.verbatim,
            preview=location == STANDARD_OUTPUT and self.to_terminal,
        )
