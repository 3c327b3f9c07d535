"""Writing a table as JSON Lines. Arrow writes the common types just as `encode` would."""

from collections.abc import Sequence
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import arrow_of, bytes_of, cells_in, cells_of, columns_of, is_text
from dqs.errors import InputError
from dqs.tables.formats.interface import FormatWriter
from dqs.tables.formats.jsonl.exact_json import encode
from dqs.tables.places import Destination
from dqs.tables.table import Column, distinct_names

# Between these, neither Python nor Arrow writes a float with an exponent.
_SMALLEST_PLAIN_FLOAT = 1e-4
_LARGEST_PLAIN_FLOAT = 9e9


class JsonLinesWriter(FormatWriter):
    """Writes each row as one JSON object, with a key for every column."""

    def __init__(
        self, stream: IO[bytes], destination: Destination, columns: Sequence[Column]
    ) -> None:
        self._stream = stream
        first, *others = distinct_names(columns, "JSON Lines", compare_by=str)
        self._prefixes = [f"{{{encode(first)}: ", *(f", {encode(name)}: " for name in others)]

    def write(self, batch: pd.DataFrame) -> None:
        """Write a line for each row."""
        pieces = []
        for prefix, column in zip(self._prefixes, columns_of(batch), strict=True):
            array = arrow_of(column)
            texts = _encode_each(cells_of(column)) if array is None else _encode_array(array)
            pieces += [prefix, texts.fill_null("null")]
        content, _ = bytes_of(pc.binary_join_element_wise(*pieces, "}\n", ""))
        self._stream.write(content)


def _encode_each(cells: list[object]) -> pa.Array:
    return pa.array(map(encode, cells), pa.string(), size=len(cells))


def _encode_array(array: pa.Array) -> pa.Array:
    """Write each cell as JSON. NULL may stay NULL."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        return _encode_array(array.dictionary).take(array.indices)
    if is_text(kind):
        return _encode_texts(array.cast(pa.string()))
    if pa.types.is_integer(kind) or kind in (pa.bool_(), pa.null()):
        return array.cast(pa.string())
    if kind == pa.float64():
        return _encode_floats(array)
    if pa.types.is_temporal(kind):  # Python writes these, so each distinct one only once
        distinct = pc.dictionary_encode(array)
        return _encode_each(cells_in(distinct.dictionary)).take(distinct.indices)
    return _encode_each(cells_in(array))


def _encode_texts(texts: pa.Array) -> pa.Array:
    try:
        texts.validate(full=True)  # Parquet's reader does not
    except pa.ArrowInvalid:
        raise InputError("A cell holds text that is not UTF-8, which JSON must be.") from None
    data = np.frombuffer(bytes_of(texts)[0], np.uint8)
    to_escape = data[(data < ord(" ")) | (data == ord('"')) | (data == ord("\\"))]
    # The backslash has the highest code, so it goes first, before the other escapes add more.
    for character in map(chr, np.unique(to_escape)[::-1]):
        texts = pc.replace_substring(texts, character, encode(character)[1:-1])
    return pc.binary_join_element_wise('"', texts, '"', "")


def _encode_floats(floats: pa.Array) -> pa.Array:
    texts = floats.cast(pa.string())
    is_whole = pc.equal(pc.floor(floats), floats)
    texts = pc.if_else(is_whole, pc.binary_join_element_wise(texts, ".0", ""), texts)
    size = pc.abs(floats)
    in_range = pc.and_(
        pc.greater_equal(size, _SMALLEST_PLAIN_FLOAT), pc.less(size, _LARGEST_PLAIN_FLOAT)
    )
    needs_python = pc.invert(pc.or_(in_range, pc.equal(size, 0))).fill_null(False)
    others = _encode_each(floats.filter(needs_python).to_pylist())
    return pc.replace_with_mask(texts, needs_python, others)
