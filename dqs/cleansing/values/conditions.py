"""Evaluating a rule's tests on whole arrays. NULL stands for a member that is skipped."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.values.lexicon import Lexicon
from dqs.columnar.cells import keys_of
from dqs.knowledge.records import Settings
from dqs.knowledge.rule_language import Condition, Joined, Test, Word
from dqs.knowledge.rules import regex_of, typed_operand
from dqs.text.keys import key
from dqs.valuetypes.dates import read_date
from dqs.valuetypes.numbers import read_number

_SIGNS: dict[str, tuple[Callable[..., Any], Callable[..., bool]]] = {
    "=": (pc.equal, operator.eq),
    "!=": (pc.not_equal, operator.ne),
    "<": (pc.less, operator.lt),
    "<=": (pc.less_equal, operator.le),
    ">": (pc.greater, operator.gt),
    ">=": (pc.greater_equal, operator.ge),
}
_SEARCHES = {
    "contains": pc.match_substring,
    "begins with": pc.starts_with,
    "ends with": pc.ends_with,
}


class Subject:
    """One domain's values under test: as text, and as numbers or dates if it has a type."""

    def __init__(
        self, texts: pa.Array, values: Sequence[object], settings: Settings, lexicon: Lexicon
    ) -> None:
        self.texts, self.values, self.settings, self._lexicon = texts, values, settings, lexicon

    @cached_property
    def keys(self) -> pa.Array:
        return keys_of(self.texts, self.settings.case_sensitive)

    @cached_property
    def heads(self) -> pa.Array:
        """The keys, with a synonym's replaced by that of its leading value."""
        if not self._lexicon.values:
            return self.keys
        return pa.array([text and self.head(text) for text in self.texts.to_pylist()], pa.string())

    def head(self, text: str) -> str:
        return self._lexicon.head_key(text)


def evaluate(test: Test, subjects: Mapping[str, Subject]) -> pa.Array:
    """A domain's own rules have their one subject under the name ''."""
    if not isinstance(test, Joined):
        return _condition(test, subjects)
    parts = [evaluate(part, subjects) for part in test.parts]
    if test.how == "not":
        return pc.invert(parts[0])
    return reduce(pc.and_kleene if test.how == "and" else pc.or_kleene, parts)


def _condition(condition: Condition, subjects: Mapping[str, Subject]) -> pa.Array:
    kind, operands = condition.kind, condition.operands
    subject = subjects[condition.member.text if condition.member else ""]
    if kind in ("numeric", "date"):
        return _is_readable(kind, subject)
    text = operands[0].text
    if kind.startswith("length"):
        return _SIGNS[kind.split()[1]][0](pc.utf8_length(subject.texts), int(text))
    if kind in _SEARCHES:
        # A key has no space at its ends, but `contains ' '` needs them.
        inner = key(f"|{text}|", subject.settings.case_sensitive)[1:-1]
        return _SEARCHES[kind](subject.keys, inner)
    if kind.endswith(("pattern", "regex")):
        return pc.match_substring_regex(subject.texts, regex_of(kind, text))
    if kind == "between":
        ends = (
            _compare(s, subject, w, subjects) for s, w in zip((">=", "<="), operands, strict=True)
        )
        return pc.and_kleene(*ends)
    if kind != "in":
        return _compare(kind, subject, operands[0], subjects)
    if subject.settings.type != "text":
        return reduce(pc.or_kleene, (_compare("=", subject, word, subjects) for word in operands))
    found = pc.is_in(subject.heads, pa.array([subject.head(word.text) for word in operands]))
    return pc.if_else(subject.texts.is_valid(), found, None)


def _compare(sign: str, subject: Subject, word: Word, subjects: Mapping[str, Subject]) -> pa.Array:
    on_arrays, on_values = _SIGNS[sign]
    other = subjects[word.text] if word.is_member else None
    if subject.settings.type == "text":
        return on_arrays(subject.heads, other.heads if other else subject.head(word.text))
    rights = (
        other.values
        if other
        else [typed_operand(word.text, subject.settings.type)] * len(subject.values)
    )
    pairs = zip(subject.values, rights, strict=True)
    return pa.array([None if None in pair else on_values(*pair) for pair in pairs], pa.bool_())


def _is_readable(kind: str, subject: Subject) -> pa.Array:
    """Arrow settles plain digits and texts with no digit. The rest are read one by one."""
    texts, locale = subject.texts, subject.settings.locale
    possible = pc.match_substring_regex(texts, r"\pN")
    plain = pc.and_(pc.ascii_is_decimal(texts), kind == "numeric")
    doubtful = pc.and_not(possible, plain).fill_null(False)
    read = read_number if kind == "numeric" else read_date
    found = [bool(read(text, locale)) for text in texts.filter(doubtful).to_pylist()]
    return pc.replace_with_mask(possible, doubtful, pa.array(found, pa.bool_()))
