"""Extracting terms from free text, and looking terms up in it."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.errors import InputError
from dqs.jobs import access, texts
from dqs.jobs.access import StoreLocation
from dqs.jobs.progress import Progress
from dqs.jobs.results import Result
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import Domain, Kind, KnowledgeBase
from dqs.tables import limits
from dqs.tables.places import Destination
from dqs.tables.table import Column
from dqs.terms import extraction, scoring
from dqs.terms.finding import Lookup
from dqs.terms.totals import Totals
from dqs.text.cells import as_text, batch_of, columns_of
from dqs.text.keys import key


def extract(
    source: texts.TextSource,
    column: str | None = None,
    *,
    exclude: texts.TermList | None = None,
    kb: str | None = None,
    term_column: str = "Term",
    score_column: str = "Score",
    to: Destination | None = None,
    store: StoreLocation = None,
    progress: Progress | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The terms of the texts, highest score first. `options` are the fields of `Extraction`."""
    chosen = extraction.Extraction(**options)
    knowledge = access.load(kb, store) if kb else KnowledgeBase()
    exclusions = [*knowledge.exclusions, *texts.read_terms(exclude)]
    totals = Totals(extraction.COUNTS, extraction.KEYS)
    kind = pa.float64() if chosen.score == "tfidf" else pa.int64()
    with Result(source := texts.as_source(source), to) as result:
        names = result.start([Column(term_column, pa.string()), Column(score_column, kind)])
        with texts.opening(source, column) as opened:
            for _, counts in opened.map(partial(extraction.count, options=chosen), progress):
                totals.add(counts)
        terms = scoring.score(totals.table(), opened.rows, chosen, exclusions)
        scores = np.array([term.score for term in terms], kind.to_pandas_dtype())
        found = pd.array([term.text for term in terms], dtype="str")
        result.add(batch_of(names, [found, scores], pd.RangeIndex(len(terms))))
        return result.finish(
            opened.table.notes.lines(), rows=opened.rows, kb=knowledge.label or None
        )


def lookup(
    source: texts.TextSource,
    column: str | None = None,
    *,
    terms: texts.TermList | None = None,
    kb: str | None = None,
    domain: str | None = None,
    case_sensitive: bool = False,
    totals: bool = False,
    term_column: str = "Term",
    frequency_column: str = "Frequency",
    to: Destination | None = None,
    store: StoreLocation = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A line for each row and term that it holds, with the row's index. Or the terms' totals."""
    if (terms is None) == (domain is None) or (domain and not kb):
        raise InputError("Give the terms to look for: either --terms, or --kb with --domain.")
    knowledge = access.load(kb, store) if kb else KnowledgeBase()
    if domain:
        case_sensitive |= knowledge.domain(domain).settings.case_sensitive
        spellings = _spellings(knowledge.domain(domain))
    else:
        listed = {key(term, case_sensitive): term for term in reversed(texts.read_terms(terms))}
        spellings = {term: term for term in sorted(listed.values())}
    if not spellings:
        raise InputError("There are no terms to look for.")
    finder = Lookup(spellings, case_sensitive, knowledge.exclusions)
    words = pd.array(finder.terms, dtype="str")
    frequencies, rows = np.zeros((2, len(words)), np.int64)
    generated = [Column(term_column, pa.string()), Column(frequency_column, pa.int64())]
    with Result(source := texts.as_source(source), to) as result:
        with texts.opening(source, column) as opened:
            own = [Column("Rows", pa.int64())] if totals else opened.table.columns
            names = result.start(generated, own)
            for batch, hits in opened.map(finder.find, progress):
                np.add.at(frequencies, hits.terms, hits.frequencies)
                np.add.at(rows, hits.terms, 1)
                if not totals:
                    for part in _parts(batch, hits.rows):
                        found = batch.take(hits.rows[part])
                        columns = words.take(hits.terms[part]), hits.frequencies[part]
                        result.add(batch_of(names, [*columns, *columns_of(found)], found.index))
        seen = np.flatnonzero(rows)
        if totals:
            sums = [words.take(seen), frequencies[seen], rows[seen]]
            result.add(batch_of(names, sums, pd.RangeIndex(len(seen))))
        return result.finish(
            opened.table.notes.lines(), rows=opened.rows, kb=knowledge.label or None
        )


def _spellings(domain: Domain) -> dict[str, str]:
    groups = Groups(domain.values, domain.settings.case_sensitive)
    unfit = Kind.INVALID, Kind.PLACEHOLDER
    return {
        value.text: groups.head(value) for value in groups.by_group() if value.kind not in unfit
    }


def _parts(batch: pd.DataFrame, rows: np.ndarray) -> list[slice]:
    """A long text is repeated for each of its terms, so a batch's lines go out in parts."""
    sizes = sum(np.asarray(pc.binary_length(as_text(c)).fill_null(0)) for c in columns_of(batch))
    filled = np.cumsum(np.asarray(sizes)[rows] + 16) // limits.BATCH_BYTES
    starts = np.flatnonzero(np.diff(filled, prepend=-1)).tolist()
    return [slice(start, end) for start, end in pairwise([*starts, len(rows)])]
