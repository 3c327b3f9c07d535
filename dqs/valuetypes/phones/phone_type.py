"""The type `phone`. It finds the number and its extension in a cell, and writes them in one form.

The phonenumbers library passes over any text around a number, and dials letters as digits. So it
is given only a cell's digits and signs, and a cell that holds more is never changed.
"""

import re

import phonenumbers
from phonenumbers import PhoneNumber, PhoneNumberFormat

from dqs.errors import InputError
from dqs.messages import Message, Option
from dqs.reasons import Reason, ReasonCode
from dqs.text.tidying import keyboard_signs, tidy
from dqs.valuetypes.digits import (
    digits_of,
    is_in_scientific_notation,
    with_ascii_digits,
    without_empty_fraction,
)
from dqs.valuetypes.kinds import TEXTS
from dqs.valuetypes.option_checks import check_format, check_no_locale, check_region
from dqs.valuetypes.phones.dialling import SHORTEST_LOCAL_NUMBER, Dialled, read_dialled
from dqs.valuetypes.phones.parsing import NORTH_AMERICA
from dqs.valuetypes.protocol import Reading, TypeOptions

FORMATS = ("e164", "national", "international")

_LONGEST_CELL = 250
# Digits with spaces, hyphens, periods, slashes and brackets, and perhaps a plus in front.
_DIALLED = re.compile(r"(?:\(?\+ ?)?(?:\( ?)?[0-9][0-9 ()./-]*[0-9]")
# A spreadsheet's `.0` comes with no `+` or `0` in front, so here its zero may be a dialled one.
_PREFIX_AND_FRACTION = re.compile(r"(?P<dialled>[+0][0-9]{7,})\.00?")
_AFTER_THE_END = " .,;"
_EXTENSION = re.compile(
    r"""(?P<bracket>\()?
        (?: e?xt?n? | extensi[oó]n | \#
          | poste | durchwahl | dw | anexo | ramal | interno | доб | 内線 | 分机 | 转 )
        [ .:=\#-]{0,4} (?P<digits>[0-9]{1,7}) \#? (?(bracket)\)) $""",
    re.IGNORECASE | re.VERBOSE,
)
_BEFORE_EXTENSION = " .,;/-"
_LINK = re.compile(r"^tel: ?", re.IGNORECASE)
# A run stops before a short note in brackets, such as `(2)` or `(9-5)` at the cell's end.
_RUN_OF_DIGITS = re.compile(r"\+?\(?[0-9](?:[0-9 )./-]|\((?![0-9 -]{1,5}\)$))*[0-9]")
_SECOND_ENDING = re.compile(r"[0-9] ?(?:[,;&]|or|and) ?-?[0-9]{4}$", re.IGNORECASE)
_SPELLED_WITH_LETTERS = re.compile(r"[0-9 ()+.-]{3,}[A-Z][A-Z0-9 -]*[A-Z]{2}")


