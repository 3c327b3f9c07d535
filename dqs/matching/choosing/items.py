"""Telling a table of customers from one of their orders, cars or pets.

In both, a name and an address come back in several rows. In the second kind those rows are not
duplicates, and the columns that tell them apart get the role ITEM.
"""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.arrays import Ints, codes_of, combined_codes
from dqs.matching.choosing.headings import has_word, names_a_source, names_an_event
from dqs.matching.choosing.samples import ColumnSample
from dqs.matching.preparing.words import clipped
from dqs.matching.roles import Role

_NAME_ROLES = (Role.FULL_NAME, Role.GIVEN_NAME, Role.SURNAME)
_CONTACT_ROLES = (Role.ADDRESS, Role.PHONE, Role.EMAIL)

_DEALING = (
    "order|invoice|ticket|receipt|booking|reservation|transaction|payment|donation|shipment"
    "|tracking|claim|loan|po"
)
_ITEM_HEADING = (
    rf"({_DEALING}) ?(number|num|no|nr|id|ref|reference)|^(order|invoice|ticket)$"
    "|vin|chassis|plate|serial (number|no)|imei|microchip|(vehicle|car) reg(istration)?"
    "|(pet|dog|cat|animal|horse)s?( s)? (name|id)|^pet$"
    "|(bestell|auftrags|rechnungs)(nummer|nr)|kennzeichen"
)
_EVENT = rf"(({_DEALING}|purchase|sale|gift|visit|posting) )?"
# Where a table has a column for each heading of a pair, both columns are items.
_ITEM_HEADING_PAIRS = (
    (rf"^{_EVENT}date$", rf"^{_EVENT}(amount|total|quantity|qty)( paid| due)?$"),
    ("^(course|module|subject|exam)( name| code| title)?$", "^(grade|mark|score|result)$"),
    ("^((car|vehicle) )?make$", "^((car|vehicle) )?model$"),
)
_GOODS_HEADING = "^(product|item|article|sku)( name| code| id| number| no)?$"
_SUMMARY_WORDS = "last|latest|first|recent"  # `Last Order No` is a fact about a customer
_ACCOUNT_WORDS = "account|acct|customer|client|member|patient|row|record|^id$|key|uuid|guid"
_VIN = r"(?=.*\d)(?=.*[a-z])[a-hj-npr-z\d]{17}"

# These were chosen with generated tables of customers, orders, cars and pets in view.
_MOST = 0.6
_FEWEST_COPIES = 3
_LEAST_SHARE_OF_COPIES = 0.2
_LEAST_SHARE_COPIED_EXACTLY = 0.8
_FEWEST_CHANGING_COLUMNS = 2
_MOST_ROWS_READ = 10_000  # of a larger table, only the rows of some addresses or phones are read


def items_by_heading(samples: Mapping[str, ColumnSample], roles: Mapping[str, Role]) -> list[str]:
    """List the columns that plainly name a thing of a person or a firm, such as a VIN."""
    fullest = max((sample.filled_count for sample in samples.values()), default=0)
    names = [
        name
        for name, sample in samples.items()
        if sample.filled_count >= _MOST * fullest and not has_word(name, _SUMMARY_WORDS)
    ]
    items = [
        name
        for name in names
        if has_word(name, _ITEM_HEADING) or samples[name].share_like(_VIN) >= _MOST
    ]
    if any(has_word(name, "species|breed") for name in samples):
        items += [name for name in names if has_word(name, "^name$") and not items]
    if items or any(has_word(name, "quantity|qty|amount") for name in samples):
        items += [name for name in names if has_word(name, _GOODS_HEADING)]

    other_roles = {role for name, role in roles.items() if name not in items}
    has_firms = Role.ORGANISATION in other_roles and other_roles & set(_CONTACT_ROLES)
    return items if has_firms or other_roles & set(_NAME_ROLES) else []


def items_by_heading_pairs(roles: Mapping[str, Role]) -> list[str]:
    """List the columns that together make a row an event or a possession: `Date` and `Amount`."""
    has_owners = not set(roles.values()).isdisjoint(_NAME_ROLES + _CONTACT_ROLES)
    items: list[str] = []
    for patterns in _ITEM_HEADING_PAIRS:
        first, second = ([name for name in roles if has_word(name, words)] for words in patterns)
        if first and second and (has_owners or roles[first[0]] is Role.DATE):
            items += first + second
    return items


def items_by_cells(
    table: pa.Table, samples: Mapping[str, ColumnSample], roles: Mapping[str, Role]
) -> list[str]:
    """List the columns that keep changing while a person is copied from row to row.

    A customer who is entered again is typed a little differently, and keeps the other facts. An
    owner is copied to the letter, in many rows, and beside other facts each time.
    """
    names = [name for name, role in roles.items() if role in _NAME_ROLES]
    contacts = [name for name, role in roles.items() if role in _CONTACT_ROLES]
    others = [
        name
        for name in roles
        if name not in names + contacts
        and not (names_an_event(name) or names_a_source(name) or has_word(name, _ACCOUNT_WORDS))
    ]
    if not names or not contacts or len(others) < _FEWEST_CHANGING_COLUMNS:
        return []
    contact = max(
        (samples[name] for name in contacts), key=lambda sample: len(sample.distinct_cells)
    )
    step = table.num_rows // _MOST_ROWS_READ + 1
    chosen_contacts = contact.distinct_cells[::step]
    rows = table.filter(pc.is_in(clipped(table[contact.name]), chosen_contacts))

    def codes(name: str) -> Ints:
        return codes_of(clipped(rows[name]).combine_chunks().fill_null(""))[0]

    people = combined_codes([codes(name) for name in names + contacts])
    copy_count = rows.num_rows - len(np.unique(people))
    if copy_count < max(
        _FEWEST_COPIES,
        _LEAST_SHARE_OF_COPIES * table.num_rows / step,
        _LEAST_SHARE_COPIED_EXACTLY * (rows.num_rows - len(chosen_contacts)),
    ):
        return []
    changing = [name for name in others if _change_count(people, codes(name)) >= _MOST * copy_count]
    return changing if len(changing) >= _FEWEST_CHANGING_COLUMNS else []


def _change_count(people: Ints, codes: Ints) -> int:
    """Count the values that people have beyond their first."""
    is_filled = codes > 0
    return len(np.unique(combined_codes([people, codes])[is_filled])) - len(
        np.unique(people[is_filled])
    )
