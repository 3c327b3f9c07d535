"""Splitting many texts into words and signs at once, in NumPy, on their UTF-8 bytes.

A word is a run of letters, digits and `_`. One character joins two runs into one word if it is a
hyphen or an apostrophe, is inside a number (`3.14`, `1,000`) or initials (`U.S`, `A/C`, `AT&T`), or
is part of an e-mail address or a host's name. A URL is one word. A possessive `'s` is split off.
The signs of `C++`, `C#`, `A+`, `.NET` and `Node.js` are part of the word. Any other character but a
space is a token of its own, and so are a blank line and each Han or Hiragana character.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.columnar.cells import bytes_of
from dqs.text.tidying import DIRECTION_MARKS

Positions = NDArray[np.intp]

_SPACE, _WORD, _SIGN, _INSIDE = range(4)  # _INSIDE: a later byte of a sign
_APOSTROPHE = "’".encode()
# Unicode's hyphens, and the soft one, which only marks where a line may break.
_HYPHENS = {"\u2010": "-", "\u2011": "-", "\u00ad": ""}
# The zero-width space, the word joiner, the byte order mark and the direction marks.
_HIDDEN = re.compile(f"[\u200b\u2060\ufeff{DIRECTION_MARKS}]")
_HOST_ENDINGS = [b"com", b"edu", b"gov", b"net", b"org"]
_URL_REST = re.compile(rb"://[!#-;=?-Z_a-z~]*[\w/]")


@dataclass(frozen=True)
class Tokens:
    """Each token as a position in `distinct`, the row of its text, and its start in `data`."""

    ids: NDArray[np.int32]
    rows: NDArray[np.int32]
    distinct: pa.Array
    data: NDArray[np.uint8]
    starts: Positions

    @cached_property
    def spellings(self) -> list[str]:
        """The distinct tokens in NFC, with plain apostrophes."""
        spellings: list[str] = self.distinct.to_pylist()
        for at in np.flatnonzero(np.invert(pc.string_is_ascii(self.distinct))).tolist():
            spellings[at] = spelling_of(spellings[at])
        return spellings

    @cached_property
    def lowered(self) -> pa.Array:
        """The spellings in lower case. Only those that are not ASCII go through Python."""
        others = pc.invert(pc.string_is_ascii(self.distinct))
        lowered = [spelling_of(token).lower() for token in self.distinct.filter(others).to_pylist()]
        return pc.replace_with_mask(
            pc.ascii_lower(self.distinct), others, pa.array(lowered, "string")
        )

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        """For each distinct token."""
        return np.asarray(pc.match_substring_regex(self.distinct, r"^[\pM_.]*[\pL\pN]"))

    @cached_property
    def begins_line(self) -> NDArray[np.bool_]:
        """For each token, whether it is the first of its text or of a line in it."""
        begins = np.append(np.diff(self.rows, prepend=-1) != 0, False)
        begins[np.searchsorted(self.starts, np.flatnonzero(self.data == ord("\n")))] = True
        return begins[:-1]


def tokenize(texts: pa.Array) -> Tokens:
    raw = bytes_of(texts)[0].to_pybytes() if len(texts) else b""
    for hyphen, plain in _HYPHENS.items() if not raw.isascii() else ():
        if hyphen.encode() in raw:
            texts = pc.replace_substring(texts, hyphen, plain)
    buffer, row_starts = bytes_of(pc.binary_join_element_wise(texts.fill_null(""), "  ", ""))
    data = np.frombuffer(buffer, np.uint8)
    starts, ends = token_spans(data, row_starts)
    bounds = np.empty(2 * len(starts), np.int32)
    bounds[0::2], bounds[1::2] = starts, ends
    if not len(bounds):
        return Tokens(bounds, bounds, pa.array([], pa.string()), data, starts)
    # Tokens and the gaps between them are one array over the same bytes.
    pieces = pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), buffer)
    encoded = pc.dictionary_encode(pieces.take(np.arange(0, len(bounds), 2, dtype=np.int32)))
    counts = np.diff(np.searchsorted(starts, row_starts), append=len(starts))
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), counts)
    return Tokens(encoded.indices.to_numpy(), rows, encoded.dictionary, data, starts)


def token_spans(data: NDArray[np.uint8], row_starts: np.ndarray) -> tuple[Positions, Positions]:
    """Where tokens start and end. Each row of `data` must end in two spaces."""
    kinds = _kinds(data)
    name_ends, dotted_names = _name_suffixes(data, kinds), _dotted_names(data, kinds)
    kinds[name_ends] = kinds[dotted_names] = _WORD
    in_word = kinds == _WORD
    changes = np.diff(in_word, prepend=False)
    edges = np.flatnonzero(changes)
    starts, ends = edges[0::2], edges[1::2]
    starting, inside = (kinds == _SIGN) | (changes & in_word), kinds != _SPACE
    starting[dotted_names] = True
    starting[name_ends[_is_digit(data[name_ends + 1])] + 1] = True  # `C++17` has the word `C++`
    joined, possessive = _joints(data, starts, ends)
    starting[ends[joined]] = False
    starting[starts[joined + 1]] = False
    starting[starts[possessive + 1]] = False
    for start, end in _urls(data.tobytes()):
        starting[start + 1 : end] = False

    # Of two line breaks with no token between them, the second stands for the blank line.
    lines = np.flatnonzero(data == ord("\n"))
    blank = ~np.logical_or.reduceat(starting, lines)[:-1] if len(lines) else np.zeros(0, bool)
    blank &= np.diff(np.searchsorted(row_starts, lines, "right")) == 0
    starting[lines[1:][blank]] = inside[lines[1:][blank]] = True

    ending = inside[:-1] & (starting[1:] | ~inside[1:])
    return np.flatnonzero(starting), np.flatnonzero(ending) + 1


def _name_suffixes(data: NDArray[np.uint8], kinds: NDArray[np.uint8]) -> Positions:
    """Where `++` ends a word, or `#` or `+` a lone letter. The sign of `part#` is not one."""
    at = np.flatnonzero((data == ord("+")) | (data == ord("#")))
    at = at[_is_letter(data[at - 1])]
    sign, lone = data[at], kinds[at - 2] != _WORD

    def ends_word(after: Positions) -> np.ndarray:
        return np.asarray((kinds[after] != _WORD) & ~np.isin(data[after], list(b"+#")))

    double = (sign == ord("+")) & (data[at + 1] == ord("+"))
    double &= ends_word(at + 2) | _is_digit(data[at + 2])
    single = lone & ends_word(at + 1)
    return np.append(at[single | double], at[double] + 1)


def _dotted_names(data: NDArray[np.uint8], kinds: NDArray[np.uint8]) -> Positions:
    """Where a period begins `.NET`. Any other period before a word is more often a slip."""
    at = np.flatnonzero((data[:-4] == ord(".")) & (data[1:-3] | 0x20 == ord("n")))
    at = at[(kinds[at - 1] != _WORD) & (data[at - 1] != ord(".")) & (kinds[at + 4] != _WORD)]
    return np.asarray(at[_lowered_at(data, at + 1, 3) == b"net"])


def _is_letter(codes: np.ndarray) -> np.ndarray:
    lowered = codes | 0x20
    return np.asarray((lowered >= ord("a")) & (lowered <= ord("z")))


def _is_digit(codes: np.ndarray) -> np.ndarray:
    return np.asarray((codes >= ord("0")) & (codes <= ord("9")))


def _lowered_at(data: NDArray[np.uint8], starts: Positions, length: int) -> np.ndarray:
    """So many ASCII letters from each start, in lower case."""
    letters = np.asarray(data[starts[:, None] + np.arange(length)] | 0x20)
    return letters.view(f"S{length}").ravel()


def _urls(data: bytes) -> Iterator[tuple[int, int]]:
    """From the last letter of each one's scheme to its end."""
    for found in _URL_REST.finditer(data):
        if data[found.start() - 1 : found.start()].isalpha():
            yield found.start() - 1, found.end()


