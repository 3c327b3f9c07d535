"""An exported folder as one zip file, which a browser can download and upload.

An archive is never unpacked to disk. Only the files that its manifest names are read, so no name
in it can lead anywhere else.
"""

import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from dqs.errors import ConflictError, InputError, StorageError, quoted
from dqs.knowledge.parts.sections import MANIFEST
from dqs.knowledge.records import KnowledgeBase
from dqs.messages import Option, Remedy
from dqs.store.formats import folder_reader, folder_writer
from dqs.system import folders

SUFFIX = ".zip"

_MOST_MEGABYTES = 200  # once unpacked
_MOST_FILES = 10_000
# The other methods cannot be unpacked a piece at a time, so their size could not be limited.
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
# What zipfile raises for an archive that is damaged, encrypted or of a later kind.
_UNREADABLE = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError


def packed(kb: KnowledgeBase, name: str) -> bytes:
    """Return a knowledge base as an archive. The same content always gives the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for file_name, text in folder_writer.files_of(kb, name).items():
            entry = zipfile.ZipInfo(file_name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def write(kb: KnowledgeBase, name: str, path: Path, *, overwrite: bool = False) -> None:
    """Write a knowledge base as an archive. A file that was there stays until this one is whole."""
    if path.exists() and not overwrite:
        remedy = Remedy("Replace it with ", Option("overwrite", True), ".")
        raise ConflictError(f"{path} already exists.", remedy=remedy)
    try:
        with folders.replacing(path.parent) as scratch:
            (scratch / path.name).write_bytes(packed(kb, name))
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from None


def read(file: Path | io.BytesIO, name: str) -> KnowledgeBase:
    """Read the knowledge base in an archive, which messages call `name`."""
    try:
        archive = zipfile.ZipFile(file)
    except _UNREADABLE:
        raise InputError(
            f"{name} is not a zip file, or is damaged.",
            remedy="Choose an export of dqs, or its folder packed as a zip file.",
        ) from None
    with archive:
        return folder_reader.read_files(_Archive(archive, name), Path(name).stem)


class _Archive:
    """The files beside the manifest, which lies at the top of the archive or in a folder."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self.place = Path(name)
        self._archive = archive
        self._bytes_left = _MOST_MEGABYTES << 20
        if len(archive.infolist()) > _MOST_FILES:
            raise InputError(f"{name} has over {_MOST_FILES:,} files.")
        # Some programs on Windows write backslashes, and macOS takes accents off their letters.
        entries = {
            PurePosixPath(normalize("NFC", entry.filename).replace("\\", "/")): entry
            for entry in archive.infolist()
        }
        homes = [path.parent for path in entries if path.name == MANIFEST]
        if len(homes) != 1:
            fault = "several knowledge bases" if homes else f"no knowledge base: no {MANIFEST}"
            raise InputError(f"{name} holds {fault}.")
        self._entries = {
            path.name: entry for path, entry in entries.items() if path.parent in homes
        }
        if sum(entry.file_size for entry in self._entries.values()) > self._bytes_left:
            raise self._too_large()

    def content_of(self, file_name: str) -> bytes:
        entry = self._entries.get(file_name)
        if entry is None:
            raise InputError(f"{self.place} has no file {quoted(file_name)} beside {MANIFEST}.")
        self._bytes_left -= entry.file_size  # a manifest may name one file many times
        if self._bytes_left < 0:
            raise self._too_large()
        if entry.compress_type not in _METHODS:
            raise InputError(f"{self.place / file_name} is packed by another method than Deflate.")
        try:
            with self._archive.open(entry) as file:
                return file.read(entry.file_size + 1)
        except _UNREADABLE:
            raise InputError(f"{self.place / file_name} is damaged or has a password.") from None

    def _too_large(self) -> InputError:
        return InputError(f"{self.place} holds over {_MOST_MEGABYTES} MB once it is unpacked.")
