"""The limits on bad records at which a cleanse fails, and writes no result."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from dqs.cleansing.verdict import SEVERITY, Status
from dqs.jobs.faults import WrongValueError

_LIMIT = re.compile(
    rf"(?P<status>{'|'.join(Status)})(?::(?P<percent>\d+\.?\d*|\.\d+)%?)?", re.IGNORECASE | re.ASCII
)


@dataclass(frozen=True)
class Limit:
    """The percentage of records that may have a status, or a worse one."""

    status: Status
    percent: Decimal

    @classmethod
    def parse(cls, text: object) -> "Limit":
        """Read a limit as a user writes it: `invalid`, or `new:2.5`."""
        match = _LIMIT.fullmatch(text) if isinstance(text, str) else None
        if not match or Decimal(match["percent"] or 0) > 100:
            advice = f"Give one of {', '.join(Status)}, and perhaps a percentage: invalid:2.5."
            raise WrongValueError("fail_on", text, advice)
        return cls(Status(match["status"].capitalize()), Decimal(match["percent"] or 0))

    def __str__(self) -> str:
        return f"{self.status}:{self.percent.normalize():f}"

    def count(self, records: Mapping[Status, int]) -> int:
        """Count the records that have this status or a worse one."""
        return sum(
            count for status, count in records.items() if SEVERITY[status] >= SEVERITY[self.status]
        )

    def is_met(self, records: Mapping[Status, int]) -> bool:
        """Whether there are more such records than are allowed."""
        return 100 * self.count(records) > Fraction(self.percent) * sum(records.values())
