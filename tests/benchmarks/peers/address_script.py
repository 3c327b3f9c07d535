"""Standardize a column of addresses as a pandas script would, with one call for each row.

usage: python address_script.py SOURCE TARGET
"""

import sys

import pandas as pd

from dqs.valuetypes.addresses.usps.address_type import UsAddressType
from dqs.valuetypes.protocol import TypeOptions

source, target = sys.argv[1:]
read = UsAddressType(TypeOptions()).read
table = pd.read_csv(source, dtype=str, keep_default_na=False)
table["address"] = table["address"].apply(lambda cell: read(cell).value or cell)
table.to_csv(target, index=False)
