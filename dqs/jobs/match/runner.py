"""Running a match on tables that have been read. Every face comes through here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from dqs.jobs.match.clusters.making import Clusters, make_clusters
from dqs.jobs.match.comparison import Comparison, prepare_comparison
from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.policies import with_held_weights
from dqs.jobs.match.records import Records
from dqs.jobs.pairs import obeying
from dqs.jobs.progress import Progress
from dqs.jobs.runs.recording import RunInProgress, described, recording
from dqs.jobs.session import Session
from dqs.knowledge.records import KnowledgeBase
from dqs.matching import Links, MatchStatus, find_duplicates, link_records


@dataclass(frozen=True)
class Matches:
    """What a match has found. Linking two tables gives no `clusters`."""

    comparison: Comparison
    links: Links
    clusters: Clusters | None
    notes: list[str]


@contextmanager
def recording_match(session: Session, job: MatchJob) -> Iterator[RunInProgress]:
    """Record a run with the job's options, and load its knowledge before any source is read.

    Places are named without password or query.
    """
    places = job.destinations
    with recording(
        session,
        "match",
        job.source,
        **{"with": job.with_ and described(job.with_)},
        policy=job.policy,
        key=job.key,
        with_key=job.with_key,
        on=", ".join(job.on) or None,
        must=", ".join(job.must) or None,
        map=job.map,
        with_column=job.with_column,
        one_to_one=job.one_to_one,
        survive="; ".join(job.survive) or None,
        min_records=job.min_records,
        names=job.names,
        previous=job.previous_source and described(job.previous_source),
        destination=places.result and described(places.result),
        golden=places.golden and described(places.golden),
        pairs=places.pairs and described(places.pairs),
    ) as run:
        if job.kb:
            run.kb = session.load(job.kb)
        yield run


def prepare(
    job: MatchJob, records: Records, other: Records | None, kb: KnowledgeBase | None
) -> Comparison:
    """Settle what is compared, with the knowledge that the job names. Nothing is matched yet."""
    comparison = prepare_comparison(job, records, other, kb)
    if kb and job.policy:
        return with_held_weights(comparison, kb.policy(job.policy))
    return comparison


def find_matches(
    session: Session,
    job: MatchJob,
    comparison: Comparison,
    previous: Records | None,
    progress: Progress | None,
) -> Matches:
    """Find the duplicates of one table, or each record's partner in the other."""
    records, other = comparison.records, comparison.other
    if previous is not None:
        job.check_key_for_previous()
    decisions = obeying.for_run(session, records, other, one_to_one=job.one_to_one)

    def tell_share(share: float) -> None:
        if progress:
            progress(len(records), share)

    if other is None:
        duplicates = find_duplicates(
            comparison.texts,
            comparison.setup,
            decisions=decisions.pairs,
            keys=_tie_breakers(records),
            progress=tell_share,
        )
        clusters = make_clusters(comparison, duplicates.cluster, previous)
        return Matches(comparison, duplicates, clusters, notes=decisions.notes)
    links = link_records(
        comparison.texts,
        comparison.other_texts,
        comparison.setup,
        one_to_one=job.one_to_one,
        decisions=decisions.pairs,
        keys=_tie_breakers(records),
        other_keys=_tie_breakers(other),
        progress=tell_share,
    )
    if job.one_to_one:
        links = naming_each_partner_once(links)
    return Matches(comparison, links, None, notes=decisions.notes)


def naming_each_partner_once(links: Links) -> Links:
    """Leave a partner only to the record that is Matched with it, or else to the likeliest.

    The others stay Possible, and the pairs still say with whom.
    """
    pairs = links.pairs
    best_pairs = np.flatnonzero(pairs.second == links.partner[pairs.first])
    is_possible = pairs.status[best_pairs] != MatchStatus.MATCHED
    best_pairs = best_pairs[np.argsort(is_possible, kind="stable")]
    is_named_before = pd.Index(pairs.second[best_pairs]).duplicated()
    partner = links.partner.copy()
    partner[pairs.first[best_pairs[is_named_before]]] = -1
    return replace(links, partner=partner)


def _tie_breakers(records: Records) -> pa.Array:
    """Return what tells apart records with the same compared cells, in any order of the rows."""
    if records.key_position is None:
        return pa.array(records.fingerprints)
    return records.keys.combine_chunks()
