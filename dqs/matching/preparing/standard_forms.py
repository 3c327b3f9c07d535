"""Writing cells in one standard form for each role, so that equal values are equal texts.

Each function takes folded texts. Unlike cleansing, it may lose detail and never refuses a cell,
since its results are only compared and are never shown.
"""

import re

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import OSA

from dqs.matching.preparing.words import (
    blanked,
    replaced,
    respelt,
    single_spaced,
    without_spaces,
    words_only,
)
from dqs.text.word_lists import word_lists
from dqs.valuetypes.addresses.usps.abbreviations import DIRECTIONS, SUFFIXES

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_ADDRESS_WORDS = {
    **{word.lower(): short.lower() for word, short in (SUFFIXES | DIRECTIONS).items()},
    **{word: str(number) for number, word in enumerate(_ORDINALS.split(), 1)},
    **dict.fromkeys(["apt", "apartment", "flat", "unit", "ste", "suite", "rm", "room"], "unit"),
    "saint": "st",
    "strasse": "st",
    "floor": "fl",
    "no": "",
}
_NO_ADDRESS = "^(homeless|no fixed (abode|address)|nfa|transient|general delivery)$"
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th)")

LEGAL_FORMS = """inc incorporated corp corporation co company cos ltd limited llc llp lp plc pty
    pvt pte gmbh mbh ag kg kgaa ug ev bv nv vof sa sas sarl srl spa sl ab oy oyj aps asa kk ltda"""
_LEGAL_ENDING = rf"( ({'|'.join(LEGAL_FORMS.split())}))+$"
_LONG_LEGAL_FORMS = ("company", "corporation", "incorporated", "limited")
_ORGANISATION_WORDS = {
    **dict.fromkeys(["the", "and", "of", "at", "for"], ""),
    "assn": "association",
    "assoc": "association",
    "bros": "brothers",
    "centre": "center",
    "ctr": "center",
    "corporation": "corp",
    "dept": "department",
    "ft": "fort",
    "grp": "group",
    "hosp": "hospital",
    "inst": "institute",
    "intl": "international",
    "labs": "lab",
    "laboratories": "lab",
    "laboratory": "lab",
    "mfg": "manufacturing",
    "mgmt": "management",
    "mt": "mount",
    "natl": "national",
    "saint": "st",
    "svc": "services",
    "svcs": "services",
    "univ": "university",
}
_DIGIT_RUNS = "|".join(f"{digit}{{5,}}" for digit in range(10))
_MADE_UP_NUMBER = rf"^(0+|{_DIGIT_RUNS}|0?1234567(89?0?)?|9876543210?)$"
_MADE_UP_EMAIL = r"^(no|none|na|n/a|no[-_.]?(e?mail|reply)|unknown|test|null|x+)@"
# A national number has at most about this many digits. What comes before them is a prefix.
_PHONE_DIGITS = 10


def address_form(texts: pa.Array) -> pa.Array:
    """Write `12 North Main Street, #4` as `12 n main st unit 4`."""
    words = words_only(pc.replace_substring(_without_dots_in_initials(texts), "#", " unit "))
    words = blanked(words, _NO_ADDRESS)
    return replaced(respelt(words, _address_word), r"\bunit unit\b", "unit")


def _address_word(word: str) -> str:
    if ordinal := _ORDINAL.fullmatch(word):
        return ordinal[1]
    return _ADDRESS_WORDS.get(word, word)


def organisation_form(texts: pa.Array) -> pa.Array:
    """Write `The Acme Mfg. Co., Inc.` as `acme manufacturing`."""
    words = words_only(_without_dots_in_initials(texts))
    telling = respelt(words, _organisation_word)
    return replaced(telling, _LEGAL_ENDING, "")


def _organisation_word(word: str) -> str:
    """Write a word in its standard form. A mistyped `Corporation` is still a legal form."""
    if word.startswith(("co", "in", "li")):
        for legal_form in _LONG_LEGAL_FORMS:
            if OSA.distance(word, legal_form) == 1 and not word_lists().is_english(word):
                return _ORGANISATION_WORDS.get(legal_form, legal_form)
    return _ORGANISATION_WORDS.get(word, word)


def _without_dots_in_initials(texts: pa.Array) -> pa.Array:
    """Write `n.v.` as `nv`, so that it stays one word."""
    return replaced(texts, r"\b([a-z])\.([a-z])\b(?:\.([a-z])\b)?(?:\.([a-z])\b)?", r"\1\2\3\4")


def phone_form(texts: pa.Array) -> pa.Array:
    """Keep the digits of a number, without its extension and its country or trunk prefix."""
    number = replaced(texts, r"(\d)\W*(x|ext)\D*\d{1,6}$|\.0$|\(0\)", r"\1")
    digits = replaced(number, r"\D+", "")
    national = pc.utf8_slice_codeunits(digits, -_PHONE_DIGITS)
    return pc.utf8_ltrim(blanked(national, _MADE_UP_NUMBER), "0")


def email_form(texts: pa.Array) -> pa.Array:
    """Drop the spaces and the `+tag` of an e-mail address."""
    bare = replaced(without_spaces(texts), r"^mailto:|\+[^@]*(@)", r"\1")
    return blanked(bare, _MADE_UP_EMAIL)


def identifier_form(texts: pa.Array) -> pa.Array:
    """Keep a code's letters and digits, without the leading zeros that spreadsheets drop."""
    code = without_spaces(words_only(replaced(texts, r"^(\d+)\.0$", r"\1")))
    return pc.utf8_ltrim(blanked(code, _MADE_UP_NUMBER), "0")


def postal_code_form(texts: pa.Array) -> pa.Array:
    """Write a postal code as an identifier, without the last four digits of a ZIP+4."""
    code = replaced(texts, r"^(\d{5})[- ]?\d{4}$|^(\d+)\.0$", r"\1\2")
    return pc.utf8_ltrim(without_spaces(words_only(code)), "0")


def category_form(texts: pa.Array) -> pa.Array:
    """Drop the periods of abbreviations. Other signs stay, since `A+` is not `A-`."""
    words = single_spaced(replaced(texts, r"(\pL)\.|^(\d+)\.0+$", r"\1\2"))
    words = replaced(words, r"^(apt|unit|suite|flat|#) ?(\w?\d)", r"\2")
    return replaced(words, r"^(?:(s)ain|(f)or|(m)oun)t ", r"\1\2\3t ")  # St Louis, Ft Worth
