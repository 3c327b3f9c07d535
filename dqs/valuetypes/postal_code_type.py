"""The type `postal-code`, for the ZIP codes of the US and the postal codes of Canada.

It checks a code's shape. Whether the post office has given out that code is not known here.
"""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from dqs.errors import InputError
from dqs.messages import Message, Option
from dqs.reasons import Reason, ReasonCode
from dqs.text.tidying import keyboard_signs, tidy
from dqs.valuetypes.digits import without_empty_fraction
from dqs.valuetypes.kinds import TEXTS
from dqs.valuetypes.option_checks import check_format, check_no_locale, check_region
from dqs.valuetypes.protocol import Reading, TypeOptions

if TYPE_CHECKING:
    import pyarrow as pa

_NOT_A_POSTAL_CODE = Reason(ReasonCode.NOT_A_POSTAL_CODE)
_TOO_FEW_DIGITS = Reason(ReasonCode.TOO_FEW_DIGITS)

_ZIP = re.compile(r"(?P<zip>[0-9]{3,5}?)(?: ?-? ?(?P<plus_four>[0-9]{4}))?")
_ZIP_LENGTH = 5
_LOWEST_ZIP = "00501"
_NO_ZIP = "00000"

# Canada Post uses no D, F, I, O, Q or U, and starts no code with W or Z.
_CANADIAN = "[ABCEGHJ-NPRSTVXY][0-9][ABCEGHJ-NPRSTV-Z] [0-9][ABCEGHJ-NPRSTV-Z][0-9]"
_TWO_HALVES = re.compile(r"([A-Za-z0-9]{3}) ?-? ?([A-Za-z0-9]{3})")
_LETTERS_AS_DIGITS = str.maketrans("OI", "01")


def _read_zip(text: str) -> Reading:
    """Read a ZIP code. One that has lost its leading zeros is suggested with them."""
    parts = _ZIP.fullmatch(without_empty_fraction(text))
    if parts is None or parts["zip"] == _NO_ZIP:
        return Reading(fault=_NOT_A_POSTAL_CODE)
    five_digits = parts["zip"].zfill(_ZIP_LENGTH)
    code = f"{five_digits}-{parts['plus_four']}" if parts["plus_four"] else five_digits
    if five_digits == parts["zip"]:
        return Reading(code)
    # What still begins with a zero did not lose its zeros, but some other digit.
    may_have_lost_zeros = not text.startswith("0") and five_digits >= _LOWEST_ZIP
    return Reading(fault=_TOO_FEW_DIGITS, suggestion=code if may_have_lost_zeros else None)


def _read_canadian(text: str) -> Reading:
    """Read a Canadian code. One with the letter O or I for a digit is suggested with the digit."""
    halves = _TWO_HALVES.fullmatch(text)
    if halves is None:
        return Reading(fault=_NOT_A_POSTAL_CODE)
    code = " ".join(halves.groups()).upper()
    if re.fullmatch(_CANADIAN, code):
        return Reading(code)
    with_digits = code.translate(_LETTERS_AS_DIGITS)
    suggestion = with_digits if re.fullmatch(_CANADIAN, with_digits) else None
    return Reading(fault=_NOT_A_POSTAL_CODE, suggestion=suggestion)


class _PostalSystem(NamedTuple):
    """How a country's codes are read, and a pattern for codes that need no change."""

    read: Callable[[str], Reading]
    standard_form: str


_SYSTEM_BY_REGION = {
    "US": _PostalSystem(_read_zip, "([1-9][0-9]|0[1-9])[0-9]{3}(-[0-9]{4})?"),
    "CA": _PostalSystem(_read_canadian, _CANADIAN),
}


class PostalCodeType:
    """A postal code of the domain's region, written as `60606-6306` or `K1A 0B1`."""

    kind = TEXTS
    is_free_text = False

    def __init__(self, options: TypeOptions) -> None:
        self._options = options
        self._region = options.region or ""

    def check_options(self, *, are_new: bool) -> None:
        """Refuse a format, a locale, and any region but those whose codes are known."""
        check_no_locale("postal-code", self._options)
        check_format("postal-code", self._options, ())
        if not self._region:
            regions = " or ".join(_SYSTEM_BY_REGION)
            raise InputError(Message("Postal codes need a ", Option("region"), f": {regions}."))
        check_region(self._region, _SYSTEM_BY_REGION, "postal codes")

    def read(self, text: str, had_type: bool = False) -> Reading:
        """Read a postal code, with or without the space or hyphen in its middle."""
        text = " ".join(keyboard_signs(tidy(text)).split())
        return _SYSTEM_BY_REGION[self._region].read(text)

    def write(self, value: str) -> str:
        """Return the value, since a postal code has only one form."""
        return value

    def are_standard(self, texts: "pa.Array") -> "pa.Array":
        """Mark texts that are surely valid and need no change."""
        import pyarrow.compute as pc  # slow to load

        standard_form = _SYSTEM_BY_REGION[self._region].standard_form
        return pc.match_substring_regex(texts, f"^(?:{standard_form})$")
