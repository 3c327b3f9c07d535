"""Finding a text among stored values: exactly, loosely, or as an equal number or date."""

from functools import cached_property
from typing import NamedTuple

from dqs.cleansing.values import caseless
from dqs.cleansing.values.codes import Codes, closed_up
from dqs.cleansing.verdict import Step
from dqs.knowledge.records import Domain, Kind, Value
from dqs.knowledge.settings import value_type_of
from dqs.knowledge.value_edits import Groups
from dqs.text.keys import accents_conflict, as_ascii_if_possible, loose_key
from dqs.text.mojibake import repaired
from dqs.text.tidying import keyboard_signs, tidy

_RANK_OF_KIND = {kind: rank for rank, kind in enumerate(Kind)}


class StoredMatch(NamedTuple):
    """The stored value that a text surely is, if any, and the step that found it.

    `is_doubtful` says that the text matches a value loosely, but can fairly mean something else.
    """

    value: Value | None
    step: Step = Step.STORED
    is_doubtful: bool = False


_NO_MATCH = StoredMatch(None)
_DOUBTFUL_MATCH = StoredMatch(None, is_doubtful=True)


class Lexicon:
    """A domain's stored values, indexed for look-up."""

    def __init__(self, domain: Domain) -> None:
        self._groups = Groups(domain.values, domain.settings.case_sensitive)
        self._settings = domain.settings
        self._value_type = value_type_of(domain.settings)
        self._codes = Codes(domain.values, self._groups.head)
        self.keeps_case = domain.settings.keep_case and caseless.may_keep_case(domain.settings)
        self.values = domain.values
        self.describe = self._groups.describe
        self.may_be_a_word = self._codes.may_be_a_word

    def match(self, text: str) -> StoredMatch:
        """Find a text exactly, or else loosely if that leaves no doubt."""
        if not self.values:
            return _NO_MATCH
        if value := self.exact(text):
            return StoredMatch(value, Step.STORED)
        values = self.loose(text)
        if not values:
            return _NO_MATCH
        if any(self.is_doubtful(text, value) for value in values):
            return _DOUBTFUL_MATCH
        return StoredMatch(values[0], Step.LOOSE) if len(values) == 1 else _NO_MATCH

    def exact(self, text: str) -> Value | None:
        """Find the value that differs from the text in case and spacing at most.

        If the domain keeps case, `O'Fallon` also finds the `O FALLON` that is a poor form of it.
        """
        value = self._groups.get(text)
        if value or not self.keeps_case:
            return value
        for candidate in self._by_letters.get(caseless.letters_of(text), ()):
            if caseless.is_spelling_of(text, candidate.text):
                return candidate
        return None

    def misread(self, cell: str) -> Value | None:
        """Find the value that a cell was before its UTF-8 was read in another encoding."""
        # Tidying can remove a byte of the mojibake, but also a hidden character that hinders it.
        for text in cell, tidy(cell):
            repair = repaired(text)
            if repair != text and (value := self.exact(repair) or self.match(tidy(repair)).value):
                return value
        return None

    def with_leading_zeros(self, text: str) -> Value | None:
        """Find the only stored code that is these digits with zeros in front of them."""
        if not text.isdecimal():
            return None
        values = self._by_digits_after_zeros.get(text, [])
        return values[0] if len(values) == 1 else None

    def loose(self, text: str) -> list[Value]:
        """Find one value of each group that matches if accents, periods and styles are ignored."""
        text_key = self.loose_key(text)
        matches = self._marked_values.get(text_key, [])
        if unmarked := self._groups.get(text_key):
            matches = [*matches, unmarked]
        if "." not in text:  # `NA` may be a code, which the placeholder `n.a.` must not erase
            matches = [value for value in matches if not _is_dotted_placeholder(value)]
        if len(matches) < 2:
            return matches
        first_by_group: dict[str, Value] = {}
        for value in sorted(matches, key=lambda value: (_RANK_OF_KIND[value.kind], value.text)):
            first_by_group.setdefault(self.group(value), value)
        return list(first_by_group.values())

    def loose_key(self, text: str) -> str:
        """Return the key that texts share if they differ only in accents, periods and styles."""
        text = tidy(as_ascii_if_possible(text))
        if not text.isascii():
            text = keyboard_signs(text)
        return loose_key(self._groups.key(closed_up(text)))

    def is_doubtful(self, text: str, value: Value) -> bool:
        """Whether a text that matches this value loosely can fairly mean something else."""
        if accents_conflict(text, value.text):
            return True
        return self._codes.is_doubtful(keyboard_signs(text), value)

    def group(self, value: Value) -> str:
        """Return the leading value of the value's group. All placeholders count as one group."""
        return "" if value.kind is Kind.PLACEHOLDER else self._groups.head(value)

    def output(self, value: Value) -> str:
        """Return what is written for a leading value, a synonym or an error."""
        if self._settings.leading:
            return self._groups.head(value)
        return value.target if value.kind is Kind.ERROR and value.target else value.text

    def written_for(self, cell: str | None, output: str) -> str:
        """Return an output as it is written in the place of this cell, whose case may be kept."""
        return caseless.written_like(output, cell) if self.keeps_case else output

    def head_key(self, text: str) -> str:
        """Return the key of the text's leading value if it has one, or else its own key."""
        value = self.exact(text)
        leading = self.group(value) if value else None
        return self._groups.key(leading or text)

    def canonical(self, stored_text: str) -> str | None:
        """Return a stored number or date in its canonical form, or None for anything else."""
        reading = self._value_type.read(stored_text, had_type=True)
        return None if reading.fault else self._value_type.kind.canonical(reading.value)

    def equal(self, typed_value: object) -> Value | None:
        """Find the stored value that the domain's type reads as this one, however it is written."""
        return self._by_typed_value.get(typed_value)

    @cached_property
    def _by_typed_value(self) -> dict[object, Value]:
        by_typed_value: dict[object, Value] = {}
        for value in self._groups.by_group():
            reading = self._value_type.read(value.text, had_type=True)
            if reading.value is not None:
                by_typed_value.setdefault(reading.value, value)
        return by_typed_value

    @cached_property
    def _by_digits_after_zeros(self) -> dict[str, list[Value]]:
        by_digits: dict[str, list[Value]] = {}
        for value in self.values:
            if value.text.startswith("0") and value.text.isdecimal():
                by_digits.setdefault(value.text.lstrip("0"), []).append(value)
        return by_digits

    @cached_property
    def _by_letters(self) -> dict[str, list[Value]]:
        by_letters: dict[str, list[Value]] = {}
        for value in sorted(self.values):
            if value.kind in (Kind.LEADING, Kind.SYNONYM):
                by_letters.setdefault(caseless.letters_of(value.text), []).append(value)
        return by_letters

    @cached_property
    def _marked_values(self) -> dict[str, list[Value]]:
        """The values that have periods or more than printable ASCII, by their loose key."""
        by_loose_key: dict[str, list[Value]] = {}
        for value in self.values:
            text = value.text
            if "." in text or not (text.isascii() and text.isprintable()):
                by_loose_key.setdefault(self.loose_key(text), []).append(value)
        return by_loose_key


def _is_dotted_placeholder(value: Value) -> bool:
    return value.kind is Kind.PLACEHOLDER and "." in value.text
