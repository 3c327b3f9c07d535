"""Checking a rule, and editing the list of rules that a domain or a composite domain has.

Beyond its grammar, a rule's patterns must work, and its values must suit the domain.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from dqs.errors import ConflictError, DqsError, not_found, quoted
from dqs.knowledge.checks import check_name, entered
from dqs.knowledge.records import Composite, Domain, Rule, Settings
from dqs.knowledge.rule_language import Condition, ParsedRule, Word, conditions, parse, refuse
from dqs.knowledge.settings import value_type_of
from dqs.messages import Command, Message, Option, Remedy
from dqs.text.keys import key
from dqs.valuetypes.kinds import ValueKind

_ORDERINGS = ("<", "<=", ">", ">=", "between")
_COMPARING_VALUES = (*_ORDERINGS, "=", "!=", "in")
_NOT_ORDERED = Message(
    "only a domain with ", Option("type"), " integer, decimal or date is ordered."
)
_PATTERN_PART = re.compile(r"\\.|.", re.DOTALL)  # a character, or an escaped one
_UNPAIRED_BRACKETS = r"its square brackets do not pair up. Write \[ for a bracket itself."


def checked(text: str, subject: Settings | Mapping[str, Settings]) -> ParsedRule:
    """Parse a rule, and raise an `InputError` that shows the place if it is unsound.

    `subject` is the settings of the rule's domain, or those of each member of its composite domain.
    """
    if isinstance(subject, Settings):
        rule = parse(text)
        settings_by_member: Mapping[str, Settings] = {"": subject}
    else:
        rule = parse(text, subject)
        settings_by_member = subject
    for condition in conditions(rule.premise, rule.test):
        _check_condition(text, condition, settings_by_member)
    return rule


def recheck(rules: Iterable[Rule], subject: Settings | Mapping[str, Settings]) -> None:
    """Refuse a change of settings that would leave a rule unsound."""
    for rule in rules:
        try:
            checked(rule.text, subject)
        except DqsError as error:
            cause = Message(f"Rule {quoted(rule.name)}: ", error.message)
            raise ConflictError(cause, error.problems) from None


def with_rule(rules: Iterable[Rule], name: str, text: str) -> tuple[Rule, ...]:
    """Return the rules with one added. Adding the same rule again changes nothing."""
    new_rule = Rule(check_name(name, "rule"), entered(text, "rule"))
    rules_by_key = {key(rule.name): rule for rule in rules}
    stored = rules_by_key.setdefault(key(new_rule.name), new_rule)
    if stored.text != new_rule.text:
        raise ConflictError(
            f"There is already a rule {quoted(name)}.",
            remedy=Remedy("Use ", Command("rule remove"), " first."),
        )
    return tuple(sorted(rules_by_key.values()))


def with_rule_entered(
    owner: Domain | Composite, new: Rule, replacing: str | None
) -> tuple[Rule, ...]:
    """Return the rules of a domain or a composite domain with one added, perhaps for another."""
    others = owner.rules if replacing is None else without_rule(owner.rules, replacing, owner.name)
    return with_rule(others, *new)


def without_rule(rules: Sequence[Rule], name: str, place: str) -> tuple[Rule, ...]:
    """Return the rules with one removed. `place` names their owner, for the error."""
    kept = tuple(rule for rule in rules if key(rule.name) != key(name))
    if len(kept) == len(rules):
        raise not_found("rule", name, (rule.name for rule in rules), place)
    return kept


def regex_of(kind: str, text: str) -> str:
    """Return what RE2 is to search for, for a condition with a pattern or a regular expression."""
    expression = text if kind == "matches regex" else _pattern_as_regex(text)
    return expression if kind.startswith("contains") else rf"\A(?:{expression})\z"


def _check_condition(
    rule_text: str, condition: Condition, settings_by_member: Mapping[str, Settings]
) -> None:
    settings = settings_by_member[condition.member_name]
    value_kind = value_type_of(settings).kind
    for word in condition.operands:
        if condition.kind in _ORDERINGS and not value_kind.is_ordered:
            refuse(rule_text, word, _NOT_ORDERED)
        if not word.is_member:
            try:
                _check_operand(condition.kind, word.text, value_kind)
            except ValueError as error:
                refuse(rule_text, word, str(error))
        elif value_type_of(settings_by_member[word.text]).kind is not value_kind:
            refuse(rule_text, word, f"this member is not of the same type ({settings.type}).")
    if condition.kind == "between":
        low, high = condition.operands
        _check_range(rule_text, low, high, value_kind)


def _check_range(rule_text: str, low: Word, high: Word, value_kind: ValueKind) -> None:
    if low.is_member or high.is_member:
        return
    if value_kind.operand(low.text) > value_kind.operand(high.text):
        refuse(rule_text, high, "the lower end comes first.")


def _check_operand(condition_kind: str, text: str, value_kind: ValueKind) -> None:
    """Raise a `ValueError` if the condition cannot take this text."""
    if condition_kind.startswith("length"):
        if not re.fullmatch("[0-9]{1,9}", text):
            raise ValueError("expected a whole number.")
    elif condition_kind.endswith(("pattern", "regex")):
        _check_regex(regex_of(condition_kind, text))
        if condition_kind.endswith("regex"):
            _check_regex(text)  # `a)(b` is sound only inside the brackets that `regex_of` adds
    elif condition_kind in _COMPARING_VALUES:
        value_kind.operand(text)


def _check_regex(expression: str) -> None:
    import pyarrow as pa  # slow to load
    import pyarrow.compute as pc

    try:
        pc.match_substring_regex(pa.array([""]), expression)
    except pa.ArrowInvalid as error:
        raise ValueError(f"This expression cannot be used. {error}.") from None


def _pattern_as_regex(pattern: str) -> str:
    """Translate a pattern. A letter is any letter, a digit any digit, and `[...]` is optional."""
    pieces = []
    open_brackets = 0
    for part in _PATTERN_PART.findall(pattern):
        if part == "[":
            open_brackets += 1
            pieces.append("(?:")
        elif part == "]":
            if not open_brackets:
                raise ValueError(_UNPAIRED_BRACKETS)
            open_brackets -= 1
            pieces.append(")?")
        elif part.isalpha():
            pieces.append(r"\pL\pM*")
        elif part.isdigit():
            pieces.append("[0-9]")
        else:
            pieces.append(rf"\x{{{ord(part[-1]):x}}}")
    if open_brackets:
        raise ValueError(_UNPAIRED_BRACKETS)
    return "".join(pieces)
