"""Finding where a whole address is best cut into its street line and its last line."""

from itertools import pairwise

from dqs.valuetypes.addresses.usps.doubts import MAY_BE_NO_ADDRESS, NOT_AN_ADDRESS, doubt_about
from dqs.valuetypes.addresses.usps.reading import Address, read_address
from dqs.valuetypes.addresses.usps.words import Role, word_spans
from dqs.valuetypes.protocol import Cut

_MOST_WORDS_IN_A_TOWN = 4
_FEWEST_WORDS_IN_A_STREET = 2


def cuts_of(text: str) -> list[Cut]:
    """Return the ways to cut an address, the likeliest first."""
    address = read_address(text)
    spans = word_spans(text)
    if not spans or len(spans) != len(address.words.texts):
        return [Cut((0, len(text)) if text.strip() else None)]

    def cut_before(starts: list[int]) -> Cut:
        """Make the cut whose later pieces start at these positions."""
        edges = [*starts, len(spans)]
        opening = (spans[0][0], spans[edges[0] - 1][1]) if edges[0] else None
        pieces = tuple((spans[start][0], spans[end - 1][1]) for start, end in pairwise(edges))
        return Cut(opening, pieces, are_separate=_has_state(address))

    return [
        cut_before(starts)
        for position in _last_line_starts(address)
        for starts in _piece_starts(position, address)
    ]


def _piece_starts(position: int, address: Address) -> list[list[int]]:
    """Return the ways to cut a last line that starts here, each as the positions of its pieces.

    A town is one piece, so that `New York, NY` cannot be two states. Where no state was found, the
    last word or two may be one that is misspelled.
    """
    codes = [part.start for part in address.last_line.parts if part.role is not Role.TOWN]
    codes = [start for start in codes if start >= position]
    town_end = codes[0] if codes else len(address.words.texts)
    if position == town_end:
        return [codes]
    if _has_state(address):
        return [[position, *codes]]
    lines = [start for start in range(position + 1, town_end) if start in address.words.breaks]
    return [[position, *lines, *codes], [*range(position, town_end), *codes]]


def _last_line_starts(address: Address) -> list[int]:
    """Return the positions of the words at which the last line may start, the likeliest first.

    A text that may be foreign is best not cut at all, or its street would be changed.
    """
    if not address.parts:
        return [0]
    word_count = len(address.words.texts)
    roles = [part.role for part in address.last_line.parts]
    doubt = doubt_about(address)
    if doubt is NOT_AN_ADDRESS and not address.last_line.is_american:
        may_be_last_line = not address.streets and word_count <= _MOST_WORDS_IN_A_TOWN
        return [word_count, 0] if may_be_last_line else [word_count]
    if Role.TOWN in roles and doubt is not MAY_BE_NO_ADDRESS:
        return [_start_of_known_town(address)]
    town_start = _start_of_unknown_town(address)
    earliest = max(town_start - _MOST_WORDS_IN_A_TOWN, _end_of_sure_words(address))
    possible_starts = range(address.last_line.start, min(earliest, town_start) - 1, -1)
    may_be_abroad = doubt is MAY_BE_NO_ADDRESS and Role.ZIP not in roles
    return list(dict.fromkeys([word_count if may_be_abroad else town_start, *possible_starts]))


def _start_of_known_town(address: Address) -> int:
    """A word between a comma and a known town belongs to its name: `, Upper Nyack`."""
    town_start = address.last_line.parts[0].start
    last_part = address.parts[-1]
    breaks = address.words.breaks
    is_one_word = last_part.role is Role.OTHER and last_part.start == town_start - 1
    if is_one_word and last_part.start in breaks and town_start not in breaks:
        return last_part.start
    return town_start


def _has_state(address: Address) -> bool:
    return any(part.role is Role.STATE for part in address.last_line.parts)


def _start_of_unknown_town(address: Address) -> int:
    """Take the words after the street for its town. Before a state, only the last line of them."""
    start = address.last_line.start
    for part in reversed(address.parts):
        if part.role is not Role.OTHER:
            break
        start = part.start
        if _has_state(address):
            break
    return start


def _end_of_sure_words(address: Address) -> int:
    """Return the position before which no town can start: after a suffix, a unit or a box."""
    ends = [part.end for part in address.parts if part.role in (Role.UNIT, Role.BOX)]
    for street in address.streets:
        ends.append(street.end if street.suffix else street.start + _FEWEST_WORDS_IN_A_STREET)
    return max(ends, default=0)
