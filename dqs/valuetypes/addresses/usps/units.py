"""Reading the units of a building: `Suite 200`, `# 4`, `Second Floor`, `Rear`."""

from dqs.valuetypes.addresses.usps.abbreviations import (
    CLEAR_SUFFIXES,
    LONE_UNITS,
    NUMBERED_UNITS,
    SURE_SUFFIXES,
)
from dqs.valuetypes.addresses.usps.words import (
    SPELLED_NUMBERS,
    SPELLED_ORDINALS,
    Part,
    Role,
    Words,
    is_identifier,
    is_ordinal,
)
from dqs.valuetypes.addresses.words import word_set

NUMBER_SIGNS = frozenset(["#", "NO", "NUM", "NUMBER"])

# These are not in Publication 28, so they are recognised but stay as they are written.
_OTHER_UNITS = word_set("APTS CONDO FLAT LEVEL MAILBOX MC MS MSC PMB ROOMS STES SUITES UNITS")
_UNITS = NUMBERED_UNITS | LONE_UNITS | {unit: unit for unit in _OTHER_UNITS}
# After one of these, two letters or a spelled number are an identifier too: `Suite LL`.
_UNMISTAKABLE_UNITS = frozenset(["APT", "BLDG", "DEPT", "FL", "RM", "STE", "UNIT"])
_LONGEST_BARE_IDENTIFIER = 6  # anything longer may be a phone number or a reference
_SHORT_WORDS = word_set("AT BY IN IS NO OF ON OR TO")
_NAMED_FLOORS = frozenset(["GROUND", "LOWER", "MAIN", "TOP", "UPPER"])

# Every word of letters that a unit can start with.
UNIT_OPENERS = NUMBER_SIGNS.union(_UNITS, SPELLED_ORDINALS, _NAMED_FLOORS)


def unit_at(words: Words, position: int) -> Part | None:
    """Read the unit that starts at this position, if it has a number or a letter."""
    word = words.texts[position]
    if word in NUMBER_SIGNS:
        return _unit_after_sign(words, position)
    if word in _UNITS and (unit := _named_unit(words, position)):
        return unit
    if _UNITS.get(words.after(position)) == "FL" and _numbers_a_floor(words, position):
        return Part(Role.UNIT, position, position + 2, f"{word} FL")
    if words.after(position) == "LEVEL" and _numbers_a_floor(words, position):
        return words.as_written(Role.UNIT, position, position + 2)
    return None


def lone_unit_at(words: Words, position: int) -> Part | None:
    """Read a unit of one word, such as `Rear` or `12C`, which only its place makes a unit."""
    word = words.texts[position]
    if word in LONE_UNITS:
        following = words.after(position)
        if following and not unit_at(words, position + 1):
            return None  # `Front Desk`
        return Part(Role.UNIT, position, position + 1, LONE_UNITS[word])
    if is_identifier(word) and len(word) <= _LONGEST_BARE_IDENTIFIER:
        return Part(Role.UNIT, position, position + 1, word)
    return None


def _named_unit(words: Words, position: int) -> Part | None:
    """Read `Suite 200`. Publication 28 has no `#` where the kind of unit is named."""
    unit = _UNITS[words.texts[position]]
    has_sign = words.get(position + 1) == "#"
    identifier_position = position + 2 if has_sign else position + 1
    identifier = words.after(identifier_position - 1)
    if is_ordinal(identifier) and _UNITS.get(words.after(identifier_position)) == "FL":
        return Part(Role.UNIT, position, identifier_position + 2, f"{unit} {identifier} FL")
    if identifier in NUMBER_SIGNS and is_identifier(words.after(identifier_position)):
        identifier_position += 1
        identifier += " " + words.texts[identifier_position]
    elif not (is_identifier(identifier) or _is_word_for_identifier(identifier, unit)):
        return None
    if unit not in _UNMISTAKABLE_UNITS and words.after(identifier_position) in CLEAR_SUFFIXES:
        return None  # `Old Pier 4 Road`
    return Part(Role.UNIT, position, identifier_position + 1, f"{unit} {identifier}")


def _unit_after_sign(words: Words, position: int) -> Part | None:
    """Read `# 4`, `No 4` or `# Apt 4`."""
    sign, following = words.texts[position], words.after(position)
    if sign == "#" and following in _UNITS and (unit := _named_unit(words, position + 1)):
        return Part(Role.UNIT, position, unit.end, unit.text)
    if sign != "#" and words.after(position + 1) in CLEAR_SUFFIXES:
        return None  # `Old Number 6 Highway`
    if is_identifier(following) or (sign == "#" and following.isalpha()):
        return words.as_written(Role.UNIT, position, position + 2)
    return None


def _is_word_for_identifier(word: str, unit: str) -> bool:
    if unit not in _UNMISTAKABLE_UNITS or word in NUMBERED_UNITS or word in CLEAR_SUFFIXES:
        return False
    if len(word) == 2:
        return word not in _SHORT_WORDS
    return word in SPELLED_NUMBERS or word in LONE_UNITS


def _numbers_a_floor(words: Words, position: int) -> bool:
    """Whether this word numbers the `Floor` after it. In `Route 9 Floor 2` it does not."""
    word = words.texts[position]
    if words.after(position + 1) in SURE_SUFFIXES:
        return False  # `Lower Level Road`
    if is_ordinal(word) or word in _NAMED_FLOORS:
        return True
    return word.isdecimal() and not is_identifier(words.after(position + 1))
