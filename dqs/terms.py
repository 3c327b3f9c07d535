"""Find terms in free text.

A source is a DataFrame with its `column` of text, a Series, a list of texts or a path. A list of
terms may be given in the same ways.
"""

import pandas as pd

from dqs.freetext.extraction import Extraction, Score, TermType
from dqs.jobs.progress import Progress
from dqs.jobs.session import Session, StoreLocation
from dqs.jobs.text import terms as term_jobs
from dqs.jobs.text.requests import ExtractRequest, LookupRequest
from dqs.jobs.text.term_lists import TermList
from dqs.jobs.text.texts import TextSource
from dqs.tables.places import Destination


def extract(
    source: TextSource,
    column: str | None = None,
    *,
    exclude: TermList | None = None,
    kb: str | None = None,
    propose: str | None = None,
    type: TermType = "noun",
    score: Score = "frequency",
    threshold: int = 2,
    max_length: int = 12,
    case_sensitive: bool = False,
    term_column: str = "Term",
    score_column: str = "Score",
    min_records: int | None = None,
    to: Destination | None = None,
    progress: Progress | None = None,
    store: StoreLocation = None,
) -> pd.DataFrame:
    """List the nouns or noun phrases of the texts, the highest score first.

    A term must occur `threshold` times, and have at most `max_length` words. The terms in
    `exclude` and the exclusions of `kb` are left out. `propose` names a domain of `kb` in which
    the terms are queued for review.
    """
    options = Extraction(
        type=type,
        score=score,
        threshold=threshold,
        max_length=max_length,
        case_sensitive=case_sensitive,
    )
    request = ExtractRequest(
        column=column,
        exclude=exclude,
        kb=kb,
        propose=propose,
        options=options,
        term_column=term_column,
        score_column=score_column,
        min_records=min_records,
    )
    return term_jobs.extract(Session(store), source, request, to=to, progress=progress)


def lookup(
    source: TextSource,
    column: str | None = None,
    *,
    terms: TermList | None = None,
    kb: str | None = None,
    domain: str | None = None,
    propose: str | None = None,
    case_sensitive: bool = False,
    totals: bool = False,
    term_column: str = "Term",
    frequency_column: str = "Frequency",
    key: str | None = None,
    min_records: int | None = None,
    to: Destination | None = None,
    progress: Progress | None = None,
    store: StoreLocation = None,
) -> pd.DataFrame:
    """Count how often each text holds each of `terms`, or each value of a `domain` of `kb`.

    The result has a row for each text and term, under the text's index. With `totals`, it has one
    for each term. `propose` names a domain of `kb` in which the terms are queued for review.
    With a `key`, that is the only column of the source that the result has.
    """
    request = LookupRequest(
        column=column,
        terms=terms,
        kb=kb,
        domain=domain,
        propose=propose,
        case_sensitive=case_sensitive,
        totals=totals,
        term_column=term_column,
        frequency_column=frequency_column,
        key=key,
        min_records=min_records,
    )
    return term_jobs.lookup(Session(store), source, request, to=to, progress=progress)
