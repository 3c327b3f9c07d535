"""What browser tests share: checks of a page's look, its status line, and held requests."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

SIZES = {"wide": {"width": 1280, "height": 720}, "phone": {"width": 390, "height": 800}}
_AXE = "node_modules/axe-core/axe.min.js"
_RUN_AXE = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""
_SCROLLS_SIDEWAYS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"


def check_page(page, name):
    """Hold a page to axe, wide and light and then narrow and dark, and to the window's width.

    If DQS_TEST_SCREENSHOTS names a folder, pictures of the page are saved there under `name`.
    """
    if folder := os.environ.get("DQS_TEST_SCREENSHOTS"):
        screenshots(page, Path(folder, name))
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe_source())
    for size, scheme in ("phone", "dark"), ("wide", "light"):
        _show_as(page, size, scheme)
        assert page.evaluate(_RUN_AXE) == [], (name, size)
        assert not page.evaluate(_SCROLLS_SIDEWAYS), (name, size)


def screenshots(page, stem):
    """Save four pictures of a page, such as STEM-phone-dark.png."""
    for size in "phone", "wide":
        for scheme in "dark", "light":
            _show_as(page, size, scheme)
            page.screenshot(path=f"{stem}-{size}-{scheme}.png", full_page=True, caret="initial")


def expect_status(page, text):
    """Wait until the status line says this. By then the page has been refreshed."""
    expect(page.locator("#status-bar")).to_contain_text(text)


def wait_until_saved(page):
    expect(page.locator("body.saving")).to_have_count(0)


@contextmanager
def slow_saving(page):
    """Hold back the page's requests to the API until the block ends."""
    held = []
    is_holding = True

    def hold(route):
        if is_holding:
            held.append(route)
        else:
            route.continue_()

    page.route("**/api/v1/**", hold)
    yield
    is_holding = False
    for route in held:
        route.continue_()


def _show_as(page, size, scheme):
    page.set_viewport_size(SIZES[size])
    page.emulate_media(color_scheme=scheme)


def _axe_source():
    """Read axe from the nearest `node_modules`, as Node.js would. `make test` installs it."""
    for folder in Path(__file__).parents:
        if (folder / _AXE).exists():
            return (folder / _AXE).read_text("utf-8")
    give_up = pytest.fail if os.environ.get("DQS_TEST_REQUIRE_SERVERS") else pytest.skip
    return give_up("axe-core is not installed")
