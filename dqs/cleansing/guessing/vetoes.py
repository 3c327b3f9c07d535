"""Finding the reasons why a guess may only be suggested, however likely it is.

The kinds of evidence choose which of these tests to apply. Throughout, `typed` is the words that
only the cell has, and `meant` is the words that only the stored value has.
"""

import re
from itertools import product
from typing import Literal, NamedTuple, get_args

from rapidfuzz.distance import OSA

from dqs.cleansing.guessing.domain_words import DomainWords, WordFamiliarity, is_english
from dqs.cleansing.guessing.parsed_text import LONGEST_CODE, ParsedText, has_digit
from dqs.errors import quoted
from dqs.similarity import EditType, name_edits

WordVetoFeature = Literal["real word", "short word", "other ending"]
WORD_VETO_FEATURES: tuple[str, ...] = get_args(WordVetoFeature)

_ROMAN_NUMERAL = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_CLOTHING_SIZE = r"x+(?:[sl]|small|large)"
_NUMERAL_OR_SIZE = re.compile(f"{_ROMAN_NUMERAL}|{_CLOTHING_SIZE}")
_RUN_OF_CAPITALS = re.compile(r"(?<![A-Z])[A-Z]{2,5}(?![A-Z])")
_LEGAL_FORMS = frozenset(
    """aps asa bhd bvba corp doo eurl gmbh inc kft kgaa llc llp lllp ltd ltda ohg oyj plc pllc pte
    pty pvt sarl sas sasu sdn snc spa sprl srl sro ulc vof zrt""".split()  # noqa: SIM905
)
# Each of these endings makes another chemical of one stem. The word list has the short names.
_CHEMICAL = re.compile(r"(\w{7,}?)(?:[aeyio](ne)|(?:id|it|at)(e)|[oay](l))")
_SHORTEST_CHEMICAL = 9
_LONGEST_ENDING = 3
_GENDERED_ENDINGS = {"a", "e"}, {"a", "i"}, {"a", "o"}
# The edits that lie between two accepted spellings of one word or name.
_VARIANT_EDITS: frozenset[EditType] = frozenset(
    ["like sound", "missing vowel", "extra vowel", "doubled", "undoubled"]
)


class WordVeto(NamedTuple):
    """Why a word may be no misspelling, as a feature for the model and a sentence for the user."""

    feature: WordVetoFeature
    sentence: str


def word_veto(typed: list[str], meant: list[str], domain_words: DomainWords) -> WordVeto | None:
    """Veto a guess if the words that differ may be something other than misspellings."""
    return (
        _real_word_veto(typed, meant, domain_words)
        or _measure_veto(meant)
        or _affix_veto(typed, meant)
        or _short_word_veto(typed, meant)
    )


def _real_word_veto(
    typed: list[str], meant: list[str], domain_words: DomainWords
) -> WordVeto | None:
    for word in typed:
        is_long_enough = len(word) >= LONGEST_CODE
        if is_long_enough and domain_words.familiarity(word, meant) is WordFamiliarity.REAL:
            sentence = f"{quoted(word)} is a real word or name, so it may be what was meant."
            return WordVeto("real word", sentence)
        if word in _LEGAL_FORMS:
            sentence = f"{quoted(word)} is a legal form, so it may be what was meant."
            return WordVeto("real word", sentence)
    return None


def _measure_veto(meant: list[str]) -> WordVeto | None:
    for word in meant:
        if has_digit(word):
            sentence = f"{quoted(word)} may be a code or a measure, where each letter counts."
            return WordVeto("short word", sentence)
    return None


def _affix_veto(typed: list[str], meant: list[str]) -> WordVeto | None:
    for word, other in product(typed, meant):
        if word[1:] == other and word[0] != other[0]:
            sentence = f"The first letter of {quoted(word)} may be a prefix, as in eSATA."
            return WordVeto("short word", sentence)
        has_same_stem = other.startswith(word[:-_LONGEST_ENDING])
        if has_same_stem and (_is_other_gender(word, other) or _is_other_chemical(word, other)):
            sentence = f"{quoted(word)} may be another form of the name {quoted(other)}."
            return WordVeto("other ending", sentence)
    return None


def _short_word_veto(typed: list[str], meant: list[str]) -> WordVeto | None:
    for word in typed + meant:
        if len(word) > LONGEST_CODE and word[0] not in "ivx":  # most words, which need no search
            continue
        is_stored_code = len(word) == LONGEST_CODE and word in meant and not is_english(word)
        if is_stored_code or len(word) < LONGEST_CODE or _NUMERAL_OR_SIZE.fullmatch(word):
            sentence = f"{quoted(word)} may be a code or an initial, where each letter counts."
            return WordVeto("short word", sentence)
    return None


def _is_other_gender(typed: str, meant: str) -> bool:
    """Recognise pairs such as Daniela and Daniel, Paolo and Paola, or Kowalski and Kowalska."""
    if len(typed) != len(meant):
        return typed == f"{meant}a" and meant[-1] not in "aeiou"
    return typed[:-1] == meant[:-1] and {typed[-1], meant[-1]} in _GENDERED_ENDINGS


def _is_other_chemical(typed: str, meant: str) -> bool:
    """Recognise pairs such as trichloroethane and -ethene, or hypochlorite and hypochloride."""
    if len(typed) < _SHORTEST_CHEMICAL:
        return False
    if typed[:-_LONGEST_ENDING] != meant[:-_LONGEST_ENDING]:
        return False
    typed_parts, meant_parts = _CHEMICAL.fullmatch(typed), _CHEMICAL.fullmatch(meant)
    if typed_parts is None or meant_parts is None:
        return False
    return typed_parts.groups() == meant_parts.groups()


def code_veto(cell: ParsedText, value: ParsedText) -> str | None:
    """Veto a change to an e-mail address, or to a part that the value writes in capitals."""
    if "@" in value.written:
        return "In an e-mail address each character counts."
    if not (value.written.istitle() or value.written.isupper()):
        for code in _RUN_OF_CAPITALS.findall(value.written):
            if code.lower() not in cell.letters:
                return f"{quoted(code)} may be a code, where each letter counts."
    return None


def are_spelling_variants(first: ParsedText, second: ParsedText) -> bool:
    """Tell whether two values may be spellings of one word, as `behavior` and `behaviour` are.

    Someone who mistypes one of them may have meant either.
    """
    if OSA.distance(first.simplified, second.simplified, score_cutoff=1) != 1:
        return False
    [edit] = name_edits(first.simplified, second.simplified, 1)
    return edit.type in _VARIANT_EDITS and edit.place == "middle"
