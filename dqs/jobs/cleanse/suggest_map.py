"""Suggesting a domain for each column of a table, from its first cells."""

from collections import Counter
from typing import NamedTuple

from dqs.cleansing.plan import Compiled
from dqs.columnar.cells import as_text, columns_of
from dqs.jobs.cleanse.domain_fit import DomainFit, Fit
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.tables.table import Table

_SAMPLE_ROWS = 1000
_MOST_DISTINCT_CELLS = 200
_LONGEST_CELL = 200
_MOST_COLUMNS = 200
_EXAMPLES = 3


class Suggestion(NamedTuple):
    column: str
    domain: str | None
    examples: list[str]


class SuggestedMap(NamedTuple):
    """`notes` say how the table was read."""

    suggestions: list[Suggestion]
    notes: list[str]


def suggest_map(source: Source, compiled: Compiled) -> SuggestedMap:
    """For each named column, the domain that its cells clearly belong to, if there is one."""
    with open_table(source) as table:
        samples = _samples(table)
    domains = [DomainFit(domain, compiled.domain(domain.name)) for domain in compiled.kb.domains]
    best_fits: dict[int, Fit] = {}
    for position, heading in enumerate(table.names[:_MOST_COLUMNS]):
        cells = dict(samples[position].most_common(_MOST_DISTINCT_CELLS))
        if fits := [fit for domain in domains if (fit := domain.fit(heading, cells))]:
            best_fits[position] = max(fits, key=lambda fit: fit.strength)

    # A composite domain takes one column for each member, so only the best is suggested.
    members = {member for composite in compiled.kb.composites for member in composite.members}
    chosen: dict[int, str] = {}
    for position, fit in sorted(best_fits.items(), key=lambda pair: pair[1].strength, reverse=True):
        if fit.domain not in members or fit.domain not in chosen.values():
            chosen[position] = fit.domain

    suggestions = [
        Suggestion(heading, chosen.get(position), _examples(samples[position]))
        for position, heading in enumerate(table.names)
        if heading
    ]
    return SuggestedMap(suggestions, table.notes.lines())


def _samples(table: Table) -> list[Counter[str]]:
    """For each column, how often each text stands in the first rows."""
    samples = [Counter[str]() for _ in table.columns]
    rows = 0
    for batch in table.batches:
        for sample, column in zip(samples, columns_of(batch[: _SAMPLE_ROWS - rows]), strict=True):
            cells = (
                cell[:_LONGEST_CELL].strip() for cell in as_text(column).drop_null().to_pylist()
            )
            sample.update(cell for cell in cells if cell)
        rows += len(batch)
        if rows >= _SAMPLE_ROWS:
            break
    return samples


def _examples(sample: Counter[str]) -> list[str]:
    return [cell for cell, _ in sample.most_common(_EXAMPLES)]
