"""Taking cells and shared strings out of a block of XML, as they are stored.

A row is `<row r="2">`, and a cell is `<c r="B2" s="1" t="n">`: `r` is the address, `s` the style
and `t` the type. In a cell, `f` is a formula, `v` a value, and `is` a string with its text in `t`.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_uppercase, digits
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.tables import limits
from dqs.tables.formats.excel.addresses import position_of
from dqs.tables.formats.excel.escapes import unescaped
from dqs.tables.formats.excel.from_xlsx.blocks import ATTRIBUTE, SPACE, PlainBlock, text_element
from dqs.tables.formats.excel.sheets import Bools, Ints

_PLAIN_CELL = (
    rf'<c( +(r="[A-Z]{{1,3}}\d+"|{ATTRIBUTE}))* *(/>|>{SPACE}({text_element("f")})?'
    rf"({text_element('v')}|<is>{SPACE}{text_element('t')}</is>{SPACE})?</c>){SPACE}"
)
PLAIN_ROW = rf'<row( +(r="\d{{1,9}}"|{ATTRIBUTE}))* *(/>|>{SPACE}({_PLAIN_CELL})*</row>){SPACE}'
PLAIN_STRING = (
    rf"<si>{SPACE}{text_element('t')}(<phoneticPr( +{ATTRIBUTE})* */>{SPACE})?</si>{SPACE}"
)

NO_ADDRESS = -1
_ADDRESS = ' r="'
_IS_LETTER = np.isin(np.arange(256), list(ascii_uppercase.encode()))
_IS_DIGIT = np.isin(np.arange(256), list(digits.encode()))


class CellTag(NamedTuple):
    """What a cell's start tag says, apart from its row. Thousands of cells have the same."""

    position: int  # of its column, or NO_ADDRESS
    type: str
    style: str


class StoredCells(NamedTuple):
    """The rows and cells of a block, in the file's order."""

    row_numbers: Ints  # of each row, or 0 if it does not say
    row_of_cell: Ints
    tags: list[CellTag]
    tag_of_cell: Ints
    texts: pa.Array  # of each cell; null if it has neither a value nor a string
    is_string: Bools  # whether a cell's text is a string of its own, whatever its type says
    formula_cells: Ints
    formulas: pa.Array  # of those cells


def stored_cells(block: PlainBlock | Iterator[Element], namespace: str) -> StoredCells:
    """Read a block of `row` elements."""
    return _scanned(block) if isinstance(block, PlainBlock) else _walked(block, namespace)


def stored_strings(block: PlainBlock | Iterator[Element], namespace: str) -> pa.Array:
    """Read a block of `si` elements, which are the strings that a workbook's cells share."""
    if isinstance(block, PlainBlock):
        return block.texts(block.tags("t"))
    return pa.array([_text(string, namespace) for string in block], pa.string())


def _scanned(block: PlainBlock) -> StoredCells:
    """Read plain rows, in which no two kinds of tag begin with the same letter."""
    rows, cells = block.tags("r"), block.tags("c")
    cell_of_tag = np.zeros(len(block.tag_starts), np.int32)
    cell_of_tag[cells] = 1
    cell_of_tag = cell_of_tag.cumsum(dtype=np.int32) - 1

    numbers = block.slices(*_row_digits(block, rows))
    digits_start, digits_end = _row_digits(block, cells)
    tags = block.slices(block.tag_starts[cells], digits_start, digits_end, block.tag_ends[cells])
    distinct_tags = tags.dictionary_encode()

    value_tags, string_tags = block.tags("v"), block.tags("t")
    text_tags = np.sort(np.concatenate([value_tags, string_tags]), kind="stable")
    texts = block.texts(text_tags)
    is_string = np.zeros(len(cells), bool)
    is_string[cell_of_tag[string_tags]] = True
    text_of_cell = np.zeros(len(cells), np.int32)
    text_of_cell[cell_of_tag[text_tags]] = np.arange(len(texts))
    has_value = np.zeros(len(cells), bool)
    has_value[cell_of_tag[text_tags]] = pc.binary_length(texts).to_numpy() > 0

    formula_tags = block.tags("f")
    cells_per_row = np.diff(cell_of_tag[rows], append=len(cells) - 1)
    return StoredCells(
        row_numbers=pc.utf8_lpad(numbers, 1, "0").cast(pa.int64()).to_numpy(),
        row_of_cell=np.repeat(np.arange(len(rows)), cells_per_row),
        tags=[_tag_of_text(tag) for tag in distinct_tags.dictionary.to_pylist()],
        tag_of_cell=distinct_tags.indices.to_numpy(),
        texts=texts.take(pa.array(text_of_cell, mask=~(has_value | is_string))),
        is_string=is_string,
        formula_cells=cell_of_tag[formula_tags],
        formulas=block.texts(formula_tags),
    )


