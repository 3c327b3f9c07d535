"""What a cleanse finds besides its result: candidates for review, and figures for a report."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

from dqs.cleansing.batches.cleanser import CleansedBatch
from dqs.cleansing.batches.tally import Tally
from dqs.cleansing.layout import ResultLayout
from dqs.cleansing.verdict import Status, Step
from dqs.jobs.cleanse.runner import Sink
from dqs.jobs.cleanse.summary import Summary
from dqs.knowledge.candidates import Action, Proposal
from dqs.release import RELEASE
from dqs.tables.table import Table

_TALLIED_STATUSES = [status for status in Status if status is not Status.CORRECT]


class Findings(Sink):
    """Tallies the verdicts on each mapped column, and on each member that its cells hold."""

    def start(self, source: Table, layout: ResultLayout, cleanup: ExitStack) -> None:
        self._plan = layout.plan
        self._tallies = {
            column: [Tally() for _ in (column, *self._plan.members(column))]
            for column in self._plan.judges
        }

    def add(self, batch: CleansedBatch) -> None:
        for column, tallies in self._tallies.items():
            for tally, judged in zip(tallies, batch.judged[column], strict=True):
                tally.add(judged)

    def proposals(self) -> Iterator[Proposal]:
        """Yield the New and Suggested values, as candidates for their domains."""
        for column, (column_tally, *member_tallies) in self._tallies.items():
            if member_tallies:
                for member, tally in zip(self._plan.members(column), member_tallies, strict=True):
                    yield from _proposals(member, tally)
            else:
                yield from _proposals(self._plan.judges[column].name, column_tally)

    def figures(self, summary: Summary, commonest: int = 0) -> dict[str, Any]:
        """Gather the figures of a report, with the `commonest` verdicts of each status.

        Those verdicts are the only figures that hold cells.
        """
        record_count = sum(summary.records.values())
        columns: dict[str, dict[str, Any]] = {}
        for column, (tally, *_) in self._tallies.items():
            name = column.strip()
            columns[name] = {
                "domain": self._plan.judges[column].name,
                "statuses": summary.columns[name],
                "spacing_only": summary.spacing_only_by_column[name],
                "blank": tally.blank,
                "completeness": 1 - tally.blank / max(record_count, 1),
            }
            if commonest:
                columns[name]["commonest"] = {
                    status: tally.commonest(status, most=commonest) for status in _TALLIED_STATUSES
                }
        return {
            "release": RELEASE,
            "records": record_count,
            "statuses": summary.records,
            "spacing_only": summary.spacing_only,
            "columns": columns,
            **({"changes": asdict(summary.changes)} if summary.changes else {}),
        }


def _proposals(domain: str, tally: Tally) -> Iterator[Proposal]:
    """A suggestion that came from the rest of a record holds only there, and is not proposed."""
    for verdict in tally.commonest(Status.NEW, Status.SUGGESTED):
        cell = verdict.source or ""
        if verdict.status is Status.NEW:
            yield Proposal(domain, verdict.suggestion or cell, verdict.frequency)
        elif verdict.step in (Step.GUESS, Step.RULES) and verdict.suggestion:
            yield Proposal(
                domain,
                cell,
                verdict.frequency,
                action=Action.ERROR,
                target=verdict.suggestion,
                confidence=verdict.confidence,
            )
