"""Evaluating a rule's tests on whole arrays of values.

A test gives NULL for a value that it cannot be asked of, such as a blank member of a record. It
then neither holds nor fails.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.values.lexicon import Lexicon
from dqs.columnar.cells import keys_of
from dqs.knowledge.records import Settings
from dqs.knowledge.rule_language import Compound, Condition, Test, Word
from dqs.knowledge.rules import regex_of
from dqs.text.keys import key
from dqs.valuetypes.kinds import ValueKind


class _Comparison(NamedTuple):
    on_arrays: Callable[..., Any]
    on_values: Callable[..., bool]


_COMPARISON_BY_SIGN = {
    "=": _Comparison(pc.equal, operator.eq),
    "!=": _Comparison(pc.not_equal, operator.ne),
    "<": _Comparison(pc.less, operator.lt),
    "<=": _Comparison(pc.less_equal, operator.le),
    ">": _Comparison(pc.greater, operator.gt),
    ">=": _Comparison(pc.greater_equal, operator.ge),
}
_SEARCHES = {
    "contains": pc.match_substring,
    "begins with": pc.starts_with,
    "ends with": pc.ends_with,
}


@dataclass(frozen=True)
class Subject:
    """The values of one domain that are being tested: as texts, and as numbers or dates if any."""

    texts: pa.Array
    values: Sequence[object]
    value_kind: ValueKind
    settings: Settings
    lexicon: Lexicon

    @cached_property
    def keys(self) -> pa.Array:
        """The texts without the differences of spacing and case that the domain ignores."""
        return keys_of(self.texts, self.settings.case_sensitive)

    @cached_property
    def head_keys(self) -> pa.Array:
        """The keys, with that of a synonym replaced by that of its leading value."""
        if not self.lexicon.values:
            return self.keys
        texts = self.texts.to_pylist()
        head_keys = [self.lexicon.head_key(text) if text else text for text in texts]
        return pa.array(head_keys, pa.string())


def evaluate(test: Test, subjects: Mapping[str, Subject]) -> pa.Array:
    """Return true, false or NULL for each value.

    `subjects` has each member's values under its name. A single domain's are under the name ''.
    """
    if not isinstance(test, Compound):
        return _evaluate_condition(test, subjects)
    results = [evaluate(part, subjects) for part in test.parts]
    if test.operator == "not":
        return pc.invert(results[0])
    return reduce(pc.and_kleene if test.operator == "and" else pc.or_kleene, results)


def holding(test: Test, subjects: Mapping[str, Subject]) -> np.ndarray:
    """Return a mask of the values for which the test is true."""
    return np.asarray(evaluate(test, subjects).fill_null(False))


def failing(test: Test, subjects: Mapping[str, Subject]) -> np.ndarray:
    """Return a mask of the values for which the test is false."""
    return ~np.asarray(evaluate(test, subjects).fill_null(True))


def _evaluate_condition(condition: Condition, subjects: Mapping[str, Subject]) -> pa.Array:
    kind, operands = condition.kind, condition.operands
    subject = subjects[condition.member_name]
    if kind == "numeric":
        return _is_numeric(subject)
    if kind == "date":
        return _is_date(subject)
    text = operands[0].text
    if kind.startswith("length"):
        comparison = _COMPARISON_BY_SIGN[kind.removeprefix("length ")]
        return comparison.on_arrays(pc.utf8_length(subject.texts), int(text))
    if kind in _SEARCHES:
        # A key has no space at its ends, but `contains ' '` needs them. The bars protect them.
        sought = key(f"|{text}|", subject.settings.case_sensitive)[1:-1]
        return _SEARCHES[kind](subject.keys, sought)
    if kind.endswith(("pattern", "regex")):
        return pc.match_substring_regex(subject.texts, regex_of(kind, text))
    if kind == "between":
        low, high = operands
        return pc.and_kleene(
            _compare(subject, ">=", low, subjects), _compare(subject, "<=", high, subjects)
        )
    if kind == "in":
        return _is_among(subject, operands, subjects)
    return _compare(subject, kind, operands[0], subjects)


def _is_among(subject: Subject, words: Sequence[Word], subjects: Mapping[str, Subject]) -> pa.Array:
    if subject.value_kind.is_ordered:
        return reduce(pc.or_kleene, (_compare(subject, "=", word, subjects) for word in words))
    allowed = pa.array([subject.lexicon.head_key(word.text) for word in words])
    return pc.if_else(subject.texts.is_valid(), pc.is_in(subject.head_keys, allowed), None)


def _compare(subject: Subject, sign: str, word: Word, subjects: Mapping[str, Subject]) -> pa.Array:
    """Compare the subject with what the word stands for: a fixed value, or another member."""
    comparison = _COMPARISON_BY_SIGN[sign]
    if not subject.value_kind.is_ordered:
        if word.is_member:
            return comparison.on_arrays(subject.head_keys, subjects[word.text].head_keys)
        return comparison.on_arrays(subject.head_keys, subject.lexicon.head_key(word.text))
    if word.is_member:
        others = subjects[word.text].values
    else:
        others = [subject.value_kind.operand(word.text)] * len(subject.values)
    results = [
        None if value is None or other is None else comparison.on_values(value, other)
        for value, other in zip(subject.values, others, strict=True)
    ]
    return pa.array(results, pa.bool_())


def _is_numeric(subject: Subject) -> pa.Array:
    from dqs.valuetypes.numbers.reading import read_number  # Babel is slow to load

    return _is_readable(subject, read_number, surely_readable=pc.ascii_is_decimal(subject.texts))


def _is_date(subject: Subject) -> pa.Array:
    from dqs.valuetypes.dates.reading import read_date  # Babel is slow to load

    return _is_readable(subject, read_date, surely_readable=False)


def _is_readable(
    subject: Subject, read: Callable[[str, str | None], object], surely_readable: pa.Array | bool
) -> pa.Array:
    """Test whether `read` makes anything of each text.

    Reading is slow, so Arrow first settles the texts that have no digit or are `surely_readable`.
    """
    has_digit = pc.match_substring_regex(subject.texts, r"\pN")
    needs_reading = pc.and_not(has_digit, surely_readable).fill_null(False)
    texts = subject.texts.filter(needs_reading).to_pylist()
    are_readable = [bool(read(text, subject.settings.locale)) for text in texts]
    return pc.replace_with_mask(has_digit, needs_reading, pa.array(are_readable, pa.bool_()))
