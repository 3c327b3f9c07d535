"""Write knowledge_bases/reference from public standards. Run: python -m scripts.build_reference

Codes and names are ISO 3166's, by way of pycountry. Street suffixes are those of USPS Publication
28, appendix C1. The everyday names and customary abbreviations are in reference_names.toml.
"""

import tomllib
from pathlib import Path
from typing import NamedTuple

import pycountry

from dqs.knowledge.records import Domain, Kind, KnowledgeBase, Settings, Value
from dqs.knowledge.relations import Relations
from dqs.knowledge.settings import checked_settings
from dqs.knowledge.value_edits import Groups
from dqs.store.formats import folder_writer

NAMES = tomllib.loads(Path(__file__).with_name("reference_names.toml").read_text("utf-8"))


class Place(NamedTuple):
    """A country or a state."""

    code: str
    leading_name: str
    names: list[str]  # every name that it goes by


def states() -> list[Place]:
    """List the states and territories of the US and the provinces of Canada."""
    places = {}
    for country in "US", "CA":
        for part in pycountry.subdivisions.get(country_code=country):
            places[part.code.removeprefix(f"{country}-")] = [part.name]
    places |= {code: [name] for code, name in NAMES["military"].items()}
    return with_other_names(places, NAMES["state-leading"], NAMES["states"])


def countries() -> list[Place]:
    """List the countries of the world."""
    fields = "common_name", "name", "official_name", "alpha_3"
    places = {}
    for country in pycountry.countries:
        names = [getattr(country, field, None) for field in fields]
        places[country.alpha_2] = [name for name in names if name]
    places["XK"] = ["Kosovo"]  # not in ISO 3166; the code that the EU and banks use
    return with_other_names(places, NAMES["country-leading"], NAMES["countries"])


def with_other_names(
    standard_names: dict[str, list[str]], leading: dict[str, str], extra: dict[str, list[str]]
) -> list[Place]:
    """Add everyday names to those of the standard. All three arguments are by code."""
    places = []
    for code, standard in standard_names.items():
        leading_name = leading.get(code, standard[0])
        names = [leading_name, *standard, *extra.get(code, [])]
        # `Congo` is ISO's name for one country, and what people call two.
        names = [name for name in names if name != "Congo"]
        names += [name.replace(" and ", " & ") for name in names]
        names += [name.replace("Saint ", "St. ") for name in names]
        places.append(Place(code, leading_name, names))
    return places


def place_domain(name: str, description: str, places: list[Place], code_leads: bool) -> Domain:
    """Make a domain with a group for each place, led by its code or by its name."""
    groups = Groups()
    for place in places:
        leading = place.code if code_leads else place.leading_name
        groups.add(leading, [place.code, *place.names])
    for placeholder in NAMES["placeholders"]:
        groups.mark(placeholder, Kind.PLACEHOLDER)
    return Domain(name, Settings(description), tuple(groups))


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
    regions = "US states and territories and Canadian provinces"
    domains = (
        place_domain("us-ca-state", f"{regions}, by two-letter code", states(), code_leads=True),
        place_domain("us-ca-state-name", f"{regions}, by name", states(), code_leads=False),
        place_domain(
            "country", "Countries, by everyday English name", countries(), code_leads=False
        ),
        place_domain(
            "country-code", "Countries, by two-letter ISO 3166 code", countries(), code_leads=True
        ),
        street_domain(),
        *(typed_domain(name, settings) for name, settings in NAMES["typed"].items()),
    )
    return KnowledgeBase(
        "Built in: states, countries, streets, postal codes, phones and e-mail", domains
    )


if __name__ == "__main__":
    target = Path(__file__).parent.parent / "knowledge_bases" / "reference"
    folder_writer.write(build(), "reference", target, overwrite=True)
