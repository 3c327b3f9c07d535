"""What a table's records describe, which decides how they are matched."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from dqs.matching.choosing.headings import names_the_thing
from dqs.matching.preparing.fields import Field
from dqs.matching.roles import Role

PERSON_ROLES = (Role.GIVEN_NAME, Role.SURNAME)
CONTACT_ROLES = (Role.ADDRESS, Role.POSTAL_CODE, Role.PHONE, Role.EMAIL)
# A column that names the records has at least this share of the values of the most varied one.
_LEAST_VARIETY_OF_A_NAME = 0.15


class SubjectKind(StrEnum):
    """The kinds of things that records describe."""

    PERSON = "person"
    SITE = "site"  # an organisation or a place, with an address, a phone or the like
    NAMED_THING = "named-thing"  # a product, a title or a firm that is known by one text
    UNNAMED = "unnamed"


@dataclass(frozen=True)
class Subject:
    """The kind of thing that records describe, and the positions of the fields that name it."""

    kind: SubjectKind
    name_fields: tuple[int, ...]


def subject_of(fields: Sequence[Field]) -> Subject:
    """Work out what the records describe from the roles of their fields."""

    def filled(*roles: Role) -> list[int]:
        return [i for i, field in enumerate(fields) if field.role in roles and field.filled_count]

    def most_filled(positions: list[int]) -> int:
        return max((fields[position].filled_count for position in positions), default=0)

    person_names = filled(*PERSON_ROLES)
    # In a table of firms, a few of them may name a person to ask for.
    if person_names and 2 * most_filled(person_names) >= most_filled(filled(Role.ORGANISATION)):
        return Subject(SubjectKind.PERSON, tuple(person_names))

    has_contacts = bool(filled(*CONTACT_ROLES))
    names = filled(Role.ORGANISATION, Role.TEXT)
    if not names and not has_contacts and not filled(Role.IDENTIFIER, Role.DATE):
        names = filled(Role.CATEGORY)
    if not names:
        return Subject(SubjectKind.UNNAMED, ())
    if has_contacts:
        return Subject(SubjectKind.SITE, ((filled(Role.ORGANISATION) or names)[0],))
    return Subject(SubjectKind.NAMED_THING, (_naming_field(fields, names),))


def _naming_field(fields: Sequence[Field], positions: list[int]) -> int:
    """Pick the first field that is varied enough to be a name, and not, say, a brand."""
    headed = [position for position in positions if names_the_thing(fields[position].column)]
    positions = headed or positions
    least = _LEAST_VARIETY_OF_A_NAME * max(len(fields[position].values) for position in positions)
    return next(position for position in positions if len(fields[position].values) >= least)
