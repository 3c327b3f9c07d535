"""Reading the lists that the jobs on free text take: terms, exclusions and stop words."""

import os
from collections.abc import Iterable
from typing import TypeAlias

import pandas as pd

from dqs.columnar.cells import as_text
from dqs.errors import ConflictError
from dqs.jobs.knowledge import importing
from dqs.knowledge.records import KnowledgeBase
from dqs.tables.places import Destination, Source
from dqs.tables.writing import refuse_overlap
from dqs.text.keys import key

TermList: TypeAlias = (
    str | os.PathLike[str] | Source | importing.ListOf | pd.DataFrame | Iterable[str]
)


def read_terms(terms: TermList | None) -> list[str]:
    """Read a list that is given in Python, or the first column of a file or a table."""
    if terms is None:
        return []
    if isinstance(terms, str | os.PathLike | Source | pd.DataFrame):
        terms = importing.ListOf(terms)
    if isinstance(terms, importing.ListOf):
        cells = [row.cells[0] for row in terms.read().rows]
    else:
        series = pd.Series(list(importing.iterable(terms)), dtype=object)
        cells = as_text(series).drop_null().to_pylist()
    return [cell.strip() for cell in cells if cell.strip()]


def all_exclusions(kb: KnowledgeBase, exclude: TermList | None) -> list[str]:
    """List the exclusions of the knowledge base, and those given for this run."""
    return [*kb.exclusions, *read_terms(exclude)]


def refuse_writing_over(terms: TermList | None, to: Destination | None) -> None:
    """Fail if the result would replace the file or the table that holds the list."""
    place = terms.source if isinstance(terms, importing.ListOf) else terms
    if isinstance(place, str | os.PathLike):
        place = Source(os.fspath(place))
    if isinstance(place, Source):
        refuse_overlap(place, [to])
        if to and to.table and to.location == place.location and key(to.table) == key(place.name):
            raise ConflictError(f"{to.table} holds the list of terms, which dqs never writes.")
