"""Cutting a list's delimited text into rows.

The delimiter is found otherwise than in a table, since rows may be of any length: a value may have
many synonyms or none.
"""

from statistics import mode

from dqs.errors import InputError
from dqs.messages import Option, Remedy
from dqs.tables.files.header import SEARCHED_ROWS, width
from dqs.tables.formats.csv.layout import (
    DELIMITERS,
    HEAD_BYTES,
    Dialect,
    first_rows,
    is_spaced,
    stated_delimiter,
)
from dqs.tables.formats.csv.reader import strict_rows
from dqs.tables.formats.csv.stray_quotes import StrayQuotes
from dqs.tables.places import Source
from dqs.text.keys import key

Rows = list[list[str]]


def split_rows(text: bytes, source: Source, heading_keys: set[str]) -> Rows:
    """Cut the whole text into rows of cells. A row that starts with a heading may be the header."""
    stated, sep_line_length = stated_delimiter(text, source)
    text = text[sep_line_length:]
    head = text[:HEAD_BYTES].splitlines(keepends=True)
    samples = {}
    for candidate in [stated] if stated else _possible_delimiters(text[:HEAD_BYTES]):
        sample = first_rows(head, Dialect(candidate, source.quotes), len(head))
        samples[candidate] = [row for row, _ in sample if width(row)]
    delimiter = stated or _choose_delimiter(samples, heading_keys, source.name)
    dialect = Dialect(delimiter, source.quotes, is_spaced(samples[delimiter], delimiter))

    lines = text.splitlines(keepends=True)
    first_line = 2 if sep_line_length else 1
    rows = list(strict_rows(lines, source.name, first_line, is_last_block=True, dialect=dialect))
    if source.quotes is None and len(rows) < len(lines):
        _refuse_stray_quotes(rows, dialect, source.name, first_line)
    return [row for row, _ in rows]


def _possible_delimiters(head: bytes) -> list[str]:
    """List the delimiters that occur in a text's start, and the comma, which is the default."""
    return [delimiter for delimiter in DELIMITERS if delimiter == "," or delimiter.encode() in head]


def _choose_delimiter(samples: dict[str, Rows], heading_keys: set[str], name: str) -> str:
    """Choose the delimiter that splits the header, or else the one that splits most rows.

    `samples` has the first rows as they come out with each delimiter.
    """
    headers = {delimiter: _header_in(rows, heading_keys) for delimiter, rows in samples.items()}
    for delimiter, header in headers.items():
        if len(header) > 1:
            return delimiter
    split_counts = {delimiter: _count_split(rows) for delimiter, rows in samples.items()}
    best = max(split_counts, key=split_counts.__getitem__)
    if best == "," or 2 * split_counts[best] > len(samples[best]):
        return best
    if any(headers.values()):  # one column, and a few of its values hold the character
        return ","
    if_it_does = Option("delimiter", repr(best))
    if_not = Option("delimiter", repr(","))
    raise InputError(
        f"Only some rows of {name} hold {best!r}, so it may or may not separate synonyms.",
        remedy=Remedy("Give ", if_it_does, " if it does, or ", if_not, " if not."),
    )


def _header_in(rows: Rows, heading_keys: set[str]) -> list[str]:
    """Return the first row that starts with a heading, or no cells if none does."""
    return next((row for row in rows[:SEARCHED_ROWS] if key(row[0]) in heading_keys), [])


def _count_split(rows: Rows) -> int:
    return sum(1 for row in rows if len(row) > 1)


def _refuse_stray_quotes(
    rows: list[tuple[list[str], int]], dialect: Dialect, name: str, first_line: int
) -> None:
    """Check each row of several lines. A whole record is taken to have the commonest length."""
    usual_length = mode([len(row) for row, _ in rows if row])
    stray_quotes = StrayQuotes(
        delimiter=dialect.delimiter,
        widths=range(usual_length, usual_length + 1),
        spaced=dialect.spaced,
        first_rows=(row for row, _ in rows),
    )
    start = 0
    for row, end in rows:
        if end > start + 1:
            stray_quotes.refuse(row, name, first_line + start, first_line + end - 1)
        start = end
