"""The explanations, other than being the same, for why two records have much in common.

Fellegi and Sunter weigh a match only against two strangers, and so they merge relatives: strangers
hardly ever share a surname and an address. Here a match must also beat each rival explanation, and
against a rival only the fields that the rival would not share count as evidence. The result is a
mixture of several classes of pairs, as in Winkler, "Improved decision rules in the Fellegi-Sunter
model of record linkage" (1993), but with classes that are stated and not discovered.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from dqs.matching.arrays import Flags, Levels
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level, levels_of
from dqs.matching.preparing.fields import Field
from dqs.matching.roles import Role
from dqs.matching.subject import CONTACT_ROLES, Subject, SubjectKind


class Sign(Enum):
    """What a pair must show before a rival is considered for it."""

    NOTHING = auto()
    GENERATION_GAP = auto()
    CONTRADICTION = auto()  # something besides the name disagrees
    ANOTHER_PLACE = auto()


@dataclass(frozen=True)
class Rival:
    """A way for two different people or sites to be related.

    `shares` gives the chance that such a pair has a field of each role in common, and
    `shares_all` the chance that it has all of those in common, however many there are. `expected`
    is how many such pairs a small table is taken to hold for each pair of duplicates. A large table
    may show that there are fewer, but `least` are always allowed for, so that its one couple is not
    merged. `most_per_record` is the most that any table is believed to hold. All were chosen, not
    fitted.
    """

    name: str
    shares: Mapping[Role, float]
    expected: float
    least: float = 0
    shares_all: float = 0
    most_per_record: float = np.inf
    sign: Sign = Sign.NOTHING
    needs_one_of: tuple[Role, ...] = tuple(Role)  # a table without these cannot tell it apart
    # In these roles, a lookalike is as telling against the rival as it is against strangers.
    is_never_alike_in: tuple[Role, ...] = ()
    avoids_one_given_name: bool = False  # as a family does, however common the name is


_DISTRICT = {Role.POSTAL_CODE: 1, Role.CATEGORY: 0.8, Role.TEXT: 0.5}
_HOME = {
    **_DISTRICT,
    Role.SURNAME: 1,
    Role.ADDRESS: 1,
    Role.PHONE: 0.7,
    Role.EMAIL: 0.3,
    Role.ORGANISATION: 0.3,
    Role.TEXT: 0.8,
}
_BUILDING = {**_DISTRICT, Role.ADDRESS: 0.9, Role.PHONE: 0.3, Role.EMAIL: 0.02}

_LOCALS = Rival("locals", _DISTRICT, expected=2, needs_one_of=(Role.POSTAL_CODE,))
# Two songs or two firms of one name. `named_things` weighs this rival in a way of its own.
NAMESAKE_THINGS = Rival("namesakes", {}, expected=0.1)
_RIVALS_BY_KIND = {
    SubjectKind.PERSON: (
        _LOCALS,
        Rival(
            "relatives",
            _HOME,
            expected=1,
            least=0.1,
            shares_all=0.1,
            needs_one_of=(Role.GIVEN_NAME,),
            avoids_one_given_name=True,
        ),
        Rival(
            "housemates or colleagues",
            {**_BUILDING, Role.ORGANISATION: 0.9},
            expected=1,
            needs_one_of=(*CONTACT_ROLES, Role.ORGANISATION),
        ),
        Rival(
            "twins",
            {**_HOME, Role.DATE: 1},
            expected=0.2,
            least=0.02,
            most_per_record=0.1,
            needs_one_of=(Role.DATE,),
            avoids_one_given_name=True,
        ),
        Rival(
            "parent and child",
            {**_HOME, Role.GIVEN_NAME: 1},
            expected=0.3,
            least=0.02,
            most_per_record=0.1,
            sign=Sign.GENERATION_GAP,
        ),
        Rival(
            "namesakes",
            {
                Role.GIVEN_NAME: 1,
                Role.SURNAME: 1,
                Role.CATEGORY: 0.5,
                Role.TEXT: 0.2,
                Role.POSTAL_CODE: 0.1,
            },
            expected=0.5,
            most_per_record=0.05,
            sign=Sign.CONTRADICTION,
            is_never_alike_in=(Role.ADDRESS,),
        ),
    ),
    SubjectKind.SITE: (
        _LOCALS,
        Rival("neighbours", _BUILDING, expected=0.5, least=0.02),
        Rival(
            "branches",
            {
                Role.ORGANISATION: 1,
                Role.PHONE: 0.25,
                Role.EMAIL: 0.5,
                Role.IDENTIFIER: 0.1,
                Role.POSTAL_CODE: 0.2,
                Role.CATEGORY: 0.7,
                Role.TEXT: 0.7,
            },
            expected=1,
            least=0.2,
            shares_all=0.1,
            sign=Sign.ANOTHER_PLACE,
        ),
    ),
    SubjectKind.NAMED_THING: (NAMESAKE_THINGS,),
    SubjectKind.UNNAMED: (_LOCALS,),
}


def rivals_for(subject: Subject, fields: Sequence[Field]) -> list[Rival]:
    """List the rivals that a table with these fields can tell from a match."""
    roles = {field.role for field in fields if field.filled_count}
    return [rival for rival in _RIVALS_BY_KIND[subject.kind] if roles & set(rival.needs_one_of)]


def rival_named(name: str, kind: SubjectKind) -> Rival:
    """Return a rival by the name under which a model holds it, or raise a KeyError."""
    return {rival.name: rival for rival in _RIVALS_BY_KIND[kind]}[name]


def shows_sign(sign: Sign, roles: Sequence[Role], levels: Levels) -> Flags:
    """Tell which pairs show a sign. `levels` has a row for each of the roles."""
    if sign is Sign.GENERATION_GAP:
        return np.asarray((levels == Level.FAR).any(axis=0))
    if sign is Sign.CONTRADICTION:
        others = levels_of(levels, roles, *set(Role) - {Role.GIVEN_NAME, Role.SURNAME})
        return np.asarray((others >= FIRST_DISAGREEMENT).any(axis=0))
    if sign is Sign.ANOTHER_PLACE:
        places = levels_of(levels, roles, Role.ADDRESS, Role.POSTAL_CODE, Role.PHONE, Role.CATEGORY)
        return np.asarray((places >= Level.ALIKE).any(axis=0))
    return np.ones(levels.shape[1], bool)
