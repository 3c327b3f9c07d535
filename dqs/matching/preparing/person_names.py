"""Taking people's names apart into given names, a surname and a generation such as `Jr`."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.arrays import Ints
from dqs.matching.preparing.words import (
    extracted,
    folded,
    matching,
    replaced,
    single_spaced,
    words_only,
)
from dqs.matching.roles import Role

_TITLES = r"^((mr|mrs|ms|miss|mx|dr|prof|rev|sir|dame|herr|frau|mme)(\.|\s|$)\s*)+"
_TITLES_BY_SEX = ("mr|herr", "mrs|ms|miss|frau|mme")
_HONOURS = r"[ ,]+(m\.?d|ph\.?d|d\.?d\.?s|d\.?v\.?m|esq|cpa)\.?$"
_GENERATION_NUMBERS = {
    **dict.fromkeys(["sr", "snr", "senior"], 1),
    **dict.fromkeys(["jr", "jnr", "junior", "ii", "2nd"], 2),
    **dict.fromkeys(["iii", "3rd"], 3),
    "iv": 4,
}
_GENERATION = rf"[ ,]+(?P<part>{'|'.join(_GENERATION_NUMBERS)})\b\.?"
_MOST_SUFFIXES = 20
_PARTICLES = "van|von|der|den|de|del|della|di|da|dos|du|la|le|mc|mac|st|ten|ter|al|el|bin"
# A Chinese or Korean name, and a Russian one that ends in a patronymic.
_SURNAME_FIRST = (
    r"^([\p{Han}\p{Hangul}]) ?([\p{Han}\p{Hangul}]{1,2})$|^(\S+) (\S+ \S+(?:ич|вна|чна))$"
)
# A Vietnamese or Korean name in Latin letters, which also has its surname first.
_ROMANISED = (
    r"^(nguyen|tran|le|pham|hoang|huynh|phan|vu|vo|dang|bui|do) ((?:van|thi) .+)$"
    r"|^(kim|lee|park|choi|jung|kang|cho|yoon) (\w{2,5}-\w{2,5})$"
)
# One Chinese character or Korean syllable is a whole name.
INITIAL = r"[^\PL\p{Han}\p{Hangul}]"
_LAST_NAME = rf"(?:^| )(?P<part>(?:(?:{_PARTICLES}) )*\S+)$"


class NameParts(NamedTuple):
    """The parts of many names. A part that a name lacks is empty, or 0."""

    given: pa.Array
    surname: pa.Array
    generation: Ints


def without_generation(texts: pa.Array) -> tuple[pa.Array, Ints]:
    """Drop the titles of folded names, and return the names and their generations apart."""
    names = replaced(replaced(texts, _TITLES, ""), _HONOURS, "")
    return replaced(names, _GENERATION, ""), _numbered(extracted(names, _GENERATION))


def sexes_by_title(texts: pa.Array) -> Ints:
    """Return 1 for each folded text that begins with `Mr`, 2 for `Mrs` or the like, and else 0."""
    is_male, is_female = (matching(texts, rf"^({titles})(\.|\s|$)") for titles in _TITLES_BY_SEX)
    is_couple = matching(texts, r"&| and ")
    return np.where(is_couple, 0, is_male + 2 * is_female)


def lone_sexes(texts: pa.Array) -> Ints:
    """Read a column that holds titles such as `Mr` and `Mrs`. Of any other, every sex is 0."""
    sexes = sexes_by_title(replaced(texts, r"^m\.$", "mr"))  # the French `M.`
    is_of_titles = len(texts) <= _MOST_SUFFIXES and {1, 2} <= set(sexes.tolist())
    return sexes if is_of_titles else np.zeros(len(texts), np.int64)


def lone_generations(texts: pa.Array) -> Ints:
    """Read a column that holds name suffixes. Of any other column, every generation is 0."""
    words = words_only(texts)
    if not pc.any(pc.equal(words, "jr")).as_py() or len(words) > _MOST_SUFFIXES:
        return np.zeros(len(words), np.int64)
    return _numbered(words)


def _numbered(words: pa.Array) -> Ints:
    positions = pc.index_in(words, pa.array(list(_GENERATION_NUMBERS))).fill_null(-1)
    return np.take(np.array([*_GENERATION_NUMBERS.values(), 0]), np.asarray(positions))


def split_full_names(texts: pa.Array) -> NameParts:
    """Split folded names that are written as `John A. Smith`, `Smith, John A.` or `Smith J`."""
    names, generations = without_generation(texts)
    names = replaced(names, r"^([^,]+), *(.+)$", r"\2 \1")
    names = replaced(names, _ROMANISED, r"\2\4 \1\3")
    names = replaced(names, _SURNAME_FIRST, r"\2\4 \1\3")
    names = replaced(names, rf"^(\S\S+)((?: {INITIAL}\.?)+)$", r"\2 \1")
    names = single_spaced(replaced(pc.replace_substring(names, ".", " "), _TITLES, ""))
    return NameParts(
        given=words_only(replaced(names, _LAST_NAME, "")),
        surname=words_only(extracted(names, _LAST_NAME)),
        generation=generations,
    )


def joined_names(given_names: pa.Array, surnames: pa.Array) -> pa.Array:
    """Make full names of given names and surnames."""
    space = pa.scalar(" ", surnames.type)
    return pc.binary_join_element_wise(folded(given_names), folded(surnames), space)


def part_of_names(full_names: pa.Array, role: Role) -> pa.Array:
    """Return the given names of full names, or their surnames with any `Jr` after them."""
    texts = folded(full_names)
    parts = split_full_names(texts)
    if role is Role.GIVEN_NAME:
        return parts.given
    space = pa.scalar(" ", texts.type)
    return pc.binary_join_element_wise(parts.surname, extracted(texts, _GENERATION), space)
