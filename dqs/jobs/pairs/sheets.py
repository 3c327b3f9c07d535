"""The table of pairs that a match writes, as a sheet that a steward fills in.

Each row stands alone, and only `Pair` says which records it is about. So the sheet may be sorted,
filtered, cut down and saved by a spreadsheet that rewrites numbers and dates.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import as_text, columns_of
from dqs.columnar.column_names import find_column
from dqs.columnar.snake_names import snake_name
from dqs.errors import InputError, NotFoundError, quoted
from dqs.jobs.pairs.deciding import DIFFERENT, SAME
from dqs.jobs.pairs.fingerprints import FINGERPRINT, fingerprint, words_of
from dqs.jobs.pairs.keys import PairName, key_text, pair_names
from dqs.messages import Option, Remedy
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.tables.table import Column, Table, table_of_frame
from dqs.text.keys import key

DECISION, PAIR = "Decision", "Pair"
KEYS = "Key 1", "Key 2"
STATUS, CONFIDENCE, REASON = "Match Status", "Match Confidence", "Match Reason"
# An export of decisions has these in place of the records' cells.
DECIDED_BY, DECIDED_AT = "Decided By", "Decided At"
FINGERPRINTS = "Fingerprint 1", "Fingerprint 2"
FINGERPRINT_MARK = "#"  # keeps a spreadsheet from reading one as a number

# The headings that each compared column has: its cell in either record, and how they agree.
_COMPARED_HEADINGS = "{} 1", "{} 2", "{} Agreement"
_IS_SAME = {SAME: True, "yes": True, "y": True, DIFFERENT: False, "no": False, "n": False}
_EXACT_NUMBER = re.compile(r"[0-9]{1,15}")  # a spreadsheet keeps fifteen digits
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_LETTERS_OF_A_NUMBER_OR_DATE = re.compile(rf"{_MONTH}|[ap]m?|[et]")


@dataclass(frozen=True)
class CellPair:
    """One column's cells in the two records, and how the match found them to agree."""

    column: str
    first: str
    second: str
    agreement: str


@dataclass(frozen=True)
class SheetRow:
    """One row of a sheet, with the number that a spreadsheet shows for it."""

    number: int
    cells: Mapping[str, str]  # by the keys of their headings
    compared: Sequence[str]

    def cell(self, heading: str) -> str:
        """Return the cell under a heading, or a blank if the sheet lacks that column."""
        return self.cells.get(key(heading), "").strip()

    def pair(self) -> PairName:
        """Read which records the row is about. A key that was typed over is refused."""
        if not self.cell(PAIR):
            raise InputError(
                f"{PAIR} is blank, so it is not certain which records are meant.",
                remedy="Decide on a pair that is not in the sheet by its keys.",
            )
        name = PairName.parse(self.cell(PAIR))
        for heading, record_key in zip(KEYS, (name.first, name.second), strict=True):
            if _was_typed_over(self.cell(heading), record_key):
                raise InputError(
                    f"{heading} is {quoted(self.cell(heading))}, but {PAIR} has"
                    f" {quoted(record_key)}.",
                    remedy="If the sheet was sorted, all its columns must be sorted together.",
                )
        return name

    def is_same(self) -> bool:
        """Read the decision."""
        word = key(self.cell(DECISION))
        if word not in _IS_SAME:
            raise InputError(
                f"{quoted(self.cell(DECISION))} is not a decision.",
                remedy=f"Write {SAME} or {DIFFERENT}, or leave the cell blank.",
            )
        return _IS_SAME[word]

    def cell_pairs(self) -> list[CellPair]:
        """List the compared columns, each with the cells of both records."""
        return [
            CellPair(column, *(self.cell(form.format(column)) for form in _COMPARED_HEADINGS))
            for column in self.compared
        ]

    def fingerprints(self) -> tuple[str, str]:
        """Return the fingerprints of the two records. They are empty if the row has no cells."""
        if cell_pairs := self.cell_pairs():
            first = words_of(cells.first for cells in cell_pairs)
            second = words_of(cells.second for cells in cell_pairs)
            return fingerprint(first), fingerprint(second)
        first_stored, second_stored = map(self._exported_fingerprint, FINGERPRINTS)
        return first_stored, second_stored

    def _exported_fingerprint(self, heading: str) -> str:
        stored = self.cell(heading).removeprefix(FINGERPRINT_MARK)
        if not FINGERPRINT.fullmatch(stored):
            raise InputError(f"The cell under {heading} is damaged.", remedy="Restore or clear it.")
        return stored


