"""Counting the cells that have stray spaces, line breaks or invisible characters."""

import re

import numpy as np

from dqs.columnar.cells import bytes_of
from dqs.profiling.counts import Counts, Mask
from dqs.text.tidying import tidy

_STRAY_SPACE = r"^[\s\pZ]|[\s\pZ]$|\pZ\pZ"
_LINE_BREAK = r"[\n\r\x{85}\x{2028}\x{2029}]"
_CONTROL_CODE = r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x{84}\x{86}-\x{9f}]"
# Spaces other than the usual one, and characters without width. Some scripts need some of them.
_PERHAPS_HIDDEN = (
    "[\u00a0\u00ad\u034f\u061c\u1680\u180e\u2000-\u200f\u202a-\u202f\u205f-\u206f\u2800\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U000e0001-\U000e007f]"
)
_PERHAPS_HIDDEN_CHARACTER = re.compile(_PERHAPS_HIDDEN)
_SPACE = ord(" ")
_LAST_PRINTABLE = ord("~")


class Blemishes:
    """The running counts for one column. A cell may count in more than one of them."""

    def __init__(self) -> None:
        self.stray_spaces = 0
        self.line_breaks = 0
        self.invisible_characters = 0

    def add(self, filled: Counts) -> None:
        """Take the next cells, none of which is blank."""
        if not len(filled):
            return
        suspects = filled.where(_may_have_blemish(filled))
        if not len(suspects):
            return
        self.stray_spaces += suspects.where(suspects.matches(_STRAY_SPACE)).total
        self.line_breaks += suspects.where(suspects.matches(_LINE_BREAK)).total
        self.invisible_characters += suspects.where(_has_invisible_character(suspects)).total


def _may_have_blemish(filled: Counts) -> Mask:
    """Rule out most texts by their bytes, which is far quicker than a pattern."""
    data, starts = bytes_of(filled.texts)
    codes = np.frombuffer(data, np.uint8)
    is_space = codes == _SPACE
    is_suspect_byte = (codes < _SPACE) | (codes > _LAST_PRINTABLE)
    is_suspect_byte[1:] |= is_space[1:] & is_space[:-1]
    last_bytes = np.append(starts[1:], len(codes)) - 1
    is_suspect: Mask = is_space[starts] | is_space[last_bytes]
    if is_suspect_byte.any():
        is_suspect |= np.logical_or.reduceat(is_suspect_byte, starts)
    return is_suspect


def _has_invisible_character(cells: Counts) -> Mask:
    has_hidden = cells.matches(_PERHAPS_HIDDEN)
    texts = cells.where(has_hidden).texts.to_pylist()
    has_hidden[np.flatnonzero(has_hidden)] = [_has_needless_hidden(text) for text in texts]
    return has_hidden | cells.matches(_CONTROL_CODE)


def _has_needless_hidden(text: str) -> bool:
    """Whether cleansing would remove a hidden character. It keeps a Persian word's joiner."""
    return _PERHAPS_HIDDEN_CHARACTER.findall(text) != _PERHAPS_HIDDEN_CHARACTER.findall(tidy(text))
