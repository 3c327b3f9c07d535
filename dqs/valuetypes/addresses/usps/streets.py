"""Reading one street: where it starts and ends, and how it is written."""

from dataclasses import dataclass

from dqs.valuetypes.addresses.usps import street_names
from dqs.valuetypes.addresses.usps.abbreviations import (
    CLEAR_SUFFIXES,
    DIRECTIONS,
    LONE_UNITS,
    SURE_SUFFIXES,
)
from dqs.valuetypes.addresses.usps.boxes import BOX_OPENERS, box_at
from dqs.valuetypes.addresses.usps.street_names import BUILDINGS, QUADRANTS, quadrant
from dqs.valuetypes.addresses.usps.units import NUMBER_SIGNS, UNIT_OPENERS, lone_unit_at, unit_at
from dqs.valuetypes.addresses.usps.words import (
    Part,
    Role,
    Words,
    has_digit,
    is_house_number,
    is_identifier,
)

CROSSINGS = frozenset(["&", "@", "/", "AND", "AT", "BETWEEN", "NEAR", "OFF"])
ADDRESSEES = frozenset(["%", "ATTENTION", "ATTN", "C/O", "DBA"])
_MAY_END_A_STREET = UNIT_OPENERS | BOX_OPENERS | CROSSINGS | ADDRESSEES


@dataclass(slots=True)
class Street(Part):
    """A street, with the marks by which it is known to be one. `suffix` is as it was written."""

    name: str = ""
    suffix: str = ""
    has_number: bool = False
    has_leading_direction: bool = False
    has_trailing_direction: bool = False
    is_route: bool = False

    @property
    def is_named_as_a_street(self) -> bool:
        """Whether its name needs no suffix, as `Route 9`, `Avenue H` and `Broadway` do not."""
        if self.is_route or self.name == "BROADWAY":
            return True
        name = self.name.split()
        return name[0] in SURE_SUFFIXES and (street_names.is_lettered(name) or name[1:2] == ["OF"])

    @property
    def is_sure(self) -> bool:
        """Whether it has a mark that the name of a building or a person hardly ever has."""
        if self.suffix in SURE_SUFFIXES or self.is_named_as_a_street:
            return True
        return self.has_number and self.has_leading_direction


def street_at(words: Words, start: int) -> Street | None:
    """Read the words from this position on as a street, with its house number if it has one."""
    name_start = _after_house_number(words, start)
    has_number = name_start > start
    name = words.texts[name_start : _limit(words, name_start, has_number)]
    if not name:
        return None
    street = Street(Role.STREET, start, name_start, "", has_number=has_number)
    written = words.texts[start:name_start]
    written += _take_leading_direction(street, name)
    written += _take_name_and_suffix(street, name[street.end - name_start :])
    written += _take_trailing_direction(street, words)
    street.text = " ".join(written)
    return street


def _after_house_number(words: Words, start: int) -> int:
    """Return the position after the house number, which is `start` itself if there is none."""
    if not is_house_number(words.texts[start]):
        return start
    return start + 2 if _ends_house_number(words, start + 1) else start + 1


def _ends_house_number(words: Words, position: int) -> bool:
    """Whether this is the second word of `12 1/2`, `100 - 102`, `W148 N9748` or `12 B North`."""
    word, following = words.after(position - 1), words.after(position)
    if not word or (word.isalpha() and len(word) > 1):
        return False
    if word == "½" or ("/" in word and is_house_number(word)):
        return following not in SURE_SUFFIXES
    if word.startswith("- ") or (word[0] in DIRECTIONS and is_house_number(word)):
        return True
    if word in DIRECTIONS or following not in DIRECTIONS or not words.after(position + 1):
        return False
    return len(word) == 1 or (word.isdecimal() and not _opens_secondary_part(words, position + 2))


def _limit(words: Words, name_start: int, has_number: bool) -> int:
    """Find the first word that cannot belong to the street whose name starts here."""
    first_word = words.get(name_start)
    if first_word in _MAY_END_A_STREET and _opens_unit_or_box(words, name_start):
        return name_start
    name_proper = name_start + 1 if first_word in DIRECTIONS else name_start
    for position in range(name_start + 1, len(words.texts)):
        word = words.texts[position]
        if position in words.breaks and position > name_proper:
            is_suffix_on_its_own_line = word in SURE_SUFFIXES and not words.after(position)
            if not is_suffix_on_its_own_line:
                return position
        if word.isalpha() and word not in _MAY_END_A_STREET:
            continue
        if position == name_proper and not word.isalpha() and word != "#":
            continue  # the `5TH` of `W 5th Floor 2`
        if _ends_street(words, position, has_number):
            return position
    return len(words.texts)


def _opens_unit_or_box(words: Words, position: int) -> bool:
    """Whether a unit or a box stands where a street's name would start."""
    if words.texts[position] in ("NO", "MAIN"):  # `100 No 5th St`, `100 Main Floor 2`
        return False
    return bool(unit_at(words, position) or box_at(words, position))


