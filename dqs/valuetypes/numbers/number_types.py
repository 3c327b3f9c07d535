"""The types `decimal` and `integer`."""

import re
from decimal import Decimal
from functools import cached_property
from unicodedata import category

from dqs.reasons import Reason, ReasonCode
from dqs.text.tidying import keyboard_signs, tidy
from dqs.valuetypes.kinds import NUMBERS
from dqs.valuetypes.layout_type import LayoutType
from dqs.valuetypes.numbers.layouts import Amount, Mask, number_layout
from dqs.valuetypes.numbers.reading import read_canonical_number, read_number, write_without_layout
from dqs.valuetypes.protocol import Reading

_CURRENCY_CATEGORY = "Sc"  # in Unicode
_LONGEST_AMOUNT = 200
# How a spreadsheet shows, and saves as text, a number of twelve digits or more: `9.78047E+12`.
_SHORTENED_BY_A_SPREADSHEET = re.compile(r"-?[1-9](?:[.,][0-9]{1,5})?E\+(?:1[1-9]|[2-9][0-9])")


class DecimalType(LayoutType):
    """Any number, kept exactly. It is written as digits and a period by default."""

    kind = NUMBERS
    example_layouts = "#,##0.00 or 000-0000"
    trial_values = Decimal(1234), Decimal(-1234567)
    _not_of_type = Reading(fault=Reason(ReasonCode.NOT_A_NUMBER))

    def read(self, text: str, had_type: bool = False) -> Reading:
        """Read a number. Where something would be assumed or lost, it is only suggested."""
        return self._read_tidied(keyboard_signs(tidy(text)), had_type)

    def _read_tidied(self, text: str, had_type: bool) -> Reading:
        numbers = self._possible_numbers(text, had_type)
        if not numbers:
            return self._read_as_money(text)
        if len(numbers) > 1:
            return self._ambiguous(numbers)
        [number] = numbers
        value = self._as_value(number)
        if value is None:
            return self._not_of_type
        if isinstance(self._layout, Mask) and self._layout.adds_zeros(text, number):
            # It may have lost its leading zeros, as a ZIP code does, or any other digit.
            return Reading(fault=Reason(ReasonCode.TOO_FEW_DIGITS), suggestion=number)
        return Reading(value)

    def _as_value(self, number: Decimal) -> Decimal | None:
        """The number as this type holds it, or None if it is not of the type."""
        return number

    def _possible_numbers(self, text: str, had_type: bool) -> set[Decimal]:
        if had_type and (number := read_canonical_number(text)) is not None:
            return {number}
        if self._layout and (numbers := self._layout.read(text)):
            return numbers
        return read_number(text, self._options.locale)

    def _read_as_money(self, text: str) -> Reading:
        """A column may mix currencies, so dropping a currency sign is only suggested."""
        signs = [sign for sign in text[:_LONGEST_AMOUNT] if category(sign) == _CURRENCY_CATEGORY]
        if len(signs) != 1:
            return self._not_of_type
        amount = self._read_tidied(text.replace(signs[0], "").strip(), had_type=False)
        if amount.fault:
            return amount
        return Reading(fault=Reason(ReasonCode.CURRENCY_SIGN), suggestion=amount.value)

    def _ambiguous(self, numbers: set[Decimal]) -> Reading:
        choices = tuple(f"{number:f}" for number in sorted(numbers))
        return Reading(
            fault=Reason(ReasonCode.AMBIGUOUS_NUMBER, choices),
            deciding_option=None if self._options.locale else "locale",
        )

    @cached_property
    def _layout(self) -> Amount | Mask | None:
        if not self._options.format:
            return None
        return number_layout(self._options.format, self._options.locale)

    def _in_layout(self, value: Decimal) -> str | None:
        if not self._options.format:
            return write_without_layout(value, self._options.locale)
        if self._layout is None:
            raise ValueError("a number's layout is an amount or a mask")
        return self._layout.write(value)

    def _is_misread(self, written: str, value: Decimal) -> bool:
        reading = self.read(written)
        if reading.likeliest is None:
            return not (reading.fault and reading.fault.code is ReasonCode.AMBIGUOUS_NUMBER)
        # A layout may round, but not even rounding to one digit changes a number by half.
        return bool(abs(reading.likeliest - value) > abs(value) / 2)


class IntegerType(DecimalType):
    """A whole number. `12.0` is one, and `12.5` is not."""

    _not_of_type = Reading(fault=Reason(ReasonCode.NOT_AN_INTEGER))

    def read(self, text: str, had_type: bool = False) -> Reading:
        """Read a whole number. Zeros in place of digits that were lost are only suggested."""
        reading = super().read(text, had_type)
        if not had_type and _SHORTENED_BY_A_SPREADSHEET.fullmatch(text.strip()):
            return Reading(fault=Reason(ReasonCode.SCIENTIFIC_NOTATION), suggestion=reading.value)
        return reading

    def _as_value(self, number: Decimal) -> Decimal | None:
        return Decimal(int(number)) if number == int(number) else None
