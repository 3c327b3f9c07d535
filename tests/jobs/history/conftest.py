"""Two stewards of the published knowledge base `geo`."""

import pytest

from dqs.jobs.session import Session


@pytest.fixture
def ann(geo):
    return Session(actor="ann")


@pytest.fixture
def bob(geo):
    return Session(actor="bob")
