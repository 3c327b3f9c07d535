"""Whether a word could be one of some language, or is the garble that a wrong code page makes."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

Language = re.Pattern[str]  # matches what could be one of its words


def _latin(letters: str, never: str = "(?!)") -> Language:
    """A language with these letters beyond ASCII, whose words `never` hold that pattern."""
    return re.compile(f"(?!.*(?:[^a-z]{{5}}|{never}))[a-z{letters}]+", re.IGNORECASE)


def _script(letters: str, never: str = "(?!)", run: int = 3) -> Language:
    """A language in another script. Only a `run` of its letters may touch Latin ones."""
    mixed = f"[a-z]*(?:[{letters}]{{{run},}}+[a-z]*)+"
    return re.compile(f"(?!.*(?:{never}))(?:[{letters}]+|{mixed})", re.IGNORECASE)


WESTERN = (
    _latin("àâçéèêëîïôœùûü", never="œ(?![uiln])|.è$|^è.[^ervz]|è[aiou]|ç[^aou]"),  # French
    _latin("äöüßé"),  # German
    _latin("áéíñóúü", never="ñ(?![aeiouáéíóú])"),  # Spanish, Irish
    _latin("áàâãçéêíóôõúü", never="õ(?!e)|ã(?![oesz]|$)"),  # Portuguese
    _latin("àèéìòù", never="[àèìòù]."),  # Italian
    _latin("àçéèíïóòúü", never="^è|è[aeiou]"),  # Catalan
    _latin("áéèëïóöü", never="è[aiou]"),  # Dutch
    _latin("åäöéü"),  # Swedish, Finnish
    _latin("æøåéü", never="iæ"),  # Danish, Norwegian
    _latin("áðéíóúýþæöø", never="^[ðý]|þ$|iæ|[aeiou]þ[aeiuk]"),  # Icelandic, Faroese
    _latin("šž"),  # what Windows-1252 holds of other languages' names
)
CENTRAL = (
    _latin("ąćęłńóśźż", never="[ćńśź][aeiouáéíóú]"),  # Polish
    _latin("áčďéěíňóřšťúůýž", never="[lmnrs]ř|ř[jlr]"),  # Czech
    _latin("áäčďéíĺľňóôŕšťúýž", never="(?:^|[aeiou])[ĺŕ]|[ĺŕ][aeiou]"),  # Slovak
    _latin("áéíóöőúüű"),  # Hungarian
    _latin("čćđšž"),  # Croatian, Serbian, Slovene
    _latin("ăâîşţ", never="ă[eo]"),  # Romanian
    _latin("äöüß"),  # German
)
TURKISH = (_latin("çğıöşüâîû", never="^ğ"),)
BALTIC = (_latin("ąčęėįšųūž"), _latin("āčēģīķļņšūž"), _latin("äöõüšž"))
VIETNAMESE = (_latin("ăâđêôơưàáèéíóùú\u0300\u0301\u0303\u0309\u0323", never="ă[eo]|.{9}"),)
CYRILLIC = tuple(
    _script(letters, never="^[ъыь].|[аеиоуяю][ъыь]")
    for letters in ("а-яё", "а-яієїґ", "а-яёіў", "а-шђјљњћџѓѕќ")
)
GREEK = (_script("α-ωάέήίόύώϊϋΐΰ", never="(?-i:ς)."),)
HEBREW = (_script("א-ת\u05b0-\u05c3׳״", never="[ךםןףץ][א-ת]"),)
ARABIC = (_script("\u0621-\u0652پچژگکٹڈڑںھہے،؛؟", never="^[ؤئةى]"),)
THAI = (_script("\u0e01-\u0e5b", never="(?<![ก-ฮ])[\u0e31\u0e34-\u0e3a]|^[ะาำ]|ฦ"),)
JAPANESE = (
    _script("\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e", run=2),
    _script("\uff65-\uff9f", never="(?<![ｳｶ-ﾄﾊ-ﾎ])[ﾞﾟ]"),  # half-width katakana
)
CHINESE = (_script("\u3000-\u301f\u4e00-\u9fff\uff01-\uff5e", run=2),)
KOREAN = (_script("가-힣㈜", run=2),)

_BETWEEN_WORDS = re.compile(r"[’´–—…·•®™×\xa0\xad@\[\]^_`{|}~\\]")
_OPENING, _CLOSING = "‘“„«»¿¡°©€№\u200e\u200f", "‘“”«»©°€\u200e\u200f"
_SIGN = re.compile(
    r"[^\w\x80-\x9f\ue000-\uf8ff\ufffd]|[a-zA-Z]{0,2}[²³ºª]|[µ£¥½¼¾º](?:[a-zA-Z]{0,2}|[A-Z]{3})"
)

GARBLED = 4
_MOST_FOREIGN = 3  # past that, it is simply a list from many countries


def misfit(words: Collection[str], languages: Sequence[Language]) -> int:
    """How badly the words suit the one of these languages that suits them best.

    A word counts 1 if only another of the languages could have it, and GARBLED if none.
    """
    fits = []
    for word in words:
        pieces = _pieces_with_accents(word)
        well_cased = not any(map(_has_stray_capital, pieces))
        fits.append([well_cased and all(map(lang.fullmatch, pieces)) for lang in languages])
    spelt = sum(map(any, fits))
    native = max(map(sum, zip(*fits, strict=True)), default=0)
    return min(spelt - native, _MOST_FOREIGN) + GARBLED * (len(words) - spelt)


def _pieces_with_accents(word: str) -> list[str]:
    """What is left to judge once punctuation, signs and plain ASCII are set aside."""
    pieces = (piece.lstrip(_OPENING).rstrip(_CLOSING) for piece in _BETWEEN_WORDS.split(word))
    return [piece for piece in pieces if not (piece.isascii() or _SIGN.fullmatch(piece))]


def _has_stray_capital(word: str) -> bool:
    """Whether a capital follows a small letter, other than as in McCoy or STRAßE."""
    return any(
        first.islower() and first != "ß" and second.isupper() and not (first + second).isascii()
        for first, second in pairwise(word)
    )
