"""What a kind of evidence is given, what it returns, and what it must define."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from dqs.cleansing.guessing.domain_words import DomainWords
from dqs.cleansing.guessing.parsed_text import ParsedText
from dqs.errors import quoted


@dataclass(slots=True)  # not frozen, which would slow the making of one for every candidate
class Comparison:
    """A cell beside one of its candidates, with what any kind of evidence may need to know."""

    cell: ParsedText
    value: ParsedText
    position: int  # of the value, in the guesser's list
    group: str  # the leading value of the value's group
    is_known_error: bool  # whether the value is stored as an error
    distance: int  # in edits; counting stops once there are too many for a misspelling
    is_spelt_alike: bool  # whether the edits are few, and no whole word differs


class Evidence(NamedTuple):
    """What speaks for and against a value being what a cell means."""

    features: dict[str, float]  # the amounts that the model weighs
    summary: str  # a sentence that tells the user how the two differ
    veto: str | None  # a sentence that says why the guess may only be suggested


class Hypothesis(NamedTuple):
    """The claim, made by one kind of evidence, that a stored value became a cell."""

    kind: "EvidenceKind"
    comparison: Comparison
    evidence: Evidence


class EvidenceKind(ABC):
    """One way in which a stored value could have become a cell. Each domain gets an instance."""

    name: ClassVar[str]  # starts the names of the features that `every_kind` adds
    features: ClassVar[Sequence[str]]  # every feature that this kind can produce

    def __init__(self, domain_words: DomainWords) -> None:
        self.domain_words = domain_words

    @abstractmethod
    def describe(self, comparisons: Sequence[Comparison]) -> list[Evidence | None]:
        """Give the evidence for each comparison, or None where this kind cannot explain the cell.

        The comparisons of many cells come in one call, so that work on them can be shared.
        """

    @abstractmethod
    def threshold(self, comparison: Comparison) -> float:
        """Return the confidence at which such a guess is applied, unless the user sets another."""

    def add_rival_features(self, hypotheses: Sequence[Hypothesis]) -> None:
        """Add features that compare several hypotheses for one cell. By default, add none."""
        return

    def rival_veto(self, hypothesis: Hypothesis, rival: Hypothesis) -> str | None:
        """Say why a rival of this kind, from another group, keeps a guess from being applied.

        By default it does so only if the evidence for the two is the same.
        """
        if rival.evidence.features == hypothesis.evidence.features:
            return tie_veto(rival)
        return None


def tie_veto(rival: Hypothesis) -> str:
    """Word the veto of a rival whose claim to the cell is as good."""
    return f"{quoted(rival.comparison.value.written)} is as near."
