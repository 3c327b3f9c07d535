"""Choosing the code page of a text that is not Unicode, or saying why that cannot be done.

chardet ranks the code pages. It was made for prose, and alone misreads one short list of names in
ten, so its answer is weighed against how well each reading is spelt.
"""

import re
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from dqs.errors import InputError, quoted
from dqs.tables import spelling


class _CodePage(NamedTuple):
    label: str
    languages: Sequence[spelling.Language]
    head_start: float = 0  # how much commoner than the others it is, as a logarithm


_PAGES = {
    "cp1252": _CodePage("Western European", spelling.WESTERN, 0.8),
    "cp1250": _CodePage("Central European", spelling.CENTRAL),
    "cp1251": _CodePage("Cyrillic", spelling.CYRILLIC),
    "cp1253": _CodePage("Greek", spelling.GREEK),
    "cp1254": _CodePage("Turkish", spelling.TURKISH),
    "cp1255": _CodePage("Hebrew", spelling.HEBREW),
    "cp1256": _CodePage("Arabic", spelling.ARABIC),
    "cp1257": _CodePage("Baltic", spelling.BALTIC, -0.1),
    "cp1258": _CodePage("Vietnamese", spelling.VIETNAMESE, -0.5),
    "cp874": _CodePage("Thai", spelling.THAI),
    "cp932": _CodePage("Japanese", spelling.JAPANESE),
    "gb18030": _CodePage("Simplified Chinese", spelling.CHINESE),
    "cp950": _CodePage("Traditional Chinese", spelling.CHINESE, -0.2),
    "cp949": _CodePage("Korean", spelling.KOREAN),
    # Excel's "CSV (MS-DOS)" and "CSV (Macintosh)", and what sqlcmd and bcp write in a console.
    "cp850": _CodePage("Western European, DOS", spelling.WESTERN, -0.4),
    "cp852": _CodePage("Central European, DOS", spelling.CENTRAL, -0.4),
    "cp866": _CodePage("Cyrillic, DOS", spelling.CYRILLIC, -0.4),
    "mac-roman": _CodePage("Western European, Macintosh", spelling.WESTERN, -0.4),
    # From Unix. Left out, they would be taken for a neighbour.
    "iso8859-2": _CodePage("Central European, ISO", spelling.CENTRAL, -0.6),
    "koi8-r": _CodePage("Cyrillic, KOI8", spelling.CYRILLIC, -0.6),
}
CODE_PAGES = {name: page.label for name, page in _PAGES.items()}
_CHARDET_NAMES = {"big5hkscs": "cp950"}
_USUAL = "cp1252"

# These and the head starts were fitted on generated files of names, towns and addresses.
_NOISE = 0.01  # chardet's confidences below this say nothing
_MISFIT_WEIGHT = 0.5
_CLEAR_LEAD = 0.3
_LEAD_OF_ONE_WORD = 1.2

_ENOUGH_WORDS = 300
_FEW_WORDS = 5
_SHOWN_BYTES = 100
# In every code page, all bytes of a letter are among these.
_WORD = re.compile(rb"[\x40-\xff]+")
_ASCII_LETTERS = re.compile(rb"[A-Za-z]{2}")
_SMALL_LETTER = re.compile(rb"[a-z\xe0-\xff]")
_ICELANDIC = re.compile("[ðýþ]", re.IGNORECASE)
_ALL_LANGUAGES = [language for page in _PAGES.values() for language in page.languages]


class _Place(NamedTuple):
    line: int
    context: bytes  # the line, or only the word if the line is too long to show


class Sample:
    """A file's distinct words that are not ASCII, each with the place where it first stands."""

    def __init__(self) -> None:
        self.words: dict[bytes, _Place] = {}

    @property
    def is_full(self) -> bool:
        return len(self.words) >= _ENOUGH_WORDS

    def add(self, lines: bytes, first_line: int) -> None:
        for number, line in enumerate(lines.splitlines(), first_line):
            if line.isascii():
                continue
            for word in _WORD.findall(line):
                if not word.isascii() and word not in self.words:
                    self.words[word] = _Place(number, line if len(line) <= _SHOWN_BYTES else word)
                    if self.is_full:
                        return


class _Reading(NamedTuple):
    score: float
    encoding: str
    words: list[str]
    misfit: int


def choose(sample: Sample, name: str) -> str:
    """The code page of a file that is not valid UTF-8. Real doubt is an error."""
    best, *others = sorted(_readings(sample), reverse=True)
    _refuse_damaged_utf8(sample, best, name)
    rivals = (other for other in others if other.words != best.words)
    rival = next((rival for rival in rivals if not _beats(best, rival)), None)
    if rival is None:
        return best.encoding
    pairs = zip(sample.words.values(), best.words, rival.words, strict=True)
    place = next(place for place, one, other in pairs if one != other)
    raise InputError(
        f"{name}, line {place.line}: the encoding is in doubt. The text is"
        f" {_shown(place, best.encoding)}, and {_shown(place, rival.encoding)}."
        " Give the right one, or another, with --encoding."
    )


