"""Parsing a rule, as it is written by a user and in an export. A rule is never run as code.

    rule       := test | "if" test "then" test
    test       := both ("or" both)*
    both       := single ("and" single)*
    single     := "not" single | "(" test ")" | [member] ["is"] ["not"] condition

A member is named only in the rules of a composite domain.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Literal, NamedTuple, NoReturn, TypeAlias

from dqs.errors import InputError, quoted
from dqs.messages import Message
from dqs.text.keys import key

_SIGNS = ("=", "!=", "<", "<=", ">", ">=")
_OTHER_SPELLINGS_OF_SIGNS = {"==": "=", "<>": "!=", "equals": "=", "equal": "="}
_TOKEN = "|".join(
    [
        r"'(?:[^']|'')*'",  # a quoted value, in which the quote itself is doubled
        r'"(?:[^"]|"")*"',
        r"[<>!=]=|<>",  # a sign of two characters
        r"""[^\s(),'"<>=!][^\s(),<>=!]*""",  # a bare word
        r"\S",
    ]
)
_CURLY_QUOTES = "“”„‘’"  # as a word processor writes them
_DEEPEST_NESTING = 20
# `contains pattern` must be tried before `contains`.
_CONDITIONS_WITH_ONE_TEXT = [
    "contains pattern",
    "matches pattern",
    "matches regex",
    "begins with",
    "ends with",
    "contains",
]
_EXPECTED_A_CONDITION = (
    f"expected a condition: length, equals, {', '.join(reversed(_CONDITIONS_WITH_ONE_TEXT))}, in,"
    " is numeric, is date, between, < or >."
)
_RESERVED_WORDS = frozenset(["and", "or", "then"])


class Word(NamedTuple):
    """A word of a rule, and where it stands. In a condition it is a value or a member's name."""

    text: str
    start: int
    end: int
    is_quoted: bool = False
    is_member: bool = False


class Condition(NamedTuple):
    """One thing that a rule asks of a value, such as `length = 5`.

    `kind` is a sign (`<=`), `length` and a sign, `in`, `between`, `numeric`, `date`, or the words
    of a condition that takes one text (`begins with`).
    """

    kind: str
    member: Word | None
    operands: tuple[Word, ...] = ()

    @property
    def member_name(self) -> str:
        """The name of the member that is tested. It is empty in the rule of a single domain."""
        return self.member.text if self.member else ""


class Compound(NamedTuple):
    """Tests that are joined by `and` or `or`, or one test that is negated by `not`."""

    operator: Literal["and", "or", "not"]
    parts: tuple["Test", ...]


Test: TypeAlias = Condition | Compound


class ParsedRule(NamedTuple):
    """A rule: `if premise then test`, or only a test."""

    premise: Test | None
    test: Test


def parse(text: str, members: Collection[str] = ()) -> ParsedRule:
    """Parse the rule of a domain, or that of a composite domain with these members."""
    return _Parser(text, members).rule()


def conditions(*tests: Test | None) -> Iterator[Condition]:
    """Yield every condition in these tests, however deeply it is nested."""
    for test in tests:
        if isinstance(test, Compound):
            yield from conditions(*test.parts)
        elif test:
            yield test


def with_member_renamed(text: str, members: Collection[str], old: str, new: str) -> str:
    """Rewrite a rule for a member's new name. A value that is spelt like that name gets quotes."""
    rule = parse(text, members)
    words: set[Word] = set()
    for condition in conditions(rule.premise, rule.test):
        words.update(condition.operands)
        if condition.member:
            words.add(condition.member)
    # Going from the end keeps the positions of the earlier words true.
    for word in sorted(words, key=lambda word: word.start, reverse=True):
        if word.is_member and word.text == old:
            replacement = _as_member_name(new)
        elif not (word.is_member or word.is_quoted) and key(word.text) == key(new):
            replacement = _in_quotes(word.text)
        else:
            continue
        text = text[: word.start] + replacement + text[word.end :]
    return text


def with_values_replaced(text: str, words: Iterable[Word], new: str) -> str:
    """Rewrite a rule with another value in the place of some of its words."""
    for word in sorted(words, key=lambda word: word.start, reverse=True):
        text = text[: word.start] + _in_quotes(new) + text[word.end :]
    return text


def refuse(text: str, word: Word, complaint: str) -> NoReturn:
    """Raise the error for a bad rule, which shows the rule with a mark under the word."""
    on_one_line = re.sub(r"\s", " ", text)
    mark = " " * word.start + "^" * max(word.end - word.start, 1)
    cause = Message(f"Bad rule, at character {word.start + 1}: ", complaint)
    raise InputError(cause, [on_one_line, mark])


