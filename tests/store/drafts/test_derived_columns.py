"""What the store keeps to answer quickly always equals what the whole draft would give.

The slow twins here load everything and work the answer out in Python.
"""

import itertools
import json
from collections import Counter
from contextlib import suppress

import pytest
import sqlalchemy as sa
from hypothesis import given, settings
from hypothesis import strategies as st

import dqs
from dqs.english.exclusions import excluded
from dqs.jobs.review import proposing
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Candidate, Proposal
from dqs.store import schema, versions
from dqs.store.drafts.queue.filters import Filter
from dqs.store.drafts.queue.places import IS_PARKED
from dqs.store.formats import snapshot
from dqs.text.keys import key

DOMAINS = ["city", "part"]
SPELLINGS = ["Reno", "RENO", "Reno Park", "Renos", "reno-park", "Straße", "STRASSE", "mice", "C++"]
EXCLUSIONS = ["reno", "Reno Park", "mouse", "strasse", "C++", "park"]

domains = st.sampled_from(DOMAINS)
spellings = st.sampled_from(SPELLINGS)
frequencies = st.integers(1, 3)
positions = st.integers(0, 9)
proposals = st.builds(
    lambda domain, value, frequency, target: Proposal(
        domain, value, frequency, Action.ERROR if target else Action.NEW, target
    ),
    domains,
    spellings,
    frequencies,
    st.none() | spellings,
)
offers = st.lists(proposals, min_size=3, max_size=12)
decisions = st.sampled_from(["approve", "reject", "invalid", "exclude"])
steps = st.one_of(
    st.tuples(st.just("offer"), offers, st.sampled_from(["test first", "test second"])),
    st.tuples(st.just("decide"), decisions, positions, st.booleans()),
    st.tuples(st.just("approve_as_error"), positions, spellings),
    st.tuples(st.just("undo"), positions),
    st.tuples(st.sampled_from(["add_value", "remove_value"]), domains, spellings),
    st.tuples(st.sampled_from(["exclude", "stop_excluding"]), st.sampled_from(EXCLUSIONS)),
    st.tuples(st.sampled_from(["toggle_case", "rename_and_back", "delete_domain"]), domains),
    st.tuples(st.sampled_from(["publish", "restore"])),
)
kb_numbers = itertools.count()


class Steward:
    """Takes the steps that the test draws. A position picks from a list, whatever its length."""

    def __init__(self):
        self.kb = f"kb{next(kb_numbers)}"
        dqs.kb.create(self.kb)
        dqs.domain.create(self.kb, "city")
        self.publish()
        dqs.domain.create(self.kb, "part", case_sensitive=True)

    def offer(self, proposals, origin):
        proposing.propose(Session(), self.kb, proposals, origin)

    def decide(self, decision, position, cluster):
        getattr(dqs.review, decision)(self.kb, self._open_id(position), cluster=cluster)

    def approve_as_error(self, position, target):
        dqs.review.approve(self.kb, self._open_id(position), as_="error", of=target)

    def undo(self, position):
        standing = [line.id for line in dqs.review.log(self.kb) if not line.undone_at]
        dqs.review.undo(self.kb, *standing[position : position + 1])

    def add_value(self, domain, spelling):
        dqs.value.add(self.kb, domain, spelling)

    def remove_value(self, domain, spelling):
        dqs.value.remove(self.kb, domain, spelling)

    def exclude(self, term):
        dqs.exclusion.add(self.kb, term)

    def stop_excluding(self, term):
        dqs.exclusion.remove(self.kb, term)

    def toggle_case(self, domain):
        case_sensitive = dqs.domain.show(self.kb, domain)["case_sensitive"]
        dqs.domain.set(self.kb, domain, case_sensitive=not case_sensitive)

    def rename_and_back(self, domain):
        dqs.domain.rename(self.kb, domain, "other")
        dqs.domain.rename(self.kb, "other", domain)

    def delete_domain(self, domain):
        dqs.domain.delete(self.kb, domain)
        dqs.domain.create(self.kb, domain)

    def publish(self):
        dqs.kb.publish(self.kb)

    def restore(self):
        dqs.kb.restore(f"{self.kb}@{len(dqs.kb.versions(self.kb))}")

    def _open_id(self, position):
        candidates = dqs.review.list(self.kb)
        return candidates[position % len(candidates)].id if candidates else 0


def undecided_candidates(draft):
    table = schema.candidates
    query = sa.select(*table.c[Candidate._fields])
    query = query.where(table.c.kb_id == draft.id, table.c.decided == sa.false(), ~IS_PARKED)
    return [
        Candidate(*row)._replace(action=Action(row.action), origins=tuple(json.loads(row.origins)))
        for row in draft.connection.execute(query)
    ]


def is_open(candidate, kb):
    """Whether the candidate's domain exists, and does not store, reject or exclude it."""
    if candidate.domain not in [domain.name for domain in kb.domains]:
        return False
    domain = kb.domain(candidate.domain)
    case_sensitive = domain.settings.case_sensitive
    stored = {key(value.text, case_sensitive) for value in domain.values}
    rejected = {(key(text), key(target)) for text, target in domain.rejections}
    return not (
        key(candidate.value, case_sensitive) in stored
        or (key(candidate.value), key(candidate.target or "")) in rejected
        or excluded([candidate.value], kb.exclusions)[0]
    )


def slow_queue(draft, kb):
    candidates = [candidate for candidate in undecided_candidates(draft) if is_open(candidate, kb)]
    heads = {(head.domain, head.value): head for head in candidates if head.action is Action.NEW}

    def place(candidate):
        head = heads.get((candidate.domain, candidate.target), candidate)
        return -head.frequency, head.id, head is not candidate, -candidate.frequency, candidate.id

    return sorted(candidates, key=place)


def assert_equal_to_the_slow_twins(name):
    with Session().reading(name) as draft:
        kb = draft.load()
        queue = slow_queue(draft, kb)
        assert draft.queue.page() == queue
        assert draft.queue.page(offset=1, limit=2) == queue[1:3]
        assert draft.queue.count() == len(queue)
        for row, domain in zip(draft.domains(), kb.domains, strict=True):
            its_queue = [candidate for candidate in queue if candidate.domain == row.name]
            assert draft.queue.page(Filter(row.name)) == its_queue
            assert draft.queue.count(row.name) == len(its_queue)
            assert row.summary.value_counts() == Counter(value.kind for value in domain.values)
        has_changed = snapshot.content_hash(kb) != versions.history(draft)[-1].content_hash
        assert versions.has_unpublished_changes(draft) == has_changed


@settings(max_examples=max(settings.default.max_examples // 16, 3))
@given(offers, st.lists(steps, min_size=6, max_size=14), st.booleans())
def test_the_queue_and_the_counts_follow_every_edit(any_store, first_offer, later_steps, in_bulk):
    steward = Steward()
    with pytest.MonkeyPatch.context() as patch:
        if in_bulk:  # take the paths that are meant for thousands of values
            for module in "values", "rejections", "queue.places":
                patch.setattr(f"dqs.store.drafts.{module}.MOST_LOOKUPS", 1)
        for step, *arguments in [("offer", first_offer, "test first"), *later_steps]:
            with suppress(dqs.errors.ConflictError, dqs.errors.NotFoundError):
                getattr(steward, step)(*arguments)
            assert_equal_to_the_slow_twins(steward.kb)
    with Session().editing(steward.kb) as draft:
        draft.rebuild_derived_columns()
        versions.rebuild_fingerprint(draft)
    assert_equal_to_the_slow_twins(steward.kb)
