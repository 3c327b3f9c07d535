"""Opening a workbook, or naming what a file is that only looks like one."""

import os
from typing import IO
from zipfile import ZipFile

from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.formats.excel.sheets import Sheet, reporting

_ZIP_START = b"PK\x03\x04"

# Other zip archives, each by a member that gives it away.
_OTHER_ARCHIVES = {
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "content.xml": "an OpenDocument file (.ods)",
    "Index/Document.iwa": "a Numbers document",
    "word/document.xml": "a Word document",
}


def open_sheets(stream: IO[bytes], name: str) -> list[Sheet]:
    """Open an .xlsx or .xls workbook, and list its sheets."""
    is_xlsx = stream.read(len(_ZIP_START)) == _ZIP_START
    stream.seek(0)
    with reporting(name):
        if not is_xlsx:
            from dqs.tables.formats.excel import xls

            return xls.sheets_of(stream)
        from dqs.tables.formats.excel.from_xlsx.workbook import Workbook

        archive = ZipFile(stream)
        _refuse_too_large(archive, stream.seek(0, os.SEEK_END), name)
        _refuse_other_kinds(archive, name)
        return Workbook(archive, name).sheets()


def _refuse_too_large(archive: ZipFile, size: int, name: str) -> None:
    """Refuse a workbook that would unpack to far more than its size, as a zip bomb does."""
    unpacked = sum(member.file_size for member in archive.infolist())
    limit = min(limits.WORKBOOK_BYTES, limits.WORKBOOK_RATIO * max(size, limits.MEGABYTE))
    if unpacked > limit:
        raise InputError(
            f"{name} unpacks to {unpacked // limits.MEGABYTE:,} MB. The limit for a workbook of"
            f" its size is {limit // limits.MEGABYTE:,} MB."
        )


def _refuse_other_kinds(archive: ZipFile, name: str) -> None:
    members = set(archive.namelist())
    for member, kind in _OTHER_ARCHIVES.items():
        if member in members:
            raise InputError(f"{name} is {kind}, which dqs cannot read. Save it as .xlsx or CSV.")
    if "[Content_Types].xml" not in members:
        raise InputError(f"{name} is a zip archive, not a workbook. Unpack it, and name a file.")
