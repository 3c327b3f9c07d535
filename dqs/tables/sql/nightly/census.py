"""A small summary of many stamps, which shows in which of their ranges something has changed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from dqs.tables.sql.nightly.stamps import Stamp, whole_number

# A range's checksum adds up the remainders by this prime, so that no database's sum overflows.
CHECKSUM_MODULUS = 1_000_003
_MOST_RANGES = 2048


@dataclass
class Census:
    """How many stamps lie in each range of one `width`, and their checksum.

    Stamps count as whole numbers, and a range is known by its first. The width is a power of two,
    which doubles whenever there would be too many ranges.
    """

    width: int = 1
    counts: dict[int, int] = field(default_factory=dict)
    checksums: dict[int, int] = field(default_factory=dict)

    @classmethod
    def from_data(cls, data: list[list[int]], width: int) -> "Census":
        """Read what `to_data` has written."""
        census = cls(width)
        census.add_ranges(data)
        return census

    def to_data(self) -> list[list[int]]:
        """List the start, the count and the checksum of each range."""
        return [[start, count, self.checksums[start]] for start, count in self.counts.items()]

    def range_of(self, stamp: Stamp) -> int:
        """Return the start of the range that a stamp lies in."""
        number = whole_number(stamp)
        return number - number % self.width

    def add_stamps(self, stamps: Iterable[Stamp], times: int = 1) -> None:
        """Count each stamp so many times. With -1, take it out."""
        self.add_ranges(
            (number, times, times * (number % CHECKSUM_MODULUS))
            for number in map(whole_number, stamps)
        )

    def add_ranges(self, ranges: Iterable[Iterable[int]]) -> None:
        """Add the start, the count and the checksum of ranges that are no wider than these."""
        for number, count, checksum in ranges:
            start = number - number % self.width
            self.counts[start] = self.counts.get(start, 0) + count
            self.checksums[start] = self.checksums.get(start, 0) + checksum
            if len(self.counts) > _MOST_RANGES:
                self._widen(2 * self.width)

    def plus(self, other: "Census", times: int = 1) -> "Census":
        """Add two censuses, or with -1 subtract the other. Ranges that cancel out are dropped."""
        total = Census.from_data(self.to_data(), max(self.width, other.width))
        total.add_ranges(
            (start, times * count, times * checksum) for start, count, checksum in other.to_data()
        )
        remaining = [
            [start, count, checksum]
            for start, count, checksum in total.to_data()
            if count or checksum
        ]
        return Census.from_data(remaining, total.width)

    def _widen(self, width: int) -> None:
        ranges = self.to_data()
        self.width, self.counts, self.checksums = width, {}, {}
        self.add_ranges(ranges)
