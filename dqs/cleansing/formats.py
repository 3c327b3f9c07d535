"""The letter case that `--format` gives a text."""

import re
from unicodedata import normalize

# A word, or the article of `d'Artagnan` and `O'Brien`, after which a name starts afresh.
_WORD = re.compile(
    r"\b[dlo]['’](?=\w\w)|[\w\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff]+(?:['’]\w+)*",
    re.IGNORECASE,
)
_TURKISH_LETTER = re.compile("[İıĞğ]")
_TURKISH_LANGUAGES = ("tr", "az")
_ORDINAL_OR_DECADE = re.compile(r"\d+(?:st|nd|rd|th|er|re|e?me|ème|º|ª)|\d*0['’]?s")
_ROMAN_NUMERAL = re.compile("x{0,3}(?:ix|iv|v?i{0,3})")
_NAMES_LIKE_NUMERALS = ("vi", "xi")
_NO_VOWEL = re.compile("[b-df-hj-np-tv-xz]+")
_SHORTENED_WORD = re.compile(
    "bldg|blvd|cr|ctr?|dr|flr?|fr|ft|hts|jr|ln|ltd?|mfg|mgmt|mgr|mrs?|ms|mtn?|ng|pkg?|plz?|rd|rm"
    "|sgt|sq|sr|st|svcs?|trl|twp|vs"
)
_ACRONYM = re.compile("ceo|cpa|dds|llc|llp|md|[ns][ew]|pl?lc|po|uk|usa|y[mw]ca")


def recase(text: str, format: str, locale: str | None = None) -> str:
    """The text in upper, lower or title case.

    Only a text in one case is given title case. Whoever wrote `McCarthy` or `Apt 4B` meant it.
    """
    if format == "title" and not (text.isupper() or text.islower()):
        return text
    if format != "title" and text.isascii() and not locale:
        return text.upper() if format == "upper" else text.lower()
    is_turkish = (locale or "").partition("_")[0] in _TURKISH_LANGUAGES
    case = {"upper": _upper, "lower": _lower, "title": _title}[format]
    return _WORD.sub(
        lambda word: _composed(case(word[0], is_turkish or _looks_turkish(word[0])), word[0]), text
    )


def _looks_turkish(word: str) -> bool:
    """Turkish pairs `I` with `ı`, and `İ` with `i`."""
    return bool(_TURKISH_LETTER.search(word))


def _composed(recased: str, word: str) -> str:
    """Python takes some letters apart to recase them, such as `ΐ`."""
    return normalize("NFC", recased) if len(recased) > len(word) else recased


def _upper(word: str, is_turkish: bool) -> str:
    return (word.replace("i", "İ") if is_turkish else word).upper()


def _lower(word: str, is_turkish: bool) -> str:
    word = word.replace("I\u0307", "i")
    return (word.replace("I", "ı").replace("İ", "i") if is_turkish else word).lower()


def _title(word: str, is_turkish: bool) -> str:
    """Unlike `str.title`, which writes `47Th`, `Mary'S`, `Iii` and `Llc`."""
    lower = _lower(word, is_turkish)
    if _ORDINAL_OR_DECADE.fullmatch(lower):
        return lower
    if any(map(str.isdigit, word)):  # a code or a unit, and `4B` is one as much as `4mg` the other
        return word
    is_numeral = _ROMAN_NUMERAL.fullmatch(lower) and lower not in _NAMES_LIKE_NUMERALS
    if is_numeral or _ACRONYM.fullmatch(lower):
        return word.upper()
    is_unspoken = _NO_VOWEL.fullmatch(lower) and not _SHORTENED_WORD.fullmatch(lower)
    if word.isupper() and (is_unspoken or lower in _NAMES_LIKE_NUMERALS):
        return word
    if lower.startswith("mc") and len(lower) > 3:
        return f"Mc{lower[2:].capitalize()}"
    if re.match("ij[^aeiou]", lower):  # Dutch, whose IJ is one letter
        return f"IJ{lower[2:]}"
    return f"İ{lower[1:]}" if is_turkish and lower[0] == "i" else lower[0].title() + lower[1:]
