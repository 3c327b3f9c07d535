"""Reading a sheet one element at a time: the slow twin of from_xlsx/ and records.py."""

from math import isfinite
from xml.etree.ElementTree import fromstring

from dqs.columnar.cells import render
from dqs.tables.formats.excel.addresses import position_of
from dqs.tables.formats.excel.escapes import unescaped
from dqs.tables.formats.excel.from_xlsx.values import _from_iso
from dqs.tables.formats.excel.number_formats import parsed


class Refused(Exception):
    """The sheet cannot be read as a table."""


def records(sheet_xml, strings_xml, codes, calendar, column_count):
    """Return the rows below the first by their numbers, each cell as its value and its format."""
    strings = [text_of(string) for string in fromstring(strings_xml).iterfind("{*}si")]
    rows = {}
    number = 0
    for row in fromstring(sheet_xml).iterfind("{*}sheetData/{*}row"):
        number = max(int(row.get("r", 0)), number + 1)
        cells = {}
        position = -1
        for cell in row.iterfind("{*}c"):
            address = cell.get("r")
            position = position_of(address.rstrip("0123456789")) if address else position + 1
            value, code = read_cell(cell, strings, codes, calendar)
            if value is not None:
                cells[position] = value, code
        if number > 1 and any(value != "" for value, _ in cells.values()):
            outside = [value for place, (value, _) in cells.items() if place >= column_count]
            if any(render(value).strip() for value in outside):
                raise Refused
            rows[number] = [cells.get(place, (None, None)) for place in range(column_count)]
    if column_count == 1:
        numbers = range(2, max(rows, default=0) + 1)
        return {number: rows.get(number, [(None, None)]) for number in numbers}
    return rows


def read_cell(cell, strings, codes, calendar):
    cell_type = cell.get("t", "n")
    text = cell.findtext("{*}v")
    style = parsed(codes.get(cell.get("s", "0"), "General"))
    if not text:
        if cell.find("{*}is") is not None:
            return text_of(cell.find("{*}is")), None
        if cell_type != "str" and cell.find("{*}f") is not None:
            raise Refused
        return None, None
    if cell_type == "n":
        number = int(text) if text.removeprefix("-").isdecimal() else float(text)
        return style.value(number, calendar) if isfinite(number) else text, style.code
    if cell_type == "d":
        return _from_iso(text, style), style.code
    if cell_type == "s":
        return strings[int(text)], None
    if cell_type == "b":
        return text.strip() in ("1", "true"), None
    return unescaped(text), None


def text_of(string):
    pieces = [string, *string.iterfind("{*}r")]
    return "".join(unescaped(piece.findtext("{*}t", "")) for piece in pieces)