class PhoneType:
    """A phone number with its extension, if it has one. Its value is the text that is written."""

    kind = TEXTS
    is_free_text = False

    def __init__(self, options: TypeOptions) -> None:
        self._options = options
        self._region = options.region

    def check_options(self, *, are_new: bool) -> None:
        """Refuse an unknown region or format, and the national format without a region."""
        check_no_locale("phone", self._options)
        check_format("phone", self._options, FORMATS)
        if self._region is not None:
            check_region(self._region, phonenumbers.SUPPORTED_REGIONS, "phone numbers")
        elif self._options.format == "national":
            raise InputError(Message("The national format needs a ", Option("region"), "."))

    def read(self, text: str, had_type: bool = False) -> Reading:
        """Read a phone number. Where something would be assumed or lost, it is only suggested."""
        if len(text) > _LONGEST_CELL:
            return Reading(fault=Reason(ReasonCode.NOT_A_PHONE_NUMBER))
        text = " ".join(with_ascii_digits(keyboard_signs(tidy(text))).split())
        if is_in_scientific_notation(text):
            return Reading(fault=Reason(ReasonCode.SCIENTIFIC_NOTATION))
        text, extension = _split_off_extension(_LINK.sub("", text).rstrip(_AFTER_THE_END))
        if number := _PREFIX_AND_FRACTION.fullmatch(text):
            dialled = read_dialled(number["dialled"], self._region)
            dialled = Dialled(dialled.number, dialled.fault or ReasonCode.OTHER_TEXT)
        elif _DIALLED.fullmatch(text):
            dialled = read_dialled(without_empty_fraction(text), self._region)
        else:
            dialled = self._among_other_text(text)

        written = self._written(dialled.number, extension) if dialled.number else None
        if dialled.fault is None:
            return Reading(written)
        deciding_option = "region" if dialled.fault is ReasonCode.NO_REGION else None
        return Reading(
            fault=Reason(dialled.fault), suggestion=written, deciding_option=deciding_option
        )

    def write(self, value: str) -> str:
        """Return the value, which `read` has already put in the domain's format."""
        return value

    def _among_other_text(self, text: str) -> Dialled:
        """Find the fault of a cell that holds more than a number, and the number to suggest."""
        runs = _RUN_OF_DIGITS.findall(text)
        long_runs = [run for run in runs if len(digits_of(run)) >= SHORTEST_LOCAL_NUMBER]
        if len(long_runs) > 1 or (long_runs and _SECOND_ENDING.search(text)):
            return Dialled(fault=ReasonCode.SEVERAL_PHONE_NUMBERS)
        if not long_runs:
            return self._spelled_with_letters(text)
        dialled = read_dialled(long_runs[0], self._region)
        if dialled.fault in (ReasonCode.SEVERAL_PHONE_NUMBERS, ReasonCode.NOT_A_PHONE_NUMBER):
            return dialled
        has_all_digits = digits_of(long_runs[0]) == digits_of(text)
        may_suggest = dialled.fault is None and has_all_digits
        return Dialled(dialled.number if may_suggest else None, ReasonCode.OTHER_TEXT)

    def _spelled_with_letters(self, text: str) -> Dialled:
        """Suggest the number that a text such as `1-800-FLOWERS` dials, if it dials one."""
        if _SPELLED_WITH_LETTERS.fullmatch(text):
            keys = phonenumbers.convert_alpha_characters_in_number(text)
            dialled = read_dialled(keys, self._region)
            if dialled.fault in (None, ReasonCode.UNUSUAL_GROUPS):
                return Dialled(dialled.number, ReasonCode.LETTERS_FOR_DIGITS)
        return Dialled(fault=ReasonCode.NOT_A_PHONE_NUMBER)

    def _written(self, number: PhoneNumber, extension: str | None) -> str:
        if self._options.format == "national":
            written = self._national(number)
        elif self._options.format == "international":
            written = phonenumbers.format_number(number, PhoneNumberFormat.INTERNATIONAL)
        else:
            written = phonenumbers.format_number(number, PhoneNumberFormat.E164)
        return f"{written} ext. {extension}" if extension else written

    def _national(self, number: PhoneNumber) -> str:
        """Write a number as it is dialled from the region, if that reads back as the same number.

        Any other keeps its country code, without which it would be someone else's.
        """
        if number.country_code == phonenumbers.country_code_for_region(self._region or ""):
            national = phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL)
            if number.country_code == NORTH_AMERICA or self._reads_back(national, number):
                return national
        return phonenumbers.format_number(number, PhoneNumberFormat.INTERNATIONAL)

    def _reads_back(self, written: str, number: PhoneNumber) -> bool:
        if not _DIALLED.fullmatch(written):
            return False
        return read_dialled(written, self._region) == Dialled(number)


def _split_off_extension(text: str) -> tuple[str, str | None]:
    """Split `312-424-6200 x12` into the number and the extension's digits."""
    extension = _EXTENSION.search(text)
    if extension is None:
        return text, None
    before = text[: extension.start()]
    if before[-1:].isalpha():  # the `x` of `fax 12` or `box 12`
        return text, None
    return before.rstrip(_BEFORE_EXTENSION), extension["digits"]
