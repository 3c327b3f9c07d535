"""Reads an exported folder. People may have edited it, so all its faults are reported at once.

What the folder holds, and how each part is checked, is described in `dqs.knowledge.parts`.
"""

import csv
import io
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from dqs.errors import ConflictError, InputError, counted, quoted
from dqs.knowledge.checks import check_stored_name
from dqs.knowledge.parts.part import Part
from dqs.knowledge.parts.sections import MANIFEST, FolderReading, RowsByLine, SectionReader
from dqs.knowledge.parts.table import BASE_PARTS, COLLECTIONS, Collection
from dqs.knowledge.records import KnowledgeBase
from dqs.store.formats.folder_writer import FORMAT
from dqs.system import folders
from dqs.text.keys import key

_DEEPEST_NESTING = 10
_MOST_BITS_IN_A_NUMBER = 64
_TOO_DEEP = "its lists or tables are nested too deeply"


class ExportedFiles(Protocol):
    """The files of an export, wherever they lie. `place` is what messages call them all."""

    place: Path

    def content_of(self, file_name: str) -> bytes:
        """Read a file, or raise an `InputError`. No name may lead out of the export."""


def read(folder: Path, *, is_built_in: bool = False) -> KnowledgeBase:
    """Read the knowledge base in a folder. Its label is the name that the folder holds."""
    if not folders.current(folder, MANIFEST).is_file():
        hint = "Name the folder that it is in" if folder.is_file() else f"It has no {MANIFEST}"
        raise InputError(f"{folder} is not the folder of an exported knowledge base. {hint}.")
    return read_files(_Folder(folder), folder.resolve().name, is_built_in=is_built_in)


def read_files(
    files: ExportedFiles, default_name: str, *, is_built_in: bool = False
) -> KnowledgeBase:
    """Read the knowledge base that the files of an export hold."""
    reading = FolderReading(read_csv=partial(_csv_rows, files), is_built_in=is_built_in)
    manifest = SectionReader(_manifest(files), reading)
    _check_format(manifest.take_unchecked("format", None), files.place)
    name = check_stored_name(manifest.take_unchecked("name", default_name), "knowledge base")
    kb: KnowledgeBase = _with_parts(KnowledgeBase(label=name), BASE_PARTS, manifest)

    taken_names: set[tuple[str, str]] = set()
    collections: dict[str, Any] = {
        collection.field: _records(collection, manifest, taken_names) for collection in COLLECTIONS
    }
    with reading.noting(MANIFEST):
        manifest.refuse_unknown_keys()
    if reading.problems:
        count = counted(len(reading.problems), "problem")
        raise InputError(f"{files.place} has {count}:", reading.problems)
    return replace(kb, **collections)


@dataclass
class _Folder:
    place: Path

    def content_of(self, file_name: str) -> bytes:
        # A folder from someone else must not make dqs read a file outside it.
        if file_name != MANIFEST and not self._holds(file_name):
            raise InputError(f"{quoted(file_name)} must be a file in the folder.")
        path = folders.current(self.place, Path(file_name).name)
        try:
            return path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None

    def _holds(self, file_name: str) -> bool:
        if "\0" in file_name:
            return False
        return (self.place / file_name).resolve().parent == self.place.resolve()


def _check_format(format: object, folder: Path) -> None:
    if isinstance(format, int) and format > FORMAT:
        raise InputError(f"{folder / MANIFEST} was exported by a newer dqs.")
    if format != FORMAT:
        raise InputError(f"{folder / MANIFEST} lacks the line `format = {FORMAT}`.")


def _records(
    collection: Collection, manifest: SectionReader, taken_names: set[tuple[str, str]]
) -> tuple[Any, ...]:
    """Read the domains, or another collection. A record with a fault is noted and left out."""
    part_keys = [part.field for part in collection.parts]
    records = []
    for table in manifest.take_tables(collection.field):
        with manifest.folder.noting(f"{MANIFEST}, {table.get('name')!r}"):
            section = SectionReader(table, manifest.folder, part_keys)
            name = check_stored_name(section.take_unchecked("name", ""), collection.noun)
            record = _with_parts(replace(collection.blank, name=name), collection.parts, section)
            section.refuse_unknown_keys()
            if (collection.noun, key(name)) in taken_names:
                raise ConflictError("It is listed twice.")
            taken_names.add((collection.noun, key(name)))
            records.append(record)
    return tuple(records)


def _with_parts(record: Any, parts: Sequence[Part], section: SectionReader) -> Any:
    """Fill in the record part by part, so that each part can see those before it."""
    for part in parts:
        record = replace(record, **{part.field: part.read(record, section)})
    return record


def _manifest(files: ExportedFiles) -> dict[str, Any]:
    try:
        manifest = tomllib.loads(_text(files, MANIFEST))
        _refuse_extremes(manifest)
    except RecursionError:
        raise InputError(f"Cannot read {files.place / MANIFEST}: {_TOO_DEEP}.") from None
    except ValueError as error:
        raise InputError(f"Cannot read {files.place / MANIFEST}: {error}.") from None
    return manifest


def _refuse_extremes(value: object, depth: int = 0) -> None:
    """Refuse huge numbers and deep nesting, which Python could not even show in a message."""
    if depth > _DEEPEST_NESTING:
        raise ValueError(_TOO_DEEP)
    if isinstance(value, int) and value.bit_length() > _MOST_BITS_IN_A_NUMBER:
        raise ValueError("a number is too large")
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            _refuse_extremes(item, depth + 1)


def _csv_rows(files: ExportedFiles, file_name: str, header: Sequence[str]) -> RowsByLine:
    """Read the rows below the header of a CSV file, and skip blank ones."""
    reader = csv.reader(io.StringIO(_text(files, file_name), newline=""), strict=True)
    rows = {}
    try:
        for row in reader:
            if "".join(row).strip():
                rows[reader.line_num] = row
    except csv.Error as error:
        raise InputError(f"{file_name}, line {reader.line_num}: {error}.") from None
    first_row = rows.pop(min(rows)) if rows else []
    if list(map(key, first_row)) != list(map(key, header)):
        raise InputError(f"The first line of {file_name} must be {','.join(header)}.")
    return rows


def _text(files: ExportedFiles, file_name: str) -> str:
    try:
        return files.content_of(file_name).decode("utf-8-sig")
    except UnicodeDecodeError:
        path = files.place / file_name
        raise InputError(f"{path} is not UTF-8.", remedy="Save it as UTF-8.") from None
