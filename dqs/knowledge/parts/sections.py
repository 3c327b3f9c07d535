"""A section of an exported folder, as the parts write it and read it.

A section is one table of the manifest, such as a `[[domains]]`, with the CSV files that it names.
The files themselves are the business of `dqs.store.formats`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from dqs.errors import DqsError, InputError, quoted
from dqs.knowledge.records import Settings
from dqs.messages import Message

MANIFEST = "knowledge-base.toml"

_TYPE_NAMES = {list: "a list", bool: "true or false", str: "text"}

Row: TypeAlias = Sequence[str | None]
RowsByLine: TypeAlias = dict[int, list[str]]


@dataclass
class SectionWriter:
    """Collects what the parts of one record put into an export."""

    keys: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    files: dict[str, list[Row]] = field(default_factory=dict)

    def put(self, key: str, value: Any) -> None:
        """Set a key, unless its value is empty."""
        if value:
            self.keys[key] = value

    def add_table(self, key: str, **values: Any) -> None:
        """Add a table to the list under a key, such as a `[[domains.rules]]`."""
        filled = {name: value for name, value in values.items() if value}
        self.tables.setdefault(key, []).append(filled)

    def add_rows(self, key: str, header: Row, rows: Sequence[Row]) -> None:
        """Add rows to the CSV file that a key names. With no rows there is no file."""
        if rows:
            self.files.setdefault(key, [header]).extend(rows)


@dataclass
class FolderReading:
    """What the sections of one folder share while it is read."""

    read_csv: Callable[[str, Sequence[str]], RowsByLine]
    """Reads the rows of a file, given its name and the header that it must have."""
    is_built_in: bool = False
    """Whether the folder ships with dqs, so that its settings and values are known to be sound."""
    domain_settings: dict[str, Settings] = field(default_factory=dict)
    """The settings of the domains read so far, for the parts that refer to a domain."""
    composite_names: list[str] = field(default_factory=list)
    """The composite domains read so far, for the same parts."""
    problems: list[str] = field(default_factory=list)

    def note(self, place: str, error: DqsError) -> None:
        """Keep a fault, so that all faults of the folder can be reported at once."""
        self.problems += [Message(place, ": ", error.message), *error.problems]

    @contextmanager
    def noting(self, place: str) -> Iterator[None]:
        """Keep the fault that a block raises, and go on after the block."""
        try:
            yield
        except DqsError as error:
            self.note(place, error)


class SectionReader:
    """Hands the keys of a section to the parts that ask for them, and refuses any left over."""

    def __init__(
        self, keys: dict[str, Any], folder: FolderReading, part_keys: Collection[str] = ()
    ) -> None:
        self.folder = folder
        self._keys = dict(keys)
        self._part_keys = part_keys
        self._files: dict[str, tuple[str, RowsByLine]] = {}

    def take_unchecked(self, key: str, default: Any) -> Any:
        """Take a key's value, of whatever type. The caller checks it."""
        return self._keys.pop(key, default)

    def take(self, key: str, default: Any) -> Any:
        """Take a key's value, which must have the same type as the default."""
        value = self._keys.pop(key, default)
        if type(value) is not type(default):
            raise InputError(f"`{key}` in {MANIFEST} must be {_TYPE_NAMES[type(default)]}.")
        return value

    def take_settings(self) -> dict[str, Any]:
        """Take every key that is not the key of a part."""
        names = [key for key in self._keys if key not in self._part_keys]
        return {name: self._keys.pop(name) for name in names}

    def take_tables(self, key: str) -> list[dict[str, Any]]:
        """Take the list of tables under a key."""
        tables: list[Any] = self.take(key, [])
        if not all(isinstance(table, dict) for table in tables):
            raise InputError(f"`{key}` in {MANIFEST} must be a list of tables.")
        return tables

    def subsections(self, key: str) -> Iterable["SectionReader"]:
        """Go through the tables under a key, and refuse any key that the loop does not take."""
        for table in self.take_tables(key):
            subsection = SectionReader(table, self.folder)
            yield subsection
            subsection.refuse_unknown_keys()

    def file(self, key: str, header: Sequence[str]) -> tuple[str, RowsByLine]:
        """Read the CSV file that a key names, and return its name and its rows.

        Two parts may share a file, which is then read once.
        """
        if key not in self._files:
            name = self.take(key, "")
            rows = self.folder.read_csv(name, header) if name else {}
            self._files[key] = name, rows
        return self._files[key]

    def refuse_unknown_keys(self) -> None:
        """Refuse a key that no part took. It is misspelt, or it comes from a newer dqs."""
        if self._keys:
            raise InputError(f"There is an unknown key {quoted(next(iter(self._keys)))}.")
