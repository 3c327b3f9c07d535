"""Real Chromium, for tests that use the pages as a steward would."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import servers
from tests.web.pages.site import Site

expect.set_options(timeout=30_000)  # a busy machine is slow, and a passing test does not wait


@pytest.fixture(scope="session")
def browser():
    """One browser for all the tests that a process runs."""
    chromium = servers.program("chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as launched,
    ):
        yield launched


@pytest.fixture
def site(workspace, browser):
    """The service on the test's store. An error in a page or a foreign request fails the test."""
    started = Site(browser)
    try:
        started.start()
        yield started
        assert started.faults == []
    finally:
        started.close()


@pytest.fixture
def page(site):
    """A page that is signed in by the service's link, and may edit."""
    return site.page_by_link()
