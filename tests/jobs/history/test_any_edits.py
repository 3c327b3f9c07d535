"""Whatever edits are made, each can be undone, and the history accounts for the whole draft."""

import itertools
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dqs
from dqs.jobs.review import proposing
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Proposal
from dqs.store.formats import folder_reader, folder_writer, snapshot
from tests.knowledge.examples import FULL, without_each_part
from tests.store.drafts.test_derived_columns import assert_equal_to_the_slow_twins

SPELLINGS = ["Reno", "RENO", "Renos", "Straße", "STRASSE", "Ely"]

domains = st.sampled_from(["city", "city", "city", "part", "town"])
texts = st.sampled_from(SPELLINGS)
names = st.sampled_from(["one", "ONE", "two"])
places = st.sampled_from(["place", "site"])
positions = st.integers(0, 5)
options = st.sampled_from(
    [
        {"case_sensitive": True},
        {"case_sensitive": False},
        {"unknown": "invalid"},
        {"unknown": None},
        {"leading": False, "suggest": 0.5},
        {"description": "é"},
    ]
)


def call(function, *arguments):
    """Draw a call of a function of the Python face, which takes the knowledge base first."""
    return st.tuples(st.just(function), *arguments)


def change_settings(kb, domain, chosen):
    dqs.domain.set(kb, domain, **chosen)


def import_values(kb, domain, rows):
    dqs.value.import_(kb, domain, rows, header=False)


def import_combination(kb, composite, city, part):
    dqs.composite.import_(kb, composite, pd.DataFrame({"city": [city], "part": [part]}))


def create_policy(kb, name, domain):
    dqs.policy.create(kb, name, map={"Where": domain})


def change_policy(kb, name, column):
    dqs.policy.set(kb, name, on=[column])


def decide(kb, decision, position):
    if candidates := dqs.review.list(kb):
        decision(kb, candidates[position % len(candidates)].id, cluster=position > 2)


def restore(kb, position):
    dqs.kb.restore(f"{kb}@{position % len(dqs.kb.versions(kb)) + 1}")


def undo_any(kb, position):
    entries = dqs.kb.log(kb, limit=position + 1)
    dqs.kb.undo(kb, entries[-1].id)


def revert_any(kb, position):
    if changes := dqs.kb.changes(kb):
        change = changes[position % len(changes)]
        dqs.kb.revert(kb, change.part, change.name, domain=change.domain)


