"""Deciding whether the parts that were read are enough to show that a text is an address."""

import re

from dqs.text.word_lists import word_lists
from dqs.valuetypes.addresses.namesakes import is_namesake
from dqs.valuetypes.addresses.usps.abbreviations import SUFFIXES
from dqs.valuetypes.addresses.usps.reading import Address
from dqs.valuetypes.addresses.usps.street_names import BUILDINGS, LEADING_KINDS
from dqs.valuetypes.addresses.usps.streets import Street
from dqs.valuetypes.addresses.usps.words import Part, Role, is_ordinal
from dqs.valuetypes.addresses.words import word_set

# Words that the names of streets often have.
_WORDS_OF_STREET_NAMES = word_set(
    "EL FARM FARMS LA LAS LITTLE LOS OAK OAKS OLD POINTE SAN SANTA WOODS"
).union(SUFFIXES, LEADING_KINDS, BUILDINGS)
# Kinds of street and of premises that are never abbreviated, but mark a name as an address's.
_OTHER_ENDINGS = BUILDINGS | word_set(
    "BOARDWALK CHASE CLOSE CONCOURSE CUTOFF ESPLANADE GRADE OVERLOOK PROMENADE STRIP WHARF WYND"
)
# Everyday words that name streets all over the country, and so need no suffix: `100 Main`.
_COMMON_NAMES = word_set(
    """ASH BIRCH BOWERY BROAD CANAL CEDAR CENTRAL CHERRY CHESTNUT COLLEGE COMMERCE DIVISION ELM
    FOREST FRONT GRAND GROVE HICKORY HIGH HIGHLAND HILL LAKE LAUREL LOCUST MAGNOLIA MAIN MAPLE MILL
    OAK PEARL PINE POPLAR PROSPECT RIDGE RIVER SPRING SPRUCE STATE SUNSET SYCAMORE UNION UNIVERSITY
    VINE WALNUT WATER WESTERN WILLOW"""
)
# `2 key chains` is a count and `2019 Ford Focus` a year, but `1755 Lake Cook` is neither.
_TOO_LARGE_FOR_A_COUNT = re.compile(r"\d{3}.*")
YEAR = re.compile(r"(?:19|20)\d\d")
# In France too a house number comes first, and then one of these.
_FRENCH_KINDS = word_set("ALLEE AV AVENUE BD BOULEVARD CHEMIN COURS IMPASSE PLACE QUAI RUE")
_MOST_WORDS_IN_A_BARE_NAME = 3


def is_address(address: Address) -> bool:
    """Whether the text has a street, a box, a unit or a town that can hardly be anything else."""
    for street in address.streets:
        if street.has_number and _is_numbered_street(street, address):
            return True
    roles = {part.role for part in address.parts + address.last_line.parts}
    if Role.BOX in roles:
        return True
    has_state = address.last_line.is_american and Role.STATE in roles
    if has_state and (Role.ZIP in roles or Role.STREET in roles):
        return True
    if Role.CROSSING in roles and _is_intersection(address.streets):
        return True
    if named_units(address):  # the second line of an address, perhaps with its building
        return roles == {Role.UNIT} or _last_word(address.parts[0].text) in BUILDINGS
    return any(_is_street_without_number(street, address) for street in address.streets)


def may_be_address(address: Address) -> bool:
    """Whether a text that is not surely an address has at least something like a street."""
    for street in address.streets:
        if street.has_number:
            return True
        is_in_longer_name = address.words.after(street.end - 1) and len(address.streets) == 1
        name, suffix = street.name.lower().split(), street.suffix.lower()
        if not (is_in_longer_name or is_namesake(name, suffix)):
            return True
    return False


def named_units(address: Address) -> list[Part]:
    """Return the units that are more than a bare number or word."""
    units = [part for part in address.parts if part.role is Role.UNIT]
    return [unit for unit in units if " " in unit.text and not unit.text.startswith("NO ")]


def _is_numbered_street(street: Street, address: Address) -> bool:
    """Whether a number and the words after it are a street, unlike `3 kids`."""
    if street.suffix:
        return not _ends_in_article(street)
    if street.is_sure or is_ordinal(street.name) or _last_word(street.name) in _OTHER_ENDINGS:
        return True
    if street.has_trailing_direction and not street.unclear_word:
        return True
    if street.name in _COMMON_NAMES or address.last_line.is_american or named_units(address):
        return True
    return _is_bare_name(street.name.split(), address.words.texts[street.start])


def _is_bare_name(name: list[str], house_number: str) -> bool:
    """Whether a few words with no suffix name a street. It takes two signs, or only names."""
    if len(name) > _MOST_WORDS_IN_A_BARE_NAME or name[0] in _FRENCH_KINDS:
        return False
    proper_names = [word for word in name if _is_proper_name(word)]
    signs = [
        _TOO_LARGE_FOR_A_COUNT.fullmatch(house_number) and not YEAR.fullmatch(house_number),
        not _WORDS_OF_STREET_NAMES.isdisjoint(name),
        any(len(word) > 1 for word in proper_names),
    ]
    return proper_names == name or len([sign for sign in signs if sign]) >= 2


def _is_street_without_number(street: Street, address: Address) -> bool:
    """Whether words such as `Elm Street` are a street, unlike `hard drive`."""
    if street.has_number or not street.is_sure or _ends_in_article(street):
        return False
    if street.is_route or address.last_line.parts:
        return True
    if len(address.parts) > 1:
        return False
    if SUFFIXES.get(street.suffix) == "DR":
        return street.has_leading_direction or any(map(_is_proper_name, street.name.split()))
    return True


def _is_intersection(streets: list[Street]) -> bool:
    """Whether crossing names are streets, as in `18th and Lincoln` but not `first and last`."""
    if any(street.is_sure for street in streets):
        return True
    names = [street.name for street in streets]
    return len(names) > 1 and all(is_ordinal(name) or _is_proper_name(name) for name in names)


def _ends_in_article(street: Street) -> bool:
    """Whether the suffix is an everyday noun, as in `down the road`."""
    return street.name.endswith(" THE")


def _is_proper_name(word: str) -> bool:
    """Whether the word is an initial, or names a person or a place and is no everyday word."""
    lists = word_lists()
    word = word.lower()
    if len(word) == 1:
        return word.isalpha()
    return word not in lists.ordinary and (word in lists.proper or lists.is_name(word))


def _last_word(text: str) -> str:
    return text.rpartition(" ")[2]
