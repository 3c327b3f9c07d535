"""Deciding which phone number some digits and signs stand for.

The phonenumbers library knows each country's numbering plan, but it is eager: it supplies a missing
area code, plus sign or leading zero, and joins two numbers into one. So its answer is checked
against the digits that were written, and is only suggested if it assumes anything.
"""

import re
from typing import NamedTuple

import phonenumbers
from phonenumbers import PhoneMetadata, PhoneNumber, PhoneNumberFormat, ValidationResult

from dqs.reasons import ReasonCode
from dqs.valuetypes.digits import digits_of
from dqs.valuetypes.phones.groups import has_north_american_groups, is_written_as_abroad
from dqs.valuetypes.phones.parsing import NORTH_AMERICA, has_plus, parsed_number, valid_number

SHORTEST_LOCAL_NUMBER = 7  # in most countries; fewer digits are not taken for a number of their own
_LONGEST_LOCAL_NUMBER = 8
# With fewer digits, too many national numbers would also be valid behind a plus sign.
_SHORTEST_WITH_COUNTRY_CODE = 11
_MOST_DIGITS = 17
_SLASHES_AS_SEPARATORS = 3  # as in 01/23/45/67/89
_NORTH_AMERICAN_LENGTH = 10
# Plans such as Germany's allow numbers so long that two short ones would pass as one.
_SHORTEST_PAIR_OF_NUMBERS = 13
_SHORTEST_SECOND_NUMBER = 6

_DATE_OR_HOURS = re.compile(
    r"""  (19|20)\d\d ([-./]) [01]\d \2 [0-3]\d
        | [0-3]?\d ([-./]) [0-3]?\d \3 (19|20)\d\d
        | 0\d ([-./]) [0-3]\d \5 \d\d          # its zero would pass as a trunk prefix
        | 0\d\.[0-5]\d \ ?-\ ? [012]\d\.[0-5]\d""",
    re.VERBOSE,
)
_PLUS_BEFORE_AREA_CODE = re.compile(r"\+ ?\(?(?P<area_code>\d{3})\D+\d{3}\D?\d{4}")
_GAP = re.compile(r"(?<=\d)[ ./-]+")
_EXIT_CODE = re.compile(r"^(00|011)")  # what most of the world dials in place of the plus sign

_FAULT_BY_LENGTH = {
    ValidationResult.IS_POSSIBLE_LOCAL_ONLY: ReasonCode.NO_AREA_CODE,
    ValidationResult.TOO_SHORT: ReasonCode.TOO_FEW_DIGITS,
    ValidationResult.TOO_LONG: ReasonCode.TOO_MANY_DIGITS,
    ValidationResult.INVALID_LENGTH: ReasonCode.WRONG_LENGTH,
}


class Dialled(NamedTuple):
    """A valid number, or a fault. A number that comes with a fault is only a suggestion."""

    number: PhoneNumber | None = None
    fault: ReasonCode | None = None


def read_dialled(text: str, region: str | None) -> Dialled:
    """Read a text of digits and signs as it would be dialled from the region."""
    if _DATE_OR_HOURS.fullmatch(text):
        return Dialled(fault=ReasonCode.NOT_A_PHONE_NUMBER)
    if north_american := _lacks_its_one(text):
        return Dialled(north_american, ReasonCode.NO_COUNTRY_CODE)
    number = parsed_number(text, region)
    if number is None or not phonenumbers.is_valid_number(number):
        return _not_valid(text, number, region)
    significant = phonenumbers.national_significant_number(number)
    if number.country_code == NORTH_AMERICA and len(significant) < _NORTH_AMERICAN_LENGTH:
        return Dialled(fault=ReasonCode.NO_AREA_CODE)  # the library knows Canada's `310-1234`
    if _has_second_ending(text, significant) or _has_second_number(text, significant):
        return Dialled(fault=ReasonCode.SEVERAL_PHONE_NUMBERS)
    if _is_dialled_from_abroad(text, number, significant, region):
        return Dialled(number)
    return _as_national(text, number, significant)


def _lacks_its_one(text: str) -> PhoneNumber | None:
    """Return the North American number that a text such as `+646-555-1234` is grouped as.

    Its digits alone would be a number in New Zealand, whose code is 64.
    """
    groups = _PLUS_BEFORE_AREA_CODE.fullmatch(text)
    if groups is None:
        return None
    as_written = valid_number(text, None)
    if as_written and str(as_written.country_code) == groups["area_code"]:
        return None
    return valid_number(f"+{NORTH_AMERICA}{digits_of(text)}", None)


def _has_second_number(text: str, significant: str) -> bool:
    """Whether a long number ends in a group that is a number itself: `030 123456 654321`."""
    last_group = _GAP.split(text)[-1]
    return (
        len(significant) >= _SHORTEST_PAIR_OF_NUMBERS
        and len(last_group) >= _SHORTEST_SECOND_NUMBER
        and len(significant) - len(last_group) >= SHORTEST_LOCAL_NUMBER
    )


def _has_second_ending(text: str, significant: str) -> bool:
    """Whether a slash comes too late to end an area code, as in `030 1234567/68`."""
    if not 0 < text.count("/") < _SLASHES_AS_SEPARATORS:
        return False
    after_slash = digits_of(text.rpartition("/")[2])
    return len(significant) - len(after_slash) >= SHORTEST_LOCAL_NUMBER


