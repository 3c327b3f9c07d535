"""Fitting a policy's weights on a table, and keeping them in the draft."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from dqs.errors import ConflictError, InputError
from dqs.jobs.match.comparison import prepare_comparison
from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.frame_records import read_frames
from dqs.jobs.match.policies import options_of
from dqs.jobs.match.records import Records
from dqs.jobs.match.runner import Matches, find_matches
from dqs.jobs.match.tables import read_sources
from dqs.jobs.progress import Progress
from dqs.jobs.session import Session
from dqs.knowledge.records import KnowledgeBase, Policy, Weights
from dqs.matching import MatchColumn, MatchModel
from dqs.tables.places import Source


def fit_on_tables(
    session: Session,
    kb: str,
    name: str,
    source: Source,
    other_source: Source | None,
    progress: Progress | None = None,
) -> Policy:
    """Fit a policy on a file or a database table, or on two that are linked."""
    knowledge, policy = _load(session, kb, name)
    job = MatchJob(source=source, with_=other_source, kb=kb, **options_of(policy))
    records, other, _ = read_sources(job, progress)
    return _store(session, kb, policy, _match(session, job, knowledge, records, other, progress))


def fit_on_frames(
    session: Session, kb: str, name: str, frame: pd.DataFrame, other_frame: pd.DataFrame | None
) -> Policy:
    """Fit a policy on a DataFrame, or on two that are linked."""
    knowledge, policy = _load(session, kb, name)
    job = MatchJob(kb=kb, **options_of(policy))
    records, other, _ = read_frames(job, frame, other_frame)
    return _store(session, kb, policy, _match(session, job, knowledge, records, other, None))


def _load(session: Session, kb: str, name: str) -> tuple[KnowledgeBase, Policy]:
    """Open the draft as for an edit, so that one that cannot be edited fails before the match."""
    with session.editing(kb) as draft:
        knowledge = draft.load()
    return knowledge, knowledge.policy(name)


def _match(
    session: Session,
    job: MatchJob,
    knowledge: KnowledgeBase,
    records: Records,
    other: Records | None,
    progress: Progress | None,
) -> Matches:
    for table in records, other:
        if table is not None and not len(table):
            raise InputError(f"{table.name} has no records to learn weights from.")
    comparison = prepare_comparison(job, records, other, knowledge)
    return find_matches(session, job, comparison, None, progress)


def with_weights(
    policy: Policy,
    columns: Sequence[MatchColumn],
    model: MatchModel,
    record_count: int,
    *,
    is_linked: bool,
) -> Policy:
    """Give a policy weights, with the columns and roles that they are for.

    Roles and counterparts are guessed from the cells, so they could change as the table grows.
    """
    return replace(
        policy,
        on=tuple(f"{column.name}:{column.role}" for column in columns),
        with_column=tuple(
            (column.name, column.other_name) for column in columns if column.other_name
        ),
        weights=Weights.of(
            records=record_count,
            is_linked=is_linked,
            shares=model.column_weights(),
            model=model.to_data(),
        ),
    )


def _store(session: Session, kb: str, policy: Policy, matches: Matches) -> Policy:
    comparison = matches.comparison
    fitted = with_weights(
        policy,
        comparison.setup.columns,
        matches.links.model,
        len(comparison.records),
        is_linked=comparison.other is not None,
    )
    with session.editing(kb) as draft:
        if draft.policies.load(policy.name) != policy:
            raise ConflictError(
                f"The policy {policy.name} was changed while it was being fitted.",
                remedy="Fit it again.",
            )
        draft.policies.update(policy.name, fitted)
    return fitted
