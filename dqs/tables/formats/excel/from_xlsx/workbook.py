"""An open .xlsx file: its sheets, its styles, its shared strings and how it counts days."""

import posixpath
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

import pyarrow as pa

from dqs.tables.formats.excel import number_formats
from dqs.tables.formats.excel.escapes import unescaped
from dqs.tables.formats.excel.from_xlsx.blocks import PlainBlock, blocks_of
from dqs.tables.formats.excel.from_xlsx.stored_cells import (
    PLAIN_ROW,
    PLAIN_STRING,
    stored_cells,
    stored_strings,
)
from dqs.tables.formats.excel.from_xlsx.values import Lookups, cells_of_sheet
from dqs.tables.formats.excel.number_formats import Calendar, NumberFormat
from dqs.tables.formats.excel.sheets import Cells, Sheet, reporting


class Workbook:
    """An open .xlsx file, which is a zip archive of XML documents that are called its parts."""

    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive = archive
        self._name = name
        self._members = {member.lower().replace("\\", "/"): member for member in archive.namelist()}
        path_by_kind = dict(self._related("").values())
        path = path_by_kind["officeDocument"]
        self._root = self._parse(path)
        self._parts = self._related(path)
        # The two standards differ in their namespace, and in nothing else that is read here.
        self._namespace = self._root.tag.removesuffix("workbook")
        program = self._setting("fileVersion", "appName")
        calendar = Calendar(
            year=1904 if self._setting("workbookPr", "date1904") in ("1", "true") else 1900,
            has_negative_days=program != "xl",  # which is Excel
            has_leap_day_1900=program != "Calc",  # which is LibreOffice
        )
        paths = dict(self._parts.values())
        styles = self._number_formats(paths["styles"]) if self._has_part(paths, "styles") else {}
        strings = pa.array([], pa.string())
        if self._has_part(paths, "sharedStrings"):
            strings = self._strings(paths["sharedStrings"])
        self._lookups = Lookups(styles, strings, calendar)

    def sheets(self) -> list[Sheet]:
        """List the sheets in the order of their tabs."""
        sheets = []
        for sheet in self._root.iterfind("{*}sheets/{*}sheet"):
            link = next((link for key, link in sheet.items() if key.endswith("}id")), "")
            kind, path = self._parts.get(link, ("", ""))
            if kind == "worksheet":  # and not a chart
                sheets.append(
                    Sheet(
                        name=unescaped(sheet.get("name", "")),
                        visible=sheet.get("state", "visible") == "visible",
                        cells=partial(self._cells, path),
                        date_system=self._lookups.calendar.year,
                    )
                )
        return sheets

    def _cells(self, path: str, checked: bool = False) -> Iterator[Cells]:
        with reporting(self._name):
            blocks = self._blocks(path, "row", PLAIN_ROW)
            stored = (stored_cells(block, self._namespace) for block in blocks)
            yield from cells_of_sheet(stored, self._lookups, self._name, checked)

    def _strings(self, path: str) -> pa.Array:
        blocks = self._blocks(path, "si", PLAIN_STRING)
        return pa.concat_arrays([stored_strings(block, self._namespace) for block in blocks])

    def _number_formats(self, path: str) -> dict[str, NumberFormat]:
        """Read each style's format, keyed by the style's number as a cell gives it."""
        root = self._parse(path)
        defined = {
            int(layout.attrib["numFmtId"]): unescaped(layout.get("formatCode", ""))
            for layout in root.iterfind("{*}numFmts/{*}numFmt")
        }
        return {
            str(position): number_formats.numbered(int(style.get("numFmtId", 0)), defined)
            for position, style in enumerate(root.iterfind("{*}cellXfs/{*}xf"))
        }

    def _setting(self, tag: str, attribute: str) -> str | None:
        element = self._root.find(self._namespace + tag)
        return None if element is None else element.get(attribute)

    def _related(self, path: str) -> dict[str, tuple[str, str]]:
        """Find the kind and the path of each part that this one links to, by the link's id."""
        folder, file = posixpath.split(path)
        links = {}
        for link in self._parse(posixpath.join(folder, "_rels", f"{file}.rels")):
            target = posixpath.normpath(posixpath.join(folder, unquote(link.attrib["Target"])))
            links[link.attrib["Id"]] = link.attrib["Type"].rpartition("/")[2], target.lstrip("/")
        return links

    def _has_part(self, paths: dict[str, str], kind: str) -> bool:
        return paths.get(kind, "").lower() in self._members

    def _parse(self, path: str) -> Element:
        return fromstring(self._archive.read(self._members[path.lower()]))

    def _blocks(
        self, path: str, name: str, plain_element: str
    ) -> Iterator[PlainBlock | Iterator[Element]]:
        """Stream the elements of one name from a part that may be too large to hold in memory."""
        with self._archive.open(self._members[path.lower()]) as part:
            yield from blocks_of(part, self._namespace, name, plain_element)
