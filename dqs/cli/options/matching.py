"""The options that `dqs match` shares with `dqs policy` and `dqs pair track`."""

from collections.abc import Callable
from typing import Annotated

import typer
from typer import Option

from dqs.cli.options.groups import expanding
from dqs.jobs.match.description import other_source
from dqs.tables.places import Source

# Given the source, it returns the table to link with, which may be in the same database.
OtherTable = Callable[[Source], Source | None]

Key = Annotated[
    str | None, Option(metavar="COLUMN", help="It names each record. Default: the row number.")
]
On = Annotated[
    list[str] | None,
    Option(metavar="COLUMN[:ROLE]", help="Compare only this. May be repeated. Default: all."),
]
Must = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="Records match only if this agrees. May be repeated."),
]
Cleansed = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=DOMAIN", help="Compare a column as cleansed. May be repeated."),
]
Survive = Annotated[
    list[str] | None,
    Option(
        metavar="[COLUMN=]RULE",
        help="Which record or cell survives: most-complete, longest, commonest, newest:COLUMN,"
        " oldest:COLUMN or source:COLUMN=VALUE,... May be repeated. Default: the most complete"
        " record, with its blanks filled.",
    ),
]
WithKey = Annotated[
    str | None, Option(metavar="COLUMN", help="The other table's key. Default: as --key.")
]
WithColumn = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=OTHER", help="A column's name in the other table. May be repeated."),
]


def _other_table(
    with_: Annotated[
        str | None,
        Option("--with", metavar="OTHER", help="Link each record to one in this file or database."),
    ] = None,
    with_table: Annotated[
        str | None,
        Option(metavar="[SCHEMA.]NAME", help="The other table. Without --with, beside the source."),
    ] = None,
    with_query: Annotated[
        str | None, Option(metavar="SQL", help="A query that gives the other table.")
    ] = None,
    with_sheet: Annotated[
        str | None,
        Option(metavar="NAME", help="The other table's sheet. Without --with, of the source."),
    ] = None,
    with_encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of the other file. Default: detected.")
    ] = None,
    with_delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="Of the other file. Default: detected.")
    ] = None,
    with_header_row: Annotated[
        int | None, Option(min=1, metavar="N", help="Of the other file. Default: detected.")
    ] = None,
) -> OtherTable:
    reading = {
        "table": with_table,
        "query": with_query,
        "sheet": with_sheet,
        "encoding": with_encoding,
        "delimiter": with_delimiter,
        "header_row": with_header_row,
    }
    return lambda source: other_source(source, with_, **reading)


links = expanding("other", _other_table)


def parse_pairing(pairs: list[str]) -> dict[str, str]:
    """Turn the `COLUMN=OTHER` pairs of `--with-column` into each column's other name."""
    pairing: dict[str, str] = {}
    for pair in pairs:
        column, _, other = (part.strip() for part in pair.partition("="))
        if not (column and other):
            raise typer.BadParameter(f"{pair!r} is not COLUMN=OTHER.", param_hint="--with-column")
        if pairing.setdefault(column, other) != other:
            raise typer.BadParameter(f"{column!r} is paired twice.", param_hint="--with-column")
    return pairing
