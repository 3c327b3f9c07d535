"""The letter case that `--format` gives a text."""

import re
from unicodedata import normalize

from dqs.valuetypes.addresses.states import STATE_ENDING_AN_ADDRESS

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
_MICRO_SIGN = "\u00b5"
_NO_VOWEL = re.compile("[b-df-hj-np-tv-xz]+")
_SHORTENED_WORD = re.compile(
    "bldg|blvd|cr|ctr?|dr|flr?|fr|ft|hts|jr|ln|ltd?|mc|mfg|mgmt|mgr|mrs?|ms|mtn?|ng|pkg?|plz?"
    "|rd|rm|sgt|sq|sr|st|svcs?|trl|twp|vs"
)
_ACRONYM = re.compile("ceo|cpa|dds|llc|llp|md|[ns][ew]|pl?lc|po|uk|usa|y[mw]ca")
# Parts that their neighbours show to be no words, so that title case leaves them as written.
_NO_WORDS = re.compile(
    r"(?<!\S)(?:[^\s@]+@\S+|(?i:https?://|www\.)\S+)"  # an e-mail address, a URL
    r"|\b[A-Z]{1,2}&[A-Z]{1,2}\b"  # AT&T
    r"|(?<=\d )(?:[mk\u00b5]?g|[mc]l|[mck]m|oz|lbs?)\b"  # 5 ml
    r"|(?<=\w )(?:AB|AG|BV|NV|SA)$"  # SIEMENS AG
    f"|{STATE_ENDING_AN_ADDRESS}"  # ALBANY, NY
)


def recase(text: str, format: str, locale: str | None = None) -> str:
    """The text in upper, lower or title case.

    Only a text in one case is given title case. Whoever wrote `McCarthy` or `Apt 4B` meant it.
    """
    if format == "title" and not (text.isupper() or text.islower()):
        return text
    if format != "title" and text.isascii() and not locale:
        return text.upper() if format == "upper" else text.lower()
    is_turkish = (locale or "").partition("_")[0] in _TURKISH_LANGUAGES
    kept_parts = _NO_WORDS.finditer(text) if format == "title" else ()
    kept = {position for part in kept_parts for position in range(*part.span())}

    def recased(match: re.Match[str]) -> str:
        word = match[0]
        if match.start() in kept:
            return word
        has_turkish_i = is_turkish or _looks_turkish(word)
        if format == "title":
            return _composed(_title(word, has_turkish_i, is_first=match.start() == 0), word)
        return _composed((_upper if format == "upper" else _lower)(word, has_turkish_i), word)

    return _WORD.sub(recased, text)


def _looks_turkish(word: str) -> bool:
    """Turkish pairs `I` with `ı`, and `İ` with `i`."""
    return bool(_TURKISH_LETTER.search(word))


def _composed(recased: str, word: str) -> str:
    """Python takes some letters apart to recase them, such as `ΐ`."""
    return normalize("NFC", recased) if len(recased) > len(word) else recased


def _upper(word: str, is_turkish: bool) -> str:
    """The micro sign stays, since its capital would make `µg` look like `MG`."""
    word = word.replace("i", "İ") if is_turkish else word
    return _MICRO_SIGN.join(part.upper() for part in word.split(_MICRO_SIGN))


def _lower(word: str, is_turkish: bool) -> str:
    word = word.replace("I\u0307", "i")
    return (word.replace("I", "ı").replace("İ", "i") if is_turkish else word).lower()


def _title(word: str, is_turkish: bool, is_first: bool) -> str:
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
    may_be_numeral = lower in _NAMES_LIKE_NUMERALS and not is_first  # `HENRY VI`, but `XI WANG`
    if word.isupper() and (is_unspoken or may_be_numeral):
        return word
    if lower.startswith("mc") and len(lower) > 3:
        return f"Mc{lower[2:].capitalize()}"
    if re.match("ij[^aeiou]", lower):  # Dutch, whose IJ is one letter
        return f"IJ{lower[2:]}"
    return f"İ{lower[1:]}" if is_turkish and lower[0] == "i" else lower[0].title() + lower[1:]
