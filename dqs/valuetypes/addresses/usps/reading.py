"""Reading a whole address as a row of parts, and writing those in the standard form."""

from dataclasses import dataclass

from dqs.text.word_lists import word_lists
from dqs.valuetypes.addresses.usps.abbreviations import CLEAR_SUFFIXES, DIRECTIONS
from dqs.valuetypes.addresses.usps.boxes import box_at
from dqs.valuetypes.addresses.usps.last_line import LastLine, read_last_line
from dqs.valuetypes.addresses.usps.places import states_with_town
from dqs.valuetypes.addresses.usps.street_names import BUILDINGS, QUADRANTS
from dqs.valuetypes.addresses.usps.streets import ADDRESSEES, CROSSINGS, Street, street_at
from dqs.valuetypes.addresses.usps.units import lone_unit_at, unit_at
from dqs.valuetypes.addresses.usps.words import (
    Part,
    Role,
    Words,
    cut_into_words,
    is_house_number,
    is_ordinal,
)

_DELIVERY_ROLES = Role.STREET, Role.UNIT, Role.BOX
_CORNER_OF = ["CORNER", "OF"]


@dataclass(slots=True)
class Address:
    """A text that has been read as an address, whether or not it is one.

    `parts` are those before the last line, and `streets` the streets among them.
    """

    words: Words
    parts: list[Part]
    streets: list[Street]
    last_line: LastLine

    def written(self) -> str:
        """Write the address in the standard form, which has no commas."""
        return " ".join([part.text for part in self.parts + self.last_line.parts])

    def written_with_commas(self) -> str:
        """Write the address with the commas that it had between its parts, up to its state."""
        text = ""
        for part in self.parts + self.last_line.parts:
            is_clear_without = part.role in (Role.ZIP, Role.COUNTRY) or (
                part.role is Role.STATE and len(self.last_line.parts) > 1
            )
            has_comma = part.start in self.words.breaks and not is_clear_without
            if text:
                text += ", " if has_comma else " "
            text += part.text
        return text


def read_address(text: str) -> Address:
    """Give every word of a text to one part of an address."""
    words = cut_into_words(text)
    last_line = read_last_line(words)
    first_lines = Words(words.texts[: last_line.start], words.breaks)
    parts = _read_parts(first_lines)
    if len(parts) > 1:
        parts = _without_false_streets(first_lines, parts)
    if last_line.parts and parts and isinstance(parts[-1], Street):
        _settle_direction_before_town(words, parts[-1], last_line)
    streets = [part for part in parts if isinstance(part, Street)]
    return Address(words=words, parts=parts, streets=streets, last_line=last_line)


def _read_parts(words: Words) -> list[Part]:
    """Read from the start. Words that are no known part are joined, up to the next comma."""
    parts: list[Part] = []
    position = 0
    while position < len(words.texts):
        part = _part_at(words, position, parts)
        if part is None:
            start = position
            if parts and parts[-1].role is Role.OTHER and position not in words.breaks:
                start = parts.pop().start
            part = words.as_written(Role.OTHER, start, position + 1)
        parts.append(part)
        position = part.end
    return parts


def _part_at(words: Words, position: int, earlier: list[Part]) -> Part | None:
    """Read the part that starts at this position, after these earlier parts."""
    if part := box_at(words, position) or unit_at(words, position):
        return part
    word = words.texts[position]
    previous_role = earlier[-1].role if earlier else None
    is_after_delivery_point = previous_role in _DELIVERY_ROLES
    if word == "ST" and is_after_delivery_point and words.after(position).isdecimal():
        suite = f"STE {words.texts[position + 1]}"  # `St 310` is probably a slip for `Ste 310`
        return Part(Role.UNIT, position, position + 2, suite, unclear_word=word)
    if word in CROSSINGS and is_after_delivery_point and words.after(position):
        return words.as_written(Role.CROSSING, position, position + 1)
    if is_house_number(word):
        street = _numbered_street(words, position, earlier)
    else:
        street = _street_without_number(words, position, earlier)
    if street is None and (is_after_delivery_point or previous_role is Role.CROSSING):
        return lone_unit_at(words, position)
    return street


