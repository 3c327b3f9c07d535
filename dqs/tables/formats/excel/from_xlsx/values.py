"""Working out where a sheet's stored cells are, and what their values are."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.errors import InputError
from dqs.tables.formats.excel import number_formats
from dqs.tables.formats.excel.addresses import letters_of
from dqs.tables.formats.excel.from_xlsx.numbers import read_numbers
from dqs.tables.formats.excel.from_xlsx.stored_cells import NO_ADDRESS, StoredCells
from dqs.tables.formats.excel.from_xlsx.sums import outside_records, sums_of_columns
from dqs.tables.formats.excel.number_formats import Calendar, NumberFormat
from dqs.tables.formats.excel.sheets import NO_FORMAT, Bools, Cells, Ints, Values, objects

_MOST_ROWS = 1 << 24  # LibreOffice's largest sheet
_GENERAL = number_formats.parsed("General")

# The types of cell that are not read as text.
_NUMBER = "n"
_ISO_DATE = "d"
_SHARED_STRING = "s"
_BOOLEAN = "b"
_FORMULA_TEXT = "str"  # may be empty, and then has no value


class Lookups(NamedTuple):
    """What the cells of all sheets of a workbook refer to."""

    styles: dict[str, NumberFormat]  # by the style's number, as a cell gives it
    strings: pa.Array
    calendar: Calendar


def cells_of_sheet(
    blocks: Iterable[StoredCells], lookups: Lookups, name: str, checked: bool
) -> Iterator[Cells]:
    """Read a sheet's blocks in order. If `checked`, refuse a formula with no saved result."""
    row_count = 0
    for stored in blocks:
        if not len(stored.row_numbers):
            continue
        numbers = _rising(stored.row_numbers, above=row_count)
        row_count = int(numbers[-1])
        if row_count > _MOST_ROWS:
            raise ValueError(f"it has a row {row_count}")
        if not stored.tags:
            continue
        rows, positions = numbers[stored.row_of_cell], _positions(stored)
        has_value = stored.texts.is_valid().to_numpy(zero_copy_only=False)
        if checked:
            _refuse_unsaved_formulas(stored, has_value, rows, positions, name)
        cells = _with_values(stored, has_value, rows, positions, lookups)
        yield _in_order(cells if has_value.all() else cells[has_value])


def _rising(numbers: Ints, above: int) -> Ints:
    """Number the rows. One that has no number, or too low a one, follows the row before it."""
    steps = np.arange(1, len(numbers) + 1)
    rising: Ints = np.maximum.accumulate(np.maximum(numbers - steps, above)) + steps
    return rising


def _positions(stored: StoredCells) -> Ints:
    """Find each cell's column. One that has no address follows the cell before it in its row."""
    positions = np.array([tag.position for tag in stored.tags])[stored.tag_of_cell]
    has_address = positions != NO_ADDRESS
    if not has_address.all():
        starts_row = np.diff(stored.row_of_cell, prepend=-1) != 0
        order = np.arange(len(positions))
        last_known = np.maximum.accumulate(np.where(has_address | starts_row, order, 0))
        positions = np.maximum(positions[last_known], 0) + order - last_known
    return positions


def _in_order(cells: Cells) -> Cells:
    """Sort the cells of each row. Of two with one address, the later counts."""
    if not len(cells):
        return cells
    addresses = cells.row * (cells.position.max() + 1) + cells.position
    if (np.diff(addresses) > 0).all():
        return cells
    _, from_the_end = np.unique(addresses[::-1], return_index=True)
    return cells[len(cells) - 1 - from_the_end]


def _refuse_unsaved_formulas(
    stored: StoredCells, has_value: Bools, rows: Ints, positions: Ints, name: str
) -> None:
    needs_value = np.array([tag.type != _FORMULA_TEXT for tag in stored.tags])
    empty = stored.formula_cells[~has_value[stored.formula_cells]]
    unsaved = empty[needs_value[stored.tag_of_cell[empty]]]
    if len(unsaved):
        address = f"{letters_of(positions[unsaved[0]])}{rows[unsaved[0]]}"
        raise InputError(
            f"{name}, cell {address}: the formula has no saved result."
            " Open the workbook in a spreadsheet and save it."
        )


def _with_values(
    stored: StoredCells, has_value: Bools, rows: Ints, positions: Ints, lookups: Lookups
) -> Cells:
    """Read together all cells of one type and format. Any that is not read stays its text."""
    kinds: dict[tuple[str, NumberFormat], int] = {}
    kind_of_tag = []
    for tag in stored.tags:
        has_format = tag.type in (_NUMBER, _ISO_DATE)
        style = lookups.styles.get(tag.style, _GENERAL) if has_format else _GENERAL
        kind_of_tag.append(kinds.setdefault((tag.type, style), len(kinds)))
    kind_of_cell = np.array(kind_of_tag, np.int32)[stored.tag_of_cell]
    kind_of_cell[stored.is_string | ~has_value] = -1

    pools: list[Values] = [stored.texts]
    pool = np.zeros(len(rows), np.int32)
    place = np.arange(len(rows))
    formats = np.full(len(rows), NO_FORMAT, np.int32)
    for (cell_type, style), kind in kinds.items():
        members = np.flatnonzero(kind_of_cell == kind)
        if cell_type in (_NUMBER, _ISO_DATE):
            formats[members] = kind
        for chosen, values, places in _read(stored.texts, members, cell_type, style, lookups):
            pool[chosen] = len(pools)
            place[chosen] = places
            pools.append(values)
    codes = [style.code for _, style in kinds]
    sums = sums_of_columns(
        stored.formulas, rows[stored.formula_cells], positions[stored.formula_cells]
    )
    cells = Cells(rows, positions, pool, place, formats, pools, codes)
    return replace(cells, sums=outside_records(sums, cells, stored.formula_cells))


def _read(
    all_texts: pa.Array, members: Ints, cell_type: str, style: NumberFormat, lookups: Lookups
) -> Iterator[tuple[Ints, Values, Ints]]:
    """Read cells of one kind. Give groups of them, each with a pool and their places in it."""
    texts = all_texts.take(members)
    if cell_type == _NUMBER:
        for is_read, values in read_numbers(texts, style, lookups.calendar):
            yield members[is_read], values, np.arange(len(values))
    elif cell_type == _SHARED_STRING:
        places = pc.ascii_trim_whitespace(texts).cast(pa.uint32()).to_numpy()
        if (places >= len(lookups.strings)).any():
            raise ValueError(f"it has no string {places.max()}")
        yield members, lookups.strings, places
    elif cell_type == _BOOLEAN:
        truths = pc.is_in(pc.utf8_trim_whitespace(texts), pa.array(["1", "true"]))
        yield members, truths, np.arange(len(members))
    elif cell_type == _ISO_DATE:
        distinct = texts.dictionary_encode()
        values = objects([_from_iso(text, style) for text in distinct.dictionary.to_pylist()])
        yield members, values, distinct.indices.to_numpy()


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
