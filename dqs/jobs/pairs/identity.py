"""Telling whether what is left of a decided record still says who it is.

A key may go to another customer of the same town. That record keeps many words of the old one, and
none that matter. So the words are weighed by the roles of the columns in which they now stand.
"""

from collections.abc import Sequence
from typing import NamedTuple

from dqs.jobs.pairs.fingerprints import Words, as_far_as_stored, words_in
from dqs.matching import Role

_PERSON_ROLES = (Role.GIVEN_NAME, Role.SURNAME, Role.FULL_NAME)
_OWN_ROLES = (Role.EMAIL, Role.IDENTIFIER, Role.ITEM)
_VAGUE_ROLES = (Role.CATEGORY, Role.POSTAL_CODE)


class Cell(NamedTuple):
    """The words of one cell, and the role of its column."""

    role: Role
    words: Words


def keeps_identity(stored: str, cells: Sequence[Cell]) -> bool:
    """Tell whether a record has enough of a fingerprint to be that record, edited.

    Enough is most of its name, or its e-mail address or identifier, or else two of these: a part of
    its name, and each cell such as an address or a phone. A town or a postal code is never enough.
    """
    earlier = words_in(stored)
    cells = [Cell(role, as_far_as_stored(words, stored)) for role, words in cells]
    telling = [cell for cell in cells if cell.words and cell.role not in _VAGUE_ROLES]
    if not telling:
        return True

    name_roles = _name_roles({cell.role for cell in telling})
    name = frozenset().union(*(words for role, words in telling if role in name_roles))
    if 2 * len(name & earlier) > len(name):
        return True
    kept_roles = [role for role, words in telling if words <= earlier and role not in name_roles]
    if any(role in _OWN_ROLES for role in kept_roles):
        return True
    return len(kept_roles) + bool(name & earlier) >= 2 or len(kept_roles) == len(telling)


def _name_roles(roles: set[Role]) -> Sequence[Role]:
    """A record is named by a person's name, or else by a firm's, or else by its texts."""
    if roles.intersection(_PERSON_ROLES):
        return _PERSON_ROLES
    return [Role.ORGANISATION if Role.ORGANISATION in roles else Role.TEXT]
