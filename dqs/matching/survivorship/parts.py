"""Finding the columns that are parts of one fact, such as the street and the town of an address.

One record's street with another's postal code would be an address at which nobody lives.
"""

from collections import defaultdict
from enum import IntEnum
from itertools import pairwise
from typing import TypeAlias

import numpy as np
import pandas as pd

from dqs.matching.choosing.headings import has_word
from dqs.matching.roles import Role
from dqs.matching.survivorship.members import MemberColumn, Members


class Part(IntEnum):
    """What a column is to its fact. Each part settles those after it, but a DETAIL settles none."""

    MAIN = 0  # a street, a phone number, an amount, or a column that stands alone
    DETAIL = 1  # a flat, a latitude, an extension or a currency
    POSTAL_CODE = 2
    TOWN = 3
    REGION = 4
    COUNTRY = 5


Fact: TypeAlias = dict[str, Part]

# The first pattern that occurs in a heading decides.
_PLACE_BY_HEADING = {
    "apt|apartment|flat|suite|floor|unit( no| number)?$|(address|addr|street|line) [23]"
    "|(street|house|building) ?(number|num|no|nr)|hausnummer"
    "|lat|latitude|lng|lon|longitude|zip ?4|plus ?4": Part.DETAIL,
    "city|town|suburb|locality|municipality|neighbou?rhood|ort|stadt|ville|ciudad": Part.TOWN,
    "state|^st$|prov|province|region|county|district|bundesland": Part.REGION,
    "country|land|pays|pais": Part.COUNTRY,
}
_PLACE_BY_ROLE = {Role.ADDRESS: Part.MAIN, Role.POSTAL_CODE: Part.POSTAL_CODE}
_NEVER_A_PLACE = (Role.PHONE, Role.EMAIL, Role.DATE)
# The words that tell one address of a record from another.
_KINDS_OF_ADDRESS = (
    *("bill(ing)?|invoice", "ship(ping)?|delivery", "mail(ing)?", "home", "work|office|business"),
    *("previous|prev|old|former", "birth|born"),
)
# The heading of a detail, and that of the column which it belongs to.
_DETAILS = {
    "ext|extension|(phone|dial(l?ing)?|area) (type|code)": "(tele)?phone|tel|mobile",
    "currency": "amount|price|balance|salary|revenue|cost|total",
}
# Whatever its heading, a column is part of an address if it is this much likelier than by chance
# to agree where the postal code does. The figures are a judgement, and are not fitted.
_LEAST_GAIN_IN_AGREEMENT = 0.5
_FEWEST_NEIGHBOURS = 10
_MOST_SAMPLED = 50_000


def facts_of(members: Members) -> list[Fact]:
    """Group all the columns into facts. Most have only one column."""
    facts = _addresses(members)
    for detail_words, main_words in _DETAILS.items():
        free = [name for name in members.columns if not any(name in fact for fact in facts)]
        main = None
        for name in free:
            if has_word(name, detail_words):
                if main is not None:  # it belongs to the nearest such column on its left
                    facts.append({main: Part.MAIN, name: Part.DETAIL})
                main = None
            elif has_word(name, main_words):
                main = name
    grouped = {name for fact in facts for name in fact}
    return facts + [{name: Part.MAIN} for name in members.columns if name not in grouped]


def _addresses(members: Members) -> list[Fact]:
    by_kind: dict[str, Fact] = defaultdict(dict)
    for name, column in members.columns.items():
        part = _place_part(name, column.role)
        if part is not None:
            kind = next((words for words in _KINDS_OF_ADDRESS if has_word(name, words)), "")
            by_kind[kind][name] = part
    with_street = [fact for fact in by_kind.values() if Part.MAIN in fact.values()]
    if with_street and "" in by_kind and by_kind[""] not in with_street:
        with_street[0].update(by_kind.pop(""))  # as in Mailing Address, City and ZIP

    addresses = list(by_kind.values())
    for address in addresses:
        address |= dict.fromkeys(_between_parts(address, addresses, members), Part.REGION)
        for postal_code in [name for name, part in address.items() if part is Part.POSTAL_CODE]:
            for name, column in members.columns.items():
                is_free = not any(name in fact for fact in addresses)
                if is_free and _goes_with(members.columns[postal_code], column, members):
                    address[name] = Part.REGION
    return addresses


def _between_parts(address: Fact, addresses: list[Fact], members: Members) -> list[str]:
    """Find what stands where a town or a region would: just before the postal code."""
    names = list(members.columns)
    parts = sorted(address, key=names.index)
    between: list[str] = []
    for earlier, later in pairwise(parts):
        gap = names[names.index(earlier) + 1 : names.index(later)]
        could_be_places = all(
            members.columns[name].role in (Role.CATEGORY, Role.TEXT)
            and not any(name in fact for fact in addresses)
            for name in gap
        )
        if address[later] is Part.POSTAL_CODE and len(gap) <= 2 and could_be_places:
            between += gap
    return between


def _place_part(name: str, role: Role) -> Part | None:
    if role in _NEVER_A_PLACE:
        return None
    named = (part for words, part in _PLACE_BY_HEADING.items() if has_word(name, words))
    return next(named, _PLACE_BY_ROLE.get(role))


def _goes_with(postal_code: MemberColumn, column: MemberColumn, members: Members) -> bool:
    """Tell whether different clusters with one postal code tend to agree in the column."""
    rows = np.flatnonzero(postal_code.is_filled & column.is_filled)
    # Records that follow each other agree in much, such as their source, so they are shuffled.
    rows = np.random.default_rng(0).choice(rows, min(len(rows), _MOST_SAMPLED), replace=False)
    rows = rows[~pd.Series(members.cluster[rows]).duplicated().to_numpy()]
    rows = rows[np.argsort(postal_code.codes[rows], kind="stable")]
    are_neighbours = np.diff(postal_code.codes[rows]) == 0
    if are_neighbours.sum() < _FEWEST_NEIGHBOURS:
        return False
    agreement = (np.diff(column.codes[rows]) == 0)[are_neighbours].mean()
    chance = np.square(np.bincount(column.codes[rows]) / len(rows)).sum()
    return bool(agreement - chance > _LEAST_GAIN_IN_AGREEMENT)
