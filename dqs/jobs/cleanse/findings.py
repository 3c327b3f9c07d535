"""What a cleansing found besides its result: candidates for review, and figures for a report."""

from collections.abc import Iterator
from typing import Any

from dqs.cleansing.batches.cleanser import Cleansed, Cleanser
from dqs.cleansing.batches.tally import Tally
from dqs.cleansing.composites.judge import CompositeJudge
from dqs.cleansing.verdict import Status, Step
from dqs.knowledge.candidates import Action, Proposal
from dqs.release import RELEASE


class Findings:
    def __init__(self, cleanser: Cleanser) -> None:
        self._cleanser = cleanser
        plan = cleanser.plan
        self._tallies = {column: [Tally() for _ in plan.parts(column)] for column in plan.judges}

    def add(self, cleansed: Cleansed) -> None:
        for column, tallies in self._tallies.items():
            for tally, judged in zip(tallies, cleansed.judged[column], strict=True):
                tally.add(judged)

    def proposals(self) -> Iterator[Proposal]:
        """New and Suggested values. What the rest of a record suggested holds only for it."""
        for column, judge in self._cleanser.plan.judges.items():
            tallies = self._tallies[column]
            whole = isinstance(judge, CompositeJudge)
            names = list(judge.members) if isinstance(judge, CompositeJudge) else [judge.name]
            for domain, tally in zip(names, tallies[whole:], strict=True):
                for each in tally.commonest(Status.NEW, Status.SUGGESTED):
                    if each.status is Status.NEW:
                        yield Proposal(domain, each.suggestion or each.source or "", each.frequency)
                    elif each.step is Step.GUESS:
                        guess = Action.ERROR, each.suggestion, each.confidence
                        yield Proposal(domain, each.source or "", each.frequency, *guess)

    def figures(self, commonest: int = 0) -> dict[str, Any]:
        """With so many of each status's commonest verdicts, which hold cells."""
        records = self._cleanser.record_counts()
        total, counts, columns = sum(records.values()), self._cleanser.column_counts(), {}
        for column, judge in self._cleanser.plan.judges.items():
            tally = self._tallies[column][0]
            columns[column.strip()] = own = dict[str, Any](
                domain=judge.name,
                statuses=counts[column.strip()],
                blank=tally.blank,
                completeness=1 - tally.blank / max(total, 1),
            )
            if commonest:
                own["commonest"] = {s: tally.commonest(s, most=commonest) for s in list(Status)[1:]}
        return {
            "release": RELEASE,
            "records": total,
            "statuses": records,
            "columns": columns,
        }
