"""Reading post office boxes, rural routes and military posts: `PO Box 12`, `RR 4`, `PSC 802`."""

from dqs.valuetypes.addresses.usps.units import NUMBER_SIGNS
from dqs.valuetypes.addresses.usps.words import Part, Role, Words, is_identifier


def _spellings(standard: str, spellings: str) -> dict[tuple[str, ...], str]:
    return {tuple(spelling.split()): standard for spelling in spellings.split(",")}


def _kept(spellings: str) -> dict[tuple[str, ...], str]:
    return {tuple(spelling.split()): spelling.strip() for spelling in spellings.split(",")}


# A bare `Box` or `Drawer` may be a private one, so it is not made a `PO BOX`.
_STANDARD_FORMS = (
    _spellings(
        "PO BOX",
        "PO BOX, P O BOX, POST OFFICE BOX, POBOX, POB, P O B, PO BX, P O BX, P/O BOX, PO-BOX",
    )
    | _spellings("RR", "RR, R R, RURAL ROUTE, RURAL RTE, RURAL RT")
    | _kept(
        "BOX, BX, CALLER BOX, DRAWER, LBX, LOCK BOX, LOCKBOX, PO, PO DRAWER, P O DRAWER,"
        " POST OFFICE DRAWER, APARTADO, CMR, PSC, HC, HCR, HC ROUTE, HC RTE, RFD, ROUTE BOX,"
        " STAR ROUTE, HIGHWAY CONTRACT, HIGHWAY CONTRACT ROUTE, HWY CONTRACT ROUTE,"
        " HWY CONTRACT RTE"
    )
)
_MOST_WORDS = max(map(len, _STANDARD_FORMS))

# Every word that a box can start with.
BOX_OPENERS = frozenset(spelling[0] for spelling in _STANDARD_FORMS) | {"GENERAL"}


def box_at(words: Words, position: int) -> Part | None:
    """Read the box or the route that starts at this position, with its number."""
    if words.texts[position] not in BOX_OPENERS:
        return None
    if words.texts[position : position + 2] == ["GENERAL", "DELIVERY"]:
        return words.as_written(Role.BOX, position, position + 2)
    for end in range(min(position + _MOST_WORDS, len(words.texts)), position, -1):
        standard = _STANDARD_FORMS.get(tuple(words.texts[position:end]))
        if standard and (box := _with_number(words, Part(Role.BOX, position, end, standard))):
            return box
    return None


def _with_number(words: Words, box: Part) -> Part | None:
    """Add its number to the name of a box. Publication 28 has no `#` in front of that."""
    has_sign = words.get(box.end) in NUMBER_SIGNS
    number_position = box.end + 1 if has_sign else box.end
    number = words.get(number_position)
    is_two_letters = box.text == "PO BOX" and len(number) == 2
    if not (is_identifier(number) or is_two_letters):
        return None
    kept_words = [word for word in words.texts[box.end : number_position + 1] if word != "#"]
    return Part(Role.BOX, box.start, number_position + 1, " ".join([box.text, *kept_words]))
