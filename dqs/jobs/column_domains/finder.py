"""Finding the domains that fit the columns of a table, where the other columns have a say too.

`10115` and `12 High Street` pass as a ZIP code and a US address, though they may be from Berlin
and London. Only the rest of the table can tell.
"""

import re
from collections.abc import Sequence

from dqs.cleansing.judges import Judges
from dqs.jobs.column_domains.contents import content_of
from dqs.jobs.column_domains.country import NEARLY_ALL_STATES, Country, country_of
from dqs.jobs.column_domains.fit import Cells, ColumnSample, DomainFit, Fit, share_of
from dqs.knowledge.records import Domain
from dqs.profiling.records import Content

# A direction, a numbered street, a suite, or a state with its ZIP code. Few other countries' have.
_SIGN_OF_A_US_ADDRESS = re.compile(
    r"(?i)^\d+\s+([nsew]|[ns][ew])\b|\s\d+(st|nd|rd|th)\s+(st|ave)|\b(ste|suite|blvd|hwy|pkwy)\b"
    r"|\b[a-z]{2},? \d{5}(-\d{4})?$"
)
_SHARE_WITH_SUCH_SIGNS = 0.1


class DomainFinder:
    """Finds the domains of one knowledge base that fit the columns of a table."""

    def __init__(self, judges: Judges) -> None:
        kb = judges.kb
        self._domains = [DomainFit(domain, judges.domain(domain.name)) for domain in kb.domains]
        self._members = {member for composite in kb.composites for member in composite.members}
        self._of_the_us = {domain.name for domain in kb.domains if _is_of_the_us(domain)}
        self._addresses = _names_of(kb.domains, Content.ADDRESS)
        self._phones = _names_of(kb.domains, Content.PHONE)
        in_the_us = [domain for domain in kb.domains if domain.settings.region == "US"]
        self._zip_codes = _names_of(in_the_us, Content.POSTAL_CODE)

    def fits(self, columns: Sequence[ColumnSample]) -> list[list[Fit]]:
        """List, for each column, the domains that clearly fit it, the best first."""
        country = country_of(columns)
        fits_by_column = [
            [fit for fit in self._fits_alone(column) if self._suits(fit, country)]
            for column in columns
        ]
        fitting = {fit.domain for fits in fits_by_column for fit in fits}
        has_us_columns = bool(fitting & (self._of_the_us - self._addresses))
        table_is_of_the_us = country is Country.US or has_us_columns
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

    def _suits(self, fit: Fit, country: Country | None) -> bool:
        """Whether a domain may be named in a table of this country."""
        if country in (Country.US, None):
            return True
        if fit.domain in self._addresses or fit.domain in self._zip_codes:
            return False
        if country is Country.CANADA or fit.domain not in self._of_the_us:
            return True
        # A table of many countries may give a state only for those in the US.
        return fit.domain not in self._phones and fit.share >= NEARLY_ALL_STATES


def _is_of_the_us(domain: Domain) -> bool:
    return domain.settings.region == "US" or domain.name.startswith("us-")


def _names_of(domains: Sequence[Domain], content: Content) -> set[str]:
    return {domain.name for domain in domains if content_of(domain) is content}


def _has_signs_of_the_us(cells: Cells) -> bool:
    with_signs = list(filter(_SIGN_OF_A_US_ADDRESS.search, cells))
    return bool(with_signs) and share_of(with_signs, cells) >= _SHARE_WITH_SUCH_SIGNS
