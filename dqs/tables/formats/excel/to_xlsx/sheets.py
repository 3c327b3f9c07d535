"""The XML of a result's two sheets, apart from the records. Excel insists on this order of tags."""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from dqs.tables.formats.excel.addresses import letters_of
from dqs.tables.formats.excel.to_xlsx.cells import cell_ending, text_ending
from dqs.tables.formats.excel.to_xlsx.styles import (
    HEADING,
    STATUS_COLOURS,
    Style,
    Styles,
    counted_list,
)
from dqs.tables.formats.interface import Summary
from dqs.tables.table import Column

LAST_ROW = 1_048_576

_FROZEN_HEADER = (
    '<sheetViews><sheetView tabSelected="1" workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    '<selection pane="bottomLeft"/></sheetView></sheetViews>'
)
_ROW_HEIGHT = '<sheetFormatPr defaultRowHeight="15"/>'
_PADDING = 0.7109375  # Excel's margin in a cell, in widths of a digit
_SUMMARY_LABEL_WIDTH = 24
_SUMMARY_COUNT_WIDTH = 12


def above_records(
    columns: Sequence[Column], widths: Sequence[int], last_row: int, styles: Styles
) -> str:
    """Write the result's sheet up to the end of its header."""
    header = [styles.attribute(HEADING) + text_ending(column.name) for column in columns]
    return (
        f"{_dimension(len(columns), last_row)}{_FROZEN_HEADER}{_ROW_HEIGHT}{_widths(widths)}"
        f"<sheetData>{_row(1, header)}"
    )


def below_records(columns: Sequence[Column], last_row: int) -> str:
    """Write the rest of the result's sheet: its filter and its drop-down lists."""
    drop_downs = [
        '<dataValidation type="list" allowBlank="1" showInputMessage="1" showErrorMessage="1"'
        f' sqref="{letters_of(position)}2:{letters_of(position)}{LAST_ROW}">'
        f'<formula1>"{escape(",".join(column.choices))}"</formula1></dataValidation>'
        for position, column in enumerate(columns)
        if column.choices
    ]
    return (
        f'</sheetData><autoFilter ref="{_range(len(columns), last_row)}"/>'
        f"{counted_list('dataValidations', drop_downs)}"
    )


def summary_sheet(summary: Summary, styles: Styles) -> str:
    """Write rows of texts and counts. A row of three texts or more is a table's heading."""
    rows = []
    for number, cells in enumerate(summary, 1):
        is_heading = len(cells) > 2 and all(isinstance(cell, str) for cell in cells)
        endings = [
            _summary_cell(cell, position, is_heading, styles) for position, cell in enumerate(cells)
        ]
        rows.append(_row(number, endings))
    column_count = max([1, *map(len, summary)])
    widths = [_SUMMARY_LABEL_WIDTH] + [_SUMMARY_COUNT_WIDTH] * column_count
    return (
        f"{_dimension(column_count, max(len(rows), 1))}{_ROW_HEIGHT}{_widths(widths)}"
        f"<sheetData>{''.join(rows)}</sheetData>"
    )


def _summary_cell(cell: object, position: int, is_heading: bool, styles: Styles) -> str | None:
    if isinstance(cell, int):
        return cell_ending(cell, "#,##0", styles)
    style = HEADING if is_heading else Style()
    if is_heading and position > 0:
        colour = STATUS_COLOURS.get(str(cell), HEADING.colour)
        style = HEADING._replace(colour=colour, is_right_aligned=True)
    # A file's name may not be valid Unicode.
    text = str(cell).encode(errors="backslashreplace").decode()
    return styles.attribute(style) + text_ending(text)


def _row(number: int, endings: Sequence[str | None]) -> str:
    cells = [
        f'<c r="{letters_of(position)}{number}"{ending}' for position, ending in enumerate(endings)
    ]
    return f'<row r="{number}">{"".join(cells)}</row>'


def _widths(widths: Sequence[int]) -> str:
    columns = [
        f'<col min="{number}" max="{number}" width="{width + _PADDING}" customWidth="1"/>'
        for number, width in enumerate(widths, 1)
    ]
    return f"<cols>{''.join(columns)}</cols>"


def _dimension(column_count: int, last_row: int) -> str:
    return f'<dimension ref="{_range(column_count, last_row)}"/>'


def _range(column_count: int, last_row: int) -> str:
    return f"A1:{letters_of(column_count - 1)}{last_row}"
