"""The styles of a workbook's cells, each of which gets a number when it is first used."""

from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from dqs.tables.formats.excel.escapes import escaped
from dqs.tables.formats.excel.number_formats import BUILT_IN, FIRST_CUSTOM_FORMAT

HEADING_COLOUR = "E8E8E8"
STATUS_COLOURS = {
    "Corrected": "D9EFD9",
    "New": "DCE9F9",
    "Suggested": "FFF0C2",
    "Invalid": "F8D4D4",
}

# By its number, a built-in date is shown in the order of the reader's country.
_BUILT_IN_NUMBERS = {code: number for number, code in BUILT_IN.items()} | {"General": 0}
_FONT = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
_RESERVED_FILLS = ['<patternFill patternType="none"/>', '<patternFill patternType="gray125"/>']
_LINE_BELOW = '<bottom style="thin"><color auto="1"/></bottom>'


class Style(NamedTuple):
    """How a cell looks."""

    code: str = "General"  # its number format
    colour: str | None = None
    is_heading: bool = False  # in bold, with a line below
    is_right_aligned: bool = False


HEADING = Style(colour=HEADING_COLOUR, is_heading=True)


class Styles:
    """The styles that a workbook has used so far."""

    def __init__(self) -> None:
        self._numbers = {Style(): 0}

    def attribute(self, style: Style) -> str:
        """Return what a cell's tag needs in order to have this style."""
        number = self._numbers.setdefault(style, len(self._numbers))
        return f' s="{number}"' if number else ""

    def xml(self) -> str:
        """Write the content of the workbook's part for styles."""
        codes = dict.fromkeys(style.code for style in self._numbers)
        custom = [code for code in codes if code not in _BUILT_IN_NUMBERS]
        custom_numbers = {code: number for number, code in enumerate(custom, FIRST_CUSTOM_FORMAT)}
        formats = [
            f'<numFmt numFmtId="{number}" formatCode={quoteattr(escaped(code))}/>'
            for code, number in custom_numbers.items()
        ]
        colours = list(dict.fromkeys(style.colour for style in self._numbers if style.colour))
        fills = _RESERVED_FILLS + [
            f'<patternFill patternType="solid"><fgColor rgb="FF{colour}"/>'
            '<bgColor indexed="64"/></patternFill>'
            for colour in colours
        ]
        borders = [
            f"<border><left/><right/><top/>{bottom}<diagonal/></border>"
            for bottom in ("<bottom/>", _LINE_BELOW)
        ]
        format_numbers = _BUILT_IN_NUMBERS | custom_numbers
        cell_styles = [_cell_style(style, format_numbers, colours) for style in self._numbers]
        return (
            counted_list("numFmts", formats)
            + counted_list("fonts", [f"<font>{_FONT}</font>", f"<font><b/>{_FONT}</font>"])
            + counted_list("fills", [f"<fill>{fill}</fill>" for fill in fills])
            + counted_list("borders", borders)
            + counted_list(
                "cellStyleXfs", ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>']
            )
            + counted_list("cellXfs", cell_styles)
            + counted_list("cellStyles", ['<cellStyle name="Normal" xfId="0" builtinId="0"/>'])
        )


def _cell_style(style: Style, format_numbers: dict[str, int], colours: list[str]) -> str:
    fill = len(_RESERVED_FILLS) + colours.index(style.colour) if style.colour else 0
    heading = int(style.is_heading)  # the second font and the second border are a heading's
    alignment = '<alignment horizontal="right"/>' if style.is_right_aligned else ""
    return (
        f'<xf numFmtId="{format_numbers[style.code]}" fontId="{heading}" fillId="{fill}"'
        f' borderId="{heading}" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1"'
        f' applyBorder="1" applyAlignment="1">{alignment}</xf>'
    )


def counted_list(tag: str, elements: list[str]) -> str:
    """Write a list of elements with their count. Excel takes an empty list for damage."""
    return f'<{tag} count="{len(elements)}">{"".join(elements)}</{tag}>' if elements else ""
