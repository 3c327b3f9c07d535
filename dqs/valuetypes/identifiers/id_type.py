"""The type `id`, for identifiers that follow a scheme, such as IBANs, ISBNs and VAT numbers.

The python-stdnum library checks them. On the way it may pad zeros, add or drop a country prefix, or
convert to a newer form. dqs changes only the signs between an identifier's characters and their
case, so anything more is only suggested.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from types import ModuleType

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
from dqs.valuetypes.identifiers.faults import LIBRARY_ERRORS, characters_of, fault_of
from dqs.valuetypes.identifiers.schemes import (
    ARE_POSTAL_CODES,
    HAVE_MEANINGFUL_HYPHEN,
    HAVE_SEVERAL_FORMS,
    load_scheme,
)
from dqs.valuetypes.kinds import TEXTS
from dqs.valuetypes.option_checks import check_format, check_no_locale
from dqs.valuetypes.protocol import Reading, TypeOptions

FORMATS = ("standard", "compact")

_LONGEST_CELL = 200
_MOST_LOST_ZEROS = 3
_SEPARATOR = re.compile("[ .-]")
_PREFIX = re.compile("[A-Za-z]*")
_REPEATED_COUNTRY = re.compile(r"([A-Z]{2})[ -]?\1", re.IGNORECASE)
# These are values of another kind, and a scheme with no check digit would take most of them.
_ZIP_OR_NEGATIVE_NUMBER = re.compile("[0-9]{5}-[0-9]{4}|-[0-9]+")
_LABEL = re.compile(r"^[A-Za-z][A-Za-z -]*(?:1[03])?[:# ]+")  # such as `ISBN-13: `


class IdType:
    """An identifier of the domain's scheme. Its value is the text that is written."""

    kind = TEXTS
    is_free_text = False

    def __init__(self, options: TypeOptions) -> None:
        self._options = options

    def check_options(self, *, are_new: bool) -> None:
        """Refuse a missing or unknown scheme, an unknown format, and a locale."""
        check_no_locale("id", self._options)
        check_format("id", self._options, FORMATS)
        if not self._options.scheme:
            examples = ", such as iban, isbn, ean, vat or us.ein."
            raise InputError(Message("Identifiers need a ", Option("scheme"), examples))
        load_scheme(self._options.scheme)

    def read(self, text: str, had_type: bool = False) -> Reading:
        """Read an identifier. Where a character would be added or changed, it is only suggested."""
        if len(text) > _LONGEST_CELL:
            return Reading(fault=Reason(ReasonCode.WRONG_LENGTH))
        text = " ".join(with_ascii_digits(keyboard_signs(tidy(text))).split())
        if is_in_scientific_notation(text):
            return Reading(fault=Reason(ReasonCode.SCIENTIFIC_NOTATION))
        text = without_empty_fraction(text)
        for spelling in self._spellings(text):
            if compact := self._validated(spelling):
                return self._accepted(spelling, compact)
        return self._refused(text)

    def write(self, value: str) -> str:
        """Return the value, which `read` has already put in the domain's format."""
        return value

    @cached_property
    def _scheme(self) -> ModuleType:
        return load_scheme(self._options.scheme or "")

    def _validated(self, text: str) -> str | None:
        """Return the library's compact form of a valid identifier, or None for any other text."""
        try:
            compact: str = self._scheme.validate(text)
        except LIBRARY_ERRORS:
            return None
        return compact

    def _spellings(self, text: str) -> Iterator[str]:
        """Give the text, and then the same groups with signs that a stricter scheme takes."""
        yield text
        if self._scheme.__name__ not in HAVE_MEANINGFUL_HYPHEN:
            yield _SEPARATOR.sub("-", text)
        if not hasattr(self._scheme, "compact"):  # a bare algorithm, such as Luhn's, takes no signs
            yield _SEPARATOR.sub("", text)

    def _accepted(self, text: str, compact: str) -> Reading:
        """Judge a text that the library takes for the identifier `compact`."""
        if _REPEATED_COUNTRY.match(text) and _folded(compact) == _folded(text)[2:]:
            suggestion = self._written(compact, compact)
            return Reading(fault=Reason(ReasonCode.NOT_IN_STANDARD_FORM), suggestion=suggestion)
        has_all_characters = _folded(compact) in _folded(text)
        if has_all_characters or self._scheme.__name__ in HAVE_SEVERAL_FORMS:
            written = self._written(text, compact)
            if written != text and _ZIP_OR_NEGATIVE_NUMBER.fullmatch(text):
                return Reading(fault=Reason(ReasonCode.UNUSUAL_GROUPS), suggestion=written)
            return Reading(written)
        is_padded = len(digits_of(compact)) > len(digits_of(text))
        fault = ReasonCode.TOO_FEW_DIGITS if is_padded else ReasonCode.NOT_IN_STANDARD_FORM
        completed = _with_prefix_of(text, compact)
        if self._validated(completed) != compact:
            completed = compact
        return Reading(fault=Reason(fault), suggestion=self._written(completed, compact))

    def _refused(self, text: str) -> Reading:
        """Judge a text that the library refuses, and suggest a repair if a simple one is valid."""
        for repaired, fault in _repairs(text):
            if compact := self._validated(repaired):
                suggestion = self._accepted(repaired, compact).likeliest
                return Reading(fault=Reason(fault), suggestion=suggestion)
        return Reading(fault=Reason(fault_of(text, self._scheme)))

    def _written(self, text: str, compact: str) -> str:
        """Choose the best layout that has just the text's characters, and means the same."""
        characters = _folded(text)
        for layout in self._layouts(text, compact):
            if _folded(layout) != characters:
                continue
            if layout == text or self._validated(layout) == compact:
                return layout
        return text

    def _layouts(self, text: str, compact: str) -> Iterator[str]:
        """Give the ways to write an identifier, the best first."""
        if self._options.format != "compact":
            standard = self._standard_layout(compact)
            if standard:
                yield standard
            if self._scheme.__name__ in ARE_POSTAL_CODES:  # with its country, as in `SE-114 18`
                yield f"{text[:2].upper()}-{standard or compact}"
        yield compact
        yield _with_prefix_of(text, compact)
        yield characters_of(text).upper()

    def _standard_layout(self, compact: str) -> str | None:
        """Return the identifier as it is printed, if the scheme has such a layout for it."""
        if not hasattr(self._scheme, "format"):
            return None
        try:
            standard: str = self._scheme.format(compact)
        except LIBRARY_ERRORS:
            return None
        return standard


