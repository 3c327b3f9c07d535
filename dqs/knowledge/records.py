"""The records that a knowledge base is made of."""

import re
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, Literal, NamedTuple, get_args

from dqs.errors import InputError, not_found, quoted
from dqs.text.keys import key

REJECTED = "rejected"  # the kind under which a rejected guess is listed among values
LONGEST_NAME = 100
LONGEST_VALUE = 10_000

Unknown = Literal["new", "invalid", "correct"]
Type = Literal["text", "integer", "decimal", "date"]
TEXT_FORMATS = ("upper", "lower", "title")

# No database stores a NUL or half of a surrogate pair.
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class Kind(StrEnum):
    LEADING = "leading"
    SYNONYM = "synonym"
    ERROR = "error"
    INVALID = "invalid"
    PLACEHOLDER = "placeholder"


class Value(NamedTuple):
    """One spelling. `target` is a synonym's leading value, or an error's correction."""

    text: str
    kind: Kind
    target: str | None = None


class Relation(NamedTuple):
    term: str
    replacement: str
    suffix: bool = False


class Rule(NamedTuple):
    name: str
    text: str


@dataclass(frozen=True)
class Settings:
    """A domain's options. None leaves the choice to dqs."""

    description: str = ""
    unknown: Unknown | None = None
    leading: bool = True
    guess: bool = True
    auto_correct: float | None = None
    suggest: float | None = None
    required: bool = False
    case_sensitive: bool = False
    format: str | None = None
    type: Type = "text"
    locale: str | None = None

    def __post_init__(self) -> None:
        check_text(self.description, "description")
        for name in "format", "locale":
            check_text(getattr(self, name) or "", name)
        limited = {"type": get_args(Type), "unknown": (*get_args(Unknown), None)}
        limited |= {"format": (*TEXT_FORMATS, None)} if self.type == "text" else {}
        for name, choices in limited.items():
            if (chosen := getattr(self, name)) not in choices:
                shown = ", ".join(filter(None, choices))
                raise InputError(f"{name} is one of {shown}, not {chosen!r}.")
        for name in "leading", "guess", "required", "case_sensitive":
            if not isinstance(chosen := getattr(self, name), bool):
                raise InputError(f"{name} is true or false, not {chosen!r}.")
        for name in "auto_correct", "suggest":
            if (chosen := getattr(self, name)) is None:
                continue
            if (
                isinstance(chosen, bool)
                or not isinstance(chosen, int | float)
                or not 0 <= chosen <= 1
            ):
                option = name.replace("_", "-")
                raise InputError(f"--{option} is a confidence from 0 to 1, not {chosen!r}.")
            object.__setattr__(self, name, float(chosen))  # 1 and 1.0 must hash alike
        if self.suggest is not None and self.suggest > (self.auto_correct or 1):
            raise InputError(
                f"--suggest ({self.suggest}) is above --auto-correct ({self.auto_correct})."
            )

    def chosen(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if value != each.default}


@dataclass(frozen=True)
class Domain:
    name: str
    settings: Settings = field(default_factory=Settings)
    values: tuple[Value, ...] = field(default=(), repr=False)
    relations: tuple[Relation, ...] = field(default=(), repr=False)
    rules: tuple[Rule, ...] = ()
    # Guesses that a steward turned down: each a cell, and the value that it was taken for.
    rejections: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @property
    def unknown(self) -> Unknown:
        """What a value outside the list is."""
        if self.settings.unknown:
            return self.settings.unknown
        has_list = any(value.kind is Kind.LEADING for value in self.values)
        return default_unknown(self.settings, has_list, bool(self.relations or self.rules))


@dataclass(frozen=True)
class Composite:
    """Domains that are checked together. A combination has a value for each member, in order."""

    name: str
    members: tuple[str, ...]
    description: str = ""
    delimiter: str | None = None
    rules: tuple[Rule, ...] = ()
    combinations: tuple[tuple[str, ...], ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class KnowledgeBase:
    """The content of a draft or a version. `label` says which, and is no part of the content."""

    description: str = ""
    domains: tuple[Domain, ...] = ()
    label: str = field(default="", compare=False)
    exclusions: tuple[str, ...] = ()
    composites: tuple[Composite, ...] = ()
    content_hash: str = field(default="", compare=False)  # known only for a published version

    def domain(self, name: str) -> Domain:
        for domain in self.domains:
            if key(domain.name) == key(name):
                return domain
        raise not_found("domain", name, (domain.name for domain in self.domains), self.label)


def default_unknown(settings: Settings, has_list: bool, has_checks: bool) -> Unknown:
    """The default of `unknown`. A domain with relations, rules or a type needs no list."""
    needs_no_list = has_checks or settings.type != "text"
    return "correct" if needs_no_list and not has_list else "new"


def check_text(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"A {what} is text, not {text!r}.")
    if len(text) > LONGEST_VALUE:
        raise InputError(f"The {what} {quoted(text)} has over {LONGEST_VALUE:,} characters.")
    if _UNSTORABLE.search(text):
        raise InputError(f"The {what} {quoted(text)} holds a character that is not text.")
    return text


def entered(text: object, what: str = "value") -> str:
    """The text as it is kept: as it was entered, less the white space at its ends."""
    if trimmed := check_text(text, what).strip():
        return trimmed
    raise InputError(f"A {what} cannot be blank.")


def check_name(name: object, what: str) -> str:
    """A name that `KB@3`, `COLUMN=DOMAIN` and a folder's path cannot be mistaken for."""
    name = entered(name, f"{what} name")
    banned = {"domain": "=:", "rule": "'"}.get(what, "@/\\")
    if len(name) > LONGEST_NAME or not name.isprintable() or set(name) & set(banned):
        raise InputError(
            f"{quoted(name)} cannot name a {what}: use up to {LONGEST_NAME} printable characters,"
            f" without {' or '.join(banned)}."
        )
    return name