@dataclass(frozen=True)
class Sheet:
    """The rows of a sheet that were asked for."""

    name: str
    rows: Sequence[SheetRow]


def deciding_columns(
    key_column: str, other_key_column: str | None, firsts: pa.Array, seconds: pa.Array
) -> dict[Column, pa.Array]:
    """Make the columns that turn a table of pairs into a sheet to fill in."""
    names = pair_names(key_column, other_key_column, firsts, seconds)
    return {
        Column(DECISION, pa.string(), choices=(SAME, DIFFERENT)): pa.nulls(len(names), pa.string()),
        Column(PAIR, pa.string()): names,
    }


def read_decided(source: Source | pd.DataFrame) -> Sheet:
    """Read the rows that have something under Decision."""
    return _read(source, DECISION, lambda cells: pc.not_equal(pc.utf8_trim_whitespace(cells), ""))


def read_for_review(source: Source | pd.DataFrame, *, matched_too: bool) -> Sheet:
    """Read the rows of the Possible pairs, or else of all pairs."""
    statuses = pa.array(["Possible", "Matched"] if matched_too else ["Possible"])
    return _read(source, STATUS, lambda cells: pc.is_in(cells, statuses))


def _read(
    source: Source | pd.DataFrame, heading: str, select: Callable[[pa.Array], pa.Array]
) -> Sheet:
    """Keep the rows that are selected by their cell under one heading. There may be millions."""
    if isinstance(source, pd.DataFrame):
        table = table_of_frame(source.set_axis(pd.RangeIndex(1, len(source) + 1)))
        return Sheet(table.name, list(_rows(table, heading, select)))
    with open_table(source, [PAIR, heading]) as table:
        return Sheet(table.name, list(_rows(table, heading, select)))


def _rows(table: Table, heading: str, select: Callable[[pa.Array], pa.Array]) -> Iterator[SheetRow]:
    try:
        find_column(PAIR, table.names, table.name)
    except NotFoundError:
        raise InputError(
            f"{table.name} has no column {PAIR}, so it is not the pairs of a match with a key.",
            remedy=Remedy("Match with ", Option("key"), " and ", Option("pairs"), " to get them."),
        ) from None
    names = table.names
    if snake_name(KEYS[0]) in names:  # the match was asked for names in snake case
        names = [name.replace("_", " ") for name in names]
    position = find_column(heading, names, table.name)
    headings = [key(name) for name in names]
    compared = _compared_columns(names)
    for batch in table.batches:
        is_selected = select(as_text(batch.iloc[:, position]).fill_null(""))
        selected = batch[is_selected.to_numpy(zero_copy_only=False)]
        columns = [as_text(column).fill_null("").to_pylist() for column in columns_of(selected)]
        for number, *cells in zip(selected.index, *columns, strict=True):
            # Where a compared column repeats one of the sheet's own headings, the first counts.
            by_heading = dict(zip(reversed(headings), reversed(cells), strict=True))
            yield SheetRow(number, by_heading, compared)


def _compared_columns(headings: Sequence[str]) -> list[str]:
    """Find the columns of which the sheet has both records' cells."""
    first_form, second_form, _ = _COMPARED_HEADINGS
    present = {key(heading) for heading in headings}
    stems = [
        heading.strip().removesuffix(first_form.format(""))
        for heading in headings
        if heading.strip().endswith(first_form.format(""))
        and key(heading) not in map(key, (*KEYS, *FINGERPRINTS))
    ]
    return [stem for stem in stems if key(second_form.format(stem)) in present]


def _was_typed_over(cell: str, record_key: str) -> bool:
    """Tell whether a cell differs from its key in a way that no spreadsheet causes by itself."""
    if not cell or not record_key.isascii():  # a wrong encoding changes the other letters
        return False
    shown = key_text(cell.removeprefix("'") or cell)
    if _EXACT_NUMBER.fullmatch(shown) and _EXACT_NUMBER.fullmatch(record_key):
        return int(shown) != int(record_key)
    runs_of_letters = re.findall("[a-z]+", key(record_key))
    if all(map(_LETTERS_OF_A_NUMBER_OR_DATE.fullmatch, runs_of_letters)):
        return False
    is_formula = record_key.startswith(tuple("=+-@'"))
    return not is_formula and key(shown) != key(record_key)
