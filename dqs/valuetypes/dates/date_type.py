"""The type `date`."""

from datetime import date

from dqs.reasons import Reason, ReasonCode
from dqs.text.tidying import keyboard_signs, tidy
from dqs.valuetypes.dates.reading import read_date, write_date
from dqs.valuetypes.kinds import DATES
from dqs.valuetypes.layout_type import LayoutType
from dqs.valuetypes.protocol import Reading


class DateType(LayoutType):
    """A day of the calendar, without a time. It is written as `2024-01-31` by default."""

    kind = DATES
    example_layouts = "dd.mm.yyyy or d mmm yyyy"
    trial_values = date(2024, 3, 4), date(2024, 12, 25)

    def read(self, text: str, had_type: bool = False) -> Reading:
        """Read a date. Where something would be assumed or lost, the date is only suggested."""
        text = keyboard_signs(tidy(text))
        possible_days = read_date(text, self._options.locale, self._options.date_system)
        if not possible_days:
            return Reading(fault=Reason(ReasonCode.NOT_A_DATE))
        if len(possible_days) > 1:
            return self._ambiguous(text, [possible.day for possible in possible_days])
        day, doubt = possible_days[0]
        if doubt is None:
            return Reading(day)
        return Reading(fault=Reason(doubt), suggestion=day)

    def _ambiguous(self, text: str, days: list[date]) -> Reading:
        fault = Reason(ReasonCode.AMBIGUOUS_DATE, tuple(map(str, sorted(days))))
        may_be_day_number = text.isdecimal()  # no locale tells that from a date without signs
        if self._options.locale or may_be_day_number:
            return Reading(fault=fault)
        return Reading(fault=fault, deciding_option="locale")

    def _in_layout(self, value: date) -> str:
        return write_date(value, self._options.format, self._options.locale)

    def _is_misread(self, written: str, value: date) -> bool:
        return self.read(written).value not in (None, value)
