"""The type `text`, which a domain has by default. Any text is a value of it."""

from dqs.errors import InputError
from dqs.valuetypes.kinds import TEXTS
from dqs.valuetypes.protocol import Reading, TypeOptions

LETTER_CASES = ("upper", "lower", "title")


class TextType:
    """Free text. The letter case that its format names is applied along with term relations."""

    kind = TEXTS
    is_free_text = True

    def __init__(self, options: TypeOptions) -> None:
        self._options = options

    def check_options(self, *, are_new: bool) -> None:
        if self._options.format not in (*LETTER_CASES, None):
            choices = ", ".join(LETTER_CASES)
            raise InputError(f"format is one of {choices}, not {self._options.format!r}.")
        if self._options.locale:
            from dqs.valuetypes.locales import check_locale  # Babel is slow to load

            check_locale(self._options.locale)

    def read(self, text: str, had_type: bool = False) -> Reading:
        return Reading(text)

    def write(self, value: str) -> str:
        return value
