"""An account of how a stored value could have become a cell, and what forbids applying it."""

import re
from itertools import product
from typing import NamedTuple

from dqs.cleansing.guessing.forms import LONGEST_CODE, Form
from dqs.cleansing.guessing.language import Language, Standing, is_english
from dqs.errors import quoted

_ROMAN = re.compile(r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})")
_SIZE = re.compile(r"x+(?:[sl]|small|large)")
_CAPITALS = re.compile(r"(?<![A-Z])[A-Z]{2,5}(?![A-Z])")
_LEGAL_FORMS = frozenset(
    """aps asa bhd bvba corp doo eurl gmbh inc kft kgaa llc llp lllp ltd ltda ohg oyj plc pllc pte
    pty pvt sarl sas sasu sdn snc spa sprl srl sro ulc vof zrt""".split()  # noqa: SIM905
)
# Each of these makes another chemical of the same stem. The word list has the short names.
_CHEMICAL = re.compile(r"(\w{7,}?)(?:[aeyio](ne)|(?:id|it|at)(e)|[oay](l))")


class Evidence(NamedTuple):
    """`features` are what the model weighs. A `veto` says why it may only be suggested."""

    features: dict[str, float]
    summary: str
    veto: str | None


class Account(NamedTuple):
    """The evidence for the value at a position. Only a spelling account has a distance."""

    position: int
    value: Form
    features: dict[str, float]
    summary: str
    veto: str | None
    distance: int | None = None


def word_veto(typed: list[str], meant: list[str], language: Language) -> tuple[str, str] | None:
    """The feature and the reason, if the words that differ are not plainly misspellings."""
    for word in typed:
        if len(word) >= LONGEST_CODE and language.standing(word, meant) is Standing.REAL:
            return (
                "real word",
                f"{quoted(word)} is a real word or name, so it may be what was meant.",
            )
        if word in _LEGAL_FORMS:
            return "real word", f"{quoted(word)} is a legal form, so it may be what was meant."
    for word in meant:
        if any(map(str.isdigit, word)):
            return (
                "short word",
                f"{quoted(word)} may be a code or a measure, where each letter counts.",
            )
    for word, other in product(typed, meant):
        if word[1:] == other and word[0] != other[0]:
            return "short word", f"The first letter of {quoted(word)} may be a prefix, as in eSATA."
        if _is_other_ending(word, other) or _is_other_chemical(word, other):
            return (
                "other ending",
                f"{quoted(word)} may be another form of the name {quoted(other)}.",
            )
    for word in typed + meant:
        short = len(word) < LONGEST_CODE or _ROMAN.fullmatch(word) or _SIZE.fullmatch(word)
        if short or (word in meant and len(word) == LONGEST_CODE and not is_english(word)):
            return (
                "short word",
                f"{quoted(word)} may be a code or an initial, where each letter counts.",
            )
    return None


def code_veto(cell: Form, stored: str) -> str | None:
    """What the stored value's own spelling shows to be a code, if the cell lacks it."""
    if "@" in stored:
        return "In an e-mail address each character counts."
    if not stored.isupper():
        for code in _CAPITALS.findall(stored):
            if code.lower() not in "".join(cell.words):
                return f"{quoted(code)} may be a code, where each letter counts."
    return None


def _is_other_ending(word: str, other: str) -> bool:
    """Daniel and Daniela, Simone and Simona, Paolo and Paola, Kowalski and Kowalska."""
    short, long = sorted((word, other), key=len)
    if len(short) < len(long):
        return long == word == f"{short}a" and short[-1] not in "aeiou"
    return word[:-1] == other[:-1] and "".join(sorted(word[-1] + other[-1])) in ("ae", "ai", "ao")


def _is_other_chemical(word: str, other: str) -> bool:
    """Trichloroethane and trichloroethene, hypochlorite and hypochloride."""
    if word[:-3] != other[:-3]:
        return False
    first, second = _CHEMICAL.fullmatch(word), _CHEMICAL.fullmatch(other)
    return bool(first and second and first.groups() == second.groups())
