"""A query's result as sqlcmd, Management Studio or psql print it, turned into delimited text.

They put a rule of dashes under the header and a count of rows at the end, and may pad each cell
to its column's width. Records stay on their lines, so that an error names the right one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.places import Source
from dqs.tables.table import Notes

_HEAD_BYTES = 1 << 16
_MOST_MESSAGES = 20
_FOOTER_BYTES = 1000
_UNPADDED_DELIMITER = "\x1e"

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
    """The line of dashes, which shows where each column starts."""

    text: str
    line: int
    delimiter: str | None  # None where there is one column

    @property
    def starts(self) -> list[int]:
        return [dashes.start() for dashes in re.finditer("-+", self.text)]

    def is_aligned(self, line: str, starts: list[int]) -> bool:
        return all(line[start - 1 : start] == self.delimiter for start in starts[1:])

    def wraps(self, line: str) -> bool:
        """psql marks a cell that goes on in the next line with a + in place of its last space."""
        at_the_edge = line.endswith("+") and len(line) == len(self.text)
        return "-+-" in self.text and ("+|" in line or at_the_edge)


def as_delimited(
    blocks: Iterator[bytes], source: Source, notes: Notes
) -> tuple[Iterator[bytes], Source]:
    """The text without a printout's rule, count and padding, and how to read it then."""
    head = b""
    while len(head) < _HEAD_BYTES and (block := next(blocks, None)) is not None:
        head += block
    blocks = chain([head], blocks)
    lines = [line.decode(errors="ignore") for line in head[:_HEAD_BYTES].splitlines()]
    rule = _find_rule(lines, source)
    if rule is None:
        footers = [_FOOTER, _UNALIGNED_FOOTER] if re.search(rb"\A.*[,;\t|]", head) else [_FOOTER]
        return _without_footer(blocks, footers, notes), source
    notes.printout = True
    padded = _is_padded(rule, lines)
    if source.header_row:
        source = replace(source, header_row=rule.line)
    if rule.delimiter:
        source = replace(source, delimiter=_UNPADDED_DELIMITER if padded else rule.delimiter)
    blocks = _without_footer(blocks, [_RULED_FOOTER], notes)
    return _rewritten(blocks, rule, padded, source.name), source


def _find_rule(lines: list[str], source: Source) -> _Rule | None:
    """The rule, if a header stands above it and only the server's messages above that."""
    counted = any(re.match(_COUNT, line.encode()) for line in lines if line.startswith("("))
    for number, (header, below) in enumerate(pairwise(lines[:_MOST_MESSAGES]), 2):
        if (dashes := _RULE.fullmatch(below)) and (counted or "--" in below):
            rule = _Rule(below, number, "|" if dashes[1] == "+" else dashes[1])
            chosen = source.header_row in (None, number - 1)
            return rule if chosen and _underlines(rule, header, lines[number:], source) else None
        if not _MESSAGE.fullmatch(header):
            break
    return None


def _underlines(rule: _Rule, header: str, body: list[str], source: Source) -> bool:
    """Whether the dashes span the headings, as a record of dashes for `unknown` would not."""
    if rule.delimiter == " " and source.delimiter != " ":
        return all(rule.is_aligned(line, rule.starts) for line in [header, *body[:1]] if line)
    headings = header.split(rule.delimiter) if rule.delimiter else [header]
    runs = re.findall("-+", rule.text)
    spans = (len(run) >= len(name.strip()) for run, name in zip(runs, headings, strict=False))
    return len(headings) >= len(runs) and not any(headings[len(runs) :]) and all(spans)


def _is_padded(rule: _Rule, lines: list[str]) -> bool:
    header, starts = lines[rule.line - 2], rule.starts
    body = lines[rule.line :]
    whole = body[:-1] or body  # the last line may be cut short
    records = [line for line in whole if (rule.delimiter or "") in line]
    if rule.delimiter == " ":
        return all(rule.is_aligned(line, starts) for line in [header, *records[:1]])
    if rule.delimiter is None:
        return all(len(line) == len(rule.text) for line in [header, *records[:1]])
    padding = re.compile(f" {re.escape(rule.delimiter)}|^ | $|  ")
    if padding.search(header):
        return rule.is_aligned(header, starts)
    aligned = all(rule.is_aligned(line, starts) for line in [header, *records])
    return aligned and any(map(padding.search, records))


def _without_footer(
    blocks: Iterator[bytes], footers: list[re.Pattern[bytes]], notes: Notes
) -> Iterator[bytes]:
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
            last, notes.printout = last[: footer.start()] + b"\n", True
    yield last


def _rewritten(blocks: Iterator[bytes], rule: _Rule, padded: bool, name: str) -> Iterator[bytes]:
    """The header takes the rule's line, and leaves its own blank."""
    starts, dashes, count = rule.starts, rule.text.encode(), re.compile(_COUNT)
    done = 0
    for lines in _lines_of(blocks, name):
        if not done:
            lines[rule.line - 2 : rule.line] = [b"\n", lines[rule.line - 2]]
        for position, line in enumerate(lines):
            number = done + position + 1
            if number < rule.line:
                continue
            if line.startswith((b"-", b"(")) and (line.rstrip() == dashes or count.match(line)):
                raise InputError(
                    f"{name}, line {number}: a second result or header follows the first. Save"
                    " one query's result, with its header once."
                )
            if padded:
                lines[position] = _unpadded(line.decode(), rule, starts, f"{name}, line {number}")
        done += len(lines)
        yield b"".join(lines)


def _lines_of(blocks: Iterator[bytes], name: str) -> Iterator[list[bytes]]:
    """Whole lines, a block's worth at a time. The first list has the header and the rule."""
    unfinished = b""
    for block in blocks:
        unfinished += block
        if len(unfinished) > limits.ROW_BYTES:
            raise InputError(f"{name} has a line of over {limits.ROW_BYTES >> 20} MB.")
        if len(unfinished) >= _HEAD_BYTES:
            *lines, unfinished = unfinished.splitlines(keepends=True)
            yield lines
    yield unfinished.splitlines(keepends=True)


def _unpadded(line: str, rule: _Rule, starts: list[int], place: str) -> bytes:
    """Cut by position where that can be done, since these programs never quote a delimiter."""
    line = line.rstrip("\r\n")
    if rule.wraps(line):
        raise InputError(f"{place}: a cell goes on in the next line. Save the result as CSV.")
    if rule.is_aligned(line, starts):
        ends = [*(start - 1 for start in starts[1:]), None]
        cells = [line[start:end] for start, end in zip(starts, ends, strict=True)]
    elif rule.delimiter != " " or not line.strip():
        cells = line.split(rule.delimiter)
    else:
        raise InputError(
            f"{place}: the cells do not line up with the header. Save the result as CSV."
        )
    return _UNPADDED_DELIMITER.join(cell.strip(" ") for cell in cells).encode() + b"\n"
