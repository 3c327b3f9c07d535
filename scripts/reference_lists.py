"""The lists of the built-in knowledge base: states, countries, currencies and languages.

Codes and formal names are those of ISO 3166, 4217 and 639, by way of pycountry. Everyday names are
CLDR's, by way of Babel, and those in the two TOML files beside this one.
"""

import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pycountry
from babel import Locale, localedata
from babel.numbers import get_currency_name

from dqs.text.keys import key, loose_key

NAMES = tomllib.loads(Path(__file__).with_name("reference_names.toml").read_text("utf-8"))
SPELLINGS = tomllib.loads(Path(__file__).with_name("reference_spellings.toml").read_text("utf-8"))

CLDR_RELEASE = "49"  # the shipped lists were built with it; names change between releases
ENGLISH = Locale("en")
INVERTED_NAME = re.compile(r"([^,]+), (.* of(?: the)?)")  # as in `Korea, Republic of`


class Entry(NamedTuple):
    """One state, country, currency or language."""

    forms: dict[str, str]  # what a domain may write for it: its `name`, its `code`, and so on
    spellings: list[str]  # what else it goes by


def states() -> list[Entry]:
    """List the states and territories of the US and the provinces of Canada."""
    standard_names = NAMES["military"] | NAMES["associated-states"]
    for country in "US", "CA":
        for part in pycountry.subdivisions.get(country_code=country):
            standard_names[part.code.removeprefix(f"{country}-")] = part.name
    entries = []
    for code, standard_name in standard_names.items():
        name = NAMES["state-leading"].get(code, standard_name)
        names = [name, standard_name, *NAMES["states"].get(code, [])]
        entries.append(Entry({"name": name, "code": code}, with_short_forms(names)))
    return entries


def countries() -> list[Entry]:
    """List the countries of the world."""
    entries = []
    for country in pycountry.countries:
        names = attributes(country, "common_name", "name", "official_name")
        codes = {"code": country.alpha_2, "alpha3": country.alpha_3, "numeric": country.numeric}
        entries.append(country_entry(codes, names))
    # Kosovo is not in ISO 3166. The EU, banks and the World Bank use these codes.
    entries.append(country_entry({"code": "XK", "alpha3": "XKX"}, ["Kosovo"]))
    return entries


def country_entry(codes: dict[str, str], standard_names: list[str]) -> Entry:
    """Add a country's everyday names, and the World Bank's and the UN's, to the standard's."""
    code = codes["code"]
    name = NAMES["country-leading"].get(code, standard_names[0])
    names = [name, *standard_names]
    for standard_name in standard_names:
        if inverted := INVERTED_NAME.fullmatch(standard_name):
            names.append(inverted.expand(r"\1 (\2)"))
    for source in NAMES["countries"], SPELLINGS["world-bank"], SPELLINGS["united-nations"]:
        names += source.get(code, [])
    # `Congo` is ISO's name for one country, and what people call two.
    names = [name for name in names if name != "Congo"]
    return Entry({"name": name, **codes}, with_short_forms(names))


def currencies() -> list[Entry]:
    """List the currencies in use, and a few that were until lately."""
    chosen = SPELLINGS["currency"]
    standard_names = {code: [name] for code, name in chosen["withdrawn"].items()}
    for currency in pycountry.currencies:
        if currency.alpha_3 not in chosen["left-out"]:
            standard_names[currency.alpha_3] = [currency.name, currency.numeric]
    entries = []
    for code, names in standard_names.items():
        name = chosen["leading"].get(code) or ENGLISH.currencies.get(code, names[0])
        plural = get_currency_name(code, count=2, locale=ENGLISH)
        spellings = [*names, plural, *chosen["names"].get(code, [])]
        entries.append(Entry({"name": name, "code": code}, spellings))
    return without_ambiguous_spellings(entries, chosen["ambiguous"])


def languages() -> list[Entry]:
    """List the languages that have a two-letter code, and a few other widely used ones."""
    chosen = SPELLINGS["language"]
    entries = []
    for language in pycountry.languages:
        if (
            not hasattr(language, "alpha_2")
            and language.alpha_3 not in chosen["without-two-letters"]
        ):
            continue
        codes = attributes(language, "alpha_2", "alpha_3", "bibliographic")
        code, *other_codes = [code for code in codes if code not in chosen["left-out"]]
        standard_name = re.sub(r" \(.*\)", "", language.name)
        name = chosen["leading"].get(code) or ENGLISH.languages.get(code, standard_name)
        names = [standard_name, ENGLISH.languages.get(code, name), *name_in_itself(code)]
        spellings = [*other_codes, *names, *chosen["names"].get(code, [])]
        entries.append(Entry({"name": name, "code": code}, spellings))
    return without_ambiguous_spellings(entries, chosen["ambiguous"])


def name_in_itself(code: str) -> list[str]:
    """List a language's own name for itself, such as `Deutsch`, if CLDR has one."""
    name = Locale(code).languages.get(code) if localedata.exists(code) else None
    return [name] if name else []


def attributes(record: object, *names: str) -> list[str]:
    """List those of the named attributes that one of pycountry's records has."""
    return [getattr(record, name) for name in names if hasattr(record, name)]


def with_short_forms(names: list[str]) -> list[str]:
    """Add the spellings of places that have `&` for `and`, and `St.` for `Saint`."""
    names = names + [name.replace(" and ", " & ") for name in names]
    return names + [name.replace("Saint ", "St. ") for name in names]


def without_ambiguous_spellings(entries: list[Entry], ambiguous: list[str]) -> list[Entry]:
    """Drop the spellings that are known to be ambiguous, and those that two entries share."""
    owners = Counter(loose_key(key(spelling)) for spelling in ambiguous)
    for forms, spellings in entries:
        owners.update({loose_key(key(text)) for text in [*forms.values(), *spellings]})
    return [
        Entry(forms, [text for text in spellings if owners[loose_key(key(text))] == 1])
        for forms, spellings in entries
    ]
