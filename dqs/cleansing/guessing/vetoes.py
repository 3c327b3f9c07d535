"""What forbids applying a guess, however likely it is. `rivals` has the vetoes of other values."""

import re
from itertools import product

from dqs.cleansing.guessing.abbreviations import is_abbreviation
from dqs.cleansing.guessing.forms import LONGEST_CODE, Form, unshared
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
# In lower case and between two words, these are no codes, as the `OR` of `Salem OR` is.
_LINK = re.compile(r"(?<=\w )(?:of|or|at|in|on|to|by|as)(?= \w)")
_LETTERS_PER_EDIT = 3  # with fewer, a word is hardly the same word
_LEAST_GAIN = 1  # how much stranger than a name its typo must be; less is chance
# The edits that part names which were once spelt by ear: Kowalczyk and Kowalczuk.
_BY_EAR = frozenset(["other vowel", "like sound"])
_TWIN_LETTERS = re.compile(r"(?<=[aeiou])([lnrst])\1(?=[aeiou])")  # Altera and Alterra
_SHORTEST_COMPOUND = 16  # so long a word is built of parts, and one letter can swap a part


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


def is_too_different(typed: list[str], meant: list[str], distance: int) -> bool:
    """A long name can hide that one of its words is another: `Yazoo Crk` for `Yazoo City`."""
    is_shortened = len(typed) == len(meant) == 1 and len(typed[0]) < len(meant[0])
    if is_shortened and is_abbreviation(typed[0], meant[0]):
        return False
    if len(typed) > len(meant) and distance > 2:
        return True  # a short word may have been added beside a slip
    return distance > max(sum(map(len, meant)) // _LETTERS_PER_EDIT, 1)


def may_be_another_name(
    cell: Form, value: Form, kinds: list[str], gain: float, language: Language
) -> bool:
    """Whether these kinds of edit, which made it `gain` stranger, could make a real name."""
    is_variant = (
        gain < _LEAST_GAIN
        or _BY_EAR.issuperset(kinds)
        or _TWIN_LETTERS.sub(r"\1", cell.text) == _TWIN_LETTERS.sub(r"\1", value.text)
    )
    return is_variant and _may_be_coined(unshared(cell.words, value.words)[1], language)


def _may_be_coined(meant: list[str], language: Language) -> bool:
    """Whether these words may have real neighbours that no word list holds."""
    if any(len(word) >= _SHORTEST_COMPOUND for word in meant):
        return True
    # The `Plumbing` of many firms is no name.
    return language.has_name(meant) and not all(map(language.is_shared_word, meant))


def without_links(typed: list[str], meant: list[str], value: Form) -> tuple[list[str], list[str]]:
    """The differing words, less a link such as `of` and the non-word that was typed for it."""
    links = [word for word in meant if len(word) == 2 and word in _LINK.findall(value.written)]
    mistyped = [word for word in typed if len(word) == 2 and not is_english(word)]
    if not links or len(mistyped) > len(links):
        return typed, meant
    return unshared(typed, mistyped)[0], unshared(meant, links)[0]
