"""Telling from the groups of a number's digits that it may be another country's.

Many foreign numbers are valid in the domain's region too, by chance. Their groups give them away:
`532 234 56 78` is how Turkey writes a number, and not how the US does.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import accumulate

import phonenumbers
from phonenumbers import (
    Leniency,
    PhoneNumber,
    PhoneNumberFormat,
    PhoneNumberMatcher,
    PhoneNumberType,
)

from dqs.valuetypes.phones.parsing import valid_number

# Among all the world's plans, nearly any grouping is some small country's.
_LARGE_ECONOMIES = "AU BE BR CH CN DE ES FR GB ID IN IT JP KR MX NL PL RU SA SE TR US"

_GROUP = re.compile(r"[0-9]+")
# The area code and the last four digits stand whole. A `1` may run into the area code, as in
# `1800 356 9377`, but `1512 3456789` is a German mobile number.
_NORTH_AMERICAN_GROUPS = re.compile(
    r"\D*(?: (?:1\D+)?\d{3}\D*\d{3}\D*\d{4} | 1\d{3}\D+\d{3}\D+\d{4} | 1\d{10} )\D*", re.VERBOSE
)
_NORTH_AMERICAN_SIGNS = re.compile(r"(?:1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}")


def has_north_american_groups(text: str) -> bool:
    """Whether ten digits, perhaps after a 1, are parted only where North America parts them."""
    return _NORTH_AMERICAN_GROUPS.fullmatch(text) is not None


def is_written_as_abroad(text: str, number: PhoneNumber) -> bool:
    """Whether a text that is this national number is also another country's, and written like it.

    People group their own numbers in many ways, so unusual groups alone are no evidence.
    """
    lengths = _group_lengths(text)
    if len(lengths) == 1:
        return False
    if _NORTH_AMERICAN_SIGNS.fullmatch(text) and valid_number(text, "US"):
        return not _NORTH_AMERICAN_SIGNS.fullmatch(_national(number))
    if _has_groups_of_its_country(text, number):
        return False
    with_plus = valid_number(f"+{text}", None)
    if with_plus and len(str(with_plus.country_code)) == lengths[0]:
        return True
    for region in _regions_by_group_lengths().get(lengths, []):
        foreign = valid_number(text, region)
        if foreign is None or foreign.country_code == number.country_code:
            continue
        if _GROUP.findall(_national(foreign)) == _GROUP.findall(text):
            return True
    return False


def _has_groups_of_its_country(text: str, number: PhoneNumber) -> bool:
    """Whether the text parts the digits only where the official layout or a customary one does."""
    if _gaps(text) <= _gaps(_national(number)):
        return True
    region = phonenumbers.region_code_for_number(number)
    # The library's matcher is much slower, but knows the customary layouts: `0207 946 0958`.
    matches = PhoneNumberMatcher(" ".join(_GROUP.findall(text)), region, Leniency.STRICT_GROUPING)
    return any(match.number == number for match in matches)


@cache
def _regions_by_group_lengths() -> dict[tuple[int, ...], list[str]]:
    """Index the large economies by how they group a typical fixed number and a mobile one."""
    regions = defaultdict(list)
    for region in _LARGE_ECONOMIES.split():
        kinds = PhoneNumberType.FIXED_LINE, PhoneNumberType.MOBILE
        examples = [phonenumbers.example_number_for_type(region, kind) for kind in kinds]
        for lengths in {_group_lengths(_national(example)) for example in examples if example}:
            regions[lengths].append(region)
    return regions


def _group_lengths(text: str) -> tuple[int, ...]:
    return tuple(len(group) for group in _GROUP.findall(text))


def _gaps(text: str) -> set[int]:
    """Return where the groups start, counted from the end so that a trunk prefix moves none."""
    return set(accumulate(reversed(_group_lengths(text)[1:])))


def _national(number: PhoneNumber) -> str:
    return phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL)
