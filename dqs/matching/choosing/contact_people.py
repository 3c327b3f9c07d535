"""Telling a table of firms, each with a person to ask for, from one of people and their firms."""

from collections.abc import Mapping

from dqs.matching.choosing.headings import has_word, names_a_birth
from dqs.matching.choosing.samples import ColumnSample
from dqs.matching.roles import Role

_NAME_ROLES = (Role.FULL_NAME, Role.GIVEN_NAME, Role.SURNAME)
_CONTACT_WORDS = "contact|contactperson|attn|attention|ansprechpartner|kontakt|contacto"
_FIRM_NUMBER_WORDS = "vat|ein|duns|abn|gstin|siren|siret|cnpj|kvk|ust|tax"
# These were chosen with generated tables of firms, leads and staff in view.
_LEAST_DISTINCT_SHARE_OF_FIRMS = 0.6
_LEAST_FILLED_SHARE = 0.9


def contact_people(samples: Mapping[str, ColumnSample], roles: Mapping[str, Role]) -> list[str]:
    """List the columns of a person's name, if the records are plainly about firms.

    The firm must come first and be seldom repeated. Then its tax number settles it. So does a
    person who is headed as the contact, unless the table has that person's own e-mail or mobile.
    """
    names = list(roles)
    people = [name for name in names if roles[name] in _NAME_ROLES]
    firms = [name for name in names if roles[name] is Role.ORGANISATION]
    if not people or not firms or names.index(people[0]) < names.index(firms[0]):
        return []
    firm, person = samples[firms[0]], samples[people[0]]
    if firm.filled_count < _LEAST_FILLED_SHARE * person.filled_count:
        return []
    if firm.distinct_share < _LEAST_DISTINCT_SHARE_OF_FIRMS * person.distinct_share:
        return []
    if any(names_a_birth(name) or has_word(name, "employer|ssn") for name in names):
        return []
    if any(has_word(name, _FIRM_NUMBER_WORDS) for name in names):
        return people
    has_own_details = any(
        (roles[name] is Role.EMAIL or has_word(name, "mobile|cell"))
        and not has_word(name, _CONTACT_WORDS)
        for name in names
    )
    return people if has_word(person.name, _CONTACT_WORDS) and not has_own_details else []
