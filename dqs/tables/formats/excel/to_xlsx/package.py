"""Packing the sheets Result and Summary into a zip archive, with the parts that link them."""

import os
import shutil
from typing import IO, NamedTuple
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from dqs.tables import limits
from dqs.tables.formats.excel.sheets import SHEETS_OF_A_RESULT

_ZIP_LEVEL = 3  # the usual 6 takes over twice as long, for a file that is a tenth smaller
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"

_WORKBOOK = "xl/workbook.xml"
_RESULT = "xl/worksheets/sheet1.xml"
_SUMMARY = "xl/worksheets/sheet2.xml"
_STYLES = "xl/styles.xml"
_KIND_OF_PART = {_RESULT: "worksheet", _SUMMARY: "worksheet", _STYLES: "styles"}


class ResultSheet(NamedTuple):
    """The content of the first sheet, whose records wait in a file."""

    above: str
    records: IO[bytes]
    below: str
    filtered: str  # the range of its filter, such as $A$1:$G$3


def write_package(stream: IO[bytes], result: ResultSheet, summary: str, styles: str) -> None:
    """Write the whole workbook. `summary` and `styles` are the contents of those parts."""
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=_ZIP_LEVEL) as archive:
        small_parts = {
            "[Content_Types].xml": _content_types(),
            "_rels/.rels": _links({_WORKBOOK: "officeDocument"}),
            _WORKBOOK: _workbook(result.filtered),
            "xl/_rels/workbook.xml.rels": _links(
                {path.removeprefix("xl/"): kind for path, kind in _KIND_OF_PART.items()}
            ),
            _STYLES: _document("styleSheet", _MAIN, styles),
            _SUMMARY: _document("worksheet", _MAIN, summary),
        }
        for path, xml in small_parts.items():
            with archive.open(path, "w") as part:
                part.write(xml.encode())
        above = f'{_DECLARATION}<worksheet xmlns="{_MAIN}">{result.above}'.encode()
        below = f"{result.below}</worksheet>".encode()
        size = len(above) + result.records.seek(0, os.SEEK_END) + len(below)
        result.records.seek(0)
        # Not every spreadsheet reads ZIP64, so only a sheet that needs it gets it.
        with archive.open(_RESULT, "w", force_zip64=size > ZIP64_LIMIT) as part:
            part.write(above)
            shutil.copyfileobj(result.records, part, limits.MEGABYTE)
            part.write(below)


def _workbook(filtered: str) -> str:
    sheets = [
        f'<sheet name="{name}" sheetId="{number}" r:id="rId{number}"/>'
        for number, name in enumerate(SHEETS_OF_A_RESULT, 1)
    ]
    return (
        f'{_DECLARATION}<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}">'
        '<bookViews><workbookView windowWidth="16095" windowHeight="9660"/></bookViews>'
        f"<sheets>{''.join(sheets)}</sheets><definedNames>"
        '<definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">'
        f"{SHEETS_OF_A_RESULT[0]}!{filtered}</definedName></definedNames></workbook>"
    )


def _content_types() -> str:
    types = [
        '<Default Extension="rels"'
        ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
        '<Default Extension="xml" ContentType="application/xml"/>',
    ]
    for path, kind in {_WORKBOOK: "sheet.main", **_KIND_OF_PART}.items():
        types.append(f'<Override PartName="/{path}" ContentType="{_TYPES}.{kind}+xml"/>')
    return _document("Types", f"{_SCHEMAS}/package/2006/content-types", "".join(types))


def _links(kind_of_target: dict[str, str]) -> str:
    links = [
        f'<Relationship Id="rId{number}" Type="{_LINKS}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(kind_of_target.items(), 1)
    ]
    return _document("Relationships", f"{_SCHEMAS}/package/2006/relationships", "".join(links))


def _document(root: str, namespace: str, content: str) -> str:
    return f'{_DECLARATION}<{root} xmlns="{namespace}">{content}</{root}>'
