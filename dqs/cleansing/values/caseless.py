"""Reading and writing values of which a domain knows the letters, but not the case.

A postal table has `O FALLON` where people write `O'Fallon`. Such a *caseless* value is all in
capitals or all in small letters, and has often lost its punctuation and accents too. In a domain
with `keep_case`, a cell that spells the value well is kept as it is written.
"""

import re
from collections.abc import Collection
from statistics import median
from unicodedata import normalize

from dqs.cleansing.values.letter_case import recase
from dqs.knowledge.records import Settings
from dqs.text.keys import accents_conflict, key, without_accents
from dqs.text.mojibake import repaired
from dqs.text.tidying import keyboard_signs, tidy
from dqs.valuetypes.registry import DEFAULT_TYPE

# The signs that a table leaves out of a name. Next to a digit they matter: `1.5` is not `15`.
_LOST_SIGNS = re.compile(r"(?<!\d)[ .'-]+|[ .'-]+(?!\d)")
# What parts two words, unlike the signs of `O'Fallon` and `D.C.`.
_GAP = re.compile(r"[ -]|\.(?=\w\w)")
# A sign at an end of a name is dirt, unless it is the period of a short form such as `Hts.`.
_STRAY_SIGN = re.compile(r"^[.'-]|['-]$|\w{5}\.$")
_ORDINARY_NAME = re.compile("[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_LETTERS = re.compile(r"[^\W\d_]+")
_INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z][^\WA-Z])")  # DeKalb, but not ChicagO
_SEPARATOR = re.compile(r"([ '’-]+)")
# Words that stay small inside a name: Isle of Palms, Coeur d'Alene, Lee's Summit.
_PARTICLE = re.compile(
    "a[mnt]?|and|aux?|by|d[aeiou]?|d[aeo]s|de[lnr]|e[lnt]?|for|i[mn]|l[aeo]?s?|o[fn]?|s|sur|t[eo]?"
    "|the|upon|v[ao]n|y"
)
_LONGEST_ACRONYM = 3  # Scott AFB
_LONGEST_CODE = 4


def may_keep_case(settings: Settings) -> bool:
    """Whether `keep_case` can apply. Other settings that speak of letter case outrank it."""
    has_one_case = settings.format in ("upper", "lower")
    return settings.type == DEFAULT_TYPE and not (settings.case_sensitive or has_one_case)


def are_caseless_names(cells: Collection[str]) -> bool:
    """Whether a table's column holds names that have lost their case, and not codes such as `TN`.

    Most cells decide, so that a few rows that were added by hand do not.
    """
    names = [cell for cell in cells if _is_caseless(cell) and not re.search(r"[\d_]", cell)]
    return 2 * len(names) > len(cells) and median(map(len, names)) > _LONGEST_CODE


def letters_of(text: str) -> str:
    """Return a key that all spellings of a name share: `ofallon` for `O'Fallon` and `O FALLON`."""
    return _LOST_SIGNS.sub("", _bare(text))


def is_spelling_of(text: str, value: str) -> bool:
    """Whether a text is the caseless value with its case, punctuation or accents put back.

    The text must break wherever the value does, but may do so with a sign or a capital, as
    `McLean` does for `MC LEAN`. It has no gap that the value lacks.
    """
    if not _is_caseless(value) or letters_of(text) != letters_of(value):
        return False
    if accents_conflict(text, value) or _STRAY_SIGN.search(text):
        return False
    value_breaks = _breaks(value, _LOST_SIGNS)
    text_breaks = _breaks(_INNER_CAPITAL.sub("-", text), _LOST_SIGNS)
    return _breaks(text, _GAP) <= value_breaks <= text_breaks


def written_like(value: str, cell: str | None) -> str:
    """Write a value for the cell that stands for it, so that nothing good in the cell is lost.

    A cell in the value's own case keeps that case. Any other gets title case, unless it is better.
    """
    if cell == value or not _is_caseless(value):
        return value
    if cell and cell.upper() == value and _ORDINARY_NAME.fullmatch(cell):
        return cell  # the commonest case needs none of the work below
    text = " ".join(normalize("NFC", tidy(_without_mojibake(cell or "", value))).split())
    is_in_same_case = text.isupper() if value.isupper() else text.islower()
    if not is_spelling_of(text, value):
        if len(text) <= _LONGEST_ACRONYM:
            is_in_same_case = False  # `LA` is in capitals in any data
        text = _mended(text, value)
    if is_in_same_case:
        return text.upper() if value.isupper() else text.lower()
    return text if _is_well_cased(text) else recase(text.lower(), "title")


def _without_mojibake(cell: str, value: str) -> str:
    """Repair a misread cell such as `CaÃ±on City`, if that makes it a spelling of the value."""
    repair = repaired(cell)
    return repair if is_spelling_of(tidy(repair), value) else cell


def _mended(misspelt: str, value: str) -> str:
    """Put the value's words in the place of those that are wrong: `O'Falon` gives `O'Fallon`."""
    pieces = _SEPARATOR.split(misspelt)  # words, with the separators between them
    words = _SEPARATOR.split(value)[::2]
    if len(pieces[::2]) == len(words):
        pieces[::2] = [
            written if _bare(written) == _bare(word) else recase(word, "title")
            for written, word in zip(pieces[::2], words, strict=True)
        ]
        if is_spelling_of("".join(pieces), value):
            return "".join(pieces)
    return value


def _is_caseless(text: str) -> bool:
    return text.isupper() or text.islower()


def _is_well_cased(text: str) -> bool:
    """Whether the text has both cases, and each word is cased as a word of a name can be."""
    if _is_caseless(text):
        return False
    if text == recase(text.lower(), "title"):
        return True
    return all(map(_is_well_cased_word, _LETTERS.findall(_INNER_CAPITAL.sub(" ", text))))


def _is_well_cased_word(word: str) -> bool:
    if word.isupper():
        return len(word) <= _LONGEST_ACRONYM
    return word.istitle() or bool(_PARTICLE.fullmatch(word))


def _bare(text: str) -> str:
    return without_accents(key(keyboard_signs(text)))


def _breaks(text: str, separator: re.Pattern[str]) -> set[int]:
    """Return after how many letters the text has a separator, not counting one at its end."""
    positions = set()
    letter_count = 0
    for piece in separator.split(_bare(text)):
        letter_count += len(_LOST_SIGNS.sub("", piece))
        positions.add(letter_count)
    return positions - {letter_count}