def _ends_street(words: Words, position: int, has_number: bool) -> bool:
    """Whether this word opens something else: a unit, a box, an addressee or another street."""
    word = words.texts[position]
    if word in ADDRESSEES or word.startswith("("):
        return True
    if word in CROSSINGS:  # but not in `12 Lewis and Clark Road`
        return not has_number or _follows_a_whole_street(words, position)
    if _numbers_a_route(words, position):
        return False
    if unit_at(words, position) or box_at(words, position):
        return True
    return _opens_numbered_street(words, position, has_number)


def _follows_a_whole_street(words: Words, position: int) -> bool:
    """Whether a suffix, perhaps with a direction, or a name that needs none comes before."""
    last = position - 2 if words.texts[position - 1] in DIRECTIONS else position - 1
    word, previous = words.get(last), words.get(last - 1)
    if word in CLEAR_SUFFIXES:
        return previous != "THE"  # `The Circle at North Hills Street`
    return (
        word == "BROADWAY"
        or street_names.is_route("", previous, word)
        or street_names.is_lettered([previous, word])
    )


def _numbers_a_route(words: Words, position: int) -> bool:
    """Whether this is the `5` or the `#` of `State Road # 5`. In `Dixie Hwy # 5` it is a unit's."""
    is_after_sign = words.get(position - 1) in NUMBER_SIGNS
    kind_position = position - 2 if is_after_sign else position - 1
    keeper = words.get(kind_position - 1)
    if is_house_number(keeper):
        keeper = ""
    number = words.texts[position]
    if number in NUMBER_SIGNS:
        if keeper and not street_names.is_road_keeper(keeper):
            return False
        number = words.after(position)
    return street_names.is_route(keeper, words.get(kind_position), number)


def _opens_numbered_street(words: Words, position: int, has_number: bool) -> bool:
    """Whether the name of a building runs into an address here: `1 Elm Plaza 12 Oak Road`."""
    word, following = words.texts[position], words.after(position)
    if word.isalpha() or not is_house_number(word) or not following or following in CLEAR_SUFFIXES:
        return False
    if street_names.is_lettered(words.texts[position - 1 : position + 1]):
        # The number names the street in `12 W Avenue 26`, but not after a name such as `Elm`.
        name = words.get(position - 2)
        return bool(name) and name not in DIRECTIONS and not is_house_number(name)
    return not has_number or words.texts[position - 1] in BUILDINGS


def _take_leading_direction(street: Street, name: list[str]) -> list[str]:
    """Add the direction before the name to the street, and return it abbreviated."""
    word_count, is_unclear = street_names.leading_direction(name)
    if not word_count:
        return []
    street.end += word_count
    street.has_leading_direction = True
    if is_unclear:
        street.unclear_word = name[word_count - 1]
    return ["".join([DIRECTIONS[word] for word in name[:word_count]])]


def _take_name_and_suffix(street: Street, name: list[str]) -> list[str]:
    """Add the name and the suffix to the street, and return them with the suffix abbreviated."""
    route_end = street_names.route_end(name)
    suffix = street_names.find_suffix(name, max(route_end, 1), street.has_leading_direction)
    street.is_route = route_end > 0
    if suffix is None or (street.is_route and suffix.is_unclear):
        name = name[: route_end or _name_length(name)]
        street.name = " ".join(name)
        street.end += len(name)
        return name
    street.name = " ".join(name[: suffix.position])
    street.suffix = name[suffix.position]
    street.end += suffix.position + 1
    if suffix.is_unclear:
        street.unclear_word = street.suffix
    return [street.name, street_names.standard_suffix(street.suffix)]


def _name_length(name: list[str]) -> int:
    """Count the words of a name with no suffix, without a direction or a unit at its end."""
    if name[0] == "BROADWAY":
        return 1
    shortest = 2 if street_names.is_lettered(name) else 1
    length = len(name)
    while length > shortest:
        word = name[length - 1]
        is_unit = is_identifier(word) or (word in LONE_UNITS and has_digit(name[length - 2]))
        if not (is_unit or word in DIRECTIONS):
            break
        length -= 1
    return length


def _take_trailing_direction(street: Street, words: Words) -> list[str]:
    """Add the direction after the street to it, and return it abbreviated."""
    position = street.end
    word = words.get(position)
    if word not in DIRECTIONS or (word == "NO" and unit_at(words, position)):
        return []
    joined = quadrant(word, words.after(position))
    direction = joined or DIRECTIONS[word]
    end = position + 2 if joined else position + 1
    is_last = not words.after(end - 1) or _opens_secondary_part(words, end)
    if position in words.breaks and direction not in QUADRANTS and not is_last:
        return []  # `Main St, North Hanover`
    is_spelled = len(word) > 2
    if is_spelled and not is_last and words.after(end - 1) in BUILDINGS:
        return []  # `Main St North Tower`
    is_complete = street.suffix or street.is_named_as_a_street or has_digit(street.name)
    may_end_name = not (is_complete or direction in QUADRANTS)  # `Key West`
    if is_spelled and (may_end_name or not is_last):
        street.unclear_word = word
    street.end = end
    street.has_trailing_direction = True
    return [direction]


def _opens_secondary_part(words: Words, position: int) -> bool:
    """Whether a unit, a box, a cross street or an addressee starts here, and so no town does."""
    if words.texts[position] in CROSSINGS or words.texts[position] in ADDRESSEES:
        return True
    return bool(
        unit_at(words, position) or box_at(words, position) or lone_unit_at(words, position)
    )
