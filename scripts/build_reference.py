"""Write knowledge_bases/reference from public standards. Run: python -m scripts.build_reference

Codes and names are ISO 3166's, by way of pycountry. Street suffixes are those of USPS Publication
28, appendix C1. The everyday names and customary abbreviations are in reference_names.toml.
"""

import tomllib
from pathlib import Path

import pycountry

from dqs.knowledge.groups import Groups
from dqs.knowledge.records import Domain, Kind, KnowledgeBase, Rule, Settings, Value
from dqs.knowledge.relations import Relations
from dqs.store.formats import folder_writer

NAMES = tomllib.loads(Path(__file__).with_name("reference_names.toml").read_text("utf-8"))

# A place: its code, its leading name, and its other names.
Place = tuple[str, str, list[str]]


def states() -> list[Place]:
    places = {
        part.code[3:]: [part.name]
        for country in ("US", "CA")
        for part in pycountry.subdivisions.get(country_code=country)
    }
    places |= {code: [name] for code, name in NAMES["military"].items()}
    return named(places, NAMES["state-leading"], NAMES["states"])


def countries() -> list[Place]:
    fields = "common_name", "name", "official_name", "alpha_3"
    places = {
        country.alpha_2: [name for field in fields if (name := getattr(country, field, None))]
        for country in pycountry.countries
    }
    places["XK"] = ["Kosovo"]  # not in ISO 3166; the code that the EU and banks use
    return named(places, NAMES["country-leading"], NAMES["countries"])


def named(places: dict[str, list[str]], leading: dict, extra: dict) -> list[Place]:
    found = []
    for code, names in places.items():
        first = leading.get(code, names[0])
        # `Congo` is ISO's name for one country, and what people call two.
        others = [name for name in [first, *names, *extra.get(code, [])] if name != "Congo"]
        others += [name.replace(" and ", " & ") for name in others]
        others += [name.replace("Saint ", "St. ") for name in others]
        found.append((code, first, others))
    return found


def listed(name: str, description: str, places: list[Place], code_leads: bool) -> Domain:
    groups = Groups()
    for code, first, others in places:
        groups.add(code if code_leads else first, [code, *others])
    for placeholder in NAMES["placeholders"]:
        groups.mark(placeholder, Kind.PLACEHOLDER)
    return Domain(name, Settings(description), tuple(groups))


def street() -> Domain:
    relations, groups = Relations(), Groups()
    for replacement, terms in NAMES["suffixes"].items():
        for term in [*terms, replacement.removesuffix(".")]:
            relations.add(term, replacement, suffix=True)
    relations.check()
    for placeholder in NAMES["placeholders"]:
        groups.mark(placeholder, Kind.PLACEHOLDER)
    settings = Settings("Street addresses, with the common suffixes as Ave., Rd. and St.")
    return Domain("street", settings, tuple(groups), tuple(relations))


def ruled(name: str, description: str, rules: dict[str, str], format: str | None = None) -> Domain:
    values = tuple(Value(text, Kind.PLACEHOLDER) for text in NAMES["placeholders"])
    own = tuple(Rule(*rule) for rule in rules.items())
    return Domain(name, Settings(description, format=format), values, rules=own)


def build() -> KnowledgeBase:
    regions = "US states and territories and Canadian provinces"
    domains = (
        listed("us-ca-state", f"{regions}, by two-letter code", states(), True),
        listed("us-ca-state-name", f"{regions}, by name", states(), False),
        listed("country", "Countries, by everyday English name", countries(), False),
        listed("country-code", "Countries, by two-letter ISO 3166 code", countries(), True),
        street(),
        *(ruled(name, **parts) for name, parts in NAMES["ruled"].items()),
    )
    return KnowledgeBase("Built in: states, countries, streets, postal codes and e-mail", domains)


if __name__ == "__main__":
    target = Path(__file__).parent.parent / "knowledge_bases" / "reference"
    folder_writer.write(build(), "reference", target, overwrite=True)
