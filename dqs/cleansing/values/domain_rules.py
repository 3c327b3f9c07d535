"""Holding values to one domain's type and rules."""

from collections.abc import Sequence
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from dqs.cleansing.values.conditions import Subject, evaluate
from dqs.cleansing.values.lexicon import Lexicon
from dqs.knowledge import typed
from dqs.knowledge.records import Domain
from dqs.knowledge.rule_language import parse


class DomainRules:
    """A domain's rules, parsed. `texts` has each one's text under the reason for failing it."""

    def __init__(self, domain: Domain, lexicon: Lexicon) -> None:
        self._settings, self._lexicon = domain.settings, lexicon
        self.texts = {f"Failed rule '{rule.name}'": rule.text for rule in sorted(domain.rules)}
        self.reasons = list(self.texts)
        self._parsed = [parse(text) for text in self.texts.values()]

    def __len__(self) -> int:
        return len(self._parsed)

    def subject(self, texts: pa.Array, values: Sequence[object] = ()) -> Subject:
        """The texts as conditions see them, with their numbers or dates in a typed domain."""
        return Subject(texts, values, self._settings, self._lexicon)

    def first_failed(self, texts: pa.Array, values: Sequence[object] = ()) -> np.ndarray:
        """For each text, the position of the first rule that it fails, or -1."""
        subjects = {"": self.subject(texts, values)}
        failed = np.full(len(texts), -1)
        for position, (premise, test) in reversed(list(enumerate(self._parsed))):
            fails = ~np.asarray(evaluate(test, subjects).fill_null(True))
            if premise:
                fails &= np.asarray(evaluate(premise, subjects).fill_null(False))
            failed[fails] = position
        return failed

    def faults(self, texts: Sequence[str], reads: Sequence[typed.Read]) -> list[str | None]:
        """For each text, why it is not of the type or else which rule it fails, if either."""
        if not (self._parsed and texts):
            return [read.fault for read in reads]
        composed = pa.array([normalize("NFC", text) for text in texts], pa.string())
        failed = self.first_failed(composed, [read.value for read in reads])
        return [
            read.fault or (self.reasons[rule] if rule >= 0 else None)
            for read, rule in zip(reads, failed.tolist(), strict=True)
        ]
