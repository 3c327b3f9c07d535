"""The filters with which templates write users' texts, counts, times and addresses."""

import math
import re
from datetime import datetime
from urllib.parse import quote

from markupsafe import Markup, escape

from dqs.errors import counted
from dqs.store.bundled import REFERENCE
from dqs.text.differences import stretches

_LONGEST_CELL = 300
_CELL = Markup('<span class="cell">{}</span>')
_ODD_SPACING = re.compile(
    r"\A +| +\Z| {2,}"  # spaces at an end, or several together
    r"|[^\S ]"  # any other white space
    r"|[\x00-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff]"  # characters that leave no mark
)
_SIGNS = {"\t": "→", "\n": "↵", "\r": "↵", "\xa0": "°"}


def cell(text: object, longest: int = _LONGEST_CELL) -> Markup:
    """Show a user's text with its odd white space marked, and cut it if it is very long."""
    return _CELL.format(_with_spacing_marked(_cut(text, longest)))


def cell_beside(text: str, other: str | None) -> Markup:
    """Show a cell with the words marked that another lacks."""
    if not other or text == other:
        return cell(text)
    pieces = []
    for stretch in stretches(_cut(text, _LONGEST_CELL), _cut(other, _LONGEST_CELL)):
        if stretch.differs and any(map(str.isalnum, stretch.text)):
            around_words = stretch.text.partition(stretch.text.strip())
            pieces.append(Markup("{}<mark>{}</mark>{}").format(*around_words))
        else:
            pieces.append(escape(stretch.text))
    return _CELL.format(Markup().join(pieces))


def plural(number: int, noun: str, nouns: str | None = None) -> str:
    """Write a count with its noun: `1 record`, `1,200 records`. `nouns` is an irregular plural."""
    return f"{number:,} {nouns}" if nouns and number != 1 else counted(number, noun)


def kb_in_words(label: str) -> str:
    """Name a state of a knowledge base in a sentence: `geo@2` is `version 2 of geo`."""
    name, _, selector = label.partition("@")
    if selector:
        return f"the draft of {name}" if selector == "draft" else f"version {selector} of {name}"
    return "the built-in reference" if name == REFERENCE else name


def path_segment(name: str) -> str:
    """Write a name as one part of an address."""
    return quote(name, safe="")


def local_time(moment: datetime) -> str:
    """Write a time to the minute, in the service's time zone."""
    return moment.astimezone().strftime("%Y-%m-%d %H:%M")


def file_size(size: int) -> str:
    """Write a number of bytes in the largest unit that it fills: `12 kB`, `1.5 MB`."""
    for unit, bytes_in_unit in ("GB", 1 << 30), ("MB", 1 << 20):
        if size >= bytes_in_unit:
            return f"{size / bytes_in_unit:,.1f}".removesuffix(".0") + f" {unit}"
    return f"{math.ceil(size / 1024):,} kB"


def _cut(text: object, longest: int) -> str:
    whole = "" if text is None else str(text)
    return whole if len(whole) <= longest else whole[:longest] + "…"


def _with_spacing_marked(text: str) -> Markup:
    pieces = []
    position = 0
    for odd in _ODD_SPACING.finditer(text):
        pieces += [escape(text[position : odd.start()]), _marked(odd[0])]
        position = odd.end()
    pieces.append(escape(text[position:]))
    return Markup().join(pieces)


def _marked(spacing: str) -> Markup:
    if spacing.startswith(" "):
        return Markup('<span class="odd" title="Extra space">{}</span>').format(spacing)
    return Markup('<span class="odd" data-sign="{}" title="Character U+{:04X}">{}</span>').format(
        _SIGNS.get(spacing, "¤"), ord(spacing), spacing
    )


FILTERS = {
    each.__name__: each
    for each in (cell, cell_beside, plural, kb_in_words, path_segment, local_time, file_size)
}
