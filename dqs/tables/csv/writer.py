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

# What a spreadsheet would run: anything after =, and after + - @ a call of a function or, through
# DDE, of a program. A sign before a number, a phone number and @name are data.
_CALL = r"[\pL_][\pL\pN_.]*"
_FORMULA = rf"(?s)^\s*(=|[-+@](.*\|.*!|.*{_CALL}\(|(.*[-+@*/&^=<>(])?\s*{_CALL}\s+\())"
_MAY_START_FORMULA = np.isin(np.arange(256), list(b"=+-@ \t\r\n\f"))


class CsvWriter:
    def __init__(
        self,
        stream: IO[bytes],
        columns: Sequence[str],
        delimiter: str,
        verbatim: bool,
        encoding: str | None = None,
    ) -> None:
        self._stream, self._delimiter, self._verbatim = stream, delimiter, verbatim
        self._special = f'"\r\n{delimiter}'
        self._special_class = rf'"\r\n\x{ord(delimiter):02x}'  # for a pattern's brackets
        self._recoder = _Recoder(encoding) if encoding else None
        self._lone = len(columns) == 1
        self.guarded = 0
        self._write_rows([self._cells(pa.array([name], pa.string())) for name in columns], None)

    def write(self, batch: pd.DataFrame) -> None:
        pieces = []
        for _, run in groupby(columns_of(batch), _indices_address):
            columns = list(run)
            first = arrow_of(columns[0])
            if _indices_address(columns[0]) is None or first is None:
                pieces += [self._cells(as_text(column, exact=True)) for column in columns]
                continue
            # Neighbours that share their indices are rendered and joined once per distinct value.
            parts = [self._cells(_dictionary(column), first.indices) for column in columns]
            joined = pc.binary_join_element_wise(*parts, self._delimiter)
            pieces.append(joined.take(first.indices))
        self._write_rows(pieces, batch.index)

    def finish(self, summary: Sequence[Sequence[object]]) -> None:
        pass

    def close(self) -> None:
        pass

    def _write_rows(self, pieces: list[pa.Array], numbers: pd.Index | None) -> None:
        """Join the pieces of each row and write them. The header has no `numbers`."""
        pieces[-1] = pc.binary_join_element_wise(pieces[-1], "", "\n")
        lines = pc.binary_join_element_wise(*pieces, self._delimiter)
        self._stream.write(
            self._recoder.encode(lines, numbers) if self._recoder else bytes_of(lines)[0]
        )

    def _cells(self, texts: pa.Array, indices: pa.Array | None = None) -> pa.Array:
        """Each text as it stands in the file. `indices` says how often each one is used."""
        if texts.null_count:
            texts = texts.fill_null("")
        texts, risky = guard(texts, self._verbatim)
        if risky.any():
            self.guarded += int((risky if indices is None else risky[np.asarray(indices)]).sum())
        raw = bytes_of(texts)[0].to_pybytes()
        if self._lone:  # a blank line would be no row at all
            needed = pc.match_substring_regex(texts, rf"[{self._special_class};\t]|^\s*$")
        elif any(character.encode() in raw for character in self._special):
            needed = pc.match_substring_regex(texts, f"[{self._special_class}]")
        else:
            return texts
        doubled = pc.replace_substring(texts, '"', '""') if b'"' in raw else texts
        return _wrapped(doubled, needed, '"', '"')


class _Recoder:
    """Puts lines in a chosen encoding, and refuses a character that would not read back."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._encoder = codecs.getincrementalencoder(encoding)("replace")
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")

    def encode(self, lines: pa.Array, numbers: pd.Index | None) -> bytes:
        data, starts = bytes_of(lines)
        text = str(data, "utf-8")
        encoded = self._encoder.encode(text)
        # Some codecs write a look-alike and raise no error: Shift JIS has a backslash for ¥.
        read_back = self._decoder.decode(encoded)
        if read_back == text:
            return encoded
        kept = commonprefix([text, read_back])  # noqa: RUF071 (these are not paths)
        position = int(np.searchsorted(starts, len(kept.encode()), side="right")) - 1
        place = "The header" if numbers is None else f"Row {numbers[position]}"
        raise InputError(
            f"{place} holds {quoted(text[len(kept) : len(kept) + 1])}, which {self._encoding}"
            " lacks, so nothing was written.",
            remedy=Remedy(
                "With ", Option("to_encoding", "utf-8-sig"), ", Excel shows every character."
            ),
        )


def guard(texts: pa.Array, verbatim: bool) -> tuple[pa.Array, np.ndarray]:
    """The texts with an apostrophe before each formula, and which those are."""
    data, starts = bytes_of(texts)
    first_bytes = np.frombuffer(data, np.uint8)[starts[starts < len(data)]]
    if verbatim or not _MAY_START_FORMULA[first_bytes].any():
        return texts, np.zeros(len(texts), bool)
    risky = pc.match_substring_regex(texts, _FORMULA).fill_null(False)
    return _wrapped(texts, risky, "'", ""), np.asarray(risky)


def _wrapped(texts: pa.Array, chosen: pa.Array, before: str, after: str) -> pa.Array:
    return pc.if_else(chosen, pc.binary_join_element_wise(before, texts, after, ""), texts)


def _indices_address(column: pd.Series) -> tuple[int, int, int] | None:
    array = arrow_of(column)
    if array is None or not pa.types.is_dictionary(array.type) or array.indices.null_count:
        return None
    return array.indices.buffers()[1].address, array.offset, len(array.dictionary)


def _dictionary(column: pd.Series) -> pa.Array:
    return render_array(pa.array(column.array).dictionary, exact=True)
