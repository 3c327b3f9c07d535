"""Extracting terms from free text, and looking terms up in it."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import as_text, batch_of, columns_of
from dqs.columnar.column_names import find_column
from dqs.columnar.totals import Totals
from dqs.errors import InputError
from dqs.freetext import extraction, scoring
from dqs.freetext.finding import Hits, Lookup
from dqs.jobs.progress import Progress
from dqs.jobs.results import Result
from dqs.jobs.review import proposing
from dqs.jobs.runs.recording import described, recording
from dqs.jobs.session import Session
from dqs.jobs.text import texts
from dqs.jobs.text.requests import ExtractRequest, LookupRequest
from dqs.jobs.text.term_lists import all_exclusions, read_terms, refuse_writing_over
from dqs.knowledge.candidates import Proposal
from dqs.knowledge.records import Domain, Kind, KnowledgeBase
from dqs.knowledge.value_edits import Groups
from dqs.messages import Message, Option
from dqs.tables import limits
from dqs.tables.places import Destination
from dqs.tables.table import Column
from dqs.text.keys import key


def extract(
    session: Session,
    source: texts.TextSource,
    request: ExtractRequest,
    *,
    to: Destination | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """List the terms of the texts, highest score first. They are returned, or written `to`."""
    source = texts.as_source(source)
    refuse_writing_over(request.exclude, to)
    score_type = pa.float64() if request.options.score == "tfidf" else pa.int64()
    columns = [Column(request.term_column, pa.string()), Column(request.score_column, score_type)]
    with (
        recording(session, "terms extract", source, **request.recorded_options()) as run,
        Result(source, to) as result,
    ):
        run.kb = _load_knowledge(session, request.kb, request.propose)
        exclusions = all_exclusions(run.kb, request.exclude)
        names = result.start(columns)
        totals = Totals(extraction.COUNTS, extraction.KEYS)
        count = partial(extraction.count, options=request.options)
        with texts.opening(source, request.column) as opened:
            for _, counts in opened.map(count, progress):
                totals.add(counts)

        terms = scoring.score(totals.table(), opened.rows, request.options, exclusions)
        spellings = pd.array([term.text for term in terms], dtype="str")
        scores = np.array([term.score for term in terms], score_type.to_pandas_dtype())
        result.add(batch_of(names, [spellings, scores], pd.RangeIndex(len(terms))))
        run.counts = {"rows": opened.rows, "terms": len(terms)}
        result.refuse_too_few(request.min_records)

        notes = opened.table.notes.lines()
        if request.kb and request.propose:
            proposals = (Proposal(request.propose, term.text, term.frequency) for term in terms)
            origin = f"extract {described(source)}"
            notes.append(proposing.propose(session, request.kb, proposals, origin))
        return result.finish(notes, rows=opened.rows, kb=run.kb.label or None)


def lookup(
    session: Session,
    source: texts.TextSource,
    request: LookupRequest,
    *,
    to: Destination | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Count known terms in the texts: a line for each row and term, or the terms' totals."""
    source = texts.as_source(source)
    refuse_writing_over(request.terms, to)
    columns = [
        Column(request.term_column, pa.string()),
        Column(request.frequency_column, pa.int64()),
    ]
    with (
        recording(session, "terms lookup", source, **request.recorded_options()) as run,
        Result(source, to) as result,
    ):
        run.kb = _load_knowledge(session, request.kb, request.propose)
        finder = finder_of(run.kb, request)
        terms = pd.array(finder.terms, dtype="str")
        frequencies = np.zeros(len(terms), np.int64)
        rows_with_term = np.zeros(len(terms), np.int64)
        with texts.opening(source, request.column, [request.key] if request.key else []) as opened:
            table = opened.table
            carried = list(range(len(table.columns)))
            if request.key is not None:
                carried = [find_column(str(request.key), table.names, table.name)]
            later_columns = [table.columns[position] for position in carried]
            if request.totals:
                later_columns = [Column("Rows", pa.int64())]
            names = result.start(columns, later_columns)
            for batch, hits in opened.map(finder.find, progress):
                np.add.at(frequencies, hits.terms, hits.frequencies)
                np.add.at(rows_with_term, hits.terms, 1)
                if not request.totals:
                    rows = batch.iloc[:, carried]
                    for lines in _lines_of_hits(names, terms, rows, hits, in_parts=to is not None):
                        result.add(lines)

        seen = np.flatnonzero(rows_with_term)
        if request.totals:
            totals = [terms.take(seen), frequencies[seen], rows_with_term[seen]]
            result.add(batch_of(names, totals, pd.RangeIndex(len(seen))))
        run.counts = {"rows": opened.rows, "terms": len(seen)}
        result.refuse_too_few(request.min_records)

        notes = opened.table.notes.lines()
        if request.kb and request.propose:
            proposals = (
                Proposal(request.propose, finder.terms[term], int(frequencies[term]), confidence=1)
                for term in seen
            )
            origin = f"lookup {described(source)}"
            notes.append(proposing.propose(session, request.kb, proposals, origin))
        return result.finish(notes, rows=opened.rows, kb=run.kb.label or None)


