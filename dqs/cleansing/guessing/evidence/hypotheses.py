"""What a kind of evidence returns, and what it must define."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from dqs.cleansing.guessing.comparisons import Comparison
from dqs.cleansing.guessing.domain_words import DomainWords
from dqs.cleansing.guessing.model import Features
from dqs.errors import quoted


@dataclass(slots=True)
class Hypothesis:
    """The claim, made by one kind of evidence, that a stored value became a cell.

    A kind can subclass it, to keep what it has found out about the two.
    """

    kind: "EvidenceKind[Any]"
    comparison: Comparison
    # The guesser fills these in.
    columns: Features = field(init=False)  # of all the hypotheses that were measured with this one
    row: int = field(init=False)  # its place in those columns
    score: float = field(init=False)

    @property
    def features(self) -> dict[str, float]:
        """The amounts of this hypothesis alone, for the features that it has."""
        amounts = {name: float(column[self.row]) for name, column in self.columns.items()}
        return {name: amount for name, amount in amounts.items() if amount}


OwnHypothesis = TypeVar("OwnHypothesis", bound=Hypothesis)


class EvidenceKind(ABC, Generic[OwnHypothesis]):
    """One way in which a stored value could have become a cell. Each domain gets an instance."""

    name: ClassVar[str]  # starts the names of the features that `every_kind` adds
    features: ClassVar[Sequence[str]]  # every feature that this kind can produce

    def __init__(self, domain_words: DomainWords) -> None:
        self.domain_words = domain_words

    @abstractmethod
    def propose(self, comparisons: Sequence[Comparison]) -> list[OwnHypothesis]:
        """Make a hypothesis, in order, for each comparison in which this kind explains the cell."""

    @abstractmethod
    def measure(self, hypotheses: Sequence[OwnHypothesis]) -> Features:
        """Give each feature as a column, with an amount for each hypothesis.

        The hypotheses of many cells come in one call, so that NumPy can do the arithmetic.
        """

    @abstractmethod
    def summary(self, hypothesis: OwnHypothesis) -> str:
        """Tell the user in one sentence how the cell differs from the value."""

    @abstractmethod
    def veto(self, hypothesis: OwnHypothesis) -> str | None:
        """Say in one sentence why the guess may only be suggested, if there is such a reason."""

    @abstractmethod
    def threshold(self, hypothesis: OwnHypothesis) -> float:
        """Return the confidence at which such a guess is applied, unless the user sets another."""

    def rival_veto(self, hypothesis: OwnHypothesis, rival: OwnHypothesis) -> str | None:
        """Say why a rival of this kind, from another group, keeps a guess from being applied.

        By default it does so only if the evidence for the two is the same.
        """
        if rival.score == hypothesis.score and rival.features == hypothesis.features:
            return tie_veto(rival)
        return None


def tie_veto(rival: Hypothesis) -> str:
    """Word the veto of a rival whose claim to the cell is as good."""
    return f"{quoted(rival.comparison.value.written)} is as near."
