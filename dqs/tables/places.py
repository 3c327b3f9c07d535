"""Where a table is read from or written to, as a user gives it."""

from dataclasses import dataclass, field
from pathlib import Path

from dqs.errors import InputError, quoted
from dqs.messages import Message, Option, Remedy
from dqs.system.urls import is_url
from dqs.tables import formats


@dataclass(frozen=True)
class Source:
    """A table to read: a file, `-` for standard input, or a database URL with a table or a query.

    The other fields override what dqs would detect in a file.
    """

    location: str = field(repr=False)
    table: str | None = None
    query: str | None = field(default=None, repr=False)
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    # What messages call the source, if the user does not know it by its location, as for an upload.
    label: str | None = None
    # Whether quotes enclose cells. With None they do, but a doubtful one is an error.
    quotes: bool | None = None

    def __post_init__(self) -> None:
        _refuse_url(self.table)
        if is_url(self.location) and bool(self.table) == bool(self.query):
            raise InputError(
                Message(
                    "A database source needs either ", Option("table"), " or ", Option("query"), "."
                )
            )
        if not is_url(self.location) and (self.table or self.query):
            raise InputError("A table or a query needs a database URL, such as sqlite:///my.db.")

    @property
    def is_text(self) -> bool:
        """Whether the file's name says that it holds lines of plain text, and not a table."""
        return self.location.lower().removesuffix(".gz").endswith((".txt", ".log", ".md"))

    @property
    def name(self) -> str:
        """What messages call the source. This is never a URL, which may hold a password."""
        if is_url(self.location):
            return self.table or "the query"
        if self.label:
            return self.label
        return "standard input" if self.location == "-" else self.location


@dataclass(frozen=True)
class Destination:
    """Where a result goes: a file, `-` for standard output, or a database URL with a table."""

    location: str = field(repr=False)
    table: str | None = None
    overwrite: bool = False
    append: bool = False
    verbatim: bool = False  # put no apostrophe before a cell that a spreadsheet would run
    preview: bool = False  # a terminal, which is shown the first rows and not written to
    encoding: str | None = None  # of delimited text; the other formats have their own
    delimiter: str | None = None

    def __post_init__(self) -> None:
        _refuse_url(self.table)
        if self.encoding is not None:
            check_encoding(self.encoding)
        if self.delimiter is not None:
            delimiter_of(self.delimiter)
        if not self.location or self.table == "":
            raise InputError("The destination's name is empty.")
        if is_url(self.location) != bool(self.table):
            raise InputError(
                "A table is written with a database URL and its name.",
                remedy=Remedy(
                    "Give ",
                    Option("output", "URL"),
                    " ",
                    Option("to_table", "NAME"),
                    ", or ",
                    Option("rejects", "URL"),
                    " ",
                    Option("rejects_table", "NAME"),
                    ".",
                ),
            )
        if self.append and (self.overwrite or not self.table):
            raise InputError(
                Message(
                    Option("append", True),
                    " is for a database table, and cannot go with ",
                    Option("overwrite", True),
                    ".",
                )
            )

    @property
    def name(self) -> str:
        """What messages call the destination. This is never a URL, which may hold a password."""
        return self.table or ("standard output" if self.location == "-" else self.location)

    @property
    def is_delimited(self) -> bool:
        """Whether CSV or TSV is written here, as it is for any name that no other format has."""
        return not self.table and formats.format_with_suffix(self.suffix) in (formats.CSV, None)

    @property
    def suffix(self) -> str:
        """The ending of the file's name, in lower case and without `.gz`."""
        return Path(self.location.lower().removesuffix(".gz")).suffix

    @property
    def separator(self) -> str:
        """The character between the cells of delimited text."""
        if self.delimiter:
            return delimiter_of(self.delimiter)
        return "\t" if self.suffix in (".tsv", ".tab") else ","


def delimiter_of(given: str) -> str:
    """Return the character that a user means by a delimiter, such as `;` or `tab`."""
    delimiter = "\t" if given in ("\\t", "tab") else given
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n':
        raise InputError(f"A delimiter is one ASCII character, or `tab`, not {quoted(delimiter)}.")
    return delimiter


def check_encoding(encoding: str) -> None:
    """Refuse an unknown name, and a codec that is not for text, such as base64."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"Unknown encoding {quoted(encoding)}. Examples: utf-8, utf-8-sig, cp1250."
        ) from None


def _refuse_url(table: str | None) -> None:
    """Refuse a URL in place of a table's name, since a name is shown and a password must not be."""
    if table and is_url(table):
        raise InputError(
            "A URL was given for a table's name.",
            remedy=Remedy("The URL is the source, or follows ", Option("output"), "."),
        )
