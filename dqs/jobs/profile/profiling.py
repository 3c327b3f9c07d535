"""Profiling a table, and finding the domains of a knowledge base that fit its columns."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace

import pandas as pd

from dqs.cleansing.judges import Judges
from dqs.columnar.column_names import find_column
from dqs.errors import DqsError
from dqs.jobs.column_domains.finder import DomainFinder
from dqs.jobs.column_domains.fit import ColumnSample, Fit
from dqs.jobs.profile.result import MapWording, Profile, map_as_keywords
from dqs.jobs.progress import Progress
from dqs.jobs.runs.recording import described, recording
from dqs.jobs.session import Session
from dqs.knowledge.records import KnowledgeBase
from dqs.messages import PythonWording, Wording, worded
from dqs.profiling.column_profiler import ProfiledColumn
from dqs.profiling.concerns import concerns_about
from dqs.profiling.records import ColumnProfile, FittingDomain
from dqs.profiling.table_profiler import profile_columns
from dqs.store.bundled import REFERENCE
from dqs.tables.frames import as_pandas
from dqs.tables.places import Destination, Source
from dqs.tables.reading import open_table
from dqs.tables.table import Table, table_of_frame
from dqs.tables.writing import refuse_overlap, staged_text

# A column with more Invalid cells than this holds several kinds, such as two countries' codes.
_MOST_REJECTED = 0.25


def profile(
    session: Session,
    source: str | os.PathLike[str] | Source | pd.DataFrame,
    kb: str = REFERENCE,
    *,
    report: Destination | None = None,
    wording: Wording | None = None,
    map_wording: MapWording = map_as_keywords,
    progress: Progress | None = None,
) -> Profile:
    """Read a source once, and describe each of its columns. The run's record holds no cell.

    The notes, and the map in the report, are written in the wording of the caller's face.
    """
    source = _checked(source)
    with (
        recording(session, "profile", source, report=report and described(report)) as run,
        ExitStack() as staging,
    ):
        run.kb = session.load(kb)
        write_report = None
        if report:  # staged first, so that a wrong place is refused before a long read
            refuse_overlap(source if isinstance(source, Source) else None, [report])
            write_report = staging.enter_context(staged_text(report))
        if isinstance(source, Source):
            with open_table(source) as table:
                result = _profile_table(table, run.kb, wording, progress)
        else:
            result = _profile_table(table_of_frame(source), run.kb, wording, progress)
        if write_report:
            write_report(result.to_html(map_wording))
        run.counts = {"rows": result.records, "columns": len(result.columns)}
    return result


def _checked(source: object) -> Source | pd.DataFrame:
    if isinstance(source, str | os.PathLike):
        return Source(os.fspath(source))
    return source if isinstance(source, Source) else as_pandas(source)


def _profile_table(
    table: Table, kb: KnowledgeBase, wording: Wording | None, progress: Progress | None
) -> Profile:
    records_read = 0

    def counted_batches() -> Iterator[pd.DataFrame]:
        nonlocal records_read
        for batch in table.batches:
            yield batch
            records_read += len(batch)
            if progress:
                progress(records_read, table.share_read())

    profiled = list(profile_columns(table.names, counted_batches()))
    finder = DomainFinder(Judges(kb, date_system=table.date_system))
    fits = finder.fits([ColumnSample(column.profile.name, column.examples) for column in profiled])
    columns = tuple(map(_with_domains, profiled, fits))
    return Profile(
        source=table.name,
        kb=kb.label,
        records=records_read,
        attention=concerns_about(columns),
        map=_suggested_map(finder, fits, table),
        columns=columns,
        notes=tuple(worded(note, wording or PythonWording()) for note in table.notes.lines()),
    )


def _with_domains(column: ProfiledColumn, fits: Sequence[Fit]) -> ColumnProfile:
    is_estimate = not column.examples_are_all_values
    domains = tuple(FittingDomain(fit.domain, fit.share, is_estimate) for fit in fits)
    return replace(column.profile, domains=domains)


def _suggested_map(finder: DomainFinder, fits: Sequence[list[Fit]], table: Table) -> dict[str, str]:
    """Give each column its best domain, if that accepts enough cells and the heading is usable."""
    headings = table.names
    usable_fits = []
    for position, column_fits in enumerate(fits):
        accepting = [fit for fit in column_fits if fit.rejected_share <= _MOST_REJECTED]
        is_usable = accepting and _is_found_by_heading(position, headings)
        usable_fits.append(accepting if is_usable else [])
    domain_at = finder.choose(usable_fits)
    return {headings[position]: domain_at[position] for position in sorted(domain_at)}


def _is_found_by_heading(position: int, headings: Sequence[str]) -> bool:
    """Whether the heading leads to this column, even when it is typed with even spacing."""
    typed = " ".join(headings[position].split())
    try:
        return bool(typed) and find_column(typed, headings, "the table") == position
    except DqsError:
        return False
