"""Extracting terms from free text, and looking terms up in it."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import as_text, batch_of, columns_of
from dqs.columnar.totals import Totals
from dqs.errors import InputError
from dqs.freetext import extraction, scoring
from dqs.freetext.finding import Lookup
from dqs.jobs.progress import Progress
from dqs.jobs.results import Result
from dqs.jobs.review import proposing
from dqs.jobs.runs.recording import described, recording
from dqs.jobs.session import Session
from dqs.jobs.text import texts
from dqs.knowledge.candidates import Proposal
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import Domain, Kind, KnowledgeBase
from dqs.tables import limits
from dqs.tables.places import Destination
from dqs.tables.table import Column
from dqs.text.keys import key


def extract(
    session: Session,
    source: texts.TextSource,
    column: str | None = None,
    *,
    exclude: texts.TermList | None = None,
    kb: str | None = None,
    propose: str | None = None,
    term_column: str = "Term",
    score_column: str = "Score",
    to: Destination | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The terms of the texts, highest score first. `options` are the fields of `Extraction`."""
    chosen, source = extraction.Extraction(**options), texts.as_source(source)
    texts.refuse_writing_over(exclude, to)
    totals = Totals(extraction.COUNTS, extraction.KEYS)
    kind = pa.float64() if chosen.score == "tfidf" else pa.int64()
    with (
        recording(
            session, "terms extract", source, column=column, propose=propose, **asdict(chosen)
        ) as run,
        Result(source, to) as result,
    ):
        run.kb = _knowledge(session, kb, propose)
        exclusions = texts.exclusions(run.kb, exclude)
        names = result.start([Column(term_column, pa.string()), Column(score_column, kind)])
        with texts.opening(source, column) as opened:
            for _, counts in opened.map(partial(extraction.count, options=chosen), progress):
                totals.add(counts)
        terms = scoring.score(totals.table(), opened.rows, chosen, exclusions)
        scores = np.array([term.score for term in terms], kind.to_pandas_dtype())
        found = pd.array([term.text for term in terms], dtype="str")
        result.add(batch_of(names, [found, scores], pd.RangeIndex(len(terms))))
        run.counts = {"rows": opened.rows, "terms": len(terms)}
        notes = opened.table.notes.lines()
        if kb and propose:
            proposals = (Proposal(propose, term.text, term.frequency) for term in terms)
            notes.append(proposing.propose(session, kb, proposals, f"extract {described(source)}"))
        return result.finish(notes, rows=opened.rows, kb=run.kb.label or None)


def lookup(
    session: Session,
    source: texts.TextSource,
    column: str | None = None,
    *,
    terms: texts.TermList | None = None,
    kb: str | None = None,
    domain: str | None = None,
    propose: str | None = None,
    case_sensitive: bool = False,
    totals: bool = False,
    term_column: str = "Term",
    frequency_column: str = "Frequency",
    to: Destination | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A line for each row and term that it holds, with the row's index. Or the terms' totals."""
    source = texts.as_source(source)
    texts.refuse_writing_over(terms, to)
    options = {"column": column, "domain": domain, "propose": propose, "totals": totals}
    with (
        recording(session, "terms lookup", source, case_sensitive=case_sensitive, **options) as run,
        Result(source, to) as result,
    ):
        run.kb = _knowledge(session, kb, propose)
        finder = finder_of(run.kb, terms, domain, case_sensitive)
        words = pd.array(finder.terms, dtype="str")
        frequencies, rows = np.zeros((2, len(words)), np.int64)
        with texts.opening(source, column) as opened:
            generated = [Column(term_column, pa.string()), Column(frequency_column, pa.int64())]
            names = result.start(
                generated, [Column("Rows", pa.int64())] if totals else opened.table.columns
            )
            for batch, hits in opened.map(finder.find, progress):
                np.add.at(frequencies, hits.terms, hits.frequencies)
                np.add.at(rows, hits.terms, 1)
                for part in [] if totals else _parts(batch, hits.rows) if to else [slice(None)]:
                    found = batch.take(hits.rows[part])
                    columns = words.take(hits.terms[part]), hits.frequencies[part]
                    result.add(batch_of(names, [*columns, *columns_of(found)], found.index))
        seen = np.flatnonzero(rows)
        if totals:
            sums = [words.take(seen), frequencies[seen], rows[seen]]
            result.add(batch_of(names, sums, pd.RangeIndex(len(seen))))
        run.counts = {"rows": opened.rows, "terms": len(seen)}
        notes = opened.table.notes.lines()
        if kb and propose:
            proposals = (
                Proposal(propose, finder.terms[n], int(frequencies[n]), confidence=1) for n in seen
            )
            notes.append(proposing.propose(session, kb, proposals, f"lookup {described(source)}"))
        return result.finish(notes, rows=opened.rows, kb=run.kb.label or None)


def finder_of(
    kb: KnowledgeBase, terms: texts.TermList | None, domain: str | None, case_sensitive: bool
) -> Lookup:
    if (terms is None) == (domain is None) or (domain and not kb.label):
        raise InputError("Give the terms to look for: either --terms, or --kb with --domain.")
    if domain:
        case_sensitive |= kb.domain(domain).settings.case_sensitive
        spellings = _spellings(kb.domain(domain))
    else:
        listed = {key(term, case_sensitive): term for term in reversed(texts.read_terms(terms))}
        spellings = {term: term for term in sorted(listed.values())}
    if not spellings:
        raise InputError("There are no terms to look for.")
    return Lookup(spellings, case_sensitive, kb.exclusions)


def _knowledge(session: Session, kb: str | None, propose: str | None) -> KnowledgeBase:
    """Proposing is work on the draft, so a bare name then means the draft."""
    if propose and not kb:
        raise InputError("--propose needs --kb, the knowledge base that has that domain.")
    if kb and propose:
        proposing.check(session, kb, [propose])
    return session.load_or_empty(kb, bare="draft" if propose else None)


def _spellings(domain: Domain) -> dict[str, str]:
    groups = Groups(domain.values, domain.settings.case_sensitive)
    unfit = Kind.INVALID, Kind.PLACEHOLDER
    return {
        value.text: groups.head(value) for value in groups.by_group() if value.kind not in unfit
    }


def _parts(batch: pd.DataFrame, rows: np.ndarray) -> list[slice]:
    """A long text is repeated for each of its terms, so a batch's lines go out in parts."""
    sizes = sum(np.asarray(pc.binary_length(as_text(c)).fill_null(0)) for c in columns_of(batch))
    return texts.slices(np.asarray(sizes)[rows], limits.BATCH_BYTES)
