"""Finding the domains that fit the columns of a table, where the other columns have a say too.

`10115` and `12 High Street` pass as a ZIP code and a US address, though they may be from Berlin
and London. Only the rest of the table can tell.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dqs.cleansing.judges import Judges
from dqs.jobs.cleanse.domain_fit import Cells, DomainFit, Fit, share_of
from dqs.knowledge.records import Domain
from dqs.profiling.headings import promised_content
from dqs.profiling.records import Content
from dqs.store.bundled import reference

_MOST = 0.5
_COUNTRY_DOMAIN = "country-code"  # in the built-in knowledge base
_ZIP_CODE = re.compile(r"\d{5}([- ]?\d{4})?")
_DAMAGED_ZIP_CODE = re.compile(r"[\d .-]+")
# A direction, a numbered street, a suite, or a state with its ZIP code. Few other countries' have.
_SIGN_OF_A_US_ADDRESS = re.compile(
    r"(?i)^\d+\s+([nsew]|[ns][ew])\b|\s\d+(st|nd|rd|th)\s+(st|ave)|\b(ste|suite|blvd|hwy|pkwy)\b"
    r"|\b[a-z]{2},? \d{5}(-\d{4})?$"
)
_SHARE_WITH_SUCH_SIGNS = 0.1


class ColumnSample(NamedTuple):
    """A column's heading, and some of its cells."""

    heading: str
    cells: Cells


class DomainFinder:
    """Finds the domains of one knowledge base that fit the columns of a table."""

    def __init__(self, judges: Judges) -> None:
        kb = judges.kb
        self._domains = [DomainFit(domain, judges.domain(domain.name)) for domain in kb.domains]
        self._members = {member for composite in kb.composites for member in composite.members}
        self._of_the_us = {domain.name for domain in kb.domains if _is_of_the_us(domain)}
        self._addresses = {domain.name for domain in kb.domains if _is_us_address(domain)}
        self._zip_codes = {domain.name for domain in kb.domains if _is_zip_code(domain)}

    def fits(self, columns: Sequence[ColumnSample]) -> list[list[Fit]]:
        """List, for each column, the domains that clearly fit it, the best first."""
        fits_by_column = [self._fits_alone(column) for column in columns]
        if any(map(_shows_another_country, columns)):
            unfit = self._addresses | self._zip_codes
            return [[fit for fit in fits if fit.domain not in unfit] for fits in fits_by_column]
        fitting = {fit.domain for fits in fits_by_column for fit in fits}
        table_is_of_the_us = bool(fitting & (self._of_the_us - self._addresses))
        for column, fits in zip(columns, fits_by_column, strict=True):
            # US addresses go first where the country is known, and elsewhere last.
            is_of_the_us = table_is_of_the_us or _has_signs_of_the_us(column.cells)
            fits.sort(key=lambda fit: fit.domain in self._addresses, reverse=is_of_the_us)
        return fits_by_column

    def choose(self, fits_by_column: Sequence[Sequence[Fit]]) -> dict[int, str]:
        """Give the position of each column that has a fit its best domain.

        A composite domain takes one column for each member, so a member goes only to its best.
        """
        best = {position: fits[0] for position, fits in enumerate(fits_by_column) if fits}
        chosen: dict[int, str] = {}
        for position in sorted(best, key=lambda column: best[column].strength, reverse=True):
            domain = best[position].domain
            if domain not in self._members or domain not in chosen.values():
                chosen[position] = domain
        return chosen

    def _fits_alone(self, column: ColumnSample) -> list[Fit]:
        fits = filter(None, (domain.fit(column.heading, column.cells) for domain in self._domains))
        return sorted(fits, key=lambda fit: fit.strength, reverse=True)


def _is_of_the_us(domain: Domain) -> bool:
    return domain.settings.region == "US" or domain.name.startswith("us-")


def _is_us_address(domain: Domain) -> bool:
    return domain.settings.type == "us-address"


def _is_zip_code(domain: Domain) -> bool:
    return domain.settings.type == "postal-code" and domain.settings.region == "US"


def _has_signs_of_the_us(cells: Cells) -> bool:
    with_signs = list(filter(_SIGN_OF_A_US_ADDRESS.search, cells))
    return bool(with_signs) and share_of(with_signs, cells) >= _SHARE_WITH_SUCH_SIGNS


def _shows_another_country(column: ColumnSample) -> bool:
    """Whether this is a column of countries or postal codes, most of them not those of the US."""
    heading = column.heading.lower()
    if not column.cells:
        return False
    if "country" in heading:
        return _has_mostly_other_countries(column.cells)
    if promised_content(column.heading) is not Content.POSTAL_CODE:
        return False
    # Under `Zip`, four digits have lost a zero. Under `Postcode`, they are from Australia or so.
    zip_code = _DAMAGED_ZIP_CODE if "zip" in heading else _ZIP_CODE
    with_digits = filter(re.compile(r"\d").search, column.cells)
    foreign_codes = [cell for cell in with_digits if not zip_code.fullmatch(cell)]
    return share_of(foreign_codes, column.cells) > _MOST


def _has_mostly_other_countries(cells: Cells) -> bool:
    judge = Judges(reference()).domain(_COUNTRY_DOMAIN)
    cells_by_code = Counter[str | None]()
    for cell, verdict in zip(cells, judge.judge(list(cells), guessing=False), strict=True):
        if not cell.isdecimal() and judge.lexicon.exact(verdict.output or ""):
            cells_by_code[verdict.output] += cells[cell]
    return cells_by_code.total() - cells_by_code["US"] > _MOST * sum(cells.values())
