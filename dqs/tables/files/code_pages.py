"""Choosing the code page of a text that is not Unicode, by one call of chardet."""

import re
from typing import NamedTuple

from dqs.errors import InputError, quoted
from dqs.messages import Option, Remedy

CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    # Excel's "CSV (MS-DOS)" and "CSV (Macintosh)".
    "cp850": "Western European, DOS",
    "mac-roman": "Western European, Macintosh",
}
_USUAL = "cp1252"

# Chosen on generated files of names, towns and addresses, of 1 to 300 rows.
_NOISE = 0.02  # chardet's confidences below this say nothing
_TIE = 1.1  # the usual code page wins unless another is this many times as likely
_CLEAR_LEAD = 1.35  # any other must be this many times as likely as the next

_ENOUGH_WORDS = 300
_LONG_LINE = 100
_WORD = re.compile(rb"[\x40-\xff]+")  # in every code page, all bytes of a letter are among these
_SMALL_LETTER = re.compile(rb"[a-z\xe0-\xff]")


class Line(NamedTuple):
    number: int
    text: bytes


class Sample:
    """A file's distinct words that are not ASCII, each with the first line that has it."""

    def __init__(self) -> None:
        self.words: dict[bytes, Line] = {}

    @property
    def is_full(self) -> bool:
        return len(self.words) >= _ENOUGH_WORDS

    def add(self, lines: bytes, first_line: int) -> None:
        for number, line in enumerate(lines.splitlines(), first_line):
            if line.isascii():
                continue
            for word in _WORD.findall(line):
                if not word.isascii() and word not in self.words:
                    # The ASCII of a long line would drown the word.
                    self.words[word] = Line(number, word if len(line) > _LONG_LINE else line)
                    if self.is_full:
                        return


def choose(sample: Sample, name: str) -> str:
    """The code page of the sampled file. Real doubt is an error that shows both readings."""
    lines = list(dict.fromkeys(sample.words.values()))
    text = b"".join(line.text + b"\n" for line in lines)
    likelihoods = _likelihoods(sample)
    readings: dict[str, str] = {}  # code pages that give the same text are one reading
    for page in sorted(CODE_PAGES, key=likelihoods.__getitem__, reverse=True):
        readings.setdefault(text.decode(page, "replace"), page)
    usual = readings[text.decode(_USUAL, "replace")]
    best, second, *_ = readings.values()
    if likelihoods[best] < _TIE * likelihoods[usual]:
        return _USUAL
    if likelihoods[best] < _CLEAR_LEAD * likelihoods[usual]:
        raise _doubt(lines, best, _USUAL, name)
    if likelihoods[best] < _CLEAR_LEAD * likelihoods[second]:
        raise _doubt(lines, best, second, name)
    return best


def _likelihoods(sample: Sample) -> dict[str, float]:
    import chardet

    # A lone letter or sign says nothing, though chardet takes it for a word of another script.
    lines = (line.text for word, line in sample.words.items() if len(word) > 2)
    text = b"\n".join(dict.fromkeys(lines)) + b"\n"
    if not any(map(_SMALL_LETTER.search, sample.words)):
        # chardet knows little of capitals. Most code pages have theirs where Latin-1 does.
        text += text.decode("latin-1").lower().encode("latin-1")
    results = chardet.detect_all(
        text, ignore_threshold=True, include_encodings=CODE_PAGES, compat_names=False
    )
    confidences = {result["encoding"]: result["confidence"] for result in results}
    confidences["cp950"] = confidences.get("big5hkscs", 0)  # chardet's name for it
    return {page: confidences.get(page, 0) + _NOISE for page in CODE_PAGES}


def _doubt(lines: list[Line], one: str, other: str, name: str) -> InputError:
    line = next(line for line in lines if _read(line, one) != _read(line, other))
    both = ", and ".join(
        f"{quoted(_read(line, page))} as {page} ({CODE_PAGES[page]})" for page in (one, other)
    )
    return InputError(
        f"{name}, line {line.number}: the encoding is in doubt. The text is {both}.",
        remedy=Remedy("Give the right one, or another, with ", Option("encoding"), "."),
    )


def _read(line: Line, page: str) -> str:
    return line.text.decode(page, "replace")
