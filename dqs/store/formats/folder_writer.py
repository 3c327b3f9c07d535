"""Exports a knowledge base as a folder: a manifest in TOML, and CSV files for the long lists.

What goes into them is described in `dqs.knowledge.parts`.
"""

import csv
import io
import re
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from dqs.errors import ConflictError, StorageError
from dqs.knowledge.parts.part import Part
from dqs.knowledge.parts.sections import MANIFEST, Row, SectionWriter
from dqs.knowledge.parts.table import BASE_PARTS, COLLECTIONS
from dqs.knowledge.records import KnowledgeBase
from dqs.messages import Option, Remedy
from dqs.system import folders
from dqs.text.keys import key

FORMAT = 1

_LONGEST_FILE_STEM = 50

# Exports are kept in git, so their layout must stay the same from release to release. These keys
# come first after a record's name, and any others follow in the order of the parts.
_LEADING_KEYS = ("values", "members", "description", "rules")


def write(kb: KnowledgeBase, name: str, folder: Path, *, overwrite: bool = False) -> None:
    """Write the knowledge base. Files in the folder that are not part of an export are kept."""
    files = files_of(kb, name)
    try:
        earlier_files = _files_of_earlier_export(folder)
        if earlier_files and not overwrite:
            raise ConflictError(
                f"{folder} already holds an export.",
                remedy=Remedy("Replace it with ", Option("overwrite", True), "."),
            )
        for file_name in files.keys() - earlier_files:
            if (folder / file_name).exists():
                raise ConflictError(
                    f"{folder / file_name} is in the way.", remedy="Export to another folder."
                )
        with folders.replacing(folder, earlier_files) as scratch:
            for file_name, text in files.items():
                (scratch / file_name).write_bytes(text.encode())
    except OSError as error:
        raise StorageError(f"Cannot write {folder}: {error.strerror}.") from None


def files_of(kb: KnowledgeBase, name: str) -> dict[str, str]:
    """Return the text of each file of an export, by the file's name."""
    return _Export(kb, name).files


class _Export:
    """Builds the text of each file of an export, in `files`."""

    def __init__(self, kb: KnowledgeBase, name: str) -> None:
        self.files: dict[str, str] = {}
        self._toml_tables: list[str] = []
        self._add_section([], kb, BASE_PARTS, {"format": FORMAT, "name": name})
        for collection in COLLECTIONS:
            records = getattr(kb, collection.field)
            for record in sorted(records, key=lambda record: key(record.name)):
                first_keys = {"name": record.name}
                self._add_section([collection.field], record, collection.parts, first_keys)
        self.files[MANIFEST] = "\n".join(self._toml_tables)

    def _add_section(
        self, path: list[str], owner: Any, parts: Sequence[Part], first_keys: dict[str, Any]
    ) -> None:
        """Add a record's table, the tables below it and its CSV files."""
        section = SectionWriter()
        for part in parts:
            part.write(owner, section)
        for file_key, rows in section.files.items():
            file_name = _free_file_name(first_keys["name"], taken=self.files)
            self.files[file_name] = _csv_text(rows)
            section.keys[file_key] = file_name
        self._add_table(path, first_keys | _in_layout_order(section.keys))
        for table_key, tables in _in_layout_order(section.tables).items():
            for table in tables:
                self._add_table([*path, table_key], table)

    def _add_table(self, path: list[str], keys: dict[str, Any]) -> None:
        title = f"[[{'.'.join(path)}]]\n" if path else ""
        self._toml_tables.append(title + tomli_w.dumps(keys))


def _in_layout_order(keys: dict[str, Any]) -> dict[str, Any]:
    leading = {name: keys[name] for name in _LEADING_KEYS if name in keys}
    return leading | keys


def _free_file_name(owner_name: str, taken: Container[str]) -> str:
    """Name a CSV file after its owner, with only characters that every file system allows."""
    stem = re.sub(r"[^\w-]+", "-", key(owner_name)).strip("-")[:_LONGEST_FILE_STEM] or "domain"
    while f"{stem}.csv" in taken:
        stem += "_"
    return f"{stem}.csv"


def _csv_text(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    # Python before 3.13 leaves a lone carriage return unquoted.
    quoting_writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in rows:
        if any(cell and "\r" in cell for cell in row):
            quoting_writer.writerow(row)
        else:
            writer.writerow(row)
    return text.getvalue()


def _files_of_earlier_export(folder: Path) -> set[str]:
    """Name the files that an export in the folder consists of.

    They are found by pattern, so that an export can replace a manifest that an editor has broken.
    """
    manifest = folders.current(folder, MANIFEST)
    if not manifest.exists():
        return set()
    parts = [*BASE_PARTS]
    for collection in COLLECTIONS:
        parts += collection.parts
    file_keys = "|".join(part.field for part in parts if part.has_file)
    text = manifest.read_text("utf-8", "replace")
    return {MANIFEST, *re.findall(rf'(?m)^(?:{file_keys}) = "([\w-]+\.csv)"$', text)}
