"""Reading JSON Lines as a table."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import IO, Any

from dqs.errors import InputError, quoted
from dqs.tables import limits
from dqs.tables.batches.from_rows import batches_of_sized_rows
from dqs.tables.formats.interface import OpenFile
from dqs.tables.formats.jsonl.exact_json import Decoder, encode
from dqs.tables.places import Source
from dqs.tables.table import Column, Notes, Table

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")


def read_jsonl(file: OpenFile, source: Source, wanted: Sequence[str]) -> Table:
    """Read JSON Lines as a table whose columns are the keys of all its lines.

    The file is read twice, because any line may be the first to have some key.
    """
    stream = file.seekable()
    keys: dict[str, None] = {}  # a set that keeps its order
    for _, record, _ in _records(stream, source.name, Notes()):
        keys.update(dict.fromkeys(record))
    if not keys:
        raise InputError(f"{source.name} is empty.")
    stream.seek(0)
    records = _records(stream, source.name, file.notes)
    rows = ((number, list(map(record.get, keys)), size) for number, record, size in records)
    return Table(
        name=source.name,
        columns=[Column(key) for key in keys],
        batches=batches_of_sized_rows(rows, list(keys)),
        notes=file.notes,
        share_read=file.share_read,
    )


def _records(
    stream: IO[bytes], name: str, notes: Notes
) -> Iterator[tuple[int, dict[str, Any], int]]:
    """Give the number, the object and the length of each line that is not blank."""
    decoder = Decoder(object_pairs_hook=_object_with_distinct_keys, strict=False)
    for number, line in enumerate(_lines(stream), 1):
        if not line.strip():
            notes.empty_rows += 1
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
        except ValueError as error:
            raise InputError(f"{name}, line {number}: {error}.") from None
        yield number, record, len(line)


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    while line := stream.readline(limits.ROW_BYTES):
        yield from line.splitlines()  # `readline` does not stop at a lone carriage return


def _object_with_distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(repeated_key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(repeated_key)} is there twice")
    return record
