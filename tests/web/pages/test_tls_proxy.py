"""Signing in through nginx, which adds TLS with a certificate that the test makes."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import servers
from tests.web.team import PASSWORD

MANUAL = Path(__file__).parents[3] / "docs" / "users.md"
BARE_LOCATION = "location / { proxy_pass http://127.0.0.1:8470; }"
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    uwsgi_temp_path temp;
    scgi_temp_path temp;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        {location}
    }}
}}
"""


@contextmanager
def proxy(location):
    """Run nginx in the test's folder, and yield its address."""
    nginx, openssl, port = servers.program("nginx"), servers.program("openssl"), servers.free_port()
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem"
    command = [openssl, *request.split(), "-subj", "/CN=localhost"]
    subprocess.run(command, check=True, capture_output=True)
    Path("nginx.conf").write_text(CONFIGURATION.format(port=port, location=location))
    with subprocess.Popen([nginx, "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while not is_listening(port):
                assert process.poll() is None
                time.sleep(0.05)
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("set_up", ["as in the manual", "with no headers"])
def test_an_admin_signs_in_and_works_through_a_tls_proxy(site, browser, set_up):
    location = BARE_LOCATION
    if set_up == "as in the manual":
        location = re.search("```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    site.team.add("ann", "admin")
    with (
        proxy(location.replace("http://127.0.0.1:8470", site.url)) as url,
        browser.new_context(ignore_https_errors=True) as context,
    ):
        page = context.new_page()
        page.goto(f"{url}/users")
        page.get_by_label("Name").fill("ann")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{url}/users")
        flags = [(cookie["secure"], cookie["httpOnly"]) for cookie in context.cookies()]
        assert flags == [(True, True), (True, True)]

        page.get_by_role("button", name="Add a user").click()
        page.get_by_role("dialog").get_by_label("Name").fill("nightly")
        page.keyboard.press("Enter")
        expect(page.get_by_role("row", name="nightly")).to_contain_text("by ann")

        page.get_by_role("button", name="Sign out").click()
        expect(page).to_have_url(f"{url}/sign-in")
        assert len(context.cookies()) == 1
