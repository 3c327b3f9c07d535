"""A running service for one browser test, which can be restarted and have several users."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import requests
from playwright.sync_api import expect

from tests import servers
from tests.web.client import Client
from tests.web.team import PASSWORD, Team

EDIT_TOKEN = "the-editing-token-of-the-tests"
READ_TOKEN = "the-reading-token-of-the-tests"
SECONDS_TO_START = 120


class Site:
    """`dqs serve` on the test's store. `faults` collects what went wrong in any of its pages."""

    def __init__(self, browser):
        self._browser = browser
        self._port = servers.free_port()
        self._process = None
        self._contexts = []
        self.url = f"http://127.0.0.1:{self._port}"
        self.program = Client.with_token(self, EDIT_TOKEN)
        self.team = Team(self)
        self.faults = []

    def start(self, *options):
        tokens = {"DQS_EDIT_TOKEN": EDIT_TOKEN, "DQS_READ_TOKEN": READ_TOKEN}
        command = [sys.executable, "-m", "dqs", "serve", "--port", str(self._port), *options]
        self._process = subprocess.Popen(command, env=os.environ | tokens)
        deadline = time.monotonic() + SECONDS_TO_START
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(requests.ConnectionError):
                self.program.get("/health")
                return
            time.sleep(0.05)
        raise AssertionError("The service did not start.")

    def stop(self):
        if self._process:
            self._process.terminate()
            self._process.wait()

    def restart(self, *options):
        """Stop and start at the same address. Only users stay signed in."""
        self.stop()
        self.start(*options)

    def new_page(self):
        """Open a browser of its own, which is not signed in. Its addresses may begin with `/`."""
        context = self._browser.new_context(base_url=self.url)
        self._contexts.append(context)
        context.on("weberror", lambda error: self.faults.append(error.error))
        context.on("console", self._note_console_error)
        context.on("request", self._note_foreign_request)
        context.on("response", self._note_server_error)
        context.on("dialog", self._note_browser_dialog)
        return context.new_page()

    def page_by_link(self, token=EDIT_TOKEN):
        """Open a browser that is signed in by the link which the service prints."""
        page = self.new_page()
        page.goto(f"/?token={token}")
        return page

    def page_of(self, name, role="steward"):
        """Add a user, and open a browser in which they are signed in."""
        self.team.add(name, role)
        page = self.new_page()
        page.goto("/")
        page.locator("[autocomplete=username]").fill(name)
        page.locator("[autocomplete=current-password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.get_by_role("banner")).to_contain_text(name)
        page.wait_for_load_state()
        return page

    def close(self):
        for context in self._contexts:
            context.close()
        self.stop()

    def _note_console_error(self, message):
        # Chromium logs every refusal and network cut, which tests cause on purpose.
        has_failed_to_load = message.text.startswith("Failed to load resource")
        is_cut = "net::ERR_" in message.text
        is_expected = has_failed_to_load and (is_cut or "/static/" not in message.location["url"])
        if message.type == "error" and not is_expected:
            self.faults.append(f"{message.text} at {message.location['url']}")

    def _note_foreign_request(self, request):
        if not request.url.startswith((self.url, f"blob:{self.url}")):
            self.faults.append(f"a request for {request.url}")

    def _note_server_error(self, response):
        if response.status == 500:
            self.faults.append(f"a server error at {response.url}")

    def _note_browser_dialog(self, dialog):
        if dialog.type != "beforeunload":
            self.faults.append(f"the browser's own dialog: {dialog.message}")
        dialog.accept()