def finder_of(kb: KnowledgeBase, request: LookupRequest) -> Lookup:
    """Prepare the search for the request's list of terms, or for the values of its domain."""
    has_both_or_neither = (request.terms is None) == (request.domain is None)
    if has_both_or_neither or (request.domain and not kb.label):
        raise InputError(
            Message(
                "Give the terms to look for: either ",
                Option("terms"),
                ", or ",
                Option("kb"),
                " with ",
                Option("domain"),
                ".",
            )
        )
    case_sensitive = request.case_sensitive
    if request.domain:
        domain = kb.domain(request.domain)
        case_sensitive = case_sensitive or domain.settings.case_sensitive
        spellings = _spellings_of_domain(domain)
    else:
        first_by_key: dict[str, str] = {}
        for term in read_terms(request.terms):
            first_by_key.setdefault(key(term, case_sensitive), term)
        spellings = {term: term for term in sorted(first_by_key.values())}
    if not spellings:
        raise InputError("There are no terms to look for.")
    return Lookup(spellings, case_sensitive, kb.exclusions)


def _load_knowledge(session: Session, kb: str | None, propose: str | None) -> KnowledgeBase:
    """Load the knowledge base, if one is named. Proposing works on the draft, so it loads that."""
    if not propose:
        return session.load_or_empty(kb)
    if not kb:
        raise InputError(
            Message(
                Option("propose"),
                " needs ",
                Option("kb"),
                ", the knowledge base that has that domain.",
            )
        )
    proposing.check(session, kb, [propose])
    return session.load(kb, bare="draft")


def _spellings_of_domain(domain: Domain) -> dict[str, str]:
    """Map each value to its leading value. Invalid values and placeholders are no terms."""
    groups = Groups(domain.values, domain.settings.case_sensitive)
    return {
        value.text: groups.head(value)
        for value in groups.by_group()
        if value.kind not in (Kind.INVALID, Kind.PLACEHOLDER)
    }


def _lines_of_hits(
    names: list[str],
    terms: pd.api.extensions.ExtensionArray,
    batch: pd.DataFrame,
    hits: Hits,
    *,
    in_parts: bool,
) -> Iterator[pd.DataFrame]:
    """Make a line for each hit: the term, its frequency, and the columns of its row.

    A long text is repeated for each of its terms, so `in_parts` keeps the memory used small.
    """
    parts = [slice(None)]
    if in_parts:
        row_sizes = sum(texts.byte_sizes(as_text(column)) for column in columns_of(batch))
        parts = texts.slices_by_size(np.asarray(row_sizes)[hits.rows], limits.BATCH_BYTES)
    for part in parts:
        rows = batch.take(hits.rows[part])
        columns = [terms.take(hits.terms[part]), hits.frequencies[part], *columns_of(rows)]
        yield batch_of(names, columns, rows.index)
