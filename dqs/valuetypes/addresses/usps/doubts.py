"""Finding a reason not to change a text: it is foreign, a note, or has a word of two meanings."""

import re

from dqs.reasons import Reason, ReasonCode
from dqs.valuetypes.addresses.usps.abbreviations import DIRECTIONS, SUFFIXES
from dqs.valuetypes.addresses.usps.evidence import is_address, may_be_address, named_units
from dqs.valuetypes.addresses.usps.places import ABROAD, MOSTLY_AMERICAN, states_with_town
from dqs.valuetypes.addresses.usps.reading import Address
from dqs.valuetypes.addresses.usps.street_names import BUILDINGS, QUADRANTS
from dqs.valuetypes.addresses.usps.streets import ADDRESSEES
from dqs.valuetypes.addresses.usps.words import Part, Role, has_digit
from dqs.valuetypes.addresses.words import word_set

NOT_AN_ADDRESS = Reason(ReasonCode.NOT_A_US_ADDRESS)
MAY_BE_NO_ADDRESS = Reason(ReasonCode.MAY_NOT_BE_A_US_ADDRESS)

_NEVER_IN_AN_ADDRESS = re.compile(
    r"\S@\S+\.|://|[Ww]{3}\.|[=<>{}$?!]"  # e-mail, links, formulas, markup and remarks
    r"|[^\t\n\r -~½ªº°À-ÖØ-Þà-öø-þ]"  # the letters of other scripts, and `ß`
)
_FOREIGN_ENDING = re.compile(
    r"""\b[A-Z]\d[A-Z][ -]?\d[A-Z]\d\b                            # a Canadian postal code
    | \b[A-Z]{1,2}\d[A-Z\d]?\ \d(?!(?:ST|ND|RD|TH)\ )[A-Z]{2}\b   # a British one
    | \b(?:ACT|NSW|NT|QLD|SA|TAS|VIC|WA)\ \d{4}$                  # an Australian one
    | \b(?:AB|ALBERTA|BC|BRITISH\ COLUMBIA|MANITOBA|MB|NB|NS|ON|ONTARIO|QC|QUEBEC|SK
        |AUSTRALIA|BRAZIL|CANADA|CHINA|ENGLAND|FRANCE|GERMANY|INDIA|IRELAND|ITALY|JAPAN|MEXICO
        |NETHERLANDS|NEW\ ZEALAND|SCOTLAND|SINGAPORE|SOUTH\ AFRICA|SPAIN|UK|UNITED\ KINGDOM|WALES
      )(?:\ \d+|\ CA)?$""",
    re.VERBOSE,
)
# Words of sentences, which names seldom have.
_WORDS_OF_NOTES = word_set(
    """ACROSS ADDRESS AGO ARE ASK BAD BEEN BEHIND BLOCKS CALL CALLED CLOSED DECEASED DELIVER DOES
    DON'T DUPLICATE FORMERLY FROM GB HAS HAVE HIS HOUR HOURS IF INVALID IT LEAVE LEFT LIVE
    LIVES MEET MINUTE MINUTES MOVED MY NEAR NEXT NOT OUR PLEASE RETURNED SAME SEE SEND SHE SHIP
    TB THAT THEIR THEY THIS TO UNDELIVERABLE UNKNOWN UNTIL USE VACANT WAS WE WERE WHEN WITH
    WRONG YEARS YOU YOUR"""
)
_NAMES_WITH_SUCH_WORDS = re.compile(r"\bLIVE OAK|\bOUR LADY|\b(?:FARM|RANCH) TO MARKET")
_LONGEST_CODE = 2
_MOST_WORDS_IN_A_PLACE = 4


def has_foreign_signs(text: str) -> bool:
    """Whether the text has a character or a link that rules out its being a US address."""
    return _NEVER_IN_AN_ADDRESS.search(text) is not None


def doubt_about(address: Address) -> Reason | None:
    """Return why the address must not be changed as it was read, or None if it may be."""
    strange_parts = _strange_parts(address)
    if strange_parts and _is_abroad(address, strange_parts):
        return NOT_AN_ADDRESS
    is_note = _reads_like_a_note(address)
    if not is_address(address):
        return MAY_BE_NO_ADDRESS if may_be_address(address) and not is_note else NOT_AN_ADDRESS
    if is_note or not all(_is_harmless(part, address) for part in strange_parts):
        return MAY_BE_NO_ADDRESS
    for part in address.parts:
        if part.unclear_word:
            return unclear(part.unclear_word)
    if number := _number_in_a_list(address):
        return unclear(number)
    for street in address.streets:
        is_abbreviated = SUFFIXES.get(street.suffix, street.suffix) != street.suffix
        if is_abbreviated and not (street.has_number or street.is_sure):
            return unclear(street.suffix)  # `Lincoln Place` may be a building
    return None