def _beats(best: _Reading, rival: _Reading) -> bool:
    """Whether the best reading is clearly the right one of the two."""
    words = len(best.words)
    if words >= _FEW_WORDS and 2 * best.misfit > spelling.GARBLED * words:
        return False  # mostly garble, so the file is in none of these code pages
    lead = best.score - rival.score
    if rival.encoding == _USUAL:  # which one odd word must not overturn
        return lead >= _CLEAR_LEAD + _LEAD_OF_ONE_WORD / words
    return lead >= _CLEAR_LEAD


def _readings(sample: Sample) -> list[_Reading]:
    """One for each code page. One that lacks a byte stays in, since the fault may be the byte's."""
    confidences = _confidences(sample)
    readings = []
    for encoding, page in _PAGES.items():
        words = [word.decode(encoding, "replace") for word in sample.words]
        misfit = spelling.misfit(words, page.languages)
        likelihood = log(confidences.get(encoding, 0) + _NOISE) - _MISFIT_WEIGHT * misfit
        score = likelihood + _head_start(encoding, words)
        readings.append(_Reading(score, encoding, words, misfit))
    return readings


def _head_start(encoding: str, words: list[str]) -> float:
    """Icelandic is no commoner than Turkish and Lithuanian, whose letters have the same bytes."""
    if encoding == _USUAL and any(map(_ICELANDIC.search, words)):
        return 0
    return _PAGES[encoding].head_start


def _confidences(sample: Sample) -> dict[str, float]:
    import chardet

    # A lone letter or sign says nothing, though chardet takes it for a word of another script.
    text = b"".join(word + b"\n" for word in sample.words if len(word) > 2)
    if not text:
        return {}
    if not any(map(_SMALL_LETTER.search, sample.words)):
        # chardet knows little of capitals. Most code pages have theirs where Latin-1 does.
        text += text.decode("latin-1").lower().encode("latin-1")
    results = chardet.detect_all(
        text, ignore_threshold=True, include_encodings=_PAGES, compat_names=False
    )
    named = ((result["encoding"] or "", result["confidence"]) for result in results)
    return {_CHARDET_NAMES.get(name, name): confidence for name, confidence in named}


def _refuse_damaged_utf8(sample: Sample, best: _Reading, name: str) -> None:
    """Refuse a file that is partly UTF-8: read in any one encoding, some of it would be garbled."""
    valid = [word for word in sample.words if _is_utf8(word)]
    meant = [word for word in valid if _is_meant_as_utf8(word, best.encoding)]
    mostly = 2 * len(valid) >= len(sample.words)
    if meant or (mostly and best.misfit) or len(valid) == len(sample.words):
        good = sample.words[(meant or valid)[0]]
        bad = next((place for word, place in sample.words.items() if not _is_utf8(word)), good)
        raise InputError(
            f"{name}, line {bad.line}: the text is not utf-8, though that of line {good.line} is:"
            f" {quoted(bad.context.decode(errors='replace'))}. Mend that line, or give the whole"
            " file's --encoding."
        )


def refuse_utf8_lines(lines: bytes, first_line: int, encoding: str, name: str) -> None:
    """Refuse a line of UTF-8 among lines in a code page, as where two files have been joined."""
    if lines.decode(errors="ignore").isascii():  # it has not one character of UTF-8
        return
    texts = lines.decode(errors="replace").replace("\r", "\n").split("\n")
    for text in dict.fromkeys(t for t in texts if "\ufffd" not in t and not t.isascii()):
        line = text.encode()
        words = (word for word in _WORD.findall(line) if not word.isascii())
        if any(_is_meant_as_utf8(word, encoding) for word in words):
            number = first_line + lines.splitlines().index(line)
            raise InputError(
                f"{name}, line {number}: the text is utf-8, though that of earlier lines is"
                f" {encoding}: {quoted(text)}. Save the whole file in one encoding, or give its"
                " --encoding."
            )


def _is_meant_as_utf8(word: bytes, encoding: str) -> bool:
    """In scripts other than Latin, a short word is often valid UTF-8 by chance."""
    may_be_chance = encoding != _USUAL and not _ASCII_LETTERS.search(word)
    in_code_page = word.decode(encoding, "replace")
    if may_be_chance and not spelling.misfit([in_code_page], _PAGES[encoding].languages):
        return False
    return not spelling.misfit([word.decode()], _ALL_LANGUAGES)


def _is_utf8(word: bytes) -> bool:
    return word.decode(errors="ignore").encode() == word


def _shown(place: _Place, encoding: str) -> str:
    text = quoted(place.context.decode(encoding, errors="replace"))
    return f"{text} as {encoding} ({_PAGES[encoding].label})"
