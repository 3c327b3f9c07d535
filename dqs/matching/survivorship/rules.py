"""The rules by which one record, or one cell, is preferred to the others of its cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from dqs.errors import InputError, not_found, quoted


class Preference(StrEnum):
    """What a rule prefers."""

    MOST_COMPLETE = "most-complete"
    LONGEST = "longest"
    COMMONEST = "commonest"
    NEWEST = "newest"
    OLDEST = "oldest"
    SOURCE = "source"


FILL = "fill"

_BY_DATE = (Preference.NEWEST, Preference.OLDEST)
_SPELLINGS = {
    **{preference.replace("-", ""): preference for preference in Preference},
    "mostcommon": Preference.COMMONEST,
    "mostfrequent": Preference.COMMONEST,
    "latest": Preference.NEWEST,
    "mostrecent": Preference.NEWEST,
    "earliest": Preference.OLDEST,
    "prefer": Preference.SOURCE,
    "preferredsource": Preference.SOURCE,
}


@dataclass(frozen=True)
class SurvivalRule:
    """A preference, for the cell in `column` or else for the whole record.

    `by` is the column that holds the records' dates or sources. `sources` are the preferred values
    of that column, the best first.
    """

    preference: Preference
    column: str | None = None
    by: str | None = None
    sources: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "SurvivalRule":
        """Read `RULE` or `COLUMN=RULE`, as in `longest` and `Phone=source:System=CRM,Web`."""
        # A heading may hold `=` too, so the rule starts at the first place where one is named.
        starts = [position + 1 for position, character in enumerate(text) if character == "="]
        for start in [0, *starts]:
            name, _, argument = text[start:].partition(":")
            if preference := _preference_named(name):
                column = text[: start - 1].strip() if start else None
                return cls._checked(text, preference, column, argument.strip())
        name, _, argument = (text.partition("=")[2] or text).partition(":")
        if name.strip().lower() == FILL:
            raise InputError(f"In {quoted(text)}, {FILL} must stand alone. It is for all columns.")
        if _preference_named(argument.partition(":")[0]):
            meant = f"{name}={argument}"
            raise InputError(f"No rule {quoted(text)}. Did you mean {quoted(meant)}?")
        raise not_found("rule", name.strip(), [*map(str, Preference), FILL])

    @classmethod
    def _checked(
        cls, text: str, preference: Preference, column: str | None, argument: str
    ) -> "SurvivalRule":
        if preference in _BY_DATE:
            if not argument:
                raise _incomplete(text, "a column of dates", f"{preference}:Updated")
            return cls(preference, column, by=argument)
        if preference is Preference.SOURCE:
            by, _, listed = argument.rpartition("=")
            sources = tuple(source.strip() for source in listed.split(",") if source.strip())
            if not (by and sources):
                raise _incomplete(text, "a column and its best values", "source:System=CRM,Web")
            return cls(preference, column, by=by.strip(), sources=sources)
        if argument:
            raise InputError(f"In {quoted(text)}, nothing can follow {preference}.")
        return cls(preference, column)


@dataclass(frozen=True)
class SurvivalRules:
    """All the rules of a job, and whether a golden record's blanks are filled from its cluster."""

    rules: tuple[SurvivalRule, ...] = ()
    fills_blanks: bool = True

    @classmethod
    def parse(cls, texts: Sequence[str]) -> "SurvivalRules":
        """Read rules. One for the whole record keeps that record whole, unless `fill` is given."""
        rules = [SurvivalRule.parse(text) for text in texts if text.strip().lower() != FILL]
        has_fill = len(rules) < len(texts)
        return cls(tuple(rules), has_fill or all(rule.column is not None for rule in rules))

    def for_column(self, column: str | None) -> list[SurvivalRule]:
        """List the rules for a column, or with None those for the whole record."""
        return [rule for rule in self.rules if rule.column == column]


def _preference_named(name: str) -> Preference | None:
    letters = "".join(character for character in name.lower() if character not in " -_")
    return _SPELLINGS.get(letters)


def _incomplete(text: str, needed: str, example: str) -> InputError:
    return InputError(f"The rule {quoted(text)} needs {needed}, as in {example}.")
