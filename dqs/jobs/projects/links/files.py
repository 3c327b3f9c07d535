"""The files in which a link is kept. Users store them, so a change needs a new `FORMAT`.

`link.json` describes the link, and is written last. `cells`, `words-N`, `pairs`, `possible` and
`cleansed/` are as in a match (`duplicates/files.py`). `other/` has the other project's file, with
its `cells`, `words-N` and `cleansed/`.
"""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from dqs.jobs.match.records import Records
from dqs.jobs.match.runner import Matches
from dqs.jobs.projects import stored_data
from dqs.jobs.projects.duplicates import keeping
from dqs.jobs.projects.duplicates.files import KeptRecords
from dqs.jobs.projects.records import Reading, stored_name
from dqs.jobs.projects.result.files import read_arrays, refuse_newer
from dqs.jobs.projects.result.opened import Result
from dqs.matching import Evidence, MatchColumn, MatchModel, MatchPairs, Role
from dqs.tables.places import Source

FORMAT = 1
OTHER = "other"
_MANIFEST = "link.json"


@dataclass(frozen=True, kw_only=True)
class LinkedTable:
    """One of the two tables. Its fields mean what those of a match's manifest do."""

    name: str
    reading: dict[str, Any]
    table_hash: str
    result_revision: str | None
    cleansed_with: str | None
    names: list[str]
    key_position: int | None
    fields: dict[str, int]

    @classmethod
    def of(cls, name: str, reading: Reading, records: Records, result: Result | None) -> Self:
        """Describe a project's records, which are those of its `result` if that is given."""
        return cls(
            name=name,
            reading=asdict(reading),
            table_hash=keeping.table_hash(records, result),
            result_revision=result.revision if result else None,
            cleansed_with=result.manifest.kb if result else None,
            names=records.headings,
            key_position=records.key_position,
            fields={name: field.position for name, field in records.fields.items()},
        )

    @property
    def key_name(self) -> str | None:
        """The heading of the column that names the records, if there is one."""
        return None if self.key_position is None else self.names[self.key_position]


def source_in(folder: Path, name: str, reading: Reading) -> Source:
    """Return the file that a folder has for a project of this name."""
    return Source(str(folder / stored_name(name)), label=name, **asdict(reading))


def keep(
    folder: Path, matches: Matches, tables: Sequence[LinkedTable], *, one_to_one: bool
) -> None:
    """Write the files of a link, besides the copies of what was read."""
    comparison, pairs = matches.comparison, matches.links.pairs
    keeping.write_cells(folder, comparison.records)
    keeping.write_cells(folder / OTHER, comparison.partners)
    keeping.write_pairs(folder, pairs)
    manifest = {
        "format": FORMAT,
        "id": secrets.token_hex(4),
        "tables": [asdict(table) for table in tables],
        "one_to_one": one_to_one,
        "columns": [asdict(column) for column in comparison.setup.columns],
        "evidence_columns": pairs.evidence.columns,
        "model": matches.links.model.to_data(),
        "notes": [*comparison.notes, *matches.notes],
    }
    (folder / _MANIFEST).write_text(stored_data.dumps(manifest), encoding="utf-8")


class KeptLink:
    """A link as its run left it, before any of the project's decisions."""

    def __init__(self, folder: Path) -> None:
        manifest = stored_data.loads((folder / _MANIFEST).read_text(encoding="utf-8"))
        refuse_newer(manifest["format"], FORMAT)
        self.id: str = manifest["id"]
        self.one_to_one: bool = manifest["one_to_one"]
        self.notes: list[str] = manifest["notes"]
        self.model = MatchModel.from_data(manifest["model"])
        self.columns = tuple(
            MatchColumn(**{**column, "role": Role(column["role"])})
            for column in manifest["columns"]
        )
        self.table, self.other_table = (LinkedTable(**table) for table in manifest["tables"])
        self.records = KeptRecords(folder, self.table.key_name)
        self.other_records = KeptRecords(folder / OTHER, self.other_table.key_name)

        arrays = read_arrays(folder, "pairs")
        columns = tuple(manifest["evidence_columns"])
        agreements = np.asarray(arrays["agreements"].flatten()).reshape(-1, len(columns))
        self.pairs = MatchPairs(
            first=np.asarray(arrays["first"], np.int64),
            second=np.asarray(arrays["second"], np.int64),
            status=np.asarray(arrays["status"]),
            confidence=np.asarray(arrays["confidence"]),
            evidence=Evidence(columns, agreements, np.asarray(arrays["remark"])),
        )
        self.possible = np.asarray(read_arrays(folder, "possible")["by_certainty"])

    def named(self, records: Sequence[int]) -> str:
        """Name the two records of a decision: `row 2 and record 7 of firms.csv`."""
        own, other = records
        other_name = self.other_records.named([other - len(self.records)])
        return f"{self.records.named([own])} and {other_name} of {self.other_table.name}"
