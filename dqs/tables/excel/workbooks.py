"""Opening a workbook, or naming what a file is that only looks like one."""

from typing import IO
from zipfile import ZipFile

from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.excel.sheets import Sheet, reporting

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

# Other zip archives, each by a member that gives it away.
_UNREAD = {
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "content.xml": "an OpenDocument file (.ods)",
    "Index/Document.iwa": "a Numbers document",
    "word/document.xml": "a Word document",
}


def open_sheets(stream: IO[bytes], name: str) -> list[Sheet]:
    modern = stream.read(len(XLSX)) == XLSX
    stream.seek(0)
    with reporting(name):
        if not modern:
            from dqs.tables.excel import xls

            return xls.sheets_of(stream)
        from dqs.tables.excel.xlsx import Workbook

        archive = ZipFile(stream)
        _refuse_too_large(archive, stream.seek(0, 2), name)
        _refuse_other_kinds(archive, name)
        return Workbook(archive, name).sheets()


def _refuse_too_large(archive: ZipFile, size: int, name: str) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    most = min(limits.WORKBOOK_BYTES, limits.WORKBOOK_RATIO * max(size, 1 << 20))
    if unpacked > most:
        raise InputError(
            f"{name} unpacks to {unpacked >> 20:,} MB. The limit for a workbook of its size is"
            f" {most >> 20:,} MB."
        )


def _refuse_other_kinds(archive: ZipFile, name: str) -> None:
    members = set(archive.namelist())
    for member, kind in _UNREAD.items():
        if member in members:
            raise InputError(f"{name} is {kind}, which dqs cannot read. Save it as .xlsx or CSV.")
    if "[Content_Types].xml" not in members:
        raise InputError(f"{name} is a zip archive, not a workbook. Unpack it, and name a file.")
