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
_DEFAULT_PAGE = "cp1252"
_LATIN_PAGES = {"cp1250", "cp1254", "cp1257", "cp1258", "cp850", "mac-roman"}

# Chosen on generated files of names, towns and addresses, of 1 to 300 rows.
_NOISE = 0.02  # chardet's confidences below this say nothing
_LEAD_OVER_DEFAULT = 1.1  # the default wins unless another is this many times as likely
_LEAD_OF_LATIN_PAGE = 1.05  # or this many, if it too is Latin and so differs in few letters
_CLEAR_LEAD = 1.35  # any other must be this many times as likely as the next

_ENOUGH_WORDS = 300
_LONG_LINE = 100
_SHORTEST_TELLING_WORD = 3
_WORD = re.compile(rb"[\x40-\xff]+")  # in every code page, all bytes of a letter are among these
_SMALL_LETTER = re.compile(rb"[a-z\xe0-\xff]")


class Line(NamedTuple):
    """A line of the file in its original bytes, with its number."""

    number: int
    text: bytes


class Sample:
    """A file's distinct words that are not ASCII, each with the first line that has it."""

    def __init__(self) -> None:
        self.words: dict[bytes, Line] = {}

    @property
    def is_full(self) -> bool:
        """Whether there are enough words to choose a code page by."""
        return len(self.words) >= _ENOUGH_WORDS

    def add(self, lines: bytes, first_line: int) -> None:
        """Take the new words from some whole lines. `first_line` is the number of the first."""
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
    """Choose the code page of the sampled file.

    If two are about as likely, raise an error that shows a line as each of them would read it.
    """
    lines = list(dict.fromkeys(sample.words.values()))
    text = b"".join(line.text + b"\n" for line in lines)
    likelihoods = _likelihoods(sample)
    page_by_text: dict[str, str] = {}  # code pages that give the same text are no rivals
    for page in sorted(CODE_PAGES, key=likelihoods.__getitem__, reverse=True):
        page_by_text.setdefault(text.decode(page, "replace"), page)
    default = page_by_text[text.decode(_DEFAULT_PAGE, "replace")]
    best, second, *_ = page_by_text.values()
    lead = _LEAD_OF_LATIN_PAGE if best in _LATIN_PAGES else _LEAD_OVER_DEFAULT
    if likelihoods[best] < lead * likelihoods[default]:
        return _DEFAULT_PAGE
    if likelihoods[best] < _CLEAR_LEAD * likelihoods[default]:
        raise _doubt_error(lines, best, _DEFAULT_PAGE, name)
    if likelihoods[best] < _CLEAR_LEAD * likelihoods[second]:
        raise _doubt_error(lines, best, second, name)
    return best


def _likelihoods(sample: Sample) -> dict[str, float]:
    """Score every code page by how well chardet thinks that it fits the sample."""
    import chardet

    # A lone letter or sign says nothing, though chardet takes it for a word of another script.
    lines = (
        line.text for word, line in sample.words.items() if len(word) >= _SHORTEST_TELLING_WORD
    )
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


def _doubt_error(lines: list[Line], one: str, other: str, name: str) -> InputError:
    """Make the error that shows the first line on which two code pages differ."""
    line = next(line for line in lines if _decode_line(line, one) != _decode_line(line, other))
    both = ", and ".join(
        f"{quoted(_decode_line(line, page))} as {page} ({CODE_PAGES[page]})"
        for page in (one, other)
    )
    return InputError(
        f"{name}, line {line.number}: the encoding is in doubt. The text is {both}.",
        remedy=Remedy("Give the right one, or another, with ", Option("encoding"), "."),
    )


def _decode_line(line: Line, page: str) -> str:
    return line.text.decode(page, "replace")
