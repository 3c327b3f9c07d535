"""Working out each column's role from its name, its cells and the columns beside it."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from dqs.matching.choosing import cell_roles
from dqs.matching.choosing.headings import (
    has_word,
    names_a_dealing,
    names_a_row_number,
    names_a_source,
    names_an_event,
    role_by_heading,
)
from dqs.matching.choosing.samples import ColumnSample
from dqs.matching.roles import Role

_MOST = 0.6
_SOME = 0.2
# With this many cells and no repeat, a code cannot be one that duplicates share.
_ENOUGH_TO_EXPECT_A_REPEAT = 50
_MOST_SOURCES = 50
_TIME_OF_DAY = r"\d[t ](?!00?:00)\d\d?:\d\d"


def guess_roles(samples: Sequence[ColumnSample]) -> dict[str, Role]:
    """Return the likeliest role of each column of a table."""
    roles = {sample.name: _role_of(sample) for sample in samples}
    _keep_one_full_name(samples, roles)
    _complete_person_name(samples, roles)
    _complete_east_asian_name(samples, roles)
    return roles


def _role_of(sample: ColumnSample) -> Role:
    by_heading, by_shape = role_by_heading(sample.name), cell_roles.role_by_shape(sample)
    if by_shape is Role.EMAIL:
        return by_shape
    if by_heading in (Role.GIVEN_NAME, Role.SURNAME) and sample.share_like(r"[^\W\d]\.?") > _SOME:
        return by_heading  # initials, or Chinese names
    if by_heading in (Role.GIVEN_NAME, Role.SURNAME, Role.ORGANISATION, Role.TEXT) and by_shape:
        # `First order` and `Store number` hold no names.
        is_address_like_name = by_shape is Role.ADDRESS or not sample.cells
        return by_heading if is_address_like_name else by_shape
    if by_heading in (Role.PHONE, Role.DATE) and sample.share_with(r"\d\d|^\d$") < _MOST:
        return by_shape or Role.CATEGORY
    if by_heading is Role.EMAIL and sample.share_with("@") < 1 - _MOST:
        return Role.CATEGORY
    return by_heading or by_shape or cell_roles.role_by_words(sample)


def _keep_one_full_name(samples: Sequence[ColumnSample], roles: dict[str, Role]) -> None:
    """Take a further column of full names to be about somebody else, such as a salesperson."""
    full_names = [sample for sample in samples if roles[sample.name] is Role.FULL_NAME]
    has_parts = {Role.GIVEN_NAME, Role.SURNAME} <= set(roles.values())
    full_names.sort(key=lambda sample: not has_word(sample.name, "name"))
    for sample in full_names[0 if has_parts else 1 :]:
        if not has_word(sample.name, "^(full ?)?name$"):
            roles[sample.name] = Role.TEXT


def _complete_person_name(samples: Sequence[ColumnSample], roles: dict[str, Role]) -> None:
    """Find the surname beside a given name, since its cells alone look much like towns."""
    if Role.SURNAME in roles.values() or Role.FULL_NAME in roles.values():
        return
    open_positions = [
        position
        for position, sample in enumerate(samples)
        if not role_by_heading(sample.name)
        and roles[sample.name] in (Role.TEXT, Role.CATEGORY, Role.GIVEN_NAME)
        and cell_roles.may_be_one_name(sample)
    ]
    given_positions = [
        i for i, sample in enumerate(samples) if roles[sample.name] is Role.GIVEN_NAME
    ]
    if not given_positions:
        # Given names from other countries are not listed as such, but they come first.
        given_positions = [
            i
            for i in open_positions
            if i + 1 in open_positions and not cell_roles.is_repetitive(samples[i])
        ][:1]
    if not given_positions:
        return

    def remoteness(position: int) -> tuple[bool, int, int]:
        is_given_name = roles[samples[position].name] is Role.GIVEN_NAME
        return is_given_name, min(abs(position - given) for given in given_positions), -position

    fullest = max(sample.filled_count for sample in samples)
    surnames = [
        position
        for position in open_positions
        if position != given_positions[0] and samples[position].filled_count >= _MOST * fullest
    ]
    if surnames:
        roles[samples[given_positions[0]].name] = Role.GIVEN_NAME
        roles[samples[min(surnames, key=remoteness)].name] = Role.SURNAME


def _complete_east_asian_name(samples: Sequence[ColumnSample], roles: dict[str, Role]) -> None:
    """Find the given name of one or two characters that stands beside a surname."""
    for one, another in pairwise(samples):
        for surname, given in ((one, another), (another, one)):
            is_wanted = (
                roles[surname.name] is Role.SURNAME and Role.GIVEN_NAME not in roles.values()
            )
            if is_wanted and given.share_like("(?![男女]$)[一-鿿가-힣]{1,2}") >= _MOST:
                roles[given.name] = Role.GIVEN_NAME


def keeps_the_books(sample: ColumnSample, roles: Mapping[str, Role]) -> bool:
    """Tell whether a column is about the record itself, as a row number or a timestamp is.

    Such a column differs between duplicates as it does between strangers. In a table of people,
    so does the date or the number of an order.
    """
    role = roles[sample.name]
    if role is Role.ITEM:
        return False
    is_of_people = bool({Role.FULL_NAME, Role.SURNAME} & set(roles.values()))
    is_event = names_an_event(sample.name) or (is_of_people and names_a_dealing(sample.name))
    if names_a_source(sample.name) and len(sample.distinct_cells) <= _MOST_SOURCES:
        return True
    if is_event and role in (Role.DATE, Role.CATEGORY, Role.IDENTIFIER):
        return True
    if role is Role.DATE:
        return sample.share_with(_TIME_OF_DAY) >= _MOST
    if sample.distinct_share < 1 or sample.filled_count < 2:
        return False
    if role_by_heading(sample.name) and not names_a_row_number(sample.name):
        return False
    if has_word(sample.name, "tax|national|sec|security|passport|vat"):
        return False
    if role is Role.IDENTIFIER and sample.filled_count >= _ENOUGH_TO_EXPECT_A_REPEAT:
        return True
    return _is_sequence(sample) or (role is Role.IDENTIFIER and names_a_row_number(sample.name))


def _is_sequence(sample: ColumnSample) -> bool:
    """Tell whether the cells are numbers, perhaps after a prefix, with few gaps between them."""
    endings = [re.fullmatch(r"[a-z]{0,8}[-_#]?(\d{1,18})", cell) for cell in sample.cells]
    numbers = [int(ending[1]) for ending in endings if ending]
    if not numbers or len(numbers) < len(endings):
        return False
    return max(numbers) - min(numbers) < 2 * sample.filled_count
