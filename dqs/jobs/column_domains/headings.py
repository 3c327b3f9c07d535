"""Telling whether a column's heading names a domain, as `ShipZipCode` names `us-zip`."""

from dqs.jobs.column_domains.contents import content_of
from dqs.knowledge.records import Domain
from dqs.profiling.headings import promised_content
from dqs.profiling.records import Content
from dqs.text.headings import heading_words
from dqs.text.word_lists import word_lists

_VAGUE_WORDS = {"code", "name", "number", "type", "value"}
# For a word in a domain's name, what else a heading may say.
_OTHER_HEADINGS = {
    "address": ("addr", "street"),
    "country": ("cntry", "countries", "ctry", "nation", "nationality"),
    "currency": ("ccy",),
    "email": ("mail",),
    "language": ("lang",),
    "postal": ("postcode", "zip"),
    "state": ("prov", "province", "region", "st"),
    "street": ("addr", "address"),
    "zip": ("postal", "postcode"),
}
_SHORTEST_FOUND_INSIDE = 3  # a shorter word must be the whole heading


def heading_names_domain(heading: str, domain: Domain) -> bool:
    """Whether the heading has a telling word of the domain's name, or one that means the same."""
    if content_of(domain) is Content.PHONE and promised_content(heading) is Content.PHONE:
        return True
    words = heading_words(heading)
    domain_words = heading_words(domain.name)
    if words and "".join(words) == "".join(domain_words):
        return True
    telling = {word for word in domain_words if len(word) >= _SHORTEST_FOUND_INSIDE} - _VAGUE_WORDS
    for word in domain_words:
        telling.update(_OTHER_HEADINGS.get(word, ()))
    if "".join(words) in telling:
        return True
    telling = {word for word in telling if len(word) >= _SHORTEST_FOUND_INSIDE}
    # Headings often run words together, as in `shipcountry`, so a word is looked for anywhere.
    letters = "".join(word for word in words if not _is_another_word(word, telling))
    return any(word in letters for word in telling)


def _is_another_word(word: str, telling: set[str]) -> bool:
    """Whether it is an English word that only happens to hold a telling one, as `estate` does."""
    if telling & {word, word.removesuffix("s"), word.removesuffix("es")}:
        return False
    return any(part in word for part in telling) and word in word_lists().ordinary
