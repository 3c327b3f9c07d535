"""Reading e-mail addresses for signs that two like given names are one name, once mistyped."""

import re

import numpy as np
from rapidfuzz.distance import OSA

from dqs.matching.arrays import Flags, Pairs
from dqs.matching.preparing.records import Records
from dqs.matching.roles import Role

_SHORTEST_TELLING_NAME = 3

Texts = tuple[str, str]  # of the two records of a pair


def emails_show_a_slip(records: Records, pairs: Pairs) -> Flags:
    """Tell where the given names are one edit apart, and an e-mail address makes them one person's.

    It does if both records have it and it is made of either name, as a family's address is not. It
    also does if a record's address is made of the other record's name, and not of its own.
    """
    shows_a_slip = np.zeros(pairs.size, bool)
    if Role.SURNAME not in records.roles:
        return shows_a_slip
    given_names, surnames = (
        list(records.fields[records.roles.index(role)].texts_of(pairs))
        for role in (Role.GIVEN_NAME, Role.SURNAME)
    )
    for field in records.fields:
        if field.role is Role.EMAIL:
            signs = map(_show_a_slip, field.texts_of(pairs), given_names, surnames)
            shows_a_slip |= np.fromiter(signs, bool)
    return shows_a_slip


def _show_a_slip(emails: Texts, given_names: Texts, surnames: Texts) -> bool:
    name, other_name = (text.partition(" ")[0] for text in given_names)
    if name == other_name or OSA.distance(*given_names) > 1:
        return False

    def fits(email: str, first_name: str) -> bool:
        return any(_is_made_of(email, first_name, surname) for surname in surnames)

    email, other_email = emails
    fits_own = [fits(email, name), fits(other_email, other_name)]
    fits_other = [fits(email, other_name), fits(other_email, name)]
    if email == other_email:
        return any(fits_own)
    return any(other and not own for own, other in zip(fits_own, fits_other, strict=True))


def _is_made_of(email: str, first_name: str, surname: str) -> bool:
    """Tell whether a mailbox is like `tina`, `tina.stone7`, `tinas`, `tstone` or `stone.tina`."""
    mailbox = re.sub(r"[\W\d_]", "", email.partition("@")[0])
    surname = surname.replace(" ", "")
    forms = {first_name + surname, surname + first_name}
    if len(first_name) >= _SHORTEST_TELLING_NAME:
        forms |= {first_name, first_name + surname[:1]}
    if surname:
        forms.add(first_name[:1] + surname)
    return mailbox in forms
