"""Reads an exported folder. People may have edited it, so all its faults are reported at once.

What the folder holds, and how each part is checked, is described in `dqs.knowledge.parts`.
"""

import csv
import io
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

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


def read(folder: Path, *, is_built_in: bool = False) -> KnowledgeBase:
    """Read the knowledge base in a folder. Its label is the name that the folder holds."""
    reading = FolderReading(read_csv=partial(_csv_rows, folder), is_built_in=is_built_in)
    manifest = SectionReader(_manifest(folder), reading)
    _check_format(manifest.take_unchecked("format", None), folder)
    name = check_stored_name(
        manifest.take_unchecked("name", folder.resolve().name), "knowledge base"
    )
    kb: KnowledgeBase = _with_parts(KnowledgeBase(label=name), BASE_PARTS, manifest)

    taken_names: set[tuple[str, str]] = set()
    collections: dict[str, Any] = {
        collection.field: _records(collection, manifest, taken_names) for collection in COLLECTIONS
    }
    with reading.noting(MANIFEST):
        manifest.refuse_unknown_keys()
    if reading.problems:
        count = counted(len(reading.problems), "problem")
        raise InputError(f"{folder} has {count}:", reading.problems)
    return replace(kb, **collections)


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


def _manifest(folder: Path) -> dict[str, Any]:
    path = folders.current(folder, MANIFEST)
    if not path.is_file():
        hint = "Name the folder that it is in" if folder.is_file() else f"It has no {MANIFEST}"
        raise InputError(f"{folder} is not the folder of an exported knowledge base. {hint}.")
    try:
        manifest = tomllib.loads(_text(path))
        _refuse_extremes(manifest)
    except RecursionError:
        raise InputError(f"Cannot read {folder / MANIFEST}: {_TOO_DEEP}.") from None
    except ValueError as error:
        raise InputError(f"Cannot read {folder / MANIFEST}: {error}.") from None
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


def _csv_rows(folder: Path, file_name: str, header: Sequence[str]) -> RowsByLine:
    """Read the rows below the header of a CSV file, and skip blank ones."""
    # A folder from someone else must not make dqs read a file outside it.
    if "\0" in file_name or (folder / file_name).resolve().parent != folder.resolve():
        raise InputError(f"{quoted(file_name)} must be a file in the folder.")
    text = _text(folders.current(folder, Path(file_name).name))
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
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


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8.", remedy="Save it as UTF-8.") from None