def spelling_of(token: str) -> str:
    """The token in NFC, with plain apostrophes."""
    return unicodedata.normalize("NFC", token).replace("’", "'")


@cache
def _kind(code: int) -> int:
    character = chr(code)
    category = unicodedata.category(character)
    if character.isspace() or category == "Cc" or _HIDDEN.match(character):
        return _SPACE
    if 0x3041 <= code <= 0x3096 or 0x3400 <= code <= 0x9FFF:  # written without spaces
        return _SIGN
    return _WORD if category[0] in "LMN" or character == "_" else _SIGN


def _kinds(data: NDArray[np.uint8]) -> NDArray[np.uint8]:
    table = bytes(_kind(code) if code < 128 else _INSIDE for code in range(256))
    kinds = np.frombuffer(bytearray(data).translate(table), np.uint8)
    leads = np.flatnonzero(data >= 0xC0)
    if len(leads):
        wide = data[data >= 0x80].tobytes().decode().encode("utf-32-le")
        codes, which = np.unique(np.frombuffer(wide, np.uint32), return_inverse=True)
        own = np.array([_kind(code) for code in codes.tolist()], np.uint8)[which]
        later = np.where(own == _SIGN, _INSIDE, own)
        sizes = 2 + (data[leads] >= 0xE0) + (data[leads] >= 0xF0)
        kinds[data >= 0x80] = np.repeat(later, sizes)
        kinds[leads] = own
    return kinds