def _folded(text: str) -> str:
    """Return what must stay the same in an identifier: its letters in any case, and its digits."""
    return characters_of(text).lower()


def _with_prefix_of(text: str, compact: str) -> str:
    """Put back the letters, such as a country's, that the library took off the text's front."""
    written, kept = _leading_letters(characters_of(text)), _leading_letters(compact)
    return written.removesuffix(kept) + compact if written.endswith(kept) else compact


def _leading_letters(text: str) -> str:
    letters = _PREFIX.match(text)
    return letters[0].upper() if letters else ""


def _repairs(text: str) -> Iterator[tuple[str, ReasonCode]]:
    """Give what a refused text may have been meant as, each with the fault that it would mend."""
    if text.isdecimal() and not text.startswith("0"):
        for count in range(1, _MOST_LOST_ZEROS + 1):
            yield "0" * count + text, ReasonCode.TOO_FEW_DIGITS
    if _LABEL.match(text):
        yield _LABEL.sub("", text), ReasonCode.OTHER_TEXT
    if text.isalnum():
        return
    has_only_separators = _SEPARATOR.sub("", text).isalnum()
    fault = ReasonCode.UNUSUAL_GROUPS if has_only_separators else ReasonCode.WRONG_CHARACTERS
    yield characters_of(text), fault
