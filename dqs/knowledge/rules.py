"""What makes a rule sound beyond its grammar: its patterns, and operands that suit the domain."""

import operator
import re
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal

from dqs.errors import ConflictError, DqsError, quoted
from dqs.knowledge.records import Rule, Settings
from dqs.knowledge.rule_language import Condition, Parsed, Word, conditions, parse, refuse

ORDERINGS = ("<", "<=", ">", ">=", "between")

_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
_PATTERN_PART = re.compile(r"\\.|.", re.DOTALL)


def checked(text: str, subject: Settings | Mapping[str, Settings]) -> Parsed:
    """The rule of a domain with these settings, or of a composite with these members."""
    parsed = parse(text, () if isinstance(subject, Settings) else subject)

    def type_of(member: Word | None) -> str:
        return (
            subject.type
            if isinstance(subject, Settings)
            else subject[member.text if member else ""].type
        )

    for condition in conditions(*parsed):
        kind, own = condition.kind, type_of(condition.member)
        for word in condition.operands:
            if kind in ORDERINGS and own == "text":
                refuse(text, word, "only a domain with --type integer, decimal or date is ordered.")
            if word.is_member:
                if len({_family(own), _family(type_of(word))}) > 1:
                    refuse(text, word, f"this member is not of the same type ({own}).")
                continue
            try:
                _check_operand(condition, word.text, own)
            except ValueError as error:
                refuse(text, word, str(error))
        ends = [word for word in condition.operands if kind == "between" and not word.is_member]
        if len(ends) == 2 and operator.gt(*(typed_operand(word.text, own) for word in ends)):
            refuse(text, ends[1], "the lower end comes first.")
    return parsed


def recheck(rules: Iterable[Rule], subject: Settings | Mapping[str, Settings]) -> None:
    """Refuse a change of settings that would leave a rule unsound."""
    for rule in rules:
        try:
            checked(rule.text, subject)
        except DqsError as error:
            raise ConflictError(
                f"Rule {quoted(rule.name)}: {error.message}", error.problems
            ) from None


def typed_operand(text: str, type: str) -> Decimal | date:
    """A rule's numbers and dates are written one way, whatever the domain's locale."""
    if type == "date":
        try:
            return date.fromisoformat(text)
        except ValueError:
            raise ValueError("expected a date such as 2024-01-31.") from None
    if not _NUMBER.fullmatch(text):
        raise ValueError("expected a number such as 1234.5.")
    return Decimal(text)


def regex_of(kind: str, text: str) -> str:
    """What RE2 is to search for, for a condition with a pattern or a regular expression."""
    expression = text if kind == "matches regex" else _pattern_regex(text)
    return expression if kind.startswith("contains") else rf"\A(?:{expression})\z"


def _pattern_regex(pattern: str) -> str:
    parts, depth = [], 0
    for part in _PATTERN_PART.findall(pattern):
        depth += {"[": 1, "]": -1}.get(part, 0)
        if depth < 0:
            break
        if part.isalpha():
            parts.append(r"\pL\pM*")
        elif part.isdigit():
            parts.append("[0-9]")
        else:
            parts.append({"[": "(?:", "]": ")?"}.get(part) or rf"\x{{{ord(part[-1]):x}}}")
    if depth:
        raise ValueError(r"its square brackets do not pair up. Write \[ for a bracket itself.")
    return "".join(parts)


def _check_operand(condition: Condition, text: str, type: str) -> None:
    kind = condition.kind
    if kind.startswith("length"):
        if not re.fullmatch("[0-9]{1,9}", text):
            raise ValueError("expected a whole number.")
    elif kind.endswith(("pattern", "regex")):
        import pyarrow as pa
        import pyarrow.compute as pc

        try:
            for expression in [regex_of(kind, text), *[text] * kind.endswith("regex")]:
                pc.match_substring_regex(pa.array([""]), expression)
        except pa.ArrowInvalid as error:
            raise ValueError(f"RE2 cannot use this expression. {error}.") from None
    elif type != "text" and kind in (*ORDERINGS, "=", "!=", "in"):
        typed_operand(text, type)


def _family(type: str) -> str:
    return "decimal" if type == "integer" else type
