"""The sheets of an .xlsx or .xls workbook, as rows of Python values."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import cache, partial
from io import StringIO
from typing import IO, Any, NamedTuple

from dqs.errors import DqsError, InputError
from dqs.tables import limits

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_LAST_DAY = 2_957_000
_DIGIT_MASK = re.compile(r"[- ()]*0[-0 ()]*0[- ()]*")
_CONTROL_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")
_UNCALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


class Sheet(NamedTuple):
    name: str
    visible: bool
    rows: Callable[[], Iterator[list[Any]]]
    check: Callable[[], None] = lambda: None


def open_sheets(stream: IO[bytes], name: str) -> list[Sheet]:
    modern = stream.read(len(XLSX)) == XLSX
    stream.seek(0)
    with _reporting(name):
        return _xlsx(stream, name) if modern else _xls(stream)


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that hold no cells
            yield
    except DqsError:
        raise
    except Exception as error:  # a damaged workbook can fail anywhere inside these libraries
        raise InputError(
            f"Cannot read {name} as an Excel workbook: it is damaged, has a password or is of"
            f" another kind ({str(error).partition(chr(10))[0][:100]})."
        ) from None


def _xlsx(stream: IO[bytes], name: str) -> list[Sheet]:
    import openpyxl

    archive = zipfile.ZipFile(stream)
    unpacked = sum(member.file_size for member in archive.infolist())
    most = min(limits.WORKBOOK_BYTES, limits.WORKBOOK_RATIO * max(stream.seek(0, 2), 1 << 20))
    if unpacked > most:
        raise InputError(
            f"{name} unpacks to {unpacked >> 20:,} MB. The limit for a workbook of its size is"
            f" {most >> 20:,} MB."
        )

    def rows(sheet: Any) -> Iterator[list[Any]]:
        sheet.reset_dimensions()  # some programs state a size that leaves rows out
        remaining = sheet.iter_rows()
        while True:
            with _reporting(name):
                row = next(remaining, None)
            if row is None:
                return
            yield [_value(cell.value, cell.number_format) for cell in row]

    def check(sheet: Any) -> None:
        with _reporting(name), archive.open(sheet._worksheet_path) as part:
            tail = b""
            while block := part.read(limits.BATCH_BYTES):
                if b"<f" in (text := tail + block) and (found := _UNCALCULATED.search(text)):
                    raise InputError(
                        f"{name}, cell {found[1].decode()}: the formula has no saved result."
                        " Open the workbook in a spreadsheet and save it."
                    )
                tail = block[-10_000:]

    book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    return [
        Sheet(each.title, each.sheet_state == "visible", partial(rows, each), partial(check, each))
        for each in book.worksheets
    ]


def _xls(stream: IO[bytes]) -> list[Sheet]:
    import xlrd

    book = xlrd.open_workbook(file_contents=stream.read(), formatting_info=True, logfile=StringIO())

    def value(cell: Any) -> Any:
        if cell.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
            return None
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        found = cell.value
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= found <= _LAST_DAY:
            moment = xlrd.xldate_as_datetime(found, book.datemode)
            found = moment.time() if found < 1 else moment
        return _value(found, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)

    def rows(sheet: Any) -> Iterator[list[Any]]:
        return ([value(cell) for cell in row] for row in sheet.get_rows())

    return [Sheet(each.name, not each.visibility, partial(rows, each)) for each in book.sheets()]


def _value(value: Any, number_format: str | None) -> Any:
    """The cell as its user sees it, where the stored value alone would say something else."""
    if isinstance(value, str):
        return _CONTROL_ESCAPE.sub(lambda m: chr(int(m[1], 16)), value) if "_x" in value else value
    if isinstance(value, datetime):
        dated = value.time() == time() and "h" not in (number_format or "").lower()
        return value.date() if dated else value
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if type(value) is int and value >= 0 and (mask := _mask(number_format or "")):
        digits = str(value).zfill(mask.count("0"))
        spare = len(digits) - mask.count("0")
        return mask.replace("0", "{}").format(digits[: spare + 1], *digits[spare + 1 :])
    return value


@cache
def _mask(number_format: str) -> str | None:
    """A format such as `00000` or `00000-0000`, which shows zeros that the number lacks."""
    mask = re.sub(r'[\\"]|;@$', "", number_format)
    return mask if _DIGIT_MASK.fullmatch(mask) else None
