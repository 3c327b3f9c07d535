"""The files in which a match is kept. Users store them, so a change needs a new `FORMAT`.

`match.json` describes the match, and is written last. The others are Arrow files, which are mapped
into memory. N is a column's position in the source.

| file | has a row for each | with |
|---|---|---|
| `cells` | record | its `row`, its `key`, and each cell as text |
| `survival` | record | what the rules of survivorship go by |
| `clusters` | record | its cluster's `leader` and `size`, `pairs`, and `place` in `order` |
| `pairs` | pair, the likeliest first | its records, status, confidence and evidence |
| `possible` | Possible pair | the pairs, with the least certain first |
| `words-N`, `words-key` | word | the records that have it |

In the `order` each cluster's records stand together, from its leader on. The least certain cluster
is first, and the records that have no duplicate are last. A match of cleansed data also has a copy
of the result in `cleansed/`.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dqs.errors import joined_with_and
from dqs.jobs.projects import stored_data
from dqs.jobs.projects.result.files import Numbers, read_arrays, refuse_newer
from dqs.matching import MatchColumn, MatchModel, Role

FORMAT = 1
_MANIFEST = "match.json"
_MOST_NAMED = 4


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """What a match is of.

    `id` is new for each match. `table_hash` stands for the file as it was read, before any
    cleansing. `result_revision` is that of the result which was matched, or None for the file.
    `fields` has the position of each field's column, and `compared` the role of some of them.
    `roles` and `facts` are what survivorship found out about all fields. They are kept, so that a
    decision changes no golden record but its own.
    """

    id: str
    table_hash: str
    result_revision: str | None
    cleansed_with: str | None
    kb: str | None
    names: list[str]
    key_position: int | None
    fields: dict[str, int]
    compared: dict[str, str]
    must: list[str]
    domains: dict[str, str]
    evidence_columns: list[str]
    model: dict[str, Any]
    rules: list[dict[str, Any]]
    fills_blanks: bool
    roles: dict[str, str]
    facts: list[dict[str, int]]
    notes: list[str]

    @property
    def key_name(self) -> str | None:
        """The heading of the column that names the records, if there is one."""
        return None if self.key_position is None else self.names[self.key_position]

    def write(self, folder: Path) -> None:
        """Put the manifest in a match's folder."""
        data = {"format": FORMAT, **asdict(self), "notes": self.notes}
        (folder / _MANIFEST).write_text(stored_data.dumps(data), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """Read the manifest in a match's folder."""
        data = stored_data.loads((folder / _MANIFEST).read_text(encoding="utf-8"))
        refuse_newer(data.pop("format"), FORMAT)
        return cls(**data)


class KeptRecords:
    """The cells of a table that was matched, with the indexes by which they are searched."""

    def __init__(self, folder: Path, key_name: str | None) -> None:
        self.key_name = key_name
        self.cells = read_arrays(folder, "cells")
        searched = [name for name in self.cells.schema.names if name != "row"]
        self.words = {name: read_arrays(folder, f"words-{name}") for name in searched}

    def __len__(self) -> int:
        return len(self.cells)

    def key(self, record: int) -> str:
        """Return a record's key, or else its row's number."""
        return str(self.cells["key"][record].as_py())

    def named(self, records: Sequence[int]) -> str:
        """Name some records: `rows 2 and 7`, or by their keys, `records 1, 3, 5, 9 and 20 more`."""
        noun = "row" if self.key_name is None else "record"
        names = [self.key(record) for record in sorted(records)[:_MOST_NAMED]]
        if len(records) == 1:
            return f"{noun} {names[0]}"
        if len(records) > _MOST_NAMED:
            names.append(f"{len(records) - _MOST_NAMED:,} more")
        return f"{noun}s {joined_with_and(names)}"


class KeptMatch(KeptRecords):
    """A match as its run left it, before any of the project's decisions."""

    def __init__(self, folder: Path) -> None:
        self.manifest = Manifest.read(folder)
        super().__init__(folder, self.manifest.key_name)
        self.model = MatchModel.from_data(self.manifest.model)
        self.columns = tuple(
            MatchColumn(name, Role(role), must=name in self.manifest.must)
            for name, role in self.manifest.compared.items()
        )
        self.survival = read_arrays(folder, "survival")

        clusters = read_arrays(folder, "clusters")
        self.leader, self.size, self.place, self.order = (
            np.asarray(clusters[name]) for name in ("leader", "size", "place", "order")
        )
        self._pairs_of_record = clusters["pairs"]

        pairs = read_arrays(folder, "pairs")
        self.first, self.second, self.status, self.confidence, self.remark = (
            np.asarray(pairs[name])
            for name in ("first", "second", "status", "confidence", "remark")
        )
        column_count = len(self.manifest.evidence_columns)
        self.agreements = np.asarray(pairs["agreements"].flatten()).reshape(-1, column_count)
        self.possible = np.asarray(read_arrays(folder, "possible")["by_certainty"])

    def members(self, leader: int) -> Numbers:
        """Return the records of a cluster."""
        return self.order[self.place[leader] : self.place[leader] + self.size[leader]]

    def pairs_of(self, records: Numbers) -> Numbers:
        """Return the pairs that these records are in, the likeliest first."""
        return np.unique(self._pairs_of_record.take(records).flatten())

    def records_of(self, pair: int) -> list[int]:
        """Return the two records of a pair, in the table's order."""
        return sorted([int(self.first[pair]), int(self.second[pair])])
