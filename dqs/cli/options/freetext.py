"""The options that the commands on free text share."""

from typing import Annotated

from typer import Option

from dqs.cli.options.groups import expanding
from dqs.errors import InputError
from dqs.jobs.knowledge.importing import ListOf
from dqs.system.urls import is_url
from dqs.tables.places import Source

TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column of text, in a table that has several.")
]
ExclusionsOf = Annotated[
    str | None, Option("--kb", metavar="KB", help="A knowledge base, whose exclusions apply.")
]
CaseSensitive = Annotated[bool, Option("--case-sensitive", help="Tell Apple from apple.")]
TermColumn = Annotated[str, Option(metavar="NAME", help="The heading of the terms.")]

_Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether that list starts with a header.")
]
_Table = Annotated[str | None, Option(metavar="NAME", help="Its table, if it is a database.")]
_Column = Annotated[str | None, Option(metavar="NAME", help="Its column. Default: the first.")]


def _exclusion_list(
    exclude: Annotated[
        str | None, Option(metavar="LIST", help="Terms to leave out: a file or a database URL.")
    ] = None,
    exclude_table: _Table = None,
    exclude_column: _Column = None,
    header: _Header = None,
) -> ListOf | None:
    return _list_from_options("--exclude", exclude, exclude_table, exclude_column, header)


def _term_list(
    terms: Annotated[
        str | None, Option(metavar="LIST", help="Terms to look for: a file or a database URL.")
    ] = None,
    terms_table: _Table = None,
    terms_column: _Column = None,
    header: _Header = None,
) -> ListOf | None:
    return _list_from_options("--terms", terms, terms_table, terms_column, header)


def _list_from_options(
    option: str, location: str | None, table: str | None, column: str | None, header: bool | None
) -> ListOf | None:
    """Say where a list is, from `option` and the options that go with it."""
    if is_url(location or "") != bool(table):
        raise InputError(f"A list in a database takes both {option} URL and {option}-table NAME.")
    return ListOf(Source(location, table), column, header) if location else None


# Decorators that give a command the options above, and pass it one `ListOf`.
excludes = expanding("exclude", _exclusion_list)
takes_terms = expanding("terms", _term_list)
