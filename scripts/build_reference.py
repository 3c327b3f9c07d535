"""Write knowledge_bases/reference from public standards. Run: python -m scripts.build_reference

The lists are in reference_lists.py, and the domains' settings in reference_names.toml. Street
suffixes are those of USPS Publication 28, appendix C1.
"""

from collections.abc import Iterator
from pathlib import Path

from dqs.knowledge.records import Domain, Kind, KnowledgeBase, Settings, Value
from dqs.knowledge.relations import Relations
from dqs.knowledge.settings import checked_settings
from dqs.knowledge.value_edits import Groups
from dqs.store.formats import folder_writer
from scripts.reference_lists import NAMES, Entry, countries, currencies, languages, states


def listed_domain(name: str, description: str, entries: list[Entry], leading_form: str) -> Domain:
    """Make a domain with a group for each entry, which is led by one of the entry's forms."""
    groups = Groups()
    for forms, spellings in entries:
        if leading_form in forms:
            groups.add(forms[leading_form], [*forms.values(), *spellings])
    for placeholder in NAMES["placeholders"]:
        groups.mark(placeholder, Kind.PLACEHOLDER)
    return Domain(name, Settings(description), tuple(groups))


def listed_domains() -> Iterator[Domain]:
    """Make the domains of states, countries, currencies and languages."""
    lists = {
        "states": states(),
        "countries": countries(),
        "currencies": currencies(),
        "languages": languages(),
    }
    for name, parts in NAMES["listed"].items():
        yield listed_domain(name, parts["description"], lists[parts["list"]], parts["writes"])


def street_domain() -> Domain:
    """Make the domain that abbreviates the suffixes of streets."""
    relations = Relations()
    for replacement, terms in NAMES["suffixes"].items():
        for term in [*terms, replacement.removesuffix(".")]:
            relations.add(term, replacement, suffix=True)
    relations.check()
    groups = Groups()
    for placeholder in NAMES["placeholders"]:
        groups.mark(placeholder, Kind.PLACEHOLDER)
    settings = Settings("Street addresses, with the common suffixes as Ave., Rd. and St.")
    return Domain("street", settings, tuple(groups), tuple(relations))


def typed_domain(name: str, settings: dict[str, str]) -> Domain:
    """Make a domain that has a type and placeholders, but no list of values."""
    values = tuple(Value(text, Kind.PLACEHOLDER) for text in NAMES["placeholders"])
    return Domain(name, checked_settings(Settings(), settings), values)


def build() -> KnowledgeBase:
    """Make the whole knowledge base."""
    domains = (
        *listed_domains(),
        street_domain(),
        *(typed_domain(name, settings) for name, settings in NAMES["typed"].items()),
    )
    return KnowledgeBase("Places, addresses, phones, e-mail, currencies and languages", domains)


if __name__ == "__main__":
    target = Path(__file__).parent.parent / "knowledge_bases" / "reference"
    folder_writer.write(build(), "reference", target, overwrite=True)
