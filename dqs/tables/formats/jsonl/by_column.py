"""Parsing a block of JSON Lines a column at a time, with no Python for an ordinary cell.

msgspec checks each line, and cuts it into the JSON texts of its values. Arrow then converts a whole
column of those. No library chooses a type, so a text never becomes a date, nor a long number a
float. A block that is faulty or unusual is left to the parser in reader.py.
"""

from contextlib import suppress
from itertools import chain

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import astuple

from dqs.columnar.cells import batch_of, bytes_of
from dqs.tables import limits
from dqs.tables.batches.from_rows import column_of_cells
from dqs.tables.formats.jsonl.exact_json import Decoder, object_with_distinct_keys, parse_number

_MISSING = msgspec.Raw(b"")  # stands for a key that a line lacks
# Lines that share few keys would make far more cells than their block has bytes.
_MOST_CELLS = 4_000_000
_LONGEST_SURELY_EXACT = 16  # a point and 15 digits, which any float holds
_NUMBER_STARTS = set(b"-0123456789")


class ColumnParser:
    """Parses the blocks of one file in order, and learns its keys on the way."""

    def __init__(self) -> None:
        self._expect_keys([])

    def parse(self, block: bytes, lines: list[bytes], first_line: int) -> pd.DataFrame | None:
        """Make a batch of a block's lines that are not empty, or return None if it cannot be done.

        The batch may have columns for keys that only earlier blocks have.
        """
        if len(block) >= limits.ROW_BYTES:
            return None
        index: pd.Index = pd.RangeIndex(first_line, first_line + len(lines))
        if not all(lines):
            index = index[np.array(list(map(bool, lines)))]
            lines = list(filter(None, lines))
        try:
            values = self._json_texts(lines)
            if not values or _has_repeated_key(block, values):
                return None
            return batch_of(self._keys, [_column(texts, index) for texts in values], index)
        except (ValueError, RecursionError, msgspec.DecodeError):
            return None

    def _json_texts(self, lines: list[bytes]) -> list[pa.Array]:
        """Cut the lines up by the keys that were last seen or, if that fails, by their own."""
        if len(lines) * len(self._keys) <= _MOST_CELLS:
            with suppress(msgspec.ValidationError):
                return self._cut_up(lines)
        objects = map(msgspec.json.Decoder(dict[str, msgspec.Raw]).decode, lines)
        keys = list(dict.fromkeys(chain.from_iterable(objects)))
        if len(lines) * len(keys) > _MOST_CELLS or len(keys) > limits.COLUMNS:
            raise ValueError("too many keys")
        self._expect_keys(keys)
        return self._cut_up(lines)

    def _cut_up(self, lines: list[bytes]) -> list[pa.Array]:
        """Give each key's values as they were written. A missing one is empty."""
        values = chain.from_iterable(map(astuple, map(self._decode, lines)))
        data = msgspec.json.Encoder().encode_lines(values)  # a line for each value, row by row
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
        # In this array the values and their line feeds take turns.
        offsets = np.zeros(2 * len(ends) + 1, np.int32)
        offsets[1::2] = ends
        offsets[2::2] = ends + 1
        pieces = pa.StringArray.from_buffers(2 * len(ends), *map(pa.py_buffer, (offsets, data)))
        width = len(self._keys)
        return [pieces.take(np.arange(2 * key, len(pieces), 2 * width)) for key in range(width)]

    def _expect_keys(self, keys: list[str]) -> None:
        """Make the decoder for some keys. msgspec refuses one with a quote or a backslash."""
        fields = [f"field{position}" for position in range(len(keys))]
        record_type = msgspec.defstruct(
            "Record",
            [(field, msgspec.Raw, _MISSING) for field in fields],
            rename=dict(zip(fields, keys, strict=True)),
            forbid_unknown_fields=True,
            gc=False,
        )
        self._decode = msgspec.json.Decoder(record_type).decode
        self._keys = keys


def _has_repeated_key(block: bytes, values: list[pa.Array]) -> bool:
    """Whether some line has a key twice, of which msgspec silently keeps the last.

    If none has, each quote of the block is in a value that was kept, or around the key of one.
    """
    expected_quotes = 0
    for texts in values:
        key_count = np.count_nonzero(pc.binary_length(texts))
        expected_quotes += 2 * int(key_count) + _count(bytes_of(texts)[0], '"')
    return _count(block, '"') != expected_quotes


def _count(data: bytes | pa.Buffer, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def _column(texts: pa.Array, index: pd.Index) -> object:
    """Convert JSON texts to the column that `column_of_cells` would make of their values."""
    is_null = pc.or_(pc.equal(texts, ""), pc.equal(texts, "null"))
    if is_null.true_count == len(texts):
        return pa.nulls(len(texts))
    if is_null.true_count:
        texts = pc.if_else(is_null, None, texts)
    data, starts = bytes_of(texts)
    first_bytes = np.frombuffer(data, np.uint8)[starts[~np.asarray(is_null)]]
    starts_seen = set(np.flatnonzero(np.bincount(first_bytes)).tolist())
    if starts_seen == set(b'"'):
        return _strings(texts)
    if starts_seen <= set(b"tf"):
        return pc.equal(texts, "true")
    if starts_seen <= _NUMBER_STARTS and (numbers := _numbers(texts, index)) is not None:
        return numbers
    decoder = Decoder(object_pairs_hook=object_with_distinct_keys)
    return column_of_cells(decoder.decode(_as_json_list(texts)), index)


def _strings(texts: pa.Array) -> pa.Array:
    strings = pc.binary_slice(texts.view(pa.binary()), 1, -1).view(pa.string())
    if not _count(bytes_of(texts)[0], "\\"):
        return strings
    has_escape = pc.match_substring(texts, "\\").fill_null(False)
    unescaped = msgspec.json.decode(_as_json_list(texts.filter(has_escape)))
    return pc.replace_with_mask(strings, has_escape, pa.array(unescaped, pa.string()))


def _numbers(texts: pa.Array, index: pd.Index) -> pa.Array | pd.Series | None:
    """Convert numbers, or return None if one is too long for a 64-bit integer or a float."""
    is_integer = pc.ascii_is_decimal(pc.ascii_ltrim(texts, "-"))
    try:
        integers = pc.if_else(is_integer, texts, None).cast(pa.int64())
        if not is_integer.false_count:
            return integers
        float_texts = pc.if_else(is_integer, None, texts)
        floats = float_texts.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    if not _are_exact(float_texts, floats):
        return None
    if not is_integer.true_count:
        return floats
    return pd.Series(msgspec.json.decode(_as_json_list(texts)), index, dtype=object)


def _are_exact(texts: pa.Array, floats: pa.Array) -> bool:
    """Whether each float stands for just the number that its text does."""
    is_long = pc.greater(pc.binary_length(texts), _LONGEST_SURELY_EXACT)
    has_exponent = pc.match_substring(pc.ascii_lower(texts), "e")
    in_doubt = pc.or_(is_long, has_exponent)
    texts, floats = texts.filter(in_doubt), floats.filter(in_doubt)
    written_otherwise = texts.filter(pc.not_equal(texts, floats.cast(pa.string())))
    return all(isinstance(parse_number(text), float) for text in written_otherwise.to_pylist())


def _as_json_list(texts: pa.Array) -> str:
    all_texts = pa.ListArray.from_arrays([0, len(texts)], texts.fill_null("null"))
    return f"[{pc.binary_join(all_texts, ',')[0].as_py()}]"
