"""Upgrading a store that release 0.1.0 filled, on each kind of database."""

import pandas as pd
import pytest

import dqs
from dqs.jobs.knowledge import browsing
from dqs.jobs.knowledge.library import Library
from dqs.jobs.review import listing
from dqs.jobs.session import Session
from dqs.store import schema, versions
from dqs.store.connection import Store
from tests.store import old_stores

RELEASED_HASH = "b166087107a2d8f2cee6f53683350642c27281c8e2af7b60432b002e040fc6ca"


@pytest.fixture
def old_store(any_store):
    """The released store's rows, in the tables of the first migration."""
    old_stores.fill(any_store, "0001")
    return any_store


def assert_whole_and_paged():
    """The draft is version 2 with one more value. Of three candidates, two were decided."""
    session = Session()
    library = Library(session)
    assert dqs.kb.show("shop@2").content_hash == RELEASED_HASH
    page = listing.page_of_candidates(session, "shop", offset=0, limit=10)
    assert (page.total, [candidate.value for candidate in page.candidates]) == (1, ["Reno"])
    assert [decision.value for decision in dqs.review.log("shop")] == ["Memphis", "Nashvile"]
    assert browsing.overview(library, "shop")["unpublished_changes"]
    dqs.value.remove("shop", "city", "Draft only")
    assert dqs.kb.show("shop").content_hash == RELEASED_HASH
    assert not browsing.overview(library, "shop")["unpublished_changes"]
    assert dqs.domain.show("shop", "city") == dqs.domain.show("shop@2", "city")
    for search in "", "QUEBEC":
        in_draft = browsing.values(library, "shop", "city", search, 0, 10)
        assert in_draft.groups
        assert in_draft == browsing.values(library, "shop@2", "city", search, 0, 10)
    dqs.review.undo("shop", by="steward")
    dqs.rewrite.add("shop", "city", "ward", " 中$", "")
    assert [rewrite.pattern for rewrite in dqs.rewrite.list("shop", "city")] == [" 中$"]
    assert [candidate.value for candidate in dqs.review.list("shop")] == ["Memphis", "Reno"]


def test_an_upgrade_keeps_the_content_and_fills_in_the_derived_columns(old_store):
    assert Store.at(None).upgrade()
    assert_whole_and_paged()


def test_an_upgrade_that_failed_at_its_end_can_be_run_again(old_store, monkeypatch):
    def fail(draft):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(versions, "rebuild_fingerprint", fail)
        Store.at(None).upgrade()
    assert Store.at(None).upgrade()
    assert_whole_and_paged()


def test_an_upgrade_mends_candidates_that_are_keyed_by_an_earlier_rule_for_case(old_store):
    """Release 0.1.0 left the candidates' hashes as they were when the rule for case changed."""
    stale_hash = schema.key_hash("Reno", case_sensitive=True)
    old_store.rows(f"UPDATE dqs_candidates SET key_hash = '{stale_hash}' WHERE id = 3")
    Store.at(None).upgrade()
    hashes = old_store.rows("SELECT key_hash FROM dqs_candidates WHERE id = 3")
    assert hashes == [(schema.key_hash("Reno"),)]


def test_the_migration_for_region_and_scheme_can_run_again_on_columns_that_are_in_use(any_store):
    dqs.kb.create("shop")
    dqs.domain.create("shop", "phone", type="phone", region="US")
    dqs.domain.create("shop", "account", type="id", scheme="iban")
    any_store.rows(f"UPDATE {schema.REVISION_TABLE} SET version_num = '0003'")
    assert Store.at(None).upgrade()
    assert dqs.domain.show("shop", "phone")["region"] == "US"
    assert dqs.domain.show("shop", "account")["scheme"] == "iban"


def test_an_upgraded_store_keeps_policies_and_decisions_if_their_migration_runs_again(old_store):
    Store.at(None).upgrade()
    dqs.policy.create("shop", "nightly", map={"City": "city"})
    dqs.pair.track("shop", "towns", pd.DataFrame({"Id": [1, 2], "City": ["A", "B"]}), key="Id")
    dqs.pair.same("shop", "towns", 1, 2)
    old_store.rows(f"UPDATE {schema.REVISION_TABLE} SET version_num = '0005'")
    assert Store.at(None).upgrade()
    assert [policy.name for policy in dqs.policy.list("shop")] == ["nightly"]
    assert [decision.second for decision in dqs.pair.list("shop")] == ["2"]
    assert dqs.kb.show("shop@2").content_hash == RELEASED_HASH
