"""JSON Lines in and out: an object on each line, whose keys are the columns."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import IO, Any

import pandas as pd

from dqs.columnar.cells import cells_of, columns_of
from dqs.errors import InputError, quoted
from dqs.tables import limits
from dqs.tables.exact_json import Decoder, encode
from dqs.tables.files import opening
from dqs.tables.rows import batches_of_sized_rows
from dqs.tables.table import Column, Notes, Table, distinct_names

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")


def read_jsonl(stream: IO[bytes], name: str, notes: Notes) -> Table:
    """Reads the stream, which is UTF-8, twice: any line may be the first to have some key."""
    keys: dict[str, None] = {}
    for _, record, _ in _records(stream, name, Notes()):
        keys.update(dict.fromkeys(record))
    if not keys:
        raise InputError(f"{name} is empty.")
    stream.seek(0)
    records = _records(stream, name, notes)
    rows = ((number, list(map(record.get, keys)), size) for number, record, size in records)
    batches = batches_of_sized_rows(rows, list(keys))
    return Table(
        name, [Column(k) for k in keys], batches, notes, lambda: opening.share_read(stream)
    )


def _records(
    stream: IO[bytes], name: str, notes: Notes
) -> Iterator[tuple[int, dict[str, Any], int]]:
    """Each line's number, object and length."""
    decoder = Decoder(object_pairs_hook=_object, strict=False)
    lines = (
        part
        for line in iter(lambda: stream.readline(limits.ROW_BYTES), b"")
        for part in line.splitlines()
    )
    for number, line in enumerate(lines, 1):
        if not line.strip():
            notes.empty_rows += 1
            continue
        try:
            if len(line) >= limits.ROW_BYTES:
                raise ValueError(f"it is over {limits.ROW_BYTES >> 20} MB")
            if not line.lstrip().startswith(b"{"):
                raise ValueError("JSON Lines has one object, {...}, on each line")
            record = decoder.decode(line.decode())
            if _SURROGATE_ESCAPE.search(line):
                encode(record).encode()
        except json.JSONDecodeError as error:
            cause = f"{error.msg} (character {error.colno}). Each line must be one whole object"
            raise InputError(f"{name}, line {number}: {cause}.") from None
        except ValueError as error:
            raise InputError(f"{name}, line {number}: {error}.") from None
        yield number, record, len(line)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(twice, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(twice)} is there twice")
    return record


class JsonLinesWriter:
    guarded = 0

    def __init__(self, stream: IO[bytes], columns: Sequence[Column]) -> None:
        self._stream = stream
        self._keys = [f"{encode(n)}: " for n in distinct_names(columns, "JSON Lines", str)]

    def write(self, batch: pd.DataFrame) -> None:
        members = [
            [key + encode(cell) for cell in cells_of(column)]
            for key, column in zip(self._keys, columns_of(batch), strict=True)
        ]
        lines = (f"{{{', '.join(row)}}}\n" for row in zip(*members, strict=True))
        self._stream.write("".join(lines).encode())

    def finish(self, summary: Sequence[Sequence[object]]) -> None:
        pass

    def close(self) -> None:
        pass
