"""What cleansing asks of a value type, and the records that pass between the two."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from dqs.reasons import Reason
from dqs.valuetypes.kinds import ValueKind

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class TypeOptions:
    """The options that a value type is built with.

    Each is the domain's setting of the same name, except `date_system`. That belongs to the source:
    it is the year from which a workbook numbers its days.
    """

    format: str | None = None
    locale: str | None = None
    region: str | None = None
    scheme: str | None = None
    date_system: int = 1900


class Reading(NamedTuple):
    """What a type makes of a text: a `value`, or else a `fault`.

    A fault may come with a `suggestion`, a value that the text perhaps means. It is shown and never
    applied. A fault makes the cell Invalid. If the text may also be right as it stands, the type
    gives its `confidence` in the suggestion, and the cell is Suggested instead. It may then give a
    `value` too, which holds once a steward has rejected the suggestion.

    `deciding_option` names the option that would settle an ambiguous text, if it were set.
    """

    value: Any = None
    fault: Reason | None = None
    suggestion: Any = None
    confidence: float | None = None
    deciding_option: str | None = None

    @property
    def likeliest(self) -> Any:
        """The value, or else the suggested one, or else None."""
        return self.suggestion if self.value is None else self.value


class ValueType(Protocol):
    """One of the types that a domain can have. Its constructor takes a `TypeOptions`."""

    @property
    def kind(self) -> ValueKind:
        """Whether its values are texts, numbers or dates.

        This decides how rules compare them, and which typed cells keep their type in a result.
        """

    @property
    def is_free_text(self) -> bool:
        """Whether any text is a value of the type.

        If so, cells need no reading, misspellings are guessed at, and `format` is a letter case.
        """

    def check_options(self, *, are_new: bool) -> None:
        """Raise an `InputError` if the options cannot be used.

        Options that a user has just chosen `are_new`. Stored ones may be held to less, so that a
        knowledge base still opens and can be mended.
        """

    def read(self, text: str, had_type: bool = False) -> Reading:
        """Read a text as a value of the type.

        `had_type` says that the cell was a number or a date in its source, so no locale wrote it.
        """

    def write(self, value: Any) -> str | None:
        """Write a value in the domain's format, or return None if the format cannot hold it."""


@runtime_checkable
class ChecksInBulk(Protocol):
    """A type of texts that can tell, for a whole array at once, which cells need no reading."""

    def are_standard(self, texts: "pa.Array") -> "pa.Array":
        """Mark texts that `read` would give back unchanged. It need not mark all of them."""


class Cut(NamedTuple):
    """A text in pieces, each given by where it starts and ends.

    `opening` is the piece that holds a type's own value, if any. `later_pieces` come after it.
    If the type knows that each of those is a value of its own, they `are_separate`.
    """

    opening: tuple[int, int] | None
    later_pieces: tuple[tuple[int, int], ...] = ()
    are_separate: bool = False


@runtime_checkable
class CuttingType(Protocol):
    """A type that can tell where its value ends in a longer text, as a street does before its town.

    A composite domain whose first member has such a type lets the type cut its cells.
    """

    def cuts(self, text: str) -> list[Cut]:
        """Return one or more ways to cut a text that opens with a value, the likeliest first.

        Another is chosen only if the later members recognise more of its pieces.
        """
