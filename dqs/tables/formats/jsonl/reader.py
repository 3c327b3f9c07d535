"""Reading JSON Lines as a table.

Most blocks of lines are parsed by by_column.py. The others are parsed here, line by line, which
reads any JSON and can name a faulty line.
"""

import json
import pickle
import re
import tempfile
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of
from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.batches.from_rows import batches_of_sized_rows, most_rows_per_batch
from dqs.tables.files.blocks import whole_lines
from dqs.tables.formats.interface import OpenFile
from dqs.tables.formats.jsonl.by_column import ColumnParser
from dqs.tables.formats.jsonl.exact_json import Decoder, encode, object_with_distinct_keys
from dqs.tables.places import Source
from dqs.tables.table import Column, Table

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")


class _Lines(NamedTuple):
    """A block that is kept as text. `first` is the number of its first line."""

    lines: list[bytes]
    first: int


def read_jsonl(file: OpenFile, source: Source, wanted: Sequence[str]) -> Table:
    """Read JSON Lines as a table whose columns are the keys of all its lines.

    Any line may be the first to have some key, so all blocks wait in a temporary file.
    """
    waiting = file.cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    keys: dict[str, None] = {}  # a set that keeps its order
    for block in _parsed_blocks(file):
        if isinstance(block, _Lines):
            for _, record, _ in _records(block, source.name):
                keys.update(dict.fromkeys(record))
        else:
            keys.update(dict.fromkeys(block.columns))
        pickle.dump(block, waiting, pickle.HIGHEST_PROTOCOL)
    if not keys:
        raise InputError(f"{source.name} is empty.")
    size = waiting.tell()
    waiting.seek(0)

    def batches() -> Iterator[pd.DataFrame]:
        while waiting.tell() < size:
            # Unpickling is safe here: the file has no name, and only this function has written it.
            yield from _batches(pickle.load(waiting), list(keys), source.name)

    return Table(
        name=source.name,
        columns=[Column(key) for key in keys],
        batches=batches(),
        notes=file.notes,
        share_read=lambda: waiting.tell() / size,
    )


def _parsed_blocks(file: OpenFile) -> Iterator[pd.DataFrame | _Lines]:
    """Give each block as a batch or, if `ColumnParser` declines it, as its lines."""
    parser = ColumnParser()
    first_line = 1
    for block in whole_lines(file.blocks):
        lines = block.splitlines()
        batch = parser.parse(block, lines, first_line)
        if batch is None:
            file.notes.empty_rows += sum(1 for line in lines if not line.strip())
            yield _Lines(lines, first_line)
        else:
            file.notes.empty_rows += len(lines) - len(batch)
            yield batch
        first_line += len(lines)


def _batches(block: pd.DataFrame | _Lines, keys: list[str], name: str) -> Iterator[pd.DataFrame]:
    """Turn a block into batches that have a column for each of the file's keys."""
    if isinstance(block, _Lines):
        records = _records(block, name)
        rows = ((number, list(map(record.get, keys)), size) for number, record, size in records)
        yield from batches_of_sized_rows(rows, keys)
        return
    most_rows = most_rows_per_batch(len(keys))
    for start in range(0, len(block), most_rows):
        part = block.iloc[start : start + most_rows]
        columns = [part[key] if key in part else pa.nulls(len(part)) for key in keys]
        yield batch_of(keys, columns, part.index)


def _records(block: _Lines, name: str) -> Iterator[tuple[int, dict[str, Any], int]]:
    """Give the number, the object and the length of each line that is not blank."""
    decoder = Decoder(object_pairs_hook=object_with_distinct_keys, strict=False)
    for number, line in enumerate(block.lines, block.first):
        if not line.strip():
            continue
        try:
            if len(line) >= limits.ROW_BYTES:
                raise ValueError(f"it is over {limits.ROW_BYTES // limits.MEGABYTE} MB")
            if not line.lstrip().startswith(b"{"):
                raise ValueError("JSON Lines has one object, {...}, on each line")
            record = decoder.decode(line.decode())
            if _SURROGATE_ESCAPE.search(line):
                encode(record).encode()  # fails on half a surrogate pair, which is not Unicode
        except json.JSONDecodeError as error:
            cause = f"{error.msg} (character {error.colno}). Each line must be one whole object"
            raise InputError(f"{name}, line {number}: {cause}.") from None
        except UnicodeEncodeError as error:
            half = f"\\u{ord(error.object[error.start]):x}"
            cause = f"{half} is half of a surrogate pair, as when an emoji was cut in two"
            raise InputError(f"{name}, line {number}: {cause}.") from None
        except ValueError as error:
            raise InputError(f"{name}, line {number}: {error}.") from None
        yield number, record, len(line)
