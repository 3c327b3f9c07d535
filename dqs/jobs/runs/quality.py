"""Following the quality of each source from one cleansing to the next."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from dqs.cleansing.verdict import Status
from dqs.store.runs import Run


@dataclass
class Trend:
    """The cleansings of the same columns of one source, the oldest first."""

    source: str
    columns: tuple[str, ...]
    runs: list[Run] = field(default_factory=list)


def share_clean(run: Run) -> float | None:
    """Return the share of a cleansing's records that came out Correct or Corrected."""
    counts = run.counts.get("records", {}) if run.job == "cleanse" else {}
    total = sum(counts.values())
    return (counts[Status.CORRECT] + counts[Status.CORRECTED]) / total if total else None


def trends(newest_first: Iterable[Run]) -> list[Trend]:
    """Group cleansings by their source, beginning with the source that was cleansed last.

    Shares can be compared only if they are of the same data. So two projects are kept apart even
    if their files have one name, and so are cleansings of different columns.
    """
    by_source: dict[object, Trend] = {}
    for run in newest_first:
        if share_clean(run) is not None:
            columns = tuple(sorted(run.counts.get("columns", ())))
            identity = run.source, run.project, columns
            by_source.setdefault(identity, Trend(run.source, columns)).runs.insert(0, run)
    return list(by_source.values())