decisions = st.sampled_from(
    [dqs.review.approve, dqs.review.reject, dqs.review.invalid, dqs.review.exclude]
)
edits = st.one_of(
    call(dqs.value.add, domains, texts),
    call(dqs.value.add, domains, texts, texts),
    call(dqs.value.correct, domains, texts, texts),
    call(dqs.value.merge, domains, texts, st.just("Ely")),
    call(dqs.value.lead, domains, texts),
    call(dqs.value.invalid, domains, texts),
    call(dqs.value.remove, domains, texts),
    call(import_values, domains, st.lists(texts, min_size=1, max_size=3)),
    call(change_settings, domains, options),
    call(dqs.domain.create, domains),
    call(dqs.domain.rename, domains, st.sampled_from(["town", "City", "city"])),
    call(dqs.domain.delete, domains),
    call(dqs.relation.add, domains, texts, texts),
    call(dqs.rewrite.add, domains, names, st.just("^x"), st.just("")),
    call(dqs.rewrite.remove, domains, names),
    call(dqs.rule.add, domains, names, st.just("length <= 40")),
    call(dqs.rule.add, places, names, st.just("if city equals Ely then part equals Reno")),
    call(dqs.rule.remove, domains | places, names),
    call(dqs.composite.create, places, domains, st.just("part")),
    call(import_combination, places, texts, texts),
    call(dqs.composite.rename, places, places),
    call(dqs.composite.delete, places),
    call(create_policy, names, domains | places),
    call(change_policy, names, texts),
    call(dqs.policy.rename, names, names),
    call(dqs.policy.delete, names),
    call(dqs.exclusion.add, texts),
    call(dqs.exclusion.remove, texts),
    call(decide, decisions, positions),
    call(dqs.review.undo),
    call(dqs.kb.publish),
    call(restore, positions),
    call(revert_any, positions),
)
kb_numbers = itertools.count()
EXAMPLES = max(settings.default.max_examples // 12, 3)


def new_kb():
    """Make a published knowledge base with a list, a domain of rules, and some candidates."""
    kb = f"kb{next(kb_numbers)}"
    dqs.kb.create(kb)
    dqs.domain.create(kb, "city")
    dqs.value.add(kb, "city", "Ely")
    dqs.kb.publish(kb)
    dqs.domain.create(kb, "part")
    dqs.rule.add(kb, "part", "two", "length >= 2")
    proposals = [
        Proposal("city", "Reno", 3),
        Proposal("city", "Renos", 1, Action.ERROR, "Reno"),
        Proposal("part", "Straße", 2),
    ]
    proposing.propose(Session(), kb, proposals, "test some")
    return kb


def state(kb):
    return dqs.kb.show(kb).content_hash, [candidate.id for candidate in dqs.review.list(kb)]


def newest_id(kb):
    return dqs.kb.log(kb, limit=1)[0].id


def try_edit(kb, edit):
    function, *arguments = edit
    with suppress(dqs.errors.ConflictError, dqs.errors.NotFoundError, dqs.errors.InputError):
        function(kb, *arguments)


@settings(max_examples=EXAMPLES)
@given(st.lists(edits, min_size=8, max_size=20))
def test_undoing_in_reverse_brings_back_each_hash_and_queue(any_store, drawn):
    kb = new_kb()
    states_before = {}
    for edit in drawn:
        before, newest = state(kb), newest_id(kb)
        try_edit(kb, edit)
        if newest_id(kb) == newest:
            assert state(kb) == before
        else:
            states_before[newest_id(kb)] = before
    last_state = state(kb)
    undo_ids = []
    for id in reversed(states_before):
        undo_ids.append(dqs.kb.undo(kb, id).id)
        assert state(kb) == states_before[id]
    assert_equal_to_the_slow_twins(kb)
    for id in reversed(undo_ids):
        dqs.kb.undo(kb, id)
    assert state(kb) == last_state


@settings(max_examples=EXAMPLES)
@given(st.lists(st.tuples(edits, edits, positions), min_size=4, max_size=10))
def test_undoing_in_any_order_keeps_the_draft_sound(tmp_path, drawn):
    kb = new_kb()
    for first, second, position in drawn:
        for edit in first, second, (undo_any, position):
            try_edit(kb, edit)
    assert_equal_to_the_slow_twins(kb)
    content_hash = dqs.kb.show(kb).content_hash
    dqs.kb.export(f"{kb}@draft", tmp_path / kb)
    assert snapshot.content_hash(folder_reader.read(tmp_path / kb)) == content_hash
    # The unpublished changes are all that there is: without them the draft is the newest version.
    for _ in range(3):
        for change in dqs.kb.changes(kb):
            with suppress(dqs.DqsError):  # it may have gone with another, or have to wait for one
                dqs.kb.revert(kb, change.part, change.name, domain=change.domain)
    assert dqs.kb.changes(kb) == dqs.kb.diff(kb) == []


# Without these two, the example would not hold together.
PARTS = sorted(without_each_part().keys() - {"composites.members", "domains.settings"})


@pytest.mark.parametrize("part", PARTS)
def test_each_part_of_a_knowledge_base_has_a_history(tmp_path, part):
    without = without_each_part()[part]
    folder_writer.write(FULL, "kb", tmp_path / "full")
    dqs.kb.import_(tmp_path / "full")
    with Session().editing("kb") as draft:
        draft.replace(without)
    emptying, _ = dqs.kb.log("kb")
    assert emptying.change_count == len(dqs.kb.log_entry("kb", emptying.id).changes) > 0
    undo = dqs.kb.undo("kb")
    assert dqs.kb.show("kb").content_hash == snapshot.content_hash(FULL)
    dqs.kb.undo("kb", undo.id)
    assert dqs.kb.show("kb").content_hash == snapshot.content_hash(without)