def _in_quotes(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _as_member_name(name: str) -> str:
    """Write a member's name for a rule, in square brackets unless it is one ordinary word."""
    is_keyword = key(name) in {*_RESERVED_WORDS, "if", "not"}
    return name if re.fullmatch(r"\w[\w-]*", name) and not is_keyword else f"[{name}]"


class _Parser:
    """A recursive-descent parser, with a method for each line of the grammar."""

    def __init__(self, text: str, members: Collection[str]) -> None:
        self._text = text
        self._members = {key(member): member for member in members}
        end_of_rule = Word("", start=len(text), end=len(text))
        self._words = [*self._scan(), end_of_rule]
        self._position = 0

    def rule(self) -> ParsedRule:
        """Parse the whole text."""
        premise = None
        if self._take("if"):
            premise = self._test(depth=0)
            self._expect("then")
        test = self._test(depth=0)
        if self._position < len(self._words) - 1:
            self._fail("expected `and` or `or`. A value with spaces or commas needs quotes.")
        return ParsedRule(premise, test)

    def _scan(self) -> Iterator[Word]:
        """Cut the text into words, and take the quotes off the quoted ones."""
        bracketed_names = [rf"\[{re.escape(name)}\]" for name in self._members.values()]
        for match in re.finditer("|".join([*bracketed_names, _TOKEN]), self._text, re.IGNORECASE):
            word = Word(match[0], start=match.start(), end=match.end())
            first = word.text[0]
            if word.text in ("'", '"'):
                refuse(self._text, word, "this quote is never closed.")
            if first in _CURLY_QUOTES:
                refuse(self._text, word, "write a plain quote, ' or \".")
            if first in "'\"":
                word = word._replace(text=word.text[1:-1].replace(first * 2, first), is_quoted=True)
            yield word

    def _test(self, depth: int) -> Test:
        choices = [self._both(depth)]
        while self._take("or"):
            choices.append(self._both(depth))
        return Compound("or", tuple(choices)) if len(choices) > 1 else choices[0]

    def _both(self, depth: int) -> Test:
        parts = [self._single(depth)]
        while self._take("and"):
            parts.append(self._single(depth))
        return Compound("and", tuple(parts)) if len(parts) > 1 else parts[0]

    def _single(self, depth: int) -> Test:
        if depth > _DEEPEST_NESTING:
            self._fail("it is nested too deeply.")
        if self._take("not"):
            return Compound("not", (self._single(depth + 1),))
        if self._take("("):
            test = self._test(depth + 1)
            self._expect(")")
            return test
        member = self._take_member()
        if self._members and member is None:
            self._fail(f"expected a member: {', '.join(self._members.values())}.")
        self._take("is")
        is_negated = self._take("not")
        condition = self._condition(member)
        return Compound("not", (condition,)) if is_negated else condition

    def _condition(self, member: Word | None) -> Condition:
        for phrase in _CONDITIONS_WITH_ONE_TEXT:
            if self._take(phrase):
                return Condition(phrase, member, (self._value(),))
        if self._take("numeric"):
            return Condition("numeric", member)
        if self._take("date") or self._take("a date"):
            return Condition("date", member)
        if self._take("in"):
            return Condition("in", member, self._list_of_values())
        if self._take("between"):
            low = self._member_or_value()
            self._expect("and")
            return Condition("between", member, (low, self._member_or_value()))
        if self._take("length"):
            if (sign := self._take_sign()) is None:
                self._fail(f"expected one of {' '.join(_SIGNS)}.")
            return Condition(f"length {sign}", member, (self._value(),))
        if (sign := self._take_sign()) is None:
            self._fail(_EXPECTED_A_CONDITION)
        return Condition(sign, member, (self._member_or_value(),))

    def _list_of_values(self) -> tuple[Word, ...]:
        self._expect("(")
        values = [self._value()]
        while self._take(","):
            values.append(self._value())
        self._expect(")")
        return tuple(values)

    def _member_or_value(self) -> Word:
        return self._take_member() or self._value()

    def _value(self) -> Word:
        word = self._words[self._position]
        is_sign_or_end = word.text[:1] in "(),<>=!"
        if not word.is_quoted and (word.text in _RESERVED_WORDS or is_sign_or_end):
            self._fail("expected a value.")
        self._position += 1
        return word

    def _take_member(self) -> Word | None:
        """Move past a member's name and return it, if one comes next."""
        word = self._words[self._position]
        name = self._members.get(key(word.text.removeprefix("[").removesuffix("]")))
        if word.is_quoted or name is None:
            return None
        self._position += 1
        return word._replace(text=name, is_member=True)

    def _take_sign(self) -> str | None:
        """Move past a sign of comparison and return its usual spelling, if one comes next."""
        for sign in (*_SIGNS, *_OTHER_SPELLINGS_OF_SIGNS):
            if self._take(sign):
                return _OTHER_SPELLINGS_OF_SIGNS.get(sign, sign)
        return None

    def _take(self, phrase: str) -> bool:
        """Move past the phrase if it comes next, and say whether it did."""
        wanted = phrase.split()
        ahead = self._words[self._position : self._position + len(wanted)]
        if [word.text.lower() for word in ahead if not word.is_quoted] != wanted:
            return False
        self._position += len(wanted)
        return True

    def _expect(self, phrase: str) -> None:
        if not self._take(phrase):
            self._fail(f"expected {quoted(phrase)}.")

    def _fail(self, complaint: str) -> NoReturn:
        refuse(self._text, self._words[self._position], complaint)
