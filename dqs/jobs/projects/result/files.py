"""The files in which a result is kept. Users store them, so a change needs a new `FORMAT`.

`result.json` describes the result, and is written last. The others are Arrow files, which are
mapped into memory so that a page reads only what it shows. N is a column's position in the source.

| file | has a row for each | with |
|---|---|---|
| `cells` | record | its row's number, and each cell of the source as text |
| `records` | record | the records, with the least certain change first |
| `order-N` | record | the records in the order of column N |
| `words-N` | word | the records that have it in column N |
| `verdicts-N` | distinct verdict | its fields and those of its members, the least certain first |
| `values-N` | distinct verdict | how many cells have it, and its place in the other orders |
| `judged-N` | record | its verdict, and the records in the order of their verdicts |
"""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dqs.errors import StorageError

FORMAT = 1
_MANIFEST = "result.json"

Numbers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class MappedColumn:
    """A column that was cleansed. One that is mapped to a composite domain has `members`."""

    name: str
    position: int
    domain: str
    settings: dict[str, Any]
    members: list[str]


@dataclass(frozen=True)
class Manifest:
    """What a result is of.

    `id` is new for each cleanse. `table_hash` stands for the source as it was read, with all its
    cells, so it changes with the sheet or the header row but not with the knowledge base.
    `together` has the domain of each column that a composite domain checked, in mapping order.
    """

    id: str
    table_hash: str
    kb: str
    names: list[str]
    mapped: list[MappedColumn]
    date_system: int
    notes: list[str]
    together: dict[str, str] = field(default_factory=dict)
    fill: bool = False

    def write(self, folder: Path) -> None:
        """Put the manifest in a result's folder."""
        with (folder / _MANIFEST).open("w", encoding="utf-8") as file:
            json.dump({"format": FORMAT, **asdict(self)}, file, indent=2)
            file.flush()
            os.fsync(file.fileno())

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """Read the manifest in a result's folder."""
        fields = json.loads((folder / _MANIFEST).read_text(encoding="utf-8"))
        refuse_newer(fields.pop("format"), FORMAT)
        fields["mapped"] = [MappedColumn(**column) for column in fields["mapped"]]
        return cls(**fields)


def refuse_newer(stored_format: int, known_format: int) -> None:
    """Refuse what a later release has stored, rather than misread it."""
    if stored_format > known_format:
        raise StorageError("A later release of dqs made this result.", remedy="Upgrade dqs.")


def path_of(folder: Path, name: str) -> Path:
    """Return where one of a result's Arrow files is."""
    return folder / f"{name}.arrow"


def write_arrays(folder: Path, name: str, arrays: dict[str, Any] | pa.RecordBatch) -> None:
    """Write arrays of one length to disk, as a file of one batch."""
    batch = pa.record_batch(arrays) if isinstance(arrays, dict) else arrays
    with path_of(folder, name).open("wb") as file:
        with pa.ipc.new_file(file, batch.schema) as writer:
            writer.write_batch(batch)
        file.flush()
        os.fsync(file.fileno())


def read_arrays(folder: Path, name: str) -> pa.RecordBatch:
    """Map what `write_arrays` wrote into memory."""
    with pa.memory_map(str(path_of(folder, name))) as file:
        return pa.ipc.open_file(file).get_batch(0)


def read_table(folder: Path, name: str) -> pa.Table:
    """Map a file of many batches into memory."""
    with pa.memory_map(str(path_of(folder, name))) as file:
        return pa.ipc.open_file(file).read_all()
