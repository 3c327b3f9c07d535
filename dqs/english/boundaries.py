"""Finding where the tokens of many texts start and end, in NumPy, on their UTF-8 bytes.

A word is a run of letters, digits and `_`. One character joins two runs into one word if it is a
hyphen or an apostrophe, is inside a number (`3.14`, `1,000`) or initials (`U.S`, `A/C`, `AT&T`), or
is part of an e-mail address or a host's name. A URL is one word. A possessive `'s` is split off.
The signs of `C++`, `C#`, `A+`, `.NET` and `Node.js` are part of the word. Any other character but a
space is a token of its own, and so are a blank line and each Han or Hiragana character.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from dqs.text.tidying import DIRECTION_MARKS

Positions = NDArray[np.intp]
Bytes = NDArray[np.uint8]

# Every text must end in this, so that the rules can look two bytes past a word.
ROW_END = "  "

# The kinds of byte. A sign of several bytes starts with a _SIGN and goes on with _SIGN_TAIL.
_SPACE, _WORD, _SIGN, _SIGN_TAIL = range(4)

_LOWER_CASE_BIT = 0x20
_FIRST_NON_ASCII = 0x80
# The lowest first byte of a UTF-8 character of two, three and four bytes.
_LEAD_BYTES = (0xC0, 0xE0, 0xF0)
_HIRAGANA = range(0x3041, 0x3097)
_HAN = range(0x3400, 0xA000)
_CURLY_APOSTROPHE = "’".encode()
# The zero-width space, the word joiner, the byte order mark and the direction marks.
_INVISIBLE = re.compile(f"[\u200b\u2060\ufeff{DIRECTION_MARKS}]")
_HOST_ENDINGS = [b"com", b"edu", b"gov", b"net", b"org"]
_URL_AFTER_SCHEME = re.compile(rb"://[!#-;=?-Z_a-z~]*[\w/]")


def token_spans(data: Bytes, row_starts: np.ndarray) -> tuple[Positions, Positions]:
    """Give the first byte of each token, and the byte after its last."""
    kinds = _kinds_of_bytes(data)
    suffixes = _name_suffixes(data, kinds)
    dots_of_dotnet = _dots_of_dotnet(data, kinds)
    kinds[suffixes] = _WORD
    kinds[dots_of_dotnet] = _WORD

    in_run = kinds == _WORD
    is_edge = np.diff(in_run, prepend=False)
    edges = np.flatnonzero(is_edge)
    run_starts = edges[0::2]
    run_ends = edges[1::2]

    # At first each run and each sign starts a token. The rules then split and join them.
    starts_token = (kinds == _SIGN) | (is_edge & in_run)
    starts_token[dots_of_dotnet] = True
    starts_token[suffixes[_is_digit(data[suffixes + 1])] + 1] = True  # `C++17` has the word `C++`
    joints = _Joints(data, run_starts, run_ends)
    joined_runs = joints.runs[joints.join_words()]
    starts_token[run_ends[joined_runs]] = False
    starts_token[run_starts[joined_runs + 1]] = False
    starts_token[run_starts[joints.runs[joints.start_possessives()] + 1]] = False
    for start, end in _urls(data.tobytes()):
        starts_token[start + 1 : end] = False

    in_token = kinds != _SPACE
    blank_lines = _blank_lines(data, starts_token, row_starts)
    starts_token[blank_lines] = True
    in_token[blank_lines] = True

    ends_token = in_token[:-1] & (starts_token[1:] | ~in_token[1:])
    return np.flatnonzero(starts_token), np.flatnonzero(ends_token) + 1


class _Joints:
    """The places where a single sign stands between two runs, and the rules that join them.

    Each array has an entry for each such place. `runs` holds the number of the run before it.
    """

    def __init__(self, data: Bytes, run_starts: Positions, run_ends: Positions) -> None:
        gap_sizes = run_starts[1:] - run_ends[:-1]
        signs = data[run_ends[:-1]]
        # A curly apostrophe is three bytes, but counts as one straight one.
        curly = np.flatnonzero(gap_sizes == len(_CURLY_APOSTROPHE))
        for offset, byte in enumerate(_CURLY_APOSTROPHE):
            curly = curly[data[run_ends[curly] + offset] == byte]
        signs[curly] = ord("'")
        gap_sizes[curly] = 1

        self.runs = np.flatnonzero((gap_sizes == 1) & (signs != ord(" ")))
        self._data = data
        self._signs = signs[self.runs]
        self._next_starts = run_starts[self.runs + 1]
        self._byte_before = data[run_ends[self.runs] - 1]
        self._byte_after = data[self._next_starts]
        self._length_before = run_ends[self.runs] - run_starts[self.runs]
        self._length_after = run_ends[self.runs + 1] - self._next_starts

    def start_possessives(self) -> np.ndarray:
        """Mark the apostrophes of `'s`."""
        is_s = self._byte_after | _LOWER_CASE_BIT == ord("s")
        return np.asarray(self._sign_in(b"'") & (self._length_after == 1) & is_s)

    def join_words(self) -> np.ndarray:
        """Mark the signs that make one word of the runs on both sides."""
        joins = (
            (self._sign_in(b"-'") & ~self.start_possessives())
            | self._in_numbers()
            | self._in_initials()
            | self._in_addresses()
            | self._dots_before([b"js"])
        )
        # `C++-based` has the word `C++`, and `non-.NET` the word `.NET`.
        follows_suffix = (self._byte_before == ord("+")) | (self._byte_before == ord("#"))
        return np.asarray(joins & ~follows_suffix & (self._byte_after != ord(".")))

    def _in_numbers(self) -> np.ndarray:
        """Mark decimal points and thousands separators."""
        between_digits = _is_digit(self._byte_before) & _is_digit(self._byte_after)
        separates_thousands = self._sign_in(b",") & (self._length_after == 3)
        return np.asarray(between_digits & (self._sign_in(b".") | separates_thousands))

    def _in_initials(self) -> np.ndarray:
        """Mark the signs of `U.S`, `A/C` and `AT&T`."""
        longer = np.maximum(self._length_before, self._length_after)
        is_short = (self._sign_in(b"./") & (longer == 1)) | (self._sign_in(b"&") & (longer <= 2))
        return np.asarray(is_short & ~_is_digit(self._byte_before) & ~_is_digit(self._byte_after))

    def _in_addresses(self) -> np.ndarray:
        """Mark the signs in an unbroken chain of runs that has an @ or a `.com` somewhere."""
        is_link = self._sign_in(b"-.+@")
        follows_gap = np.diff(self.runs, prepend=-2) > 1
        chains = np.cumsum(follows_gap | ~is_link | ~np.roll(is_link, 1))
        shows_address = self._sign_in(b"@") | self._dots_before(_HOST_ENDINGS)
        return np.asarray(is_link & np.isin(chains, chains[shows_address]))

    def _dots_before(self, words: list[bytes]) -> np.ndarray:
        """Mark the periods that one of these words follows. The words are of one length."""
        length = len(words[0])
        marked = self._sign_in(b".") & (self._length_after == length)
        marked[marked] = np.isin(_lowered(self._data, self._next_starts[marked], length), words)
        return np.asarray(marked)

    def _sign_in(self, signs: bytes) -> np.ndarray:
        return np.asarray(np.any([self._signs == sign for sign in signs], axis=0))


def _blank_lines(data: Bytes, starts_token: np.ndarray, row_starts: np.ndarray) -> Positions:
    """Find each line break that follows another in the same text, with no token between them."""
    breaks = np.flatnonzero(data == ord("\n"))
    if not len(breaks):
        return breaks
    has_token = np.logical_or.reduceat(starts_token, breaks)[:-1]
    in_same_row = np.diff(np.searchsorted(row_starts, breaks, "right")) == 0
    return np.asarray(breaks[1:][~has_token & in_same_row])


def _name_suffixes(data: Bytes, kinds: Bytes) -> Positions:
    """Find `++` after a word, and `#` or `+` after a lone letter. `part#` has no such suffix."""
    signs = np.flatnonzero((data == ord("+")) | (data == ord("#")))
    signs = signs[_is_letter(data[signs - 1])]

    def is_past_word(positions: Positions) -> np.ndarray:
        return np.asarray((kinds[positions] != _WORD) & ~np.isin(data[positions], list(b"+#")))

    is_double = (data[signs] == ord("+")) & (data[signs + 1] == ord("+"))
    is_double &= is_past_word(signs + 2) | _is_digit(data[signs + 2])
    follows_lone_letter = kinds[signs - 2] != _WORD
    is_single = follows_lone_letter & is_past_word(signs + 1)
    return np.append(signs[is_single | is_double], signs[is_double] + 1)


def _dots_of_dotnet(data: Bytes, kinds: Bytes) -> Positions:
    """Find the periods that begin `.NET`. Any other period before a word is more often a slip."""
    dots = np.flatnonzero((data[:-4] == ord(".")) & (data[1:-3] | _LOWER_CASE_BIT == ord("n")))
    starts_word = (kinds[dots - 1] != _WORD) & (data[dots - 1] != ord("."))
    dots = dots[starts_word & (kinds[dots + len(".net")] != _WORD)]
    return np.asarray(dots[_lowered(data, dots + 1, len("net")) == b"net"])


def _urls(data: bytes) -> Iterator[tuple[int, int]]:
    """Give the span of each URL, from the last letter of its scheme to its end."""
    for match in _URL_AFTER_SCHEME.finditer(data):
        if data[match.start() - 1 : match.start()].isalpha():
            yield match.start() - 1, match.end()


def _is_letter(codes: np.ndarray) -> np.ndarray:
    lowered = codes | _LOWER_CASE_BIT
    return np.asarray((lowered >= ord("a")) & (lowered <= ord("z")))


def _is_digit(codes: np.ndarray) -> np.ndarray:
    return np.asarray((codes >= ord("0")) & (codes <= ord("9")))


def _lowered(data: Bytes, starts: Positions, length: int) -> np.ndarray:
    """Read `length` ASCII letters from each start, in lower case."""
    letters = np.asarray(data[starts[:, None] + np.arange(length)] | _LOWER_CASE_BIT)
    return letters.view(f"S{length}").ravel()


@cache
def _kind_of_character(code: int) -> int:
    character = chr(code)
    category = unicodedata.category(character)
    if character.isspace() or category == "Cc" or _INVISIBLE.match(character):
        return _SPACE
    if code in _HIRAGANA or code in _HAN:  # these are written without spaces
        return _SIGN
    is_letter_mark_or_number = category[0] in "LMN"
    return _WORD if is_letter_mark_or_number or character == "_" else _SIGN


def _kinds_of_bytes(data: Bytes) -> Bytes:
    """Give each byte the kind of its character. Python sees each distinct character only once."""
    table = bytes(map(_kind_of_character, range(_FIRST_NON_ASCII))).ljust(256, bytes([_SIGN_TAIL]))
    kinds = np.frombuffer(bytearray(data).translate(table), np.uint8)
    leads = np.flatnonzero(data >= _LEAD_BYTES[0])
    if len(leads):
        not_ascii = data >= _FIRST_NON_ASCII
        code_points = data[not_ascii].tobytes().decode().encode("utf-32-le")
        codes, code_of_lead = np.unique(np.frombuffer(code_points, np.uint32), return_inverse=True)
        lead_kinds = np.array(list(map(_kind_of_character, codes.tolist())), np.uint8)[code_of_lead]
        tail_kinds = np.where(lead_kinds == _SIGN, _SIGN_TAIL, lead_kinds)
        character_sizes = 1 + np.searchsorted(_LEAD_BYTES, data[leads], "right")
        kinds[not_ascii] = np.repeat(tail_kinds, character_sizes)
        kinds[leads] = lead_kinds
    return kinds
