"""Turning a query's result, as sqlcmd, Management Studio or psql print it, into delimited text.

These programs put a line of dashes (the "rule") under the header and a count of rows at the end,
and may pad each cell to its column's width. Records are kept on their own lines, so that an error
names the right line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise

from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.files.blocks import read_head
from dqs.tables.places import Source
from dqs.tables.table import Notes

_HEAD_BYTES = 1 << 16
_MOST_MESSAGES = 20  # the lines of messages from the server that may come before the header
_FOOTER_BYTES = 1000
_UNPADDED_DELIMITER = "\x1e"  # is put between padded cells, which may hold the real delimiter

# Runs of dashes. The group is the character between them.
_RULE = re.compile(r"-+(?:([^-\w\"])\1*-+(?:\1+-+)*)?[ ,;\t|]?")
_MESSAGE = re.compile(r"|\(.*\)|\S+ [^,;\t|]*\.")  # as "Changed database context to 'crm'."
_WARNINGS = rb"(?:\r?\nWarning: [^\r\n]*)*"
_ENDING = rb"[,;\t ]*(?:\s+[^\r\n,]+: \d{4}-\d\d-\d\dT\S+)?\s*\Z"  # perhaps the completion time
_COUNT = rb"\(\d+ (?:rows?|row\(s\)) affected\)"
_COUNT_IN_ANY_LANGUAGE = rb"(?:\([^\d()\r\n]{0,60}\d+ ?[^\d\r\n]{0,60}\)|\d+ rows? selected\.)"
_FOOTER = re.compile(_WARNINGS + rb"\s*\n" + _COUNT + _ENDING)
_RULED_FOOTER = re.compile(
    _WARNINGS
    + rb"(?:\s*\n(?:%b|\(\d+ rows?\))|\s*\n\r?\n%b)" % (_COUNT, _COUNT_IN_ANY_LANGUAGE)
    + _ENDING
)
_UNALIGNED_FOOTER = re.compile(rb"\r?\n\(\d+ rows?\)\s*\Z")  # psql's, which has no rule


@dataclass(frozen=True)
class _Rule:
    """The line of dashes under the header, which shows where each column starts."""

    text: str
    line_number: int
    delimiter: str | None  # None if there is only one column

    @property
    def header_index(self) -> int:
        """The index of the header in a list of the file's lines."""
        return self.line_number - 2

    @cached_property
    def starts(self) -> list[int]:
        """The position in a line at which each column starts."""
        return [dashes.start() for dashes in re.finditer("-+", self.text)]

    def is_aligned(self, line: str) -> bool:
        """Whether the line has its delimiters just where the rule has them."""
        return all(line[start - 1 : start] == self.delimiter for start in self.starts[1:])

    def wraps(self, line: str) -> bool:
        """Whether a cell goes on in the next line, which psql marks with a + at the cell's end."""
        is_from_psql = "-+-" in self.text
        last_cell_wraps = line.endswith("+") and len(line) == len(self.text)
        return is_from_psql and ("+|" in line or last_cell_wraps)


def as_delimited(
    blocks: Iterator[bytes], source: Source, notes: Notes
) -> tuple[Iterator[bytes], Source]:
    """Remove a printout's rule, count of rows and padding. Other text passes unchanged.

    Return the blocks, and the source with the delimiter and header row that they now have.
    """
    head = read_head(blocks, _HEAD_BYTES)
    blocks = chain([head], blocks)
    lines = [line.decode(errors="ignore") for line in head[:_HEAD_BYTES].splitlines()]
    rule = _find_rule(lines, source)
    if rule is None:
        footers = [_FOOTER]
        if re.search(rb"\A.*[,;\t|]", head):  # in a single column, "(3 rows)" may be a value
            footers.append(_UNALIGNED_FOOTER)
        return _without_footer(blocks, footers, notes), source
    notes.printout = True
    is_padded = _is_padded(rule, lines)
    if source.header_row:
        source = replace(source, header_row=rule.line_number)
    if rule.delimiter:
        source = replace(source, delimiter=_UNPADDED_DELIMITER if is_padded else rule.delimiter)
    blocks = _without_footer(blocks, [_RULED_FOOTER], notes)
    return _without_rule_and_padding(blocks, rule, is_padded, source.name), source


def _find_rule(lines: list[str], source: Source) -> _Rule | None:
    """Find the rule. It must have a header above it, and only the server's messages above that."""
    has_count = any(re.match(_COUNT, line.encode()) for line in lines if line.startswith("("))
    for header_number, (header, below) in enumerate(pairwise(lines[:_MOST_MESSAGES]), 1):
        dashes = _RULE.fullmatch(below)
        # Single dashes may be a record of unknown values, unless a count of rows follows.
        if dashes and (has_count or "--" in below):
            if source.header_row not in (None, header_number):
                return None
            delimiter = "|" if dashes[1] == "+" else dashes[1]  # psql draws a + where lines cross
            rule = _Rule(text=below, line_number=header_number + 1, delimiter=delimiter)
            return rule if _underlines(rule, header, lines[rule.line_number :], source) else None
        if not _MESSAGE.fullmatch(header):
            break
    return None