def unclear(word: str) -> Reason:
    """Return the reason that a word of an address can be read in two ways."""
    return Reason(ReasonCode.AMBIGUOUS_ADDRESS, (word,))


def _number_in_a_list(address: Address) -> str | None:
    """Return the second number of `12, 14 Elm St` or `Apt 2, 3`, which its comma keeps apart."""
    # A number that opens a street or a box needs no comma: `Suite 200, 100 Main St`.
    clear_starts = {part.start for part in address.parts if not part.text.isdecimal()}
    words = address.words.texts
    for position in range(1, address.last_line.start):
        is_between_numbers = words[position - 1].isdecimal() and words[position].isdecimal()
        if is_between_numbers and position in address.words.breaks and position not in clear_starts:
            return words[position]
    return None


def _strange_parts(address: Address) -> list[Part]:
    """Return the words that are no known part, unless the last line shows that this is the US."""
    other_parts = [part for part in address.parts if part.role is Role.OTHER]
    if not other_parts:
        return []
    roles = [part.role for part in address.last_line.parts]
    if roles == [Role.TOWN]:  # after an unknown town it may be a province: `Toronto, Ontario`
        return other_parts if address.parts[-1].role is Role.OTHER else []
    if address.last_line.is_american or (Role.STATE in roles and Role.ZIP in roles):
        return []
    return other_parts


def _is_abroad(address: Address, strange_parts: list[Part]) -> bool:
    """Whether the text ends in a foreign postal code, province, country or city."""
    last_part = strange_parts[-1]
    if any(street.start > last_part.start and street.has_number for street in address.streets):
        return False
    words = address.words.texts
    if _FOREIGN_ENDING.search(" ".join(words[strange_parts[0].start :])):
        return True
    return any(_is_foreign_city(part) for part in strange_parts)


def _is_foreign_city(part: Part) -> bool:
    name = [word for word in part.text.split() if not word.isdecimal()]
    return part.start > 0 and ABROAD in states_with_town(name)


def _is_harmless(part: Part, address: Address) -> bool:
    """Whether words that are no known part can be neither a town abroad nor a sentence."""
    words = part.text.split()
    if words[0] in ADDRESSEES or words[-1] in BUILDINGS or part.text == "CORNER OF":
        return True
    if part.text in DIRECTIONS or (part.text.startswith("(") and part.text.endswith(")")):
        return True
    has_full_street = any(street.has_number and street.is_sure for street in address.streets)
    if part.start == 0:  # a firm or a person on a line of their own, or a building
        has_box = any(later.role is Role.BOX for later in address.parts)
        is_whole_name = part.end in address.words.breaks or words[-1] in SUFFIXES
        return is_whole_name and (has_full_street or has_box)
    if has_full_street and [later.role for later in address.last_line.parts] == [Role.ZIP]:
        return part is address.parts[-1]  # a hamlet, before its ZIP code
    is_before_unit = any(unit.start > part.start for unit in named_units(address))
    if is_before_unit or all(len(word) <= _LONGEST_CODE for word in words):
        return True
    return has_full_street and _looks_american(address) and _may_name_a_place_here(words)


def _looks_american(address: Address) -> bool:
    """Whether a street has a direction, or a unit is a suite, as is rare in most countries."""
    for street in address.streets:
        if street.has_leading_direction or street.text.rpartition(" ")[2] in QUADRANTS:
            return True
    return any(unit.text.startswith("STE ") for unit in named_units(address))


def _may_name_a_place_here(words: list[str]) -> bool:
    """Whether the words may name a hamlet or a building, and no town that is larger abroad."""
    states = states_with_town(words)
    if states and MOSTLY_AMERICAN not in states:
        return False
    has_long_number = any(has_digit(word) and len(word) > _LONGEST_CODE for word in words)
    return len(words) <= _MOST_WORDS_IN_A_PLACE and not has_long_number


def _reads_like_a_note(address: Address) -> bool:
    if _WORDS_OF_NOTES.isdisjoint(address.words.texts):
        return False
    text = " ".join(part.text for part in address.parts if part.role is not Role.CROSSING)
    return not _WORDS_OF_NOTES.isdisjoint(_NAMES_WITH_SUCH_WORDS.sub("", text).split())
