"""Where a table is read from or written to, as a user gives it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """A file, or `-` for standard input."""

    location: str
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None

    @property
    def name(self) -> str:
        return "standard input" if self.location == "-" else self.location


@dataclass(frozen=True)
class Destination:
    """A file, or `-` for standard output."""

    location: str
    overwrite: bool = False
    verbatim: bool = False

    @property
    def name(self) -> str:
        return "standard output" if self.location == "-" else self.location
