"""Telling from a table's columns which country its addresses and phones are in."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from dqs.cleansing.judges import Judges
from dqs.jobs.column_domains.fit import Cells, ColumnSample, share_of
from dqs.jobs.column_domains.headings import heading_names_domain
from dqs.profiling.headings import promised_content
from dqs.profiling.records import Content
from dqs.store.bundled import reference
from dqs.text.headings import heading_words

_MOST = 0.5
# Brazil and Australia share some codes of states with the US, so a majority proves nothing.
NEARLY_ALL_STATES = 0.95
_COUNTRY_DOMAIN, _STATE_DOMAIN = "country-code", "us-ca-state"  # in the built-in knowledge base
_PROVINCES = {"AB", "BC", "MB", "NB", "NL", "NS", "NT", "NU", "ON", "PE", "QC", "SK", "YT"}

_HEADING_OF_COUNTRIES = re.compile(r"country|\b(cntry|ctry|land|paese|pais|pays)\b")
_HEADING_OF_ORIGINS = re.compile(r"birth|citizen|origin|passport")
_ZIP_CODE = re.compile(r"\d{5}([- ]?\d{4})?")
_DAMAGED_ZIP_CODE = re.compile(r"[\d .-]+")
_CANADIAN_POSTAL_CODE = re.compile(r"(?i)[a-z]\d[a-z][- ]?\d[a-z]\d")
# Another country code than 1, or the zero with which most other countries' numbers begin.
_PHONE_OUTSIDE_NORTH_AMERICA = re.compile(r"\(?(\+ ?[2-9]|0)(\D{0,3}\d){8}")


class Country(Enum):
    """Where most of a table's records are, as far as that matters to the built-in domains."""

    US = auto()
    CANADA = auto()
    OTHER = auto()


def country_of(columns: Sequence[ColumnSample]) -> Country | None:
    """Return the country that the columns show, or None if they show none.

    Where columns disagree, the one further from the US is believed, since that maps fewer columns.
    Phones say least, and count only if no other column tells.
    """
    shown = {_country_shown_by(column) for column in columns if column.cells}
    for country in Country.OTHER, Country.CANADA, Country.US:
        if country in shown:
            return country
    return Country.OTHER if _has_mostly_foreign_phones(columns) else None


def _country_shown_by(column: ColumnSample) -> Country | None:
    heading = " ".join(heading_words(column.heading))
    if _HEADING_OF_ORIGINS.search(heading):  # where someone is from is not where they live
        return None
    if _HEADING_OF_COUNTRIES.search(heading):
        return _by_countries(column.cells)
    if promised_content(column.heading) is Content.POSTAL_CODE:
        return _by_postal_codes(heading, column.cells)
    if heading_names_domain(column.heading, reference().domain(_STATE_DOMAIN)):
        return _by_states(column.cells)
    return None


def _by_countries(cells: Cells) -> Country | None:
    shares = _shares_by_code(cells, _COUNTRY_DOMAIN)
    share_of_us, share_of_canada = shares.pop("US", 0), shares.pop("CA", 0)
    share_of_others = sum(shares.values())
    if share_of_us > _MOST:
        return Country.US
    if share_of_canada + share_of_others <= _MOST:
        return None
    return Country.CANADA if share_of_canada > share_of_others else Country.OTHER


def _by_postal_codes(heading: str, cells: Cells) -> Country | None:
    """Five digits do not show the US, as many countries have such codes."""
    # Under `Zip`, four digits have lost a zero. Under `Postcode`, they are from Australia or so.
    zip_code = _DAMAGED_ZIP_CODE if "zip" in heading else _ZIP_CODE
    with_digits = filter(re.compile(r"\d").search, cells)
    foreign_codes = [cell for cell in with_digits if not zip_code.fullmatch(cell)]
    foreign_share = share_of(foreign_codes, cells)
    if foreign_share <= _MOST:
        return None
    canadian_share = share_of(list(filter(_CANADIAN_POSTAL_CODE.fullmatch, cells)), cells)
    return Country.CANADA if canadian_share > _MOST * foreign_share else Country.OTHER


def _by_states(cells: Cells) -> Country | None:
    shares = _shares_by_code(cells, _STATE_DOMAIN)
    if sum(shares.get(province, 0) for province in _PROVINCES) > _MOST:
        return Country.CANADA
    return Country.US if sum(shares.values()) >= NEARLY_ALL_STATES else None


def _shares_by_code(cells: Cells, domain: str) -> dict[str, float]:
    """Return the share of the cells that stand for each code of a built-in domain."""
    judge = Judges(reference()).domain(domain)
    counts = Counter[str]()
    for cell, verdict in zip(cells, judge.judge(list(cells), guessing=False), strict=True):
        if verdict.output and not cell.isdecimal() and judge.lexicon.exact(verdict.output):
            counts[verdict.output] += cells[cell]
    return {code: count / sum(cells.values()) for code, count in counts.items()}


def _has_mostly_foreign_phones(columns: Iterable[ColumnSample]) -> bool:
    """All columns of phones count together, so that a rare `Phone abroad` does not decide."""
    phones = Counter[str]()
    for column in columns:
        if promised_content(column.heading) is Content.PHONE:
            phones.update(column.cells)
    foreign_phones = list(filter(_PHONE_OUTSIDE_NORTH_AMERICA.match, phones))
    return bool(foreign_phones) and share_of(foreign_phones, phones) > _MOST
