"""Holding values to the type and the rules of one domain."""

from collections.abc import Sequence
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from dqs.cleansing.values.conditions import Subject, failing, holding
from dqs.cleansing.values.lexicon import Lexicon
from dqs.knowledge.records import Domain
from dqs.knowledge.rule_language import parse
from dqs.knowledge.settings import value_type_of
from dqs.reasons import Reason, ReasonCode
from dqs.valuetypes.protocol import Reading

_NO_RULE = -1


class DomainRules:
    """A domain's rules, parsed and in the order of their names.

    `reasons` has the reason for failing each rule, and `text_by_reason` the rule as it was written.
    """

    def __init__(self, domain: Domain, lexicon: Lexicon) -> None:
        self._settings = domain.settings
        self._value_kind = value_type_of(domain.settings).kind
        self._lexicon = lexicon
        self.text_by_reason = {
            Reason(ReasonCode.FAILED_RULE, (rule.name,)): rule.text for rule in sorted(domain.rules)
        }
        self.reasons = list(self.text_by_reason)
        self._rules = [parse(text) for text in self.text_by_reason.values()]

    def __len__(self) -> int:
        return len(self._rules)

    def subject(self, texts: pa.Array, values: Sequence[object] = ()) -> Subject:
        """Prepare texts for testing. `values` are the numbers or dates that they stand for."""
        return Subject(
            texts=texts,
            values=values,
            value_kind=self._value_kind,
            settings=self._settings,
            lexicon=self._lexicon,
        )

    def first_failed(self, texts: pa.Array, values: Sequence[object] = ()) -> np.ndarray:
        """Return, for each text, the position of the first rule that it fails, or -1."""
        subjects = {"": self.subject(texts, values)}
        failed = np.full(len(texts), _NO_RULE)
        for position, rule in reversed(list(enumerate(self._rules))):
            fails = failing(rule.test, subjects)
            if rule.premise:
                fails &= holding(rule.premise, subjects)
            failed[fails] = position
        return failed

    def faults(self, texts: Sequence[str], readings: Sequence[Reading]) -> list[Reason | None]:
        """Return, for each text, why it is not of the type or else which rule it fails, if any."""
        if not (self._rules and texts):
            return [reading.fault for reading in readings]
        values = [reading.value for reading in readings]
        if not self._value_kind.is_ordered:
            # Where a type reads one text as another, rules test the text that it gives.
            texts = [value or text for value, text in zip(values, texts, strict=True)]
        composed = pa.array([normalize("NFC", text) for text in texts], pa.string())
        failed = self.first_failed(composed, values).tolist()
        return [
            reading.fault or (None if position == _NO_RULE else self.reasons[position])
            for reading, position in zip(readings, failed, strict=True)
        ]