def _underlines(rule: _Rule, header: str, body: list[str], source: Source) -> bool:
    """Whether the dashes span the headings, as a record of dashes for `unknown` would not."""
    if rule.delimiter == " " and source.delimiter != " ":
        return all(rule.is_aligned(line) for line in [header, *body[:1]] if line)
    headings = header.split(rule.delimiter) if rule.delimiter else [header]
    dash_runs = re.findall("-+", rule.text)
    are_long_enough = (
        len(run) >= len(name.strip()) for run, name in zip(dash_runs, headings, strict=False)
    )
    return (
        len(headings) >= len(dash_runs)
        and not any(headings[len(dash_runs) :])
        and all(are_long_enough)
    )


def _is_padded(rule: _Rule, lines: list[str]) -> bool:
    """Whether the cells are filled up with spaces to the width of their columns."""
    header = lines[rule.header_index]
    body = lines[rule.line_number :]
    whole_lines = body[:-1] or body  # the last line may be cut short
    records = [line for line in whole_lines if (rule.delimiter or "") in line]
    if rule.delimiter == " ":
        return all(rule.is_aligned(line) for line in [header, *records[:1]])
    if rule.delimiter is None:
        return all(len(line) == len(rule.text) for line in [header, *records[:1]])
    padding = re.compile(f" {re.escape(rule.delimiter)}|^ | $|  ")
    if padding.search(header):
        return rule.is_aligned(header)
    all_aligned = all(rule.is_aligned(line) for line in [header, *records])
    return all_aligned and any(map(padding.search, records))


def _without_footer(
    blocks: Iterator[bytes], footers: list[re.Pattern[bytes]], notes: Notes
) -> Iterator[bytes]:
    """Pass the blocks on, but hold the last one back to cut the count of rows off its end."""
    last = b""
    for block in blocks:
        if len(block) < _FOOTER_BYTES:
            last += block
        else:
            yield last
            last = block
    last = last.removesuffix(b"\x1a")  # DOS's end of file, which `copy` still appends
    for pattern in footers:
        if footer := pattern.search(last, max(len(last) - _FOOTER_BYTES, 0)):
            last = last[: footer.start()] + b"\n"
            notes.printout = True
    yield last


def _without_rule_and_padding(
    blocks: Iterator[bytes], rule: _Rule, is_padded: bool, name: str
) -> Iterator[bytes]:
    """Move the header down over the rule, strip each cell's padding, and refuse a second result."""
    dashes = rule.text.encode()
    count_of_rows = re.compile(_COUNT)
    lines_before = 0
    for lines in _lines_of(blocks, name):
        if not lines_before:
            lines[rule.header_index : rule.line_number] = [b"\n", lines[rule.header_index]]
        for position, line in enumerate(lines):
            number = lines_before + position + 1
            if number < rule.line_number:
                continue
            may_be_either = line.startswith((b"-", b"("))  # a quick test that most lines fail
            if may_be_either and (line.rstrip() == dashes or count_of_rows.match(line)):
                raise InputError(
                    f"{name}, line {number}: a second result or header follows the first.",
                    remedy="Save one query's result, with its header once.",
                )
            if is_padded:
                lines[position] = _unpadded(line.decode(), rule, f"{name}, line {number}")
        lines_before += len(lines)
        yield b"".join(lines)


def _lines_of(blocks: Iterator[bytes], name: str) -> Iterator[list[bytes]]:
    """Give whole lines, about a block at a time. The first list has the header and the rule."""
    unfinished = b""
    for block in blocks:
        unfinished += block
        if len(unfinished) > limits.ROW_BYTES:
            raise InputError(f"{name} has a line of over {limits.ROW_BYTES // limits.MEGABYTE} MB.")
        if len(unfinished) >= _HEAD_BYTES:
            *lines, unfinished = unfinished.splitlines(keepends=True)
            yield lines
    yield unfinished.splitlines(keepends=True)


def _unpadded(line: str, rule: _Rule, place: str) -> bytes:
    """Rewrite a padded line as delimited text.

    It is cut by position if it lines up, since these programs never quote a delimiter in a cell.
    """
    line = line.rstrip("\r\n")
    if rule.wraps(line):
        raise InputError(f"{place}: a cell goes on in the next line. Save the result as CSV.")
    if rule.is_aligned(line):
        ends = [*(start - 1 for start in rule.starts[1:]), None]
        cells = [line[start:end] for start, end in zip(rule.starts, ends, strict=True)]
    elif rule.delimiter != " " or not line.strip():
        cells = line.split(rule.delimiter)
    else:
        raise InputError(
            f"{place}: the cells do not line up with the header. Save the result as CSV."
        )
    return _UNPADDED_DELIMITER.join(cell.strip(" ") for cell in cells).encode() + b"\n"
