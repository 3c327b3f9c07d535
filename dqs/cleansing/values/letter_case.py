"""Putting a text into the upper, lower or title case that its domain's format asks for."""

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
# Parts of a text that are not ordinary words, and that title case leaves alone.
_KEPT_AS_WRITTEN = re.compile(
    r"(?<!\S)(?:[^\s@]+@\S+|(?i:https?://|www\.)\S+)"  # an e-mail address, a URL
    r"|\b[A-Z]{1,2}&[A-Z]{1,2}\b"  # AT&T
    r"|(?<=\d )(?:[mk\u00b5]?g|[mc]l|[mck]m|oz|lbs?)\b"  # 5 ml
    r"|(?<=\w )(?:AB|AG|BV|NV|SA)$"  # SIEMENS AG
    f"|{STATE_ENDING_AN_ADDRESS}"  # ALBANY, NY
)


def recase(text: str, case: str, locale: str | None = None) -> str:
    """Return the text in the `case` upper, lower or title.

    Only a text in one case is given title case. Whoever wrote `McCarthy` or `Apt 4B` meant it.
    """
    if case == "title" and not (text.isupper() or text.islower()):
        return text
    if case != "title" and text.isascii() and not locale:
        return text.upper() if case == "upper" else text.lower()
    is_turkish = (locale or "").partition("_")[0] in _TURKISH_LANGUAGES
    kept_positions: set[int] = set()
    if case == "title":
        for part in _KEPT_AS_WRITTEN.finditer(text):
            kept_positions.update(range(part.start(), part.end()))

    def recased(match: re.Match[str]) -> str:
        word = match[0]
        if match.start() in kept_positions:
            return word
        has_turkish_i = is_turkish or _looks_turkish(word)
        if case == "title":
            return _composed(_title(word, has_turkish_i, is_first=match.start() == 0), word)
        if case == "upper":
            return _composed(_upper(word, has_turkish_i), word)
        return _composed(_lower(word, has_turkish_i), word)

    return _WORD.sub(recased, text)


def _looks_turkish(word: str) -> bool:
    """Whether the word has a Turkish letter. Turkish pairs `I` with `ı`, and `İ` with `i`."""
    return bool(_TURKISH_LETTER.search(word))


def _composed(recased: str, word: str) -> str:
    """Put together again the letters that Python takes apart to recase them, such as `ΐ`."""
    return normalize("NFC", recased) if len(recased) > len(word) else recased


def _upper(word: str, is_turkish: bool) -> str:
    """Write a word in capitals, but for the micro sign: its capital makes `µg` look like `MG`."""
    word = word.replace("i", "İ") if is_turkish else word
    return _MICRO_SIGN.join(part.upper() for part in word.split(_MICRO_SIGN))


def _lower(word: str, is_turkish: bool) -> str:
    word = word.replace("I\u0307", "i")
    return (word.replace("I", "ı").replace("İ", "i") if is_turkish else word).lower()


def _title(word: str, is_turkish: bool, is_first: bool) -> str:
    """Write a word in title case. `str.title` would give `47Th`, `Mary'S`, `Iii` and `Llc`."""
    lower = _lower(word, is_turkish)
    if _ORDINAL_OR_DECADE.fullmatch(lower):
        return lower
    if any(map(str.isdigit, word)):  # a code such as `4B`, or an amount such as `4mg`
        return word
    is_numeral = _ROMAN_NUMERAL.fullmatch(lower) and lower not in _NAMES_LIKE_NUMERALS
    if is_numeral or _ACRONYM.fullmatch(lower):
        return word.upper()
    is_initialism = _NO_VOWEL.fullmatch(lower) and not _SHORTENED_WORD.fullmatch(lower)
    may_be_numeral = lower in _NAMES_LIKE_NUMERALS and not is_first  # `HENRY VI`, but `XI WANG`
    if word.isupper() and (is_initialism or may_be_numeral):
        return word
    if re.match("mc..", lower):  # McCarthy
        return f"Mc{lower[2:].capitalize()}"
    if re.match("ij[^aeiou]", lower):  # Dutch, whose IJ is one letter
        return f"IJ{lower[2:]}"
    return f"İ{lower[1:]}" if is_turkish and lower[0] == "i" else lower[0].title() + lower[1:]
