"""Running services. Starting one is slow, so tests that leave `geo` as it is share one."""

import pytest

import dqs
from tests import servers
from tests.web.client import Client
from tests.web.team import Team


@pytest.fixture
def service(workspace, tmp_path):
    """A service for one test, on that test's store. Its uploads are under `temp`."""
    (tmp_path / "temp").mkdir()
    with servers.service("--max-upload", "1", TMPDIR=str(tmp_path / "temp")) as started:
        yield started


@pytest.fixture
def client(service):
    """A program with the editing token of the test's own service."""
    return Client.with_token(service, service.edit)


@pytest.fixture
def team(service):
    """Users of the test's own service. From the first of them on, `client` no longer works."""
    return Team(service)


@pytest.fixture(scope="session")
def shared_store(tmp_path_factory):
    """A store with the published `geo`, whose domain `state` has TN and AB with their names."""
    store = tmp_path_factory.mktemp("shared") / "store.db"
    dqs.kb.create("geo", store=store)
    dqs.domain.create("geo", "state", unknown="invalid", store=store)
    dqs.value.add("geo", "state", "TN", "Tennessee", store=store)
    dqs.value.add("geo", "state", "AB", "Alberta", store=store)
    dqs.kb.publish("geo", store=store)
    return store


@pytest.fixture(scope="session")
def shared_service(shared_store):
    with servers.service(DQS_STORE=str(shared_store)) as started:
        yield started


@pytest.fixture(scope="session")
def program(shared_service):
    """A program with the editing token of the shared service."""
    return Client.with_token(shared_service, shared_service.edit)


@pytest.fixture(scope="session")
def steward(shared_service):
    """A browser that is signed in to the shared service."""
    return Client.signed_in(shared_service)