def _joints(
    data: NDArray[np.uint8], starts: Positions, ends: Positions
) -> tuple[Positions, Positions]:
    """The runs that are joined to the next run, and those that a possessive follows."""
    gaps, between = starts[1:] - ends[:-1], data[ends[:-1]]
    curly = np.flatnonzero((between == _APOSTROPHE[0]) & (gaps == len(_APOSTROPHE)))
    curly = curly[
        (data[ends[curly] + 1] == _APOSTROPHE[1]) & (data[ends[curly] + 2] == _APOSTROPHE[2])
    ]
    between[curly], gaps[curly] = ord("'"), 1
    at = np.flatnonzero((gaps == 1) & (between != ord(" ")))
    sign, last, first = between[at], data[ends[at] - 1], data[starts[at + 1]]
    before, after = ends[at] - starts[at], ends[at + 1] - starts[at + 1]

    def is_sign(signs: bytes) -> np.ndarray:
        return np.asarray(np.any([sign == code for code in signs], axis=0))

    digit_before, digit_after = _is_digit(last), _is_digit(first)
    in_number = digit_before & digit_after & (is_sign(b".") | (is_sign(b",") & (after == 3)))
    longer = np.maximum(before, after)
    initials = (is_sign(b"./") & (longer == 1)) | (is_sign(b"&") & (longer <= 2))
    initials &= ~digit_before & ~digit_after
    possessive = is_sign(b"'") & (after == 1) & (first | 0x20 == ord("s"))
    # An address is an unbroken chain of runs and these signs, with an @ or a `.com` among them.
    link = is_sign(b"-.+@")
    chain = np.cumsum((np.diff(at, prepend=-2) > 1) | ~link | ~np.roll(link, 1))
    anchor = is_sign(b"@")
    dots = np.flatnonzero(is_sign(b".") & (after == 3))
    anchor[dots] = np.isin(_lowered_at(data, starts[at[dots] + 1], 3), _HOST_ENDINGS)
    address = link & np.isin(chain, chain[anchor])
    script = is_sign(b".") & (after == 2)
    script[script] = _lowered_at(data, starts[at[script] + 1], 2) == b"js"
    joined = (is_sign(b"-'") & ~possessive) | in_number | initials | address | script
    # `C++-based` has the word `C++`, and `non-.NET` the word `.NET`.
    joined &= (last != ord("+")) & (last != ord("#")) & (first != ord("."))
    return at[joined], at[possessive]
