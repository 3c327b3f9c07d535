"""A domain's stored values, compiled for look-up."""

from functools import cached_property

from dqs.cleansing.values.codes import Codes, closed_up
from dqs.knowledge import typed
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import Domain, Kind, Value
from dqs.text.keys import accents_conflict, loose_key
from dqs.text.tidying import plain_signs, tidy


class Lexicon:
    def __init__(self, domain: Domain) -> None:
        self._groups = Groups(domain.values, domain.settings.case_sensitive)
        self._settings = domain.settings
        self.values = domain.values
        self.describe = self._groups.describe
        self._codes = Codes(domain.values, self._groups.head)

    def exact(self, text: str) -> Value | None:
        return self._groups.get(text)

    def loose(self, text: str) -> list[Value]:
        """One value for each group that matches once accents, periods and styles are overlooked."""
        loose = self.loose_key(text)
        matches = self._adorned.get(loose, [])
        if plain := self._groups.get(loose):
            matches = [*matches, plain]
        if "." not in text:  # `NA` may be a code, which the placeholder `n.a.` must not erase
            matches = [v for v in matches if v.kind is not Kind.PLACEHOLDER or "." not in v.text]
        if len(matches) < 2:
            return matches
        order = list(Kind)
        heads: dict[str, Value] = {}
        for value in sorted(matches, key=lambda value: (order.index(value.kind), value.text)):
            heads.setdefault(self.group(value), value)
        return list(heads.values())

    def loose_key(self, text: str) -> str:
        return loose_key(self._groups.key(closed_up(plain_signs(tidy(text)))))

    def is_doubtful(self, text: str, value: Value) -> bool:
        """Whether a text that matches this value loosely can fairly mean something else."""
        if accents_conflict(text, value.text):
            return True
        return self._codes.is_doubtful(plain_signs(text), value)

    def group(self, value: Value) -> str:
        """The group's leading value. All placeholders mean one thing, so they count as one."""
        return "" if value.kind is Kind.PLACEHOLDER else self._groups.head(value)

    def output(self, value: Value) -> str:
        """What is written for a leading value, a synonym or an error."""
        if self._settings.leading:
            return self._groups.head(value)
        return value.target if value.kind is Kind.ERROR and value.target else value.text

    def head_key(self, text: str) -> str:
        """The text's key, or that of its leading value if it has one."""
        value = self.exact(text)
        return self._groups.key((value and self.group(value)) or text)

    def plain(self, text: str) -> str | None:
        """A typed domain's stored value as plain digits or an ISO date, if it is of the type."""
        value, fault = typed.read(text, self._settings, plain=True)
        return None if fault or value is None else typed.plainly(value)

    def equal(self, value: typed.Typed) -> Value | None:
        """The stored value that is this number or date, however it is written."""
        return self._by_typed_value.get(value)

    @cached_property
    def _by_typed_value(self) -> dict[typed.Typed, Value]:
        plains = ((self.plain(value.text), value) for value in self._groups.by_group()[::-1])
        return {typed.from_plain(plain, self._settings): value for plain, value in plains if plain}

    @cached_property
    def _adorned(self) -> dict[str, list[Value]]:
        """The values that have periods or more than printable ASCII, by their loose key."""
        by_loose_key: dict[str, list[Value]] = {}
        for value in self.values:
            if "." in value.text or not (value.text.isascii() and value.text.isprintable()):
                by_loose_key.setdefault(self.loose_key(value.text), []).append(value)
        return by_loose_key
