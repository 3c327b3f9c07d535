"""The roles that a column can have in matching. A role decides how its cells are compared."""

from dataclasses import dataclass
from enum import StrEnum

from dqs.errors import not_found


class Role(StrEnum):
    """What a column holds."""

    GIVEN_NAME = "given-name"
    SURNAME = "surname"
    FULL_NAME = "full-name"
    ORGANISATION = "organisation"
    ADDRESS = "address"
    POSTAL_CODE = "postal-code"
    PHONE = "phone"
    EMAIL = "email"
    DATE = "date"
    IDENTIFIER = "identifier"
    CATEGORY = "category"
    TEXT = "text"
    ITEM = "item"  # tells one order, car or pet from the others of the same owner


@dataclass(frozen=True)
class MatchColumn:
    """A column that is compared.

    With `must`, two records can match only if both have the same value in it. `other_name` is the
    column's name in a second table, if that differs. Where that table has a full name in two
    columns, `other_name` holds the given name and `other_surname` the rest.
    """

    name: str
    role: Role
    must: bool = False
    other_name: str | None = None
    other_surname: str | None = None

    @property
    def name_in_other(self) -> str:
        """The name of the column in the second table."""
        return self.name if self.other_name is None else self.other_name


_ROLE_BY_SPELLING = {
    **{role.value.replace("-", ""): role for role in Role},
    "firstname": Role.GIVEN_NAME,
    "lastname": Role.SURNAME,
    "organization": Role.ORGANISATION,
    "postcode": Role.POSTAL_CODE,
    "zip": Role.POSTAL_CODE,
    "id": Role.IDENTIFIER,
}


def role_named(name: str) -> Role:
    """Return the role that a user means, whatever the case, spaces and hyphens."""
    letters = "".join(filter(str.isalpha, name.lower()))
    if letters not in _ROLE_BY_SPELLING:
        raise not_found("role", name, [role.value for role in Role])
    return _ROLE_BY_SPELLING[letters]