def _is_dialled_from_abroad(
    text: str, number: PhoneNumber, significant: str, region: str | None
) -> bool:
    """Whether the text is a plus or an exit code, the country code, and then the whole number.

    The trunk prefix may stand between the last two, as in `+44 (0)20 7946 0958`.
    """
    digits = digits_of(text)
    if not has_plus(text):
        exit_code = re.match(_plan_of(region).international_prefix or "", digits)
        if exit_code is None:
            return False
        digits = digits[exit_code.end() :]
    country_code = str(number.country_code)
    if digits == country_code + significant:
        return True
    return digits.removeprefix(country_code) in _with_trunk_prefix(number, significant)


def _as_national(text: str, number: PhoneNumber, significant: str) -> Dialled:
    """Check that the text has all that is dialled within the number's country, and no more."""
    digits = digits_of(text)
    if number.country_code == NORTH_AMERICA and digits in (significant, f"1{significant}"):
        # `424-6200 123` has ten digits too, but is a local number and something else.
        is_usual = has_north_american_groups(text)
        return Dialled(number, None if is_usual else ReasonCode.UNUSUAL_GROUPS)
    has_trunk_prefix = digits in _with_trunk_prefix(number, significant)
    if has_trunk_prefix or (digits == significant and _may_omit_trunk_prefix(number, significant)):
        is_doubtful = is_written_as_abroad(text, number)
        return Dialled(number, ReasonCode.WRITTEN_AS_ABROAD if is_doubtful else None)
    if digits == f"{number.country_code}{significant}":
        return Dialled(number, ReasonCode.NO_PLUS_SIGN)
    if len(digits) > len(significant):  # such as the code of a long-distance carrier
        return Dialled(number, ReasonCode.TOO_MANY_DIGITS)
    if len(digits) <= _LONGEST_LOCAL_NUMBER:
        return Dialled(fault=ReasonCode.NO_AREA_CODE)
    return Dialled(number, ReasonCode.TOO_FEW_DIGITS)


def _with_trunk_prefix(number: PhoneNumber, significant: str) -> tuple[str, str]:
    """Return the number's digits as its country writes them, and as it dials them from afar."""
    national = phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL)
    return digits_of(national), (_home_plan(number).national_prefix or "") + significant


def _may_omit_trunk_prefix(number: PhoneNumber, significant: str) -> bool:
    """Whether it is customary to write this number without its leading 0 or 8, as in India."""
    for layout in _home_plan(number).number_format:
        beginnings = layout.leading_digits_pattern[-1:]  # the last pattern is the most exact
        begins_so = all(re.match(beginning, significant) for beginning in beginnings)
        if begins_so and re.fullmatch(layout.pattern or "", significant):
            return bool(layout.national_prefix_optional_when_formatting)
    return False


def _plan_of(region: str | None) -> PhoneMetadata:
    plan = PhoneMetadata.metadata_for_region(region or "")
    assert plan, "a number without a plus sign is parsed only in a known region"
    return plan


def _home_plan(number: PhoneNumber) -> PhoneMetadata:
    """Return the numbering plan of the main country that has the number's country code."""
    country_code = number.country_code or 0
    region = phonenumbers.region_code_for_country_code(country_code)
    plan = PhoneMetadata.metadata_for_region_or_calling_code(country_code, region)
    assert plan, "a valid number has a known country code"
    return plan


def _not_valid(text: str, number: PhoneNumber | None, region: str | None) -> Dialled:
    """Say why a text is no valid number, and suggest one if it only lacks a plus or a zero."""
    if _holds_two_numbers(text, region):
        return Dialled(fault=ReasonCode.SEVERAL_PHONE_NUMBERS)
    digits = digits_of(text)
    if not has_plus(text):
        from_abroad = _behind_a_plus(digits)
        if region is None and len(digits) >= SHORTEST_LOCAL_NUMBER:
            return Dialled(from_abroad, ReasonCode.NO_REGION)
        if from_abroad:
            return Dialled(from_abroad, ReasonCode.NO_PLUS_SIGN)
        if len(digits) > _LONGEST_LOCAL_NUMBER and (with_zero := _with_lost_zero(digits, region)):
            return Dialled(with_zero, ReasonCode.TOO_FEW_DIGITS)
    if len(digits) > _MOST_DIGITS:
        return Dialled(fault=ReasonCode.TOO_MANY_DIGITS)
    if number is None:
        return Dialled(fault=ReasonCode.NOT_A_PHONE_NUMBER)
    length = phonenumbers.is_possible_number_with_reason(number)
    return Dialled(fault=_FAULT_BY_LENGTH.get(length, ReasonCode.NOT_IN_NUMBERING_PLAN))


def _behind_a_plus(digits: str) -> PhoneNumber | None:
    """Return the number that the digits would be if they began with a country code."""
    digits = _EXIT_CODE.sub("", digits)
    return valid_number(f"+{digits}", None) if len(digits) >= _SHORTEST_WITH_COUNTRY_CODE else None


def _with_lost_zero(digits: str, region: str | None) -> PhoneNumber | None:
    """Return the number that the digits would be behind a zero that is part of it, as in Italy."""
    number = valid_number(f"0{digits}", region)
    return number if number and number.italian_leading_zero else None


def _holds_two_numbers(text: str, region: str | None) -> bool:
    """Whether the text is one number, and then another one or its last digits behind a slash."""
    if len(digits_of(text)) <= _SHORTEST_WITH_COUNTRY_CODE:
        return False
    for gap in _GAP.finditer(text):
        first, second = text[: gap.start()], text[gap.end() :]
        if len(digits_of(first)) < SHORTEST_LOCAL_NUMBER:
            continue
        is_long = len(digits_of(second)) >= SHORTEST_LOCAL_NUMBER
        is_slash = "/" in gap[0]
        if (is_long and is_slash) or ((is_long or is_slash) and valid_number(first, region)):
            return True
    return False
