"""A draft is searched in SQL and a version in Python, and the two give the same answer."""

import itertools

import pytest
import sqlalchemy as sa
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy.dialects import mssql

import dqs
from dqs.jobs.knowledge import browsing
from dqs.jobs.knowledge.library import Library
from dqs.jobs.session import Session
from dqs.knowledge.records import Domain, Kind, KnowledgeBase, Settings, Value
from dqs.store import schema
from dqs.store.searching import contains
from dqs.text.keys import key

# Letters that databases fold or order in their own ways, and the signs that LIKE would read.
PIECES = [*"aAbeEéÉßøİıя東😀%_\\[.'- ", "ss", "e\u0301", "\u200b"]
LONG_START = "x" * schema.SORT_KEY_BYTES

fragments = st.lists(st.sampled_from(PIECES), max_size=2).map("".join)
short_texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
texts = st.one_of(short_texts, short_texts.map(LONG_START.__add__)).map(str.strip).filter(bool)
kb_numbers = itertools.count()


def published(values, case_sensitive=False):
    """Publish a knowledge base with these values in its domain `place`, and return its name."""
    name = f"kb{next(kb_numbers)}"
    domain = Domain("place", Settings(case_sensitive=case_sensitive), tuple(values))
    with Session().editing(name, create=True) as draft:
        draft.replace(KnowledgeBase(domains=(domain,)))
    dqs.kb.publish(name)
    return name


def page(kb, search, offset=0, size=50):
    return browsing.values(Library(Session()), kb, "place", search, offset, size)


@st.composite
def domains(draw):
    """Draw a rule for case, and values that are all different under it."""
    case_sensitive = draw(st.booleans())
    spellings = st.lists(texts, min_size=8, unique_by=lambda text: key(text, case_sensitive))
    first, *others = draw(spellings)
    leading = first
    values = [Value(first, Kind.LEADING)]
    for text in others:
        kind = draw(st.sampled_from(Kind))
        if kind is Kind.LEADING:
            leading = text
        values.append(Value(text, kind, leading if kind in (Kind.SYNONYM, Kind.ERROR) else None))
    return values, case_sensitive


@settings(max_examples=max(settings.default.max_examples // 8, 3))
@given(domains(), st.lists(fragments, min_size=4, max_size=4), st.integers(0, 4))
def test_a_draft_and_a_version_give_the_same_page(any_store, domain, searches, offset):
    kb = published(*domain)
    assert page(kb, "") == page(f"{kb}@1", "")
    for search in searches:
        assert page(kb, search, offset, size=3) == page(f"{kb}@1", search, offset, size=3)


def test_a_search_ignores_case_and_accents_but_not_signs(any_store):
    places = ["Hauptstraße", "Montréal", "Łódź", "100% Town", "St. Louis"]
    kb = published(Value(place, Kind.LEADING) for place in places)
    expected = {
        "HAUPTSTRASSE": ["Hauptstraße"],
        "Montreal": ["Montréal"],
        "lodz": ["Łódź"],
        "%": ["100% Town"],
        "st.": ["St. Louis"],
        "_": [],
        "": ["100% Town", "Hauptstraße", "Montréal", "St. Louis", "Łódź"],
    }
    for state in kb, f"{kb}@1":
        pages = {search: page(state, search).groups for search in expected}
        assert {search: [group.value for group in pages[search]] for search in pages} == expected


@pytest.mark.parametrize("state", ["", "@1"])
def test_a_page_beyond_the_last_still_has_the_total(state):
    kb = published([Value("Reno", Kind.LEADING), Value("Rena", Kind.ERROR, "Reno")])
    beyond = page(kb + state, "ren", offset=5)
    assert (beyond.total, beyond.groups) == (1, [])


def test_a_search_compiles_for_sql_server():
    query = sa.select(schema.values.c.text).where(contains(schema.values.c.search_key, b"a"))
    assert "charindex(" in str(query.compile(dialect=mssql.dialect()))


@pytest.mark.parametrize("kind", [None, Kind.SYNONYM])
def test_a_search_that_stops_counting_gives_the_same_pages(any_store, monkeypatch, kind):
    monkeypatch.setattr("dqs.store.drafts.values._MANY_VALUES", 10)
    monkeypatch.setattr("dqs.store.drafts.values._COUNTED_AHEAD", 5)
    dqs.kb.create("parts")
    dqs.domain.create("parts", "part")
    dqs.value.import_("parts", "part", [(f"Gadget {n}", f"Widget {n}") for n in range(40)])
    for search, offset, stops in (
        ("wid", 0, True),
        ("wid", 9, True),
        ("wid", 36, False),
        ("7", 0, False),
    ):
        arguments = Library(Session()), "parts", "part", search, offset, 3, kind
        exact, quick = browsing.values(*arguments), browsing.values(*arguments, count_all=False)
        assert (quick.groups, quick.has_more) == (exact.groups, stops)
        assert quick.total < exact.total if stops else quick.total == exact.total
