"""The list of value types. A type's module, and so its library, is loaded only when it is used."""

from functools import lru_cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, TypeAlias

from dqs.valuetypes.protocol import TypeOptions, ValueType

DEFAULT_TYPE = "text"

TYPE_CLASSES = {
    "text": "dqs.valuetypes.text_type:TextType",
    "integer": "dqs.valuetypes.numbers.number_types:IntegerType",
    "decimal": "dqs.valuetypes.numbers.number_types:DecimalType",
    "date": "dqs.valuetypes.dates.date_type:DateType",
    "phone": "dqs.valuetypes.phones.phone_type:PhoneType",
    "email": "dqs.valuetypes.emails.email_type:EmailType",
    "postal-code": "dqs.valuetypes.postal_code_type:PostalCodeType",
    "id": "dqs.valuetypes.identifiers.id_type:IdType",
    "us-address": "dqs.valuetypes.addresses.usps.address_type:UsAddressType",
}

# These options are refused for every type but those named here.
TYPES_BY_OPTION = {"region": ("phone", "postal-code"), "scheme": ("id",)}

# The command line and the API take their choices from this `Literal`, which mypy cannot compute.
if TYPE_CHECKING:
    TypeName: TypeAlias = str
else:
    TypeName = Literal[tuple(TYPE_CLASSES)]


@lru_cache
def load_type(name: str, options: TypeOptions) -> ValueType:
    """Build the value type of this name with these options."""
    value_type: ValueType = resolve_name(TYPE_CLASSES[name])(options)
    return value_type
