"""What a column of each value type holds, in the terms in which a profile describes columns."""

from dqs.knowledge.records import Domain
from dqs.profiling.records import Content

# Only these types need more evidence than their cells. Any other is judged by its cells alone.
_CONTENT_OF_TYPE: dict[str | None, Content] = {
    "phone": Content.PHONE,
    "postal-code": Content.POSTAL_CODE,
    "us-address": Content.ADDRESS,
}


def content_of(domain: Domain) -> Content | None:
    """Say whether a domain's type is one for phones, postal codes or addresses."""
    return _CONTENT_OF_TYPE.get(domain.settings.type)
