"""The records that a knowledge base is made of.

Each field of `KnowledgeBase`, `Domain`, `Composite` and `Policy` is described in
`dqs.knowledge.parts`.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, Literal, NamedTuple, get_args

from dqs.errors import InputError, not_found
from dqs.knowledge.checks import check_text
from dqs.messages import Message, Option
from dqs.text.keys import key
from dqs.valuetypes.registry import DEFAULT_TYPE, TYPE_CLASSES, TypeName

REJECTED = "rejected"  # the kind under which a rejected guess is listed among values

Unknown = Literal["new", "invalid", "correct"]  # the status of a value outside a domain's list
NamePairs = tuple[tuple[str, str], ...]  # columns, each with a domain or with another name


class Kind(StrEnum):
    """What a stored spelling is to its domain."""

    LEADING = "leading"
    SYNONYM = "synonym"
    ERROR = "error"
    INVALID = "invalid"
    PLACEHOLDER = "placeholder"


class Value(NamedTuple):
    """One stored spelling. `target` is a synonym's leading value, or an error's correction."""

    text: str
    kind: Kind
    target: str | None = None


class Relation(NamedTuple):
    """A word or phrase to replace inside a value. A suffix is replaced only at a name's end."""

    term: str
    replacement: str
    suffix: bool = False


class Rewrite(NamedTuple):
    """A named regular expression, and the text that replaces each of its matches in a cell."""

    name: str
    pattern: str
    replacement: str


class Rule(NamedTuple):
    """A named condition that values must meet, as text in the rule language."""

    name: str
    text: str


@dataclass(frozen=True)
class Settings:
    """A domain's options, which are checked when they are made. None leaves the choice to dqs."""

    description: str = ""
    unknown: Unknown | None = None
    leading: bool = True
    guess: bool = True
    auto_correct: float | None = None
    suggest: float | None = None
    required: bool = False
    case_sensitive: bool = False
    format: str | None = None
    type: TypeName = DEFAULT_TYPE
    locale: str | None = None
    region: str | None = None
    scheme: str | None = None
    keep_case: bool = False

    def __post_init__(self) -> None:
        check_text(self.description, "description")
        for name in "format", "locale", "region", "scheme":
            if getattr(self, name) is not None:
                check_text(getattr(self, name), name)

        _check_choice("type", self.type, tuple(TYPE_CLASSES))
        if self.unknown is not None:
            _check_choice("unknown", self.unknown, get_args(Unknown))

        for name in "leading", "guess", "required", "case_sensitive", "keep_case":
            _check_switch(name, getattr(self, name))

        for name in "auto_correct", "suggest":
            object.__setattr__(self, name, _confidence(name, getattr(self, name)))
        if self.suggest is not None and self.suggest > (self.auto_correct or 1):
            suggest = Message(Option("suggest"), f" ({self.suggest})")
            auto_correct = Message(Option("auto_correct"), f" ({self.auto_correct})")
            raise InputError(Message(suggest, " is above ", auto_correct, "."))

    def chosen(self) -> dict[str, Any]:
        """Return the settings that differ from their defaults."""
        return {
            setting.name: getattr(self, setting.name)
            for setting in fields(self)
            if getattr(self, setting.name) != setting.default
        }


@dataclass(frozen=True)
class Domain:
    """All that is known about one kind of data, such as cities."""

    name: str
    settings: Settings = field(default_factory=Settings)
    values: tuple[Value, ...] = field(default=(), repr=False)
    relations: tuple[Relation, ...] = field(default=(), repr=False)
    rules: tuple[Rule, ...] = ()
    # Guesses that a steward turned down, each as a cell and the value that it was taken for.
    rejections: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    rewrites: tuple[Rewrite, ...] = ()  # in the order in which they run

    @property
    def unknown(self) -> Unknown:
        """The status that a value outside the list gets: as it is set, or else by default."""
        if self.settings.unknown:
            return self.settings.unknown
        has_list = any(value.kind is Kind.LEADING for value in self.values)
        has_checks = bool(self.rewrites or self.relations or self.rules)
        return default_unknown(self.settings, has_list, has_checks)


@dataclass(frozen=True)
class Composite:
    """Domains that are checked together. A combination has a value for each member, in order."""

    name: str
    members: tuple[str, ...]
    description: str = ""
    delimiter: str | None = None
    rules: tuple[Rule, ...] = ()
    combinations: tuple[tuple[str, ...], ...] = field(default=(), repr=False)


class Weights(NamedTuple):
    """What matching learned from a table of so many `records`, or from two if `is_linked`.

    `shares` says how much each column weighs. `model` is the engine's own data, as JSON.
    """

    records: int
    is_linked: bool
    shares: tuple[tuple[str, float], ...]
    model: str

    @classmethod
    def of(
        cls, *, records: int, is_linked: bool, shares: Mapping[str, float], model: Mapping[str, Any]
    ) -> "Weights":
        """Make the record from plain data, in the one way that makes equal weights equal."""
        return cls(
            records=records,
            is_linked=is_linked,
            shares=tuple(sorted(shares.items())),
            model=json.dumps(model, ensure_ascii=False, sort_keys=True),
        )


@dataclass(frozen=True)
class Policy:
    """A named set-up for matching. Its fields are the options of a match, empty if unset."""

    name: str
    description: str = ""
    key: str = ""
    on: tuple[str, ...] = ()
    must: tuple[str, ...] = ()
    map: NamePairs = ()
    with_key: str = ""
    with_column: NamePairs = ()
    one_to_one: bool = False
    survive: tuple[str, ...] = ()
    weights: Weights | None = field(default=None, repr=False)


@dataclass(frozen=True)
class KnowledgeBase:
    """The content of a draft or a version. `label` says which, and is no part of the content."""

    description: str = ""
    domains: tuple[Domain, ...] = ()
    label: str = field(default="", compare=False)
    exclusions: tuple[str, ...] = ()
    composites: tuple[Composite, ...] = ()
    content_hash: str = field(default="", compare=False)  # known only for a published version
    policies: tuple[Policy, ...] = ()

    def domain(self, name: str) -> Domain:
        """Find a domain by its name, in any letter case."""
        for domain in self.domains:
            if key(domain.name) == key(name):
                return domain
        raise not_found("domain", name, (domain.name for domain in self.domains), self.label)

    def composite(self, name: str) -> Composite:
        """Find a composite domain by its name, in any letter case."""
        if composite := self.find_composite(name):
            return composite
        names = (composite.name for composite in self.composites)
        raise not_found("composite domain", name, names, self.label)

    def find_composite(self, name: str) -> Composite | None:
        """Return the composite domain of this name, in any letter case, if there is one."""
        return next((each for each in self.composites if key(each.name) == key(name)), None)

    def policy(self, name: str) -> Policy:
        """Find a policy by its name, in any letter case."""
        for policy in self.policies:
            if key(policy.name) == key(name):
                return policy
        raise not_found("policy", name, (policy.name for policy in self.policies), self.label)


def default_unknown(settings: Settings, has_list: bool, has_checks: bool) -> Unknown:
    """Return the default of `unknown`. Rewrites, relations, rules or a type need no list."""
    needs_no_list = has_checks or settings.type != DEFAULT_TYPE
    return "correct" if needs_no_list and not has_list else "new"


def _check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} is one of {', '.join(choices)}, not {value!r}.")


def _check_switch(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise InputError(f"{name} is true or false, not {value!r}.")


def _confidence(name: str, value: object) -> float | None:
    """Check a threshold, and make it a float so that 1 and 1.0 give the same content hash."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError(Message(Option(name), f" is a confidence from 0 to 1, not {value!r}."))
    return float(value)
