"""What the author of an edit has seen of a draft."""

from dataclasses import dataclass, field


@dataclass
class Seen:
    """How much of the history an author knows: every entry up to `newest`, and their `own` since.

    With None for `newest` they have not said, and their edits are not checked. `added` collects the
    entries that they go on to make.
    """

    newest: int | None = None
    own: set[int] = field(default_factory=set)
    added: list[int] = field(default_factory=list)

    @property
    def known_since(self) -> set[int]:
        """The entries after `newest` that the author knows of."""
        return {*self.own, *self.added}
