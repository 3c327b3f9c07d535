"""Reading the sheets of an .xlsx workbook, Transitional or Strict, straight from its XML.

No library gives the cells as they are stored. openpyxl reads no Strict file, turns a number too
large for its date format into an error and mangles escaped text; calamine has no number formats.
"""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time, timedelta
from functools import lru_cache, partial
from math import isfinite
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

import pandas as pd

from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.formats.excel import number_formats
from dqs.tables.formats.excel.escapes import unescaped
from dqs.tables.formats.excel.number_formats import Calendar, NumberFormat
from dqs.tables.formats.excel.sheets import Sheet, SheetRow, reporting

_MOST_ROWS = 1 << 24  # LibreOffice's largest sheet
_GENERAL = number_formats.parsed("General")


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
        self._text_tag = f"{self._namespace}t"
        self._run_tag = f"{self._namespace}r"
        program = self._setting("fileVersion", "appName")
        self._calendar = Calendar(
            year=1904 if self._setting("workbookPr", "date1904") in ("1", "true") else 1900,
            has_negative_days=program != "xl",  # which is Excel
            has_leap_day_1900=program != "Calc",  # which is LibreOffice
        )
        paths = dict(self._parts.values())
        self._styles = (
            self._number_formats(paths["styles"]) if self._has_part(paths, "styles") else {}
        )
        self._strings: list[str] = []
        if self._has_part(paths, "sharedStrings"):
            self._strings = [*map(self._text, self._elements(paths["sharedStrings"], "si"))]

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
                        rows=partial(self._rows, path),
                        date_system=self._calendar.year,
                    )
                )
        return sheets

    def _rows(self, path: str, checked: bool = False) -> Iterator[SheetRow]:
        """Give every row of a sheet, including the empty ones that the file leaves out."""
        row_count = 0
        with reporting(self._name):
            for element in self._elements(path, "row"):
                number = int(float(element.get("r", row_count + 1)))
                if number > _MOST_ROWS:
                    raise ValueError(f"it has a row {number}")
                yield from (SheetRow([], {}) for _ in range(row_count + 1, number))
                yield self._row(element, checked)
                row_count = max(number, row_count + 1)

    def _row(self, element: Element, checked: bool) -> SheetRow:
        """Read a `row` element.

        In each cell, `r` is its address, `t` its type, `s` its style and `v` its value.
        """
        cells: list[object] = []
        formats: dict[int, str] = {}
        value_tag = f"{self._namespace}v"
        position = -1
        for cell in element.findall(f"{self._namespace}c"):
            address = cell.get("r")
            cell_type = cell.get("t", "n")
            text = cell.findtext(value_tag)
            position = _position(address.rstrip("0123456789")) if address else position + 1
            if not text:
                value = self._without_value(cell, checked)
            elif cell_type in ("n", "d"):  # a number, or a date in ISO form
                style = self._styles.get(cell.get("s", "0"), _GENERAL)
                value = self._number(text, style) if cell_type == "n" else _from_iso(text, style)
                formats[position] = style.code
            elif cell_type == "s":  # an index into the workbook's shared strings
                value = self._strings[int(text)]
            elif cell_type == "b":
                value = text.strip() in ("1", "true")
            else:
                value = unescaped(text)
            if value is None:
                continue
            if position >= len(cells):
                cells += [None] * (position + 1 - len(cells))
            cells[position] = value
        return SheetRow(cells, formats)

    def _without_value(self, cell: Element, checked: bool) -> object:
        """Read a cell that has no `v`. It is an inline string, an unsaved formula or empty."""
        if (inline := cell.find(f"{self._namespace}is")) is not None:
            return self._text(inline)
        if checked and cell.get("t") != "str" and cell.find(f"{self._namespace}f") is not None:
            raise InputError(
                f"{self._name}, cell {cell.get('r', '?')}: the formula has no saved result."
                " Open the workbook in a spreadsheet and save it."
            )
        return None

    def _number(self, text: str, style: NumberFormat) -> object:
        number = int(text) if text.removeprefix("-").isdecimal() else float(text)
        return style.value(number, self._calendar) if isfinite(number) else text

    def _text(self, string: Element) -> str:
        """Join a string's text and its formatted runs, and leave out its phonetic guide."""
        unformatted = string.findtext(self._text_tag, "")
        runs = [run.findtext(self._text_tag, "") for run in string.findall(self._run_tag)]
        return "".join(map(unescaped, [unformatted, *runs])) if runs else unescaped(unformatted)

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

    def _elements(self, path: str, name: str) -> Iterator[Element]:
        """Stream the elements of one name from a part that may be too large to hold in memory."""
        tag = self._namespace + name
        with self._archive.open(self._members[path.lower()]) as part:
            for _, element in iterparse(part):
                if element.tag == tag:
                    yield element
                    element.clear()


@lru_cache(limits.COLUMNS)
def _position(letters: str) -> int:
    """Turn a column's letters into its position: A is 0, and AA is 26."""
    number = 0
    for letter in letters.upper().replace("$", ""):
        number = 26 * number + ord(letter) - ord("A") + 1
    if not 0 < number <= limits.COLUMNS:
        raise ValueError(f"it has a column {letters}")
    return number - 1


def _from_iso(text: str, style: NumberFormat) -> object:
    """Parse a date, time or duration as Strict files store it. What is none stays text."""
    with suppress(ValueError, OverflowError):
        if text.startswith(("P", "-P")):
            return pd.Timedelta(text).to_pytimedelta()
        if "-" in text[:5]:
            return style.dated(_to_milliseconds(datetime.fromisoformat(text)))
        return _to_milliseconds(datetime.combine(datetime.min, time.fromisoformat(text))).time()
    return text


def _to_milliseconds(moment: datetime) -> datetime:
    return moment + timedelta(microseconds=round(moment.microsecond, -3) - moment.microsecond)
