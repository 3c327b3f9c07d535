"""What a match tells its user when it is done: what it compared, and how much it found."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from dqs.errors import counted
from dqs.jobs.match.clusters.ids import ClusterChanges
from dqs.jobs.match.examples import Examples
from dqs.jobs.match.runner import Matches
from dqs.matching import MatchStatus
from dqs.messages import Wording, worded
from dqs.release import RELEASE

_STATUSES = (MatchStatus.MATCHED, MatchStatus.POSSIBLE, MatchStatus.UNIQUE)


@dataclass(frozen=True)
class ComparedColumn:
    """A column that was compared. `weight` is its share of the evidence, from 0 to 1."""

    name: str
    role: str
    weight: float
    must: bool
    domain: str | None
    other_name: str | None
    other_surname: str | None

    @property
    def remarks(self) -> str:
        """Say what else is special about how the column was compared."""
        other_names = " and ".join(name for name in (self.other_name, self.other_surname) if name)
        remarks = [
            self.must and "must agree",
            self.domain and f"cleansed as {self.domain}",
            other_names and f"compared with {other_names}",
        ]
        return "; ".join(remark for remark in remarks if remark)


@dataclass(frozen=True)
class ClusterCounts:
    """`entities` counts all clusters, and `with_duplicates` those of more than one record."""

    entities: int
    with_duplicates: int
    largest: int


@dataclass
class MatchSummary:
    """The outcome of a match. Only the `preview` of a result that is not written holds cells.

    `records` and `pairs` are counts by status. `other` names the second table, if two were linked.
    """

    source: str
    other: str | None
    kb: str | None
    records: dict[str, int]
    pairs: dict[str, int]
    columns: list[ComparedColumn]
    clusters: ClusterCounts | None
    changes: ClusterChanges | None
    notes: list[str]
    preview: Examples | None = None
    gates_met: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, matches: Matches, kb: str | None) -> "MatchSummary":
        """Sum up what was found. `kb` is the label of the version that was used, if any."""
        comparison, links, clusters = matches.comparison, matches.links, matches.clusters
        weights = links.model.column_weights()
        columns = [
            ComparedColumn(
                name=column.name,
                role=str(column.role),
                weight=round(weights.get(column.name, 0.0), 4),
                must=column.must,
                domain=comparison.domains.get(column.name),
                other_name=column.other_name,
                other_surname=column.other_surname,
            )
            for column in comparison.setup.columns
        ]
        cluster_counts = None
        if clusters is not None:
            cluster_counts = ClusterCounts(
                entities=len(clusters.sizes),
                with_duplicates=int(np.count_nonzero(clusters.sizes > 1)),
                largest=int(clusters.sizes.max(initial=0)),
            )
        pair_counts = _by_status(links.pairs.status)
        del pair_counts[MatchStatus.UNIQUE.label]
        return cls(
            source=comparison.records.name,
            other=None if comparison.other is None else comparison.other.name,
            kb=kb,
            records=_by_status(links.status),
            pairs=pair_counts,
            columns=columns,
            clusters=cluster_counts,
            changes=clusters.changes if clusters else None,
            notes=[*comparison.notes, *matches.notes],
        )

    @property
    def failed(self) -> bool:
        """Whether a gate was met, so that no table is written."""
        return bool(self.gates_met)

    def counts(self) -> dict[str, Any]:
        """Return the figures that the record of the run keeps."""
        counts: dict[str, Any] = {"records": self.records, "pairs": self.pairs}
        if self.clusters:
            counts["clusters"] = asdict(self.clusters)
        if self.changes:
            counts["changes"] = asdict(self.changes)
        return counts

    def figures(self, wording: Wording) -> dict[str, Any]:
        """Return the whole summary as data that JSON can hold, without any cell."""
        return {
            "source": self.source,
            "other": self.other,
            "kb": self.kb,
            "release": RELEASE,
            "failed": self.failed,
            "gates_met": [worded(gate, wording) for gate in self.gates_met],
            "notes": [worded(note, wording) for note in self.notes],
            **self.counts(),
            "records": sum(self.records.values()),
            "statuses": self.records,
            "columns": [asdict(column) for column in self.columns],
        }

    def table(self) -> list[list[str]]:
        """Lay out the compared columns under a heading, the weightiest first."""
        columns = sorted(self.columns, key=lambda column: -column.weight)
        rows = [
            [column.name.strip(), column.role, f"{column.weight:.0%}", column.remarks]
            for column in columns
        ]
        width = 4 if any(column.remarks for column in columns) else 3
        return [row[:width] for row in [["Column", "Role", "Weight", "Remarks"], *rows]]

    def findings(self) -> list[str]:
        """Say in sentences what was found."""
        statuses = ", ".join(f"{count:,} {status}" for status, count in self.records.items())
        lines = [f"Records: {statuses}."]
        if self.clusters and self.clusters.with_duplicates:
            lines.append(
                f"The Matched records form {counted(self.clusters.with_duplicates, 'cluster')},"
                f" the largest of {self.clusters.largest:,}."
                f" Without duplicates, there would be {counted(self.clusters.entities, 'record')}."
            )
        if self.changes:
            lines.append(
                f"Since the previous result: {counted(self.changes.kept, 'id')} kept,"
                f" {self.changes.new:,} new and {self.changes.retired:,} retired;"
                f" {counted(self.changes.merges, 'merge')} and"
                f" {counted(self.changes.splits, 'split')}."
            )
        if self.changes and self.changes.reused_keys:
            lines.append(
                f"Took {counted(self.changes.reused_keys, 'record')} for new, since the same key"
                " named quite another record in the previous result."
            )
        return lines


def _by_status(statuses: np.ndarray) -> dict[str, int]:
    return {status.label: int(np.count_nonzero(statuses == status)) for status in _STATUSES}
