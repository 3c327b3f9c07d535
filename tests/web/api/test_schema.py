"""Requests generated from the OpenAPI schema."""

import os
import subprocess
import sys
from pathlib import Path

import dqs

ABOUT_USERS = "/api/v1/(users|tokens|me|sign-in|sign-out)"
# These rename or delete what the other routes are tried on, so they come last.
ENDING_THE_EXAMPLE = r"/kbs/\{kb\}(/rename|/\w+/\{\w+\}/(rename|delete))?$"


def test_schemathesis_finds_no_server_error(geo, service):
    dqs.domain.create("geo", "town")
    dqs.composite.create("geo", "place", "town", "state")
    dqs.policy.create("geo", "nightly")
    Path("schemathesis.toml").write_text(
        '[parameters]\n"path.kb" = "geo"\n"path.domain" = "state"\n'
        '"path.composite" = "place"\n"path.policy" = "nightly"\n'
    )
    fuzz(service, service.edit, "--exclude-path-regex", f"{ABOUT_USERS}|{ENDING_THE_EXAMPLE}")
    fuzz(service, service.edit, "--include-path-regex", ENDING_THE_EXAMPLE)


def test_schemathesis_finds_no_server_error_for_an_admin(service):
    dqs.user.add("ann", role="admin")
    dqs.user.add("bob", role="viewer")
    others_token = dqs.token.create("bob")
    Path("schemathesis.toml").write_text(
        f'[parameters]\n"path.name" = "bob"\n"path.id" = {others_token.id}\n'
    )
    fuzz(service, dqs.token.create("ann").secret, "--include-path-regex", ABOUT_USERS)


def fuzz(service, token, *which_routes):
    options = "--checks not_a_server_error --seed 1 --max-examples 25 --phases coverage,fuzzing"
    fuzzing = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *f"run {service.url}/api/v1/openapi.json {options} --suppress-health-check all".split(),
            *("-H", f"Authorization: Bearer {token}"),
            *which_routes,
        ],
        capture_output=True,
        text=True,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
    )
    assert fuzzing.returncode == 0, fuzzing.stdout[-5000:]
