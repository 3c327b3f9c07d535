"""Reading texts that are made of digits but are no numbers, such as phones and postal codes.

A spreadsheet often takes such a text for a number, and then writes it as one.
"""

import re
from unicodedata import decimal

_DIGIT_OF_ANOTHER_SCRIPT = re.compile(r"[^\D0-9]")
_NOT_A_DIGIT = re.compile(r"[^0-9]+")
_WHOLE_NUMBER_WITH_FRACTION = re.compile(r"([0-9]+)\.00?")
_SCIENTIFIC_NOTATION = re.compile(r"[0-9](?:[.,][0-9]+[Ee]\+?|[Ee]\+)[0-9]{1,3}")


def digits_of(text: str) -> str:
    """Return the digits 0 to 9 of a text, and nothing else."""
    return _NOT_A_DIGIT.sub("", text)


def with_ascii_digits(text: str) -> str:
    """Write the digits of any script, such as Arabic or Devanagari, as 0 to 9."""
    if text.isascii():
        return text
    return _DIGIT_OF_ANOTHER_SCRIPT.sub(lambda digit: str(decimal(digit[0])), text)


def without_empty_fraction(text: str) -> str:
    """Turn `60606.0` back into `60606`. Leave any other text as it is."""
    whole_number = _WHOLE_NUMBER_WITH_FRACTION.fullmatch(text)
    return whole_number[1] if whole_number else text


def is_in_scientific_notation(text: str) -> bool:
    """Whether the text is such as `3.12E+09`, whose last digits cannot be known."""
    return bool(_SCIENTIFIC_NOTATION.fullmatch(text))
