"""Writing batches as delimited text, quoted only where needed, with Arrow doing each row's work."""

import codecs
from collections.abc import Sequence
from itertools import groupby
from os.path import commonprefix
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import arrow_of, as_text, bytes_of, columns_of, render_array
from dqs.errors import InputError, quoted
from dqs.messages import Option, Remedy
from dqs.tables.formats.interface import FormatWriter
from dqs.tables.places import Destination
from dqs.tables.table import Column

# What a spreadsheet would run: anything after =, and after + - @ a call of a function or, through
# DDE, of a program. A sign before a number, a phone number and @name are data.
_CALL = r"[\pL_][\pL\pN_.]*"
_FORMULA = rf"(?s)^\s*(=|[-+@](.*\|.*!|.*{_CALL}\(|(.*[-+@*/&^=<>(])?\s*{_CALL}\s+\())"
_MAY_START_FORMULA = np.isin(np.arange(256), list(b"=+-@ \t\r\n\f"))


class CsvWriter(FormatWriter):
    """Writes a header line, and then a line for each row."""

    def __init__(
        self, stream: IO[bytes], destination: Destination, columns: Sequence[Column]
    ) -> None:
        self._stream = stream
        self._delimiter = destination.separator
        self._verbatim = destination.verbatim
        # The characters that make a cell need quotes, and the same for a pattern's brackets.
        self._special = f'"\r\n{self._delimiter}'
        self._special_class = rf'"\r\n\x{ord(self._delimiter):02x}'
        self._recoder = _Recoder(destination.encoding) if destination.encoding else None
        self._is_one_column = len(columns) == 1
        self._guarded = 0
        headings = [self._cells(pa.array([column.name], pa.string())) for column in columns]
        self._write_rows(headings, row_numbers=None)

    @property
    def guarded(self) -> int:
        """How many cells got an apostrophe, so that a spreadsheet would not run them."""
        return self._guarded

    def write(self, batch: pd.DataFrame) -> None:
        """Write a line for each row."""
        pieces = []
        for _, neighbours in groupby(columns_of(batch), _indices_identity):
            columns = list(neighbours)
            first = arrow_of(columns[0])
            if _indices_identity(columns[0]) is None or first is None:
                pieces += [self._cells(as_text(column, exact=True)) for column in columns]
                continue
            # Neighbours that share their indices are rendered and joined once per distinct value.
            parts = [self._cells(_distinct_texts(column), first.indices) for column in columns]
            joined = pc.binary_join_element_wise(*parts, self._delimiter)
            pieces.append(joined.take(first.indices))
        self._write_rows(pieces, batch.index)

    def _write_rows(self, pieces: list[pa.Array], row_numbers: pd.Index | None) -> None:
        """Join the pieces of each row and write them. The header has no `row_numbers`."""
        pieces[-1] = pc.binary_join_element_wise(pieces[-1], "", "\n")
        lines = pc.binary_join_element_wise(*pieces, self._delimiter)
        if self._recoder:
            self._stream.write(self._recoder.encode(lines, row_numbers))
        else:
            content, _ = bytes_of(lines)
            self._stream.write(content)

    def _cells(self, texts: pa.Array, indices: pa.Array | None = None) -> pa.Array:
        """Guard and quote texts as they are to stand in the file.

        If the texts are a dictionary's, `indices` says which of them each row has.
        """
        if texts.null_count:
            texts = texts.fill_null("")
        texts, is_formula = guard(texts, self._verbatim)
        if is_formula.any():
            by_row = is_formula if indices is None else is_formula[np.asarray(indices)]
            self._guarded += int(np.count_nonzero(by_row))
        content, _ = bytes_of(texts)
        raw = content.to_pybytes()
        if self._is_one_column:  # a blank line would be no row at all
            needs_quotes = pc.match_substring_regex(texts, rf"[{self._special_class};\t]|^\s*$")
        elif any(character.encode() in raw for character in self._special):
            needs_quotes = pc.match_substring_regex(texts, f"[{self._special_class}]")
        else:
            return texts
        doubled = pc.replace_substring(texts, '"', '""') if b'"' in raw else texts
        return _wrapped(doubled, needs_quotes, '"', '"')


class _Recoder:
    """Puts lines in a chosen encoding, and refuses a character that would not read back."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._encoder = codecs.getincrementalencoder(encoding)("replace")
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")

    def encode(self, lines: pa.Array, row_numbers: pd.Index | None) -> bytes:
        """Encode some lines. `row_numbers` are for the error, and the header has none."""
        data, starts = bytes_of(lines)
        text = str(data, "utf-8")
        encoded = self._encoder.encode(text)
        # Some codecs write a look-alike and raise no error: Shift JIS has a backslash for ¥.
        read_back = self._decoder.decode(encoded)
        if read_back == text:
            return encoded
        intact_start = commonprefix([text, read_back])  # noqa: RUF071 (these are not paths)
        position = int(np.searchsorted(starts, len(intact_start.encode()), side="right")) - 1
        character = text[len(intact_start) : len(intact_start) + 1]
        place = "The header" if row_numbers is None else f"Row {row_numbers[position]}"
        raise InputError(
            f"{place} holds {quoted(character)}, which {self._encoding} lacks, so nothing was"
            " written.",
            remedy=Remedy(
                "With ", Option("to_encoding", "utf-8-sig"), ", Excel shows every character."
            ),
        )


def guard(texts: pa.Array, verbatim: bool) -> tuple[pa.Array, np.ndarray]:
    """Put an apostrophe before each formula. Return the texts, and for each whether it got one."""
    data, starts = bytes_of(texts)
    first_bytes = np.frombuffer(data, np.uint8)[starts[starts < len(data)]]
    if verbatim or not _MAY_START_FORMULA[first_bytes].any():
        return texts, np.zeros(len(texts), bool)
    is_formula = pc.match_substring_regex(texts, _FORMULA).fill_null(False)
    return _wrapped(texts, is_formula, "'", ""), np.asarray(is_formula)


def _wrapped(texts: pa.Array, chosen: pa.Array, before: str, after: str) -> pa.Array:
    """Put `before` and `after` around the chosen texts, and leave the others as they are."""
    return pc.if_else(chosen, pc.binary_join_element_wise(before, texts, after, ""), texts)


def _indices_identity(column: pd.Series) -> tuple[int, int, int] | None:
    """Return a key that is equal for dictionary columns which share their indices in memory.

    Any other column gets None.
    """
    array = arrow_of(column)
    if array is None or not pa.types.is_dictionary(array.type) or array.indices.null_count:
        return None
    return array.indices.buffers()[1].address, array.offset, len(array.dictionary)


def _distinct_texts(column: pd.Series) -> pa.Array:
    return render_array(pa.array(column.array).dictionary, exact=True)
