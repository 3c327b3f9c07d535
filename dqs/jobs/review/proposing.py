"""What the jobs that feed the review queue share."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from dqs.errors import DqsError, counted
from dqs.jobs import kb_names
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Candidate, Proposal
from dqs.knowledge.checks import entered
from dqs.knowledge.groups import Groups
from dqs.store.drafts import Draft
from dqs.text.keys import key

T = TypeVar("T", Proposal, Candidate)


def check(session: Session, kb: str, domains: Iterable[str]) -> None:
    """Fail before the work if its results could not be queued."""
    with session.editing(kb_names.parse(kb)[0]) as draft:
        for domain in domains:
            draft.domain(domain)


def propose(session: Session, kb: str, proposals: Iterable[Proposal], origin: str) -> str:
    """Queue what the draft neither has nor excludes, and return a line for the summary."""
    with session.editing(kb_names.parse(kb)[0]) as draft:
        return queued_note(draft.name, offer(draft, proposals, origin))


def queued_note(kb: str, count: int) -> str:
    return f"Queued {counted(count, 'candidate')}." + f" See `dqs review list {kb}`." * bool(count)


def offer(draft: Draft, proposals: Iterable[Proposal], origin: str) -> int:
    by_domain: dict[str, dict[str, Proposal]] = defaultdict(dict)
    rows = {key(row.name): row for row in draft.domains()}
    # Spellings of one value are one candidate, under the commonest.
    for each in undecided(draft, sorted(proposals, key=lambda each: (-each.frequency, each.value))):
        try:
            row, value = rows[key(each.domain)], entered(each.value)
        except DqsError:
            continue  # a cell that no domain could store
        same = key(value, row.settings.case_sensitive)
        own = Proposal(row.name, value, *each[2:])
        if (first := by_domain[row.name].setdefault(same, own)) is not own:
            by_domain[row.name][same] = first._replace(frequency=first.frequency + own.frequency)
    return sum(
        draft.queue.offer(found.values(), origin, rows[key(name)].settings.case_sensitive)
        for name, found in by_domain.items()
    )


def undecided(draft: Draft, found: Sequence[T]) -> list[T]:
    """Those on which the draft has no word: no value, rejection or exclusion."""
    wanted = {name: key(name) for name in {each.domain for each in found}}
    domains = {key(r.name): r.load() for r in draft.domains() if key(r.name) in wanted.values()}
    groups = {name: Groups(d.values, d.settings.case_sensitive) for name, d in domains.items()}
    rejected = {
        (name, key(text), key(of)) for name, d in domains.items() for text, of in d.rejections
    }
    kept = [
        each
        for each in found
        if (name := wanted[each.domain]) in groups
        and groups[name].get(each.value) is None
        and not (each.target and (name, key(each.value), key(each.target)) in rejected)
    ]
    if not (kept and (exclusions := draft.exclusions())):
        return kept
    from dqs.freetext.exclusions import excluded

    banned = excluded([each.value for each in kept], exclusions)
    return [each for each, out in zip(kept, banned, strict=True) if not out]