def _row_digits(block: PlainBlock, tags: Ints) -> tuple[Ints, Ints]:
    """Find where the row's number starts and ends in each tag. It is empty if there is none."""
    starts = block.tag_starts[tags]
    found = pc.find_substring(block.slices(starts, block.tag_ends[tags]), _ADDRESS).to_numpy()
    addresses = np.where(found < 0, starts, starts + found + len(_ADDRESS))
    digits_start = _past(_IS_LETTER, block, addresses)
    return digits_start, _past(_IS_DIGIT, block, digits_start)


def _past(is_skipped: Bools, block: PlainBlock, places: Ints) -> Ints:
    """Move each place forward, as long as the byte there is of a kind."""
    while (moves := is_skipped.take(block.bytes.take(places))).any():
        places = places + moves
    return places


@lru_cache(limits.COLUMNS)
def _tag_of_text(text: str) -> CellTag:
    attributes = dict(re.findall(r'([\w:]+)="([^"]*)"', text))
    return _tag(attributes.get("r", ""), attributes.get("t", "n"), attributes.get("s", "0"))


def _walked(rows: Iterable[Element], namespace: str) -> StoredCells:
    """Read rows that have been through the parser."""
    row_numbers: list[int] = []
    row_of_cell: list[int] = []
    tags: dict[tuple[str, str, str], int] = {}
    tag_of_cell: list[int] = []
    texts: list[str | None] = []
    is_string: list[bool] = []
    formulas: dict[int, str] = {}
    cell_tag, formula_tag, value_tag, string_tag = (
        namespace + name for name in ("c", "f", "v", "is")
    )
    for row in rows:
        for cell in row.findall(cell_tag):
            tag = cell.get("r", "").rstrip(digits), cell.get("t", "n"), cell.get("s", "0")
            value = cell.findtext(value_tag)
            string = None if value else cell.find(string_tag)
            if (formula := cell.findtext(formula_tag)) is not None:
                formulas[len(texts)] = formula
            row_of_cell.append(len(row_numbers))
            tag_of_cell.append(tags.setdefault(tag, len(tags)))
            is_string.append(string is not None)
            if string is not None:
                texts.append(_text(string, namespace))
            else:
                texts.append(unescaped(value) if value else None)
        row_numbers.append(int(float(row.get("r", 0))))
    return StoredCells(
        row_numbers=np.array(row_numbers, np.int64),
        row_of_cell=np.array(row_of_cell, np.int64),
        tags=[_tag(*tag) for tag in tags],
        tag_of_cell=np.array(tag_of_cell, np.int64),
        texts=pa.array(texts, pa.string()),
        is_string=np.array(is_string, bool),
        formula_cells=np.array(list(formulas), np.int64),
        formulas=pa.array(list(formulas.values()), pa.string()),
    )


def _text(string: Element, namespace: str) -> str:
    """Join a string's text and its formatted runs, and leave out its phonetic guide."""
    text_tag = f"{namespace}t"
    text = unescaped(string.findtext(text_tag, ""))
    for run in string.findall(f"{namespace}r"):
        text += unescaped(run.findtext(text_tag, ""))
    return text


def _tag(letters: str, cell_type: str, style: str) -> CellTag:
    return CellTag(position_of(letters) if letters else NO_ADDRESS, cell_type, style)
