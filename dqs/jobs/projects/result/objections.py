"""What composite domains have against the records of a result, as the decisions have left them.

An objection is not stored: `contradictions.py` works it out from the decisions. It changes no cell,
but makes its record's status worse.
"""

from copy import copy
from typing import NamedTuple

import numpy as np

from dqs.cleansing.verdict import SEVERITY, Status
from dqs.jobs.projects.result.files import Numbers


class Objection(NamedTuple):
    """The status that a record deserves, and a sentence on each misfit, by column position."""

    status: Status = Status.CORRECT
    sentences: tuple[tuple[int, str], ...] = ()

    def text(self, position: int | None = None) -> str:
        """Join the sentences on one column, or on all."""
        return " ".join(text for place, text in self.sentences if position in (None, place))


class Objections:
    """The distinct objections, and the number of each record's. Number 0 objects to nothing."""

    def __init__(self, record_count: int) -> None:
        self.distinct = [Objection()]
        self.number_of_record: Numbers = np.zeros(record_count, np.int32)
        self._numbers = {Objection(): 0}

    def __bool__(self) -> bool:
        return len(self.distinct) > 1 and bool(self.number_of_record.any())

    def of(self, record: int) -> Objection:
        """Return the objection to a record."""
        return self.distinct[int(self.number_of_record[record])]

    def severities(self) -> Numbers:
        """Return the status that each record deserves, as its position among the statuses."""
        severities = np.array([SEVERITY[objection.status] for objection in self.distinct], np.int8)
        return severities.take(self.number_of_record)

    def withdraw(self, records: Numbers) -> None:
        """Drop all objections to some records."""
        self.number_of_record[records] = 0

    def add(self, records: Numbers, objection: Objection) -> None:
        """Object to some records, besides what another composite domain has against them."""
        earlier_numbers = self.number_of_record.take(records)
        for number in np.unique(earlier_numbers).tolist():
            earlier = self.distinct[number]
            status = max(earlier.status, objection.status, key=SEVERITY.__getitem__)
            both = Objection(status, earlier.sentences + objection.sentences)
            if both not in self._numbers:
                self._numbers[both] = len(self.distinct)
                self.distinct.append(both)
            self.number_of_record[records[earlier_numbers == number]] = self._numbers[both]

    def snapshot(self) -> "Objections":
        """Return the objections as they are now, for reading while these go on changing."""
        snapshot = copy(self)
        snapshot.distinct = list(self.distinct)
        snapshot.number_of_record = self.number_of_record.copy()
        return snapshot
