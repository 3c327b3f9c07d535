"""Putting proposals in the review queue, for every job that makes them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from dqs.errors import DqsError, counted
from dqs.jobs import kb_names
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Proposal
from dqs.knowledge.checks import entered
from dqs.messages import Command, Message, Remedy
from dqs.store.drafts import Draft
from dqs.store.drafts.queue import offers
from dqs.text.keys import key


def check(session: Session, kb: str, domains: Iterable[str]) -> None:
    """Fail now, before a long job, if its proposals for these domains could not be queued."""
    with session.editing(kb_names.parse(kb).name) as draft:
        for domain in domains:
            draft.domain(domain)


def propose(session: Session, kb: str, proposals: Iterable[Proposal], origin: str) -> str:
    """Queue the proposals that the draft says nothing about. Return a line for the job's summary.

    The origin is the job and its source, as in `cleanse orders.csv`.
    """
    with session.editing(kb_names.parse(kb).name) as draft:
        return queued_note(draft.name, offer(draft, proposals, origin))


def queued_note(kb: str, count: int) -> str:
    """Say how many candidates were queued, and where to see them."""
    note = f"Queued {counted(count, 'candidate')}."
    if not count:
        return note
    return Message(note, Remedy(" See ", Command("review list", (kb,)), "."))


def offer(draft: Draft, proposals: Iterable[Proposal], origin: str) -> int:
    """Queue proposals in a draft that is open already, and return how many candidates that gave."""
    by_domain: dict[str, list[Proposal]] = defaultdict(list)
    for proposal in sorted(proposals, key=lambda proposal: (-proposal.frequency, proposal.value)):
        by_domain[key(proposal.domain)].append(proposal)
    count = 0
    for domain, commonest_first in by_domain.items():
        if row := draft.find_domain(domain):
            unanswered = row.queue.drop_answered(_storable(commonest_first))
            merged = _merge_spellings(unanswered, row.settings.case_sensitive)
            count += offers.offer(row.queue, merged, origin)
    return count


def _storable(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Trim each proposed value, and drop those that no domain could store."""
    storable = []
    for proposal in proposals:
        try:
            value = entered(proposal.value)
        except DqsError:
            continue
        storable.append(proposal if value == proposal.value else proposal._replace(value=value))
    return storable


def _merge_spellings(proposals: Sequence[Proposal], case_sensitive: bool) -> list[Proposal]:
    """Make one proposal of all spellings of a value. It is the first, with their total count."""
    merged: dict[str, Proposal] = {}
    for proposal in proposals:
        value_key = key(proposal.value, case_sensitive)
        if first := merged.get(value_key):
            merged[value_key] = first._replace(frequency=first.frequency + proposal.frequency)
        else:
            merged[value_key] = proposal
    return list(merged.values())
