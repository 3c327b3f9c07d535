"""Saying what is wrong with an identifier: its length, its characters or its check digit.

The python-stdnum library reports the first test that fails, which is not always the telling one.
It calls an IBAN with a digit missing a wrong checksum, and a short EIN a wrong format.
"""

import re
from types import ModuleType

from stdnum import numdb
from stdnum.exceptions import InvalidChecksum, InvalidComponent, InvalidLength

from dqs.reasons import ReasonCode
from dqs.valuetypes.digits import digits_of
from dqs.valuetypes.identifiers.schemes import HAVE_SEVERAL_FORMS

# The library raises a `ValueError` of its own, but on odd texts some schemes fail in other ways.
LIBRARY_ERRORS = (ValueError, LookupError)

_FAULT_BY_ERROR: dict[type[Exception], ReasonCode] = {
    InvalidLength: ReasonCode.WRONG_LENGTH,
    InvalidChecksum: ReasonCode.WRONG_CHECK_DIGIT,
    InvalidComponent: ReasonCode.UNKNOWN_PART,
}
_BEGIN_WITH_A_COUNTRY = ("stdnum.iban", "stdnum.vatin", "stdnum.eu.vat")
_FOREIGN_SIGN = re.compile(r"[^\w ./:,()+*&-]")
_IBAN = re.compile(r"[A-Z]{2}[0-9]{2}[A-Z0-9]*")
_BEFORE_ACCOUNT = 4  # an IBAN's country and check digits
_MOST_DIGITS_OFF = 8


def characters_of(text: str) -> str:
    """Return a text's letters and digits, without the signs and spaces between them."""
    return "".join(filter(str.isalnum, text))


def fault_of(text: str, scheme: ModuleType) -> ReasonCode:
    """Name the fault of a text that the scheme refuses."""
    characters = characters_of(text).upper()
    if _FOREIGN_SIGN.search(text) or not characters:
        return ReasonCode.WRONG_CHARACTERS
    if scheme.__name__ in _BEGIN_WITH_A_COUNTRY and characters[0].isdigit():
        return ReasonCode.NO_COUNTRY_CODE
    if scheme.__name__.endswith(".iban") and (fault := _fault_in_shape_of_iban(characters)):
        return fault
    fault = _reported_fault(text, scheme)
    if fault is ReasonCode.WRONG_CHECK_DIGIT and _was_padded(text, scheme):
        return ReasonCode.WRONG_LENGTH
    if fault:
        return fault
    if _has_shape_at_another_length(characters, scheme):
        return ReasonCode.WRONG_LENGTH
    return ReasonCode.WRONG_CHARACTERS


def _reported_fault(text: str, scheme: ModuleType) -> ReasonCode | None:
    """Return the fault that the library reports, if it says more than that the format is wrong."""
    try:
        scheme.validate(text)
    except LIBRARY_ERRORS as error:
        return _FAULT_BY_ERROR.get(type(error))
    return None


def _was_padded(text: str, scheme: ModuleType) -> bool:
    """Whether the text is too short, and the library checked it with zeros put in front."""
    if scheme.__name__ in HAVE_SEVERAL_FORMS or not hasattr(scheme, "compact"):
        return False
    return len(digits_of(scheme.compact(text))) > len(digits_of(text))


def _has_shape_at_another_length(characters: str, scheme: ModuleType) -> bool:
    """Whether the scheme would take the text's shape with more digits at its end, or fewer."""
    if _has_shape(characters, scheme):
        return False
    for count in range(1, _MOST_DIGITS_OFF + 1):
        if _has_shape(characters + "1" * count, scheme):
            return True
        if characters[-count:].isdigit() and _has_shape(characters[:-count], scheme):
            return True
    return False


def _has_shape(text: str, scheme: ModuleType) -> bool:
    """Whether the text is valid, or fails only by its check digit or by an unknown part."""
    try:
        scheme.validate(text)
    except LIBRARY_ERRORS as error:
        return isinstance(error, InvalidChecksum | InvalidComponent)
    return True


def _fault_in_shape_of_iban(characters: str) -> ReasonCode | None:
    """Check an IBAN against its country's layout, such as `4!a6!n8!n` for 4 + 6 + 8 characters."""
    if not _IBAN.fullmatch(characters):
        return ReasonCode.WRONG_CHARACTERS
    _, country = numdb.get("iban").info(characters)[0]
    if "bban" not in country:
        return ReasonCode.UNKNOWN_PART
    length = _BEFORE_ACCOUNT + sum(map(int, re.findall("[0-9]+", country["bban"])))
    return None if len(characters) == length else ReasonCode.WRONG_LENGTH
