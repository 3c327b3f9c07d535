"""The records that make up the profile of a column. Their field names are the keys of the JSON."""

from dataclasses import dataclass
from enum import StrEnum


class Content(StrEnum):
    """The types that a column can seem to have."""

    EMPTY = "empty"
    BOOLEAN = "boolean"
    INTEGER = "integer"
    DECIMAL = "decimal"
    IDENTIFIER = "identifier"
    DATE = "date"
    TIMESTAMP = "timestamp"
    TIME = "time"
    PHONE = "phone"
    EMAIL = "email"
    URL = "url"
    POSTAL_CODE = "postal code"
    ADDRESS = "address"
    TEXT = "text"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Frequency:
    """A value or a shape, and the number of cells that have it."""

    text: str
    count: int


@dataclass(frozen=True)
class LengthRange:
    """One bar of a histogram: the number of cells from `shortest` to `longest` characters."""

    shortest: int
    longest: int
    count: int


@dataclass(frozen=True)
class Lengths:
    """How many characters the cells have that are not blank."""

    shortest: int
    longest: int
    mean: float
    histogram: tuple[LengthRange, ...]


@dataclass(frozen=True)
class SeemingType:
    """The type that a column seems to have.

    `share` is the part of its cells that fit, leaving blanks and placeholders out. `misfits` are
    the commonest of the others.
    """

    name: Content
    share: float
    misfits: tuple[str, ...] = ()


@dataclass(frozen=True)
class FittingDomain:
    """A domain that a column's cells belong to, and the share of them that it recognises."""

    name: str
    share: float
    estimated: bool


@dataclass(frozen=True)
class ColumnProfile:
    """What one column holds. `position` counts from 1, and the other numbers count cells.

    `estimated` names the fields that are estimates, because the column had too many different
    values to keep. All other fields are exact.
    """

    name: str
    position: int
    type: SeemingType
    filled: int
    blank: int
    placeholders: int
    distinct: int
    lengths: Lengths | None
    stray_spaces: int
    line_breaks: int
    invisible_characters: int
    commonest: tuple[Frequency, ...]
    shapes: tuple[Frequency, ...]
    commonest_placeholders: tuple[Frequency, ...]
    estimated: tuple[str, ...]
    domains: tuple[FittingDomain, ...] = ()

    @property
    def label(self) -> str:
        """What the column is called in a text for people: its heading, or else its position."""
        return " ".join(self.name.split()) or f"(column {self.position})"
