"""Candidates in domains whose settings change what cleansing writes."""

import pytest

from dqs.jobs.knowledge.library import LoadedVersion
from dqs.jobs.reconcile import entities
from dqs.jobs.reconcile.candidates import Query, reconcile
from dqs.knowledge.records import Domain, Kind, KnowledgeBase, Rewrite, Rule, Settings, Value

VALUES = (
    Value("PHILADELPHIA", Kind.LEADING),
    Value("PHILLY", Kind.SYNONYM, "PHILADELPHIA"),
    Value("FILADELFIA", Kind.ERROR, "PHILADELPHIA"),
    Value("PHILADELPHIA AREA", Kind.INVALID),
    Value("UNKNOWN", Kind.PLACEHOLDER),
    Value("12", Kind.LEADING),
)


def version_of(*other_domains, **parts):
    return LoadedVersion(
        KnowledgeBase(domains=(Domain("city", values=VALUES, **parts), *other_domains))
    )


def candidates(version, cell):
    [found] = reconcile(version, [Query(cell)])
    return [(each.entity.id, each.name, each.is_match) for each in found]


@pytest.mark.parametrize(
    ("parts", "cell", "expected"),
    [
        ({}, "Filadelfia", ("city:PHILADELPHIA", "PHILADELPHIA", True)),
        ({}, 12.0, ("city:12", "12", True)),
        ({"settings": Settings(leading=False)}, "philly", ("city:PHILLY", "PHILLY", True)),
        (
            {"settings": Settings(keep_case=True)},
            "Philadelphia",
            ("city:PHILADELPHIA", "Philadelphia", True),
        ),
        (
            {"rewrites": (Rewrite("prefix", "^City of ", ""),)},
            "City of Philly",
            ("city:PHILADELPHIA", "PHILADELPHIA", True),
        ),
        (
            {"settings": Settings(auto_correct=1)},
            "PHILADELPIA",
            ("city:PHILADELPHIA", "PHILADELPHIA", False),
        ),
    ],
)
def test_the_candidate_is_what_cleansing_would_write(parts, cell, expected):
    assert candidates(version_of(**parts), cell) == [expected]


@pytest.mark.parametrize("cell", ["Philadelphia area", "unknown", "", None, float("nan")])
def test_what_is_no_value_has_no_candidates(cell):
    assert candidates(version_of(), cell) == []


def test_a_rejected_guess_is_not_offered():
    version = version_of(rejections=(("PHILADELPIA", "PHILADELPHIA"),))
    assert candidates(version, "PHILADELPIA") == []


def test_an_invalid_cell_does_not_lend_its_confidence_to_a_guess():
    version = version_of(settings=Settings(auto_correct=1), rules=(Rule("short", "length < 5"),))
    [[candidate]] = reconcile(version, [Query("PHILADELPIA")])
    assert not candidate.is_match
    assert 0 < candidate.confidence < 1


def test_a_domain_whose_type_reads_the_cell_claims_it_too():
    version = version_of(Domain("amount", Settings(type="integer")))
    assert candidates(version, "12") == [("city:12", "12", False)]
    assert candidates(version, "Philly") == [("city:PHILADELPHIA", "PHILADELPHIA", True)]


def test_the_id_of_a_value_that_became_a_synonym_still_leads_to_it():
    assert entities.find(version_of(), "city:Philly").id == "city:PHILADELPHIA"