def _numbered_street(words: Words, position: int, earlier: list[Part]) -> Street | None:
    """Read a street at a number. After other words, it needs the marks of a street."""
    street = street_at(words, position)
    if street is None or position == 0:
        return street
    if position + 1 in words.breaks:
        return None
    is_first = not any(part.role is Role.STREET for part in earlier)
    return street if _has_marks(street) or (is_first and position in words.breaks) else None


def _street_without_number(words: Words, position: int, earlier: list[Part]) -> Street | None:
    """Read a street at a word. It must open a line or follow a known part, and have marks."""
    if words.texts[position : position + 2] == _CORNER_OF:
        return None
    is_amid_other_words = earlier and earlier[-1].role in (Role.OTHER, Role.STREET)
    opens_line = position in words.breaks or words.texts[:position][-2:] == _CORNER_OF
    if is_amid_other_words and not opens_line:
        return None
    street = street_at(words, position)
    if street is None:
        return None
    if words.after(street.end - 1) in BUILDINGS and not unit_at(words, street.end):
        return None  # `Church Street Station`
    is_cross_street = [part.role for part in earlier[-2:]] == [Role.STREET, Role.CROSSING]
    if is_cross_street or _has_marks(street) or _opens_intersection(words, street):
        return street
    return None


def _has_marks(street: Street) -> bool:
    return street.is_sure or street.suffix in CLEAR_SUFFIXES


def _opens_intersection(words: Words, street: Street) -> bool:
    """Whether a bare name is the first of two crossing streets: `Main & Oak Streets`."""
    if words.get(street.end) not in CROSSINGS or not words.after(street.end):
        return False
    cross_street = street_at(words, street.end + 1)
    if cross_street is None or cross_street.has_number:
        return False
    return cross_street.is_sure or is_ordinal(street.name) or is_ordinal(cross_street.name)


def _without_false_streets(words: Words, parts: list[Part]) -> list[Part]:
    """Leave as written what is rather a building or a person, beside a likelier street or a box."""
    streets = [part for part in parts if isinstance(part, Street)]
    has_sure_street = any(street.is_sure and street.has_number for street in streets)
    has_numbered_street = any(street.has_number for street in streets)
    has_box = any(part.role is Role.BOX for part in parts)
    crossing_edges = set()
    for part in parts:
        if part.role is Role.CROSSING:
            crossing_edges |= {part.start, part.end}

    def is_false(street: Street) -> bool:
        if street.start in crossing_edges or street.end in crossing_edges:
            return False
        if street.has_number:
            return has_sure_street and not street.is_sure
        if words.texts[street.start] in ADDRESSEES:  # `Attn: Mary Lane`
            return True
        if has_sure_street and street.start == 0 and _may_be_a_person(street):
            return True
        return not street.is_sure and (has_numbered_street or has_box)

    return [
        words.as_written(Role.OTHER, part.start, part.end)
        if isinstance(part, Street) and is_false(part)
        else part
        for part in parts
    ]


def _may_be_a_person(street: Street) -> bool:
    """Whether a street with no number is a name and a surname such as Lane or Street."""
    is_plain = not (street.has_leading_direction or street.has_trailing_direction)
    return is_plain and word_lists().is_name(street.name.partition(" ")[0].lower())


def _settle_direction_before_town(words: Words, street: Street, last_line: LastLine) -> None:
    """Decide whose direction stands between a street and a town that no comma separates."""
    town = last_line.parts[0]
    if town.role is not Role.TOWN or town.start in words.breaks:
        return
    first_word, *later_words = words.texts[town.start : town.end]
    position = town.start - 1
    direction = DIRECTIONS.get(words.texts[position], "")
    # Numbered streets mostly have a direction, so `13th Avenue South St Paul` is in either town.
    lacks_direction = is_ordinal(street.name) and not street.has_leading_direction
    if street.has_trailing_direction:
        # After a comma it is the town's: `Main St, North Hanover`. A quadrant stays the street's.
        if position in words.breaks and direction not in QUADRANTS:
            street.text = street.text.removesuffix(f" {direction}")
            street.end = position
            street.has_trailing_direction = False
            street.unclear_word = None
            last_line.parts[0] = words.as_written(Role.TOWN, position, town.end)
    elif first_word in DIRECTIONS and lacks_direction and states_with_town(later_words):
        street.unclear_word = first_word
