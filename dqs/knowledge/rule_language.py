"""How a rule is written, on the command line and in an export. It is never run as code.

    rule       := test | "if" test "then" test
    test       := both ("or" both)*
    both       := single ("and" single)*
    single     := "not" single | "(" test ")" | [member] ["is"] ["not"] condition

A member is named only in the rules of a composite domain.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple, NoReturn, TypeAlias

from dqs.errors import InputError, quoted
from dqs.text.keys import key

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")

_TOKEN = re.compile(r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|[<>!=]=|<>|[^\s(),'"<>=!][^\s(),<>=!]*|\S""")
_SAME_SIGN = {"==": "=", "<>": "!=", "equals": "=", "equal": "="}
_DEEPEST = 20
# The words of each condition that takes one text, longest first.
_WITH_TEXT = [
    "contains pattern",
    "matches pattern",
    "matches regex",
    "begins with",
    "ends with",
    "contains",
]
_RESERVED = frozenset(["and", "or", "then"])


class Word(NamedTuple):
    """A word of the rule and its place. In a condition it is a value, or a member's name."""

    text: str
    start: int
    end: int
    literal: bool = False
    is_member: bool = False


class Condition(NamedTuple):
    """`kind` is a sign, `length` and a sign, `in`, `between`, `numeric`, `date`, or its words."""

    kind: str
    member: Word | None
    operands: tuple[Word, ...] = ()


class Joined(NamedTuple):
    """`how` is `and`, `or` or `not`."""

    how: str
    parts: tuple["Test", ...]


Test: TypeAlias = Condition | Joined


class Parsed(NamedTuple):
    premise: Test | None
    test: Test


def parse(text: str, members: Collection[str] = ()) -> Parsed:
    return _Parser(text, members).rule()


def conditions(*tests: Test | None) -> Iterator[Condition]:
    for test in tests:
        if isinstance(test, Joined):
            yield from conditions(*test.parts)
        elif test:
            yield test


def with_member_renamed(text: str, members: Collection[str], old: str, new: str) -> str:
    """The rule with one member's new name. A value that is spelt like it gets quotes."""
    parsed = parse(text, members)
    words = {w for each in conditions(*parsed) for w in (each.member, *each.operands) if w}
    for word in sorted(words, key=lambda word: -word.start):
        if word.is_member and word.text == old:
            plain = re.fullmatch(r"\w[\w-]*", new) and key(new) not in {*_RESERVED, "if", "not"}
            text = text[: word.start] + (new if plain else f"[{new}]") + text[word.end :]
        elif not (word.is_member or word.literal) and key(word.text) == key(new):
            text = text[: word.start] + "'" + word.text.replace("'", "''") + "'" + text[word.end :]
    return text


def refuse(text: str, word: Word, complaint: str) -> NoReturn:
    """The error for a bad rule, with a mark under the place."""
    shown = re.sub(r"\s", " ", text)
    mark = " " * word.start + "^" * max(word.end - word.start, 1)
    raise InputError(f"Bad rule, at character {word.start + 1}: {complaint}", [shown, mark])


class _Parser:
    def __init__(self, text: str, members: Collection[str]) -> None:
        self._text, self._members = text, {key(member): member for member in members}
        self._words = [*self._scan(), Word("", len(text), len(text))]
        self._at = 0

    def rule(self) -> Parsed:
        premise = None
        if self._take("if"):
            premise = self._test(0)
            self._need("then")
        test = self._test(0)
        if self._at < len(self._words) - 1:
            self._fail("expected `and` or `or`. A value with spaces or commas needs quotes.")
        return Parsed(premise, test)

    def _scan(self) -> Iterator[Word]:
        bracketed = [rf"\[{re.escape(name)}\]" for name in self._members.values()]
        for found in re.finditer("|".join([*bracketed, _TOKEN.pattern]), self._text, re.IGNORECASE):
            word, mark = Word(found[0], *found.span()), found[0][0]
            if found[0] in ("'", '"'):
                refuse(self._text, word, "this quote is never closed.")
            if mark in "“”„‘’":  # as a word processor writes them
                refuse(self._text, word, "write a plain quote, ' or \".")
            if mark in "'\"":
                word = word._replace(text=found[0][1:-1].replace(mark * 2, mark), literal=True)
            yield word

    def _test(self, depth: int) -> Test:
        choices: list[Test] = []
        while not choices or self._take("or"):
            parts = [self._single(depth)]
            while self._take("and"):
                parts.append(self._single(depth))
            choices.append(Joined("and", tuple(parts)) if len(parts) > 1 else parts[0])
        return Joined("or", tuple(choices)) if len(choices) > 1 else choices[0]

    def _single(self, depth: int) -> Test:
        if depth > _DEEPEST:
            self._fail("it is nested too deeply.")
        if self._take("not"):
            return Joined("not", (self._single(depth + 1),))
        if self._take("("):
            test = self._test(depth + 1)
            self._need(")")
            return test
        member = self._member() if self._members else None
        if self._members and member is None:
            self._fail(f"expected a member: {', '.join(self._members.values())}.")
        self._take("is")
        negated = self._take("not")
        condition = self._condition(member)
        return Joined("not", (condition,)) if negated else condition

    def _condition(self, member: Word | None) -> Condition:
        for words in _WITH_TEXT:
            if self._take(words):
                return Condition(words, member, (self._value(),))
        if self._take("numeric"):
            return Condition("numeric", member)
        if self._take("date") or self._take("a date"):
            return Condition("date", member)
        if self._take("in"):
            self._need("(")
            values = [self._value()]
            while self._take(","):
                values.append(self._value())
            self._need(")")
            return Condition("in", member, tuple(values))
        if self._take("between"):
            low = self._member() or self._value()
            self._need("and")
            return Condition("between", member, (low, self._member() or self._value()))
        length = self._take("length")
        sign = next(filter(self._take, (*COMPARISONS, *_SAME_SIGN)), None)
        if sign is None:
            self._fail(
                f"expected one of {' '.join(COMPARISONS)}."
                if length
                else f"expected a condition: length, equals, {', '.join(_WITH_TEXT[::-1])}, in,"
                " is numeric, is date, between, < or >."
            )
        operand = self._value() if length else self._member() or self._value()
        return Condition("length " * length + _SAME_SIGN.get(sign, sign), member, (operand,))

    def _member(self) -> Word | None:
        word = self._words[self._at]
        name = self._members.get(key(word.text.removeprefix("[").removesuffix("]")))
        if word.literal or name is None:
            return None
        self._at += 1
        return word._replace(text=name, is_member=True)

    def _value(self) -> Word:
        word = self._words[self._at]
        if not word.literal and (word.text in _RESERVED or word.text[:1] in "(),<>=!"):
            self._fail("expected a value.")
        self._at += 1
        return word

    def _take(self, phrase: str) -> bool:
        wanted = phrase.split()
        ahead = self._words[self._at : self._at + len(wanted)]
        found = [word.text.lower() for word in ahead if not word.literal] == wanted
        self._at += len(wanted) * found
        return found

    def _need(self, phrase: str) -> None:
        if not self._take(phrase):
            self._fail(f"expected {quoted(phrase)}.")

    def _fail(self, complaint: str) -> NoReturn:
        refuse(self._text, self._words[self._at], complaint)
