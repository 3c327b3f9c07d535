"""The sheets of an .xlsx workbook, Transitional or Strict, streamed from its XML.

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
from dqs.tables.excel import number_formats
from dqs.tables.excel.escapes import unescaped
from dqs.tables.excel.number_formats import Calendar, NumberFormat
from dqs.tables.excel.sheets import Sheet, SheetRow, reporting

_MOST_ROWS = 1 << 24  # LibreOffice's largest sheet
_GENERAL = number_formats.parsed("General")


class Workbook:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive, self._name = archive, name
        self._members = {member.lower().replace("\\", "/"): member for member in archive.namelist()}
        path = dict(self._related("").values())["officeDocument"]
        self._root = self._parse(path)
        self._parts = self._related(path)
        # The two standards differ in their namespace, and in nothing else that is read here.
        self._namespace = self._root.tag.removesuffix("workbook")
        self._text_tag, self._run_tag = f"{self._namespace}t", f"{self._namespace}r"
        program = self._setting("fileVersion", "appName")
        self._calendar = Calendar(
            1904 if self._setting("workbookPr", "date1904") in ("1", "true") else 1900,
            has_negative_days=program != "xl",
            has_leap_day_1900=program != "Calc",
        )
        paths = dict(self._parts.values())
        self._styles = self._number_formats(paths["styles"]) if self._has(paths, "styles") else {}
        self._strings: list[str] = []
        if self._has(paths, "sharedStrings"):
            self._strings = [*map(self._text, self._elements(paths["sharedStrings"], "si"))]

    def sheets(self) -> list[Sheet]:
        sheets = []
        for sheet in self._root.iterfind("{*}sheets/{*}sheet"):
            link = next((link for key, link in sheet.items() if key.endswith("}id")), "")
            kind, path = self._parts.get(link, ("", ""))
            if kind == "worksheet":  # and not a chart
                name, visible = unescaped(sheet.get("name", "")), sheet.get("state", "visible")
                rows = partial(self._rows, path)
                sheets.append(Sheet(name, visible == "visible", rows, self._calendar.year))
        return sheets

    def _rows(self, path: str, checked: bool = False) -> Iterator[SheetRow]:
        done = 0
        with reporting(self._name):
            for element in self._elements(path, "row"):
                number = int(float(element.get("r", done + 1)))
                if number > _MOST_ROWS:
                    raise ValueError(f"it has a row {number}")
                yield from (SheetRow([], {}) for _ in range(done + 1, number))
                yield self._row(element, checked)
                done = max(number, done + 1)

    def _row(self, element: Element, checked: bool) -> SheetRow:
        row = cells, formats = SheetRow([], {})
        value_tag, position = f"{self._namespace}v", -1
        for cell in element.findall(f"{self._namespace}c"):
            place, kind, text = cell.get("r"), cell.get("t", "n"), cell.findtext(value_tag)
            position = _position(place.rstrip("0123456789")) if place else position + 1
            if not text:
                value = self._without_value(cell, checked)
            elif kind in ("n", "d"):
                style = self._styles.get(cell.get("s", "0"), _GENERAL)
                value = self._number(text, style) if kind == "n" else _from_iso(text, style)
                formats[position] = style.code
            elif kind == "s":
                value = self._strings[int(text)]
            else:
                value = text.strip() in ("1", "true") if kind == "b" else unescaped(text)
            if value is None:
                continue
            if position >= len(cells):
                cells += [None] * (position + 1 - len(cells))
            cells[position] = value
        return row

    def _without_value(self, cell: Element, checked: bool) -> object:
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
        """A string's own text or that of its runs, without its phonetic guide."""
        plain = string.findtext(self._text_tag, "")
        runs = [run.findtext(self._text_tag, "") for run in string.findall(self._run_tag)]
        return "".join(map(unescaped, [plain, *runs])) if runs else unescaped(plain)

    def _number_formats(self, path: str) -> dict[str, NumberFormat]:
        """Each style's format, by the style's number as a cell gives it."""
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
        """The kind and the path of each part that this one links to, by the link's id."""
        folder, file = posixpath.split(path)
        links = {}
        for link in self._parse(posixpath.join(folder, "_rels", f"{file}.rels")):
            target = posixpath.normpath(posixpath.join(folder, unquote(link.attrib["Target"])))
            links[link.attrib["Id"]] = link.attrib["Type"].rpartition("/")[2], target.lstrip("/")
        return links

    def _has(self, paths: dict[str, str], kind: str) -> bool:
        return paths.get(kind, "").lower() in self._members

    def _parse(self, path: str) -> Element:
        return fromstring(self._archive.read(self._members[path.lower()]))

    def _elements(self, path: str, name: str) -> Iterator[Element]:
        """The elements of that name in a part that may be too large to hold."""
        tag = self._namespace + name
        with self._archive.open(self._members[path.lower()]) as part:
            for _, element in iterparse(part):
                if element.tag == tag:
                    yield element
                    element.clear()


@lru_cache(limits.COLUMNS)
def _position(letters: str) -> int:
    """A column's position, from its letters."""
    number = 0
    for letter in letters.upper().replace("$", ""):
        number = 26 * number + ord(letter) - ord("A") + 1
    if not 0 < number <= limits.COLUMNS:
        raise ValueError(f"it has a column {letters}")
    return number - 1


def _from_iso(text: str, style: NumberFormat) -> object:
    """A date, time or duration as Strict files store it, to the millisecond like any other."""
    with suppress(ValueError, OverflowError):
        if text.startswith(("P", "-P")):
            return pd.Timedelta(text).to_pytimedelta()
        if "-" in text[:5]:
            return style.dated(_rounded(datetime.fromisoformat(text)))
        return _rounded(datetime.combine(datetime.min, time.fromisoformat(text))).time()
    return text


def _rounded(moment: datetime) -> datetime:
    return moment + timedelta(microseconds=round(moment.microsecond, -3) - moment.microsecond)
