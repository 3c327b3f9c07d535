"""Standardize phones and addresses as a pandas script would, with `apply` and dqs's libraries.

usage: python standardize_script.py SOURCE TARGET [--cached]

With `--cached`, each distinct cell is read only once, as a user who has timed the script would do.
"""

import sys
from functools import cache

import pandas as pd
import phonenumbers

from dqs.valuetypes.addresses.usps.address_type import UsAddressType
from dqs.valuetypes.protocol import TypeOptions

read_address = UsAddressType(TypeOptions()).read


def standard_phone(cell):
    try:
        number = phonenumbers.parse(cell, "US")
    except phonenumbers.NumberParseException:
        return cell
    if not phonenumbers.is_valid_number(number):
        return cell
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)


def standard_address(cell):
    return read_address(cell).value or cell


source, target, *options = sys.argv[1:]
table = pd.read_csv(source, dtype=str, keep_default_na=False)
for column, standardize in ("phone", standard_phone), ("address", standard_address):
    table[column] = table[column].apply(cache(standardize) if options else standardize)
table.to_csv(target, index=False)
