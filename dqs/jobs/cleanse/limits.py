"""The limits on bad records or cells at which a cleanse fails, and writes no result."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from dqs.cleansing.verdict import SEVERITY, Status
from dqs.columnar.column_names import find_column
from dqs.errors import counted
from dqs.jobs.faults import WrongValueError
from dqs.messages import Message, Option

_LIMIT = re.compile(
    rf"(?:(?P<column>.*\S)\s*=\s*)?(?P<status>{'|'.join(Status)})"
    r"(?::(?P<percent>\d+\.?\d*|\.\d+)%?)?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Limit:
    """The percentage of records, or of a column's cells, that may have a status or a worse one."""

    status: Status
    percent: Decimal
    column: str | None = None

    @classmethod
    def parse(cls, text: object) -> "Limit":
        """Read a limit as a user writes it: `invalid`, `new:2.5` or `zip=invalid:1`."""
        match = _LIMIT.fullmatch(text) if isinstance(text, str) else None
        if not match or Decimal(match["percent"] or 0) > 100:
            advice = (
                f"Give one of {', '.join(Status)}, and perhaps a percentage and a column:"
                " invalid:2.5, or zip=invalid:1."
            )
            raise WrongValueError("fail_on", text, advice)
        status = Status(match["status"].capitalize())
        return cls(status, Decimal(match["percent"] or 0), match["column"])

    def __str__(self) -> str:
        prefix = f"{self.column}=" if self.column else ""
        return f"{prefix}{self.status}:{self.percent.normalize():f}"

    def finding(
        self, records: Mapping[Status, int], columns: Mapping[str, Mapping[Status, int]]
    ) -> str | None:
        """Say how the limit is met by these counts, or return None if it is not."""
        counts, noun, where = records, "record", ""
        if self.column:
            names = list(columns)
            name = names[find_column(self.column, names, "the map")]
            counts, noun, where = columns[name], "cell", f" in {name}"
        total = sum(counts.values())
        bad = sum(
            count for status, count in counts.items() if SEVERITY[status] >= SEVERITY[self.status]
        )
        if 100 * bad <= Fraction(self.percent) * total:
            return None
        return Message(
            Option("fail_on"),
            f" is met: {bad:,} of {counted(total, noun)}{where} ({bad / total:.1%}) came out"
            f" {self.status} or worse, and the limit is {self.percent.normalize():f}%.",
        )
